// Texture loads and stores, at the last texel and just past it.
//
// RUN: %findings %s -- -T cs_6_2
RWStructuredBuffer<float> Out : register(u0);
Texture2D<float4> Image : register(t0);
Texture2DArray<float4> Layers : register(t1);
RWTexture2D<uint> Counts : register(u1);
RWTexture3D<float4> Volume : register(u2);

[numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
  uint3 size;
  uint levels;
  float sum = 0;

  Image.GetDimensions(0, size.x, size.y, levels);
  sum += Image[size.xy - 1].x;
  sum += Image[uint2(size.x, 0)].x;                         // warning: overflow Image
  sum += Image[int2(0, zero - 1)].x;                        // warning: overflow Image
  sum += Image.Load(int3(size.xy, 0), int2(-1, -1)).x;
  sum += Image.Load(int3(size.xy - 1, 0), int2(0, 1)).x;    // warning: overflow Image
  sum += Image.Load(int3(0, 0, levels)).x;                  // warning: overflow Image
  uint2 last = max(size.xy >> (levels - 1), 1);
  sum += Image.Load(int3(last - 1, levels - 1)).x;
  sum += Image.Load(int3(last.x, 0, levels - 1)).x;         // warning: overflow Image

  Layers.GetDimensions(size.x, size.y, size.z);
  sum += Layers[size - 1].x;
  sum += Layers[uint3(0, 0, size.z)].x;                     // warning: overflow Layers

  Counts.GetDimensions(size.x, size.y);
  Counts[size.xy - 1] = 1;
  Counts[uint2(0, size.y)] = 1;                             // error: overflow Counts
  InterlockedAdd(Counts[uint2(size.x, 0)], 1);              // error: overflow Counts

  Volume.GetDimensions(size.x, size.y, size.z);
  Volume[size - 1] = 1;
  Volume[uint3(0, 0, size.z)] = 1;                          // error: overflow Volume
  Out[0] = sum;
}
