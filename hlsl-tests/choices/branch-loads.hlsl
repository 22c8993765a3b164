// RUN: %shaders %s
//
// Each arm of a branch loads from its own buffer; the source never mixes handles.
// Right, after one group on zeroed buffers of 64 words:
//   A: 10 11 12 13 14 15 16 17
//   B: 0 7 14 21 28 35 42 49
//   C: 0 7 14 21 14 15 16 17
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
  A[i ^ 8] = 0;
  B[i ^ 8] = 0;
  uint v;
  if (i > 3)
    v = A[i];
  else
    v = B[i];
  C[i] = v;
}
