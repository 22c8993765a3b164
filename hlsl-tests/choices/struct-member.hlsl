// RUN: %shaders %s
//
// The chosen buffer travels in a struct.
// Right, after one group on zeroed buffers of 64 words:
//   A: 20 11 24 13 28 15 32 17
//   B: 0 35 14 105 28 175 42 245
//   C: 3 3 3 3 3 3 3 3
typedef RWStructuredBuffer<uint> Words;
Words A : register(u0);
Words B : register(u1);
Words C : register(u2);

struct View {
  Words words;
  uint scale;
};

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint i = id.x;
  A[i] = i + 10;
  B[i] = i * 7;
  C[i] = 3;
  View v;
  v.words = A;
  v.scale = 2;
  if (i & 1) {
    v.words = B;
    v.scale = 5;
  }
  v.words[i] = v.words[i] * v.scale;
}
