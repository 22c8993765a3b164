// RUN: %shaders %s
//
// Each arm of a branch stores to its own buffer; the source never mixes handles.
// Right, after one group on zeroed buffers of 64 words:
//   A: 10 100 12 100 14 100 16 100
//   B: 100 7 100 21 100 35 100 49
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
  if (i & 1)
    A[i] = 100;
  else
    B[i] = 100;
}
