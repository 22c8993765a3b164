// RUN: %shaders %s
//
// A conditional expression picks the buffer.
// Right, after one group on zeroed buffers of 64 words:
//   A: 10 111 12 113 14 115 16 117
//   B: 100 7 114 21 128 35 142 49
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
  Words w = (i & 1) ? A : B;
  w[i] = w[i] + 100;
}
