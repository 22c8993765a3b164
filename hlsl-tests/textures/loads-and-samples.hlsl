// Textures and samplers that are chosen in an expression, a static array, a struct and a function.
// RUN: %shaders %s
// RUN: %shaders --peers --only=Clang %s | FileCheck %s
// CHECK: Clang to DXIL: 0 of 1
// CHECK: Clang to SPIR-V: 0 of 1
//
// Each texture has two texels. Beyond its edge one sampler repeats the last, and one starts again.
//   run with --size=t4=2x1 --format=t4=r32f --values=t4=1.0,2.0 --sampler=s6=point,clamp
//   run with --size=t5=2x1 --format=t5=r32f --values=t5=10.0,20.0 --sampler=s7=point,wrap
//   A: 1 10 2 20 1 10 2 20
//   B: 10 10 1 1 10 10 1 1
//   C: 2 20 1 10 2 20 1 10
RWStructuredBuffer<uint> A : register(u0), B : register(u1), C : register(u2);
Texture2D<float4> Grass : register(t4), Rock : register(t5);
SamplerState Clamped : register(s6), Tiled : register(s7);

static Texture2D<float4> ground[2] = {Grass, Rock};

struct Material {
  Texture2D<float4> colour;
  SamplerState edges;
};

Material material_of(uint i) {
  Material material = {Grass, Clamped};
  if (i & 1)
    material.colour = Rock;
  if (i & 2)
    material.edges = Tiled;
  return material;
}

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  uint i = id.x;
  A[i] = uint(ground[i & 1].Load(int3(i / 2 % 2, 0, 0)).r);
  Texture2D<float4> either = i & 2 ? Grass : Rock;
  B[i] = uint(either[uint2(0, 0)].r);
  Material material = material_of(i);
  C[i] = uint(material.colour.SampleLevel(material.edges, float2(1.25, 0.5), 0).r);
}
