// RUN: %shaders %s
// RUN: %shaders %s --flag=-Od
//
// Buffers in an array of structs, in a static variable, and behind a function that is not inlined.
//   A: 2 0 2 0 2 0 2 0
//   B: 40 5 0 5 40 5 0 5
//   C: 0 40 47 47 7 47 47 47
typedef RWStructuredBuffer<uint> Words;
Words A : register(u0);
Words B : register(u1);
Words C : register(u2);

struct View {
  Words words;
  uint scale;
};

static Words current;

#if __clang_major__ < 23 // which refuses a resource as the parameter of such a function
__attribute__((noinline))
#endif
void add(Words w, uint i, uint n) { w[i] += n; }

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint i = id.x;
  View views[2];
  views[0].words = A;
  views[0].scale = 2;
  views[1].words = B;
  views[1].scale = 5;
  View view = views[i & 1];
  view.words[i] = view.scale;

  current = C;
  if (i % 4 == 0)
    current = B;
  GroupMemoryBarrierWithGroupSync();
  add(current, i, 40);
  if (i > 1)
    add(C, i, 7);
}
