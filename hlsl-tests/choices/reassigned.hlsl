// RUN: %shaders %s
//
// A local buffer variable is reassigned under a condition.
// Right, after one group on zeroed buffers of 64 words:
//   A: 20 22 24 26 28 15 16 17
//   B: 0 7 14 21 28 35 42 49
//   C: 3 3 3 3 3 6 6 6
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
  Words w = A;
  if (i > 4)
    w = C;
  w[i] = w[i] * 2;
}
