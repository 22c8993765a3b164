// The header compiles and validates in the other stages too, under a bare DXC.
// RUN: for how in "vs_6_0 -E vs" "ps_6_7 -E ps -enable-16bit-types" "lib_6_3 -DLIB" "lib_6_8 -DLIB -DGPUTOKEN_CHECKED=1"; do \
// RUN:   dxc -T $how -WX -I %build/include %s -Fo %t.dxil || exit; done
//
// One object takes one atomic add on its pool, by the first lane, which hands the result on.
// RUN: dxc -T cs_6_0 -E one -DGPUTOKEN_REUSE=0 -I %build/include %s | FileCheck %s
// CHECK:      [[LANES:%[0-9]+]] = call i32 @dx.op.waveAllOp
// CHECK-NEXT: [[RANK:%[0-9]+]] = call i32 @dx.op.wavePrefixOp
// CHECK:      icmp eq i32 [[RANK]], 0
// CHECK:      @dx.op.atomicBinOp{{.*}}, i32 [[LANES]])
// CHECK:      @dx.op.waveReadLaneFirst
#include "gputoken.hlsli"

struct Bone {
  float4x4 pose;
  half weight;
};
GPUTOKEN_TYPE_ID(Bone, 0);

uint work(uint i) {
  gputoken::Ref<Bone> bones = gputoken::alloc<Bone>(i);
  bones.store(bones.load(1));
  gputoken::free(bones);
  return bones.bits();
}

[shader("vertex")]
float4 vs(uint i : SV_VertexID) : SV_Position { return work(i); }

[shader("pixel")]
float4 ps(float4 position : SV_Position) : SV_Target {
  clip(position.x - 3);
  return work(uint(position.x));
}

[shader("compute")]
[numthreads(8, 1, 1)]
void one() { gputoken::alloc<Bone>(); }

#ifdef LIB
[shader("raygeneration")]
void rays() { work(DispatchRaysIndex().x); }
#endif
