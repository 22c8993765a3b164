// Each kind of resource gets the size, format and contents that the options give it, in both forms.
// Vulkan's validation layer watches the runner meanwhile.
//
// The file starts as UTF-16 would, and is four texels of rgba8: 255, 0, 255 and 0 in red.
// RUN: printf '\377\376\0\0\0\0\0\0\377\0\0\0\0\0\0\0' > %t.texels
// RUN: gputoken dxc -T cs_6_0 %s -Fo %t.dxil
// RUN: glslangValidator -D -V -S comp -e main --target-env vulkan1.1 %s -o %t.spv
// RUN: for form in dxil spv; do \
// RUN:   %validated gputoken run %t.$form --print=12 --size=u0=48 --size=U1=1k --values=b2=7,-2,0.25,0x10 \
// RUN:     --input=t3=%t.texels --size=t3=2x2 --format=t3=RGBA8 --sampler=s5=point,wrap \
// RUN:     --size=u6=2x1 --size=t7=5x6x7 --size=t8=9 --size=t9=1x1 --values=t9=0.5 --output=u6=%t.out \
// RUN:     | FileCheck %s && od -An -tf4 -w32 %t.out | FileCheck %s --check-prefix=SAVED || exit; done
// CHECK: 0: 256 21 255 {{12[78]}} 255 {{12[78]}} 567 9 1 0 0 0{{$}}
// SAVED: 0 0 0 0 1 2 3 0.25
//
// DEFINE: %{refused} = exits 2 gputoken run %t.spv
// RUN: %{refused} --size=u0=6 2>&1 | grep 'u0=6: .* a multiple of 4 up to 128M'
// RUN: %{refused} --size=t7=4x4 2>&1 | grep 'size is WIDTHxHEIGHTxLAYERS'
// RUN: %{refused} --size=t7=16384x16384x16384 2>&1 | grep 'more than 2 GiB'
// RUN: %{refused} --size=s4=4 2>&1 | grep 'only a buffer or a texture has a size'
// RUN: %{refused} --size=u20=4 2>&1 | grep 'the shader uses: 0 1 2 3 4 5 6 7 8 9 10'
// RUN: %{refused} --format=t3=r32ui 2>&1 | grep 'must be one of: rgba32f rg32f'
// RUN: %{refused} --input=t3=%t.texels 2>&1 | grep 'has 16 bytes, and the texture has 1048576 as rgba32f'
// RUN: %{refused} --values=b2=1,two 2>&1 | grep "'two' is neither"
// RUN: %{refused} --values=b2=4294967296 2>&1 | grep "'4294967296' is neither"
// RUN: %{refused} --values=u0=1,2 --size=u0=4 2>&1 | grep 'has 4 bytes, and was given 8'
// RUN: %{refused} --sampler=s4=cubic 2>&1 | grep 'a sampler is point or linear'
// RUN: %{refused} --pixels=4x4 2>&1 | grep 'is for a pixel shader'
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> Sized : register(u1);
cbuffer Frame : register(b2) {
  uint seven;
  int minus_two;
  float quarter;
  uint sixteen;
};
Texture2D<float4> Image : register(t3);
SamplerState Smooth : register(s4);
SamplerState Tiled : register(s5);
RWTexture2D<float4> Written : register(u6);
Texture2DArray<float4> Layers : register(t7);
TextureCube<float4> Sky : register(t8);
Texture2D<float> Depth : register(t9);
SamplerComparisonState Nearer : register(s10);

uint red(float4 colour) { return uint(colour.r * 255 + 0.75); }

[numthreads(1, 1, 1)]
void main() {
  uint3 size;
  Sized.GetDimensions(size.x, size.y);
  Out[0] = size.x;
  Out[1] = seven + minus_two + sixteen;
  Out[2] = red(Image.Load(int3(0, 1, 0)));
  Out[3] = red(Image.SampleLevel(Smooth, float2(0.5, 0.5), 0));
  Out[4] = red(Image.SampleLevel(Tiled, float2(1.4, 0.1), 0));
  Out[5] = red(Image.Load(int3(0, 0, 1)));
  Layers.GetDimensions(size.x, size.y, size.z);
  Out[6] = 100 * size.x + 10 * size.y + size.z;
  Sky.GetDimensions(size.x, size.y);
  Out[7] = size.y;
  Out[8] = uint(Depth.SampleCmpLevelZero(Nearer, float2(0.5, 0.5), 0.25));
  Out[9] = uint(Depth.SampleCmpLevelZero(Nearer, float2(0.5, 0.5), 0.75));
  Written[uint2(1, 0)] = float4(1, 2, 3, quarter);
}
