// RUN: %shaders %s
//
// A function returns one of three buffers.
// Right, after one group on zeroed buffers of 64 words:
//   A: 110 11 12 113 14 15 116 17
//   B: 0 107 14 21 128 35 42 149
//   C: 3 3 103 3 3 103 3 3
typedef RWStructuredBuffer<uint> Words;
Words A : register(u0);
Words B : register(u1);
Words C : register(u2);

Words pick(uint n) {
  if (n == 0)
    return A;
  if (n == 1)
    return B;
  return C;
}

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint i = id.x;
  A[i] = i + 10;
  B[i] = i * 7;
  C[i] = 3;
  Words w = pick(i % 3);
  w[i] = w[i] + 100;
}
