// A choice among one array's elements is a non-uniform index, with no branch.
// RUN: %dxc -T cs_6_5 -Vd %s -Fo %t.dxil && dxv %t.dxil && dxc -dumpbin %t.dxil | FileCheck %s --implicit-check-not='br i1'
// RUN: %dxc -T cs_6_5 -spirv %s -Fo %t.spv && spirv-val --target-env vulkan1.3 %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --check-prefix=SPIRV --implicit-check-not=OpBranchConditional
// CHECK: @dx.op.createHandle(i32 57, i8 1, i32 0, i32 %{{[0-9]+}}, i1 true)
// SPIRV: OpDecorate {{.*}} NonUniform
RWStructuredBuffer<uint> Tiles[4] : register(u0);

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  RWStructuredBuffer<uint> first = Tiles[1], second = Tiles[3];
  RWStructuredBuffer<uint> tile = id.x & 1 ? first : second;
  tile[id.x] = 1;
}
