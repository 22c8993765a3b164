// RUN: %shaders %s
//
// Three switch cases store to three buffers.
// Right, after one group on zeroed buffers of 64 words:
//   A: 100 11 12 100 14 15 100 17
//   B: 0 100 14 21 100 35 42 100
//   C: 3 3 100 3 3 100 3 3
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
  switch (i % 3) {
  case 0: A[i] = 100; break;
  case 1: B[i] = 100; break;
  default: C[i] = 100; break;
  }
}
