// Numbers and vectors of one word and of two, at offsets that only the shader knows.
// RUN: %shaders %s
//   run with --values=t2=1,2,3,4,1.5,2.5,4294967295,0
//   A: 0 4 3 2 1 4 0 0
//   B: 0 0 1 1 1077936128 0 0 0
RWByteAddressBuffer A : register(u0), B : register(u1);
ByteAddressBuffer In : register(t2);

[numthreads(1, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint start = 4 * id.x;
  A.Store4(start + 4, In.Load4(start).wzyx);
  float2 pair = In.Load<float2>(start + 16);
  A.Store(start + 20, uint(pair.x + pair.y));
  B.Store<uint64_t>(start + 8, In.Load<uint64_t>(start + 24) + 2);
  B.Store<float>(start + 16, pair.x * 2);
}
