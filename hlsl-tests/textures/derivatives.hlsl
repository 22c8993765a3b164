// Sample takes its level from the pixels beside it, so it may not go under a new branch. Every pixel
// samples both textures, and keeps the one that it chose.
// RUN: %dxc -T ps_6_5 -spirv %s -Fo %t.spv
// RUN: spirv-dis %t.spv | FileCheck %s --implicit-check-not=OpBranchConditional --implicit-check-not=OpSwitch
// CHECK-COUNT-2: OpImageSampleImplicitLod
// RUN: %validated gputoken run %t.spv --pixels=2x1 --size=t0=1x1 --values=t0=1.0,2.0,3.0,4.0 \
// RUN:   --size=t1=1x1 --values=t1=5.0,6.0,7.0,8.0 --output=target0=%t.out
// RUN: od -An -tf4 -w32 %t.out | xargs | grep -x '1 2 3 4 5 6 7 8'
Texture2D<float4> Left : register(t0), Right : register(t1);
SamplerState Smooth : register(s2);

float4 main(float4 position : SV_Position) : SV_Target {
  Texture2D<float4> image = position.x < 1 ? Left : Right;
  return image.Sample(Smooth, position.xy / 2);
}
