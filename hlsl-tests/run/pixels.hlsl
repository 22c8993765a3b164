// A pixel shader is drawn on one triangle that covers its targets, and its inputs follow the pixel.
//
// RUN: glslangValidator -D -V -S frag -e main --target-env vulkan1.1 %s -o %t.spv
// RUN: for shader in %s %t.spv; do \
// RUN:   %validated gputoken run "$shader" --pixels=2x4 --print=12 --output=target0=%t.out | FileCheck %s && \
// RUN:   od -An -tf4 -w16 %t.out | FileCheck %s --check-prefix=COLOURS || exit; done
// CHECK: 0: 8 0
// CHECK: target2: 0 0 5 0 1 0 5 0 0 1 5 0
// COLOURS: 0.25 0.125 0 1
// COLOURS: 0.75 0.125 0 1
// COLOURS: 0.25 0.375 0 1
// COLOURS: 0.75 0.875 0 1
//
// RUN: exits 2 gputoken run %t.spv --groups=2 2>&1 | grep 'is for a compute shader'
// RUN: exits 2 gputoken run %t.spv --pixels=8 2>&1 | grep 'is WIDTHxHEIGHT'
//
// GLSL has push constants, textures that bring their own samplers, and blocks of inputs.
// RUN: glslangValidator -V %S/Inputs/pushed.frag -o %t.spv
// RUN: gputoken run %t.spv --pixels=1x1 --values=push=3 --size=2.1=1x1 --values=2.1=0,4.0 \
// RUN:   --print=4 | grep 'target0: 3 4 2 0'
RWStructuredBuffer<uint> Count : register(u0);

struct Inputs {
  float4 position : SV_Position;
  float2 uv : TEXCOORD0;
  nointerpolation uint material : MATERIAL;
  float4 colour : COLOR;
};

struct Targets {
  float4 colour : SV_Target0;
  uint4 place : SV_Target2;
};

Targets main(Inputs given) {
  InterlockedAdd(Count[0], 1);
  Targets targets;
  targets.colour = float4(given.uv.x, given.colour.yzw);
  targets.place = uint4(given.position.xy, given.material + 5, 0);
  return targets;
}
