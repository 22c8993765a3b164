// A thread holds the failures of a loop until it ends. They are counted in full, whichever way it ends,
// and the first gives the details. The loop itself has no atomic.
//
// RUN: dxc -T cs_6_0 -Zi -Qembed_debug %s -Fo %t.dxil
// RUN: glslangValidator --quiet -g -D -V -S comp -e main --target-env vulkan1.1 %s -o %t.spv
// RUN: not gputoken run --checked %t.dxil --size=u0=16 2>&1 | FileCheck %s
// RUN: not gputoken run --checked %t.spv --size=u0=16 2>&1 | FileCheck %s
//
// RUN: gputoken dxc --checked -T cs_6_0 %s -Fo %t.checked.dxil -Fc %t.listing
// RUN: FileCheck %s --check-prefix=DXIL < %t.listing
// DXIL: phi i32
// DXIL: call i32 @dx.op.atomicBinOp.i32({{.*}}, i32 %{{[^,]*}})
// RUN: gputoken instrument --checked %t.spv -o %t.checked.spv
// RUN: spirv-dis %t.checked.spv | FileCheck %s --check-prefix=SPIRV
// SPIRV: OpLoopMerge
// SPIRV-NOT: %gputoken_check_record{{(_0)?}} %
// SPIRV: OpFunctionCall %void %gputoken_check_record_held
RWStructuredBuffer<uint> Values : register(u0);

[numthreads(3, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  [loop] for (uint i = 0; i < 10; i++) {
    // CHECK: held.hlsl:[[#@LINE+2]]: error: access past the end of the resource 'Values', 11 times
    // CHECK: a write at index 4, and the resource has 4 elements
    Values[i] = 1;
    if (i == 5 + thread && thread != 2)
      return;
  }
}
