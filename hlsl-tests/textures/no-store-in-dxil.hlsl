// LLVM 23's DirectX back end stops at a store to a texture, with no crash and no place. The user gets a
// located error, and no output.
//
// RUN: rm -f %t.dxil
// RUN: exits 1 %dxc -T cs_6_5 %s -Fo %t.dxil 2>&1 | FileCheck %s
// RUN: test ! -e %t.dxil
RWTexture2D<float> Image : register(u0);

// CHECK: no-store-in-dxil.hlsl:[[@LINE+3]]: error: Clang's back end cannot compile this: DXIL Store {{.*}} [back-end]
// CHECK: note: {{.*}} compile this shader with DXC
[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Image[id.xy] = 1;
}
