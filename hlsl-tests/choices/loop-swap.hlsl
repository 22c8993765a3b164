// RUN: %shaders %s
//
// Two buffers swap roles on each trip of a loop whose count differs by thread.
// Right, after one group on zeroed buffers of 64 words:
//   A: 10 11 109 118 1152 1233 11843 12572
//   B: 0 33 36 356 383 3703 3946 37722
//   C: 3 3 3 3 3 3 3 3
typedef RWStructuredBuffer<uint> Words;
Words A : register(u0);
Words B : register(u1);
Words C : register(u2);

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint i = id.x;
  A[i] = i + 10;
  B[i] = i * 7;
  C[i] = 3;
  Words from = A, to = B;
  for (uint n = 0; n < i; ++n) {
    to[i] = from[i] * 3 + n;
    Words old = from;
    from = to;
    to = old;
  }
}
