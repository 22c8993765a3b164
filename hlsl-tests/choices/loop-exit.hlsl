// RUN: %shaders %s
//
// The buffer chosen inside a loop is used after an early exit.
// Right, after one group on zeroed buffers of 64 words:
//   A: 10 11 999 13 999 15 16 17
//   B: 0 999 14 999 28 999 999 999
//   C: 999 3 3 3 3 3 3 3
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
  Words w = C;
  for (uint n = 0; n < i; ++n) {
    w = (n & 1) ? A : B;
    if (w[i] > 30)
      break;
  }
  w[i] = 999;
}
