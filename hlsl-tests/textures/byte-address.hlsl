// Byte-address buffers that a loop swaps, and that an array holds, with accesses of several widths.
// RUN: %shaders %s
// RUN: %shaders --peers --only='Clang to SPIR-V' %s | FileCheck %s
// CHECK: Clang to SPIR-V: 0 of 1
//   run with --values=t2=10,11,12,13 --values=t3=20,21,22,23
//   A: 0 0 21 1 12 1 23 3
//   B: 0 0 0 0 12 2 23 2
RWByteAddressBuffer A : register(u0), B : register(u1);
ByteAddressBuffer Even : register(t2), Odd : register(t3);

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint i = id.x;
  ByteAddressBuffer sources[2] = {Even, Odd};
  RWByteAddressBuffer to = A, other = B;
  for (uint round = 1; round <= i; round++) {
    to.Store2(8 * i, uint2(sources[i & 1].Load(4 * i), round));
    RWByteAddressBuffer old = to;
    to = other;
    other = old;
  }
}
