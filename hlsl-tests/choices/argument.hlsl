// RUN: %shaders %s
//
// One function is called with a different buffer in each arm.
// Right, after one group on zeroed buffers of 64 words:
//   A: 10 11 62 63 14 15 66 67
//   B: 50 57 14 21 78 85 42 49
//   C: 3 3 3 3 3 3 3 3
typedef RWStructuredBuffer<uint> Words;
Words A : register(u0);
Words B : register(u1);
Words C : register(u2);

void bump(Words w, uint i) { w[i] = w[i] + 50; }

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint i = id.x;
  A[i] = i + 10;
  B[i] = i * 7;
  C[i] = 3;
  if (i & 2)
    bump(A, i);
  else
    bump(B, i);
}
