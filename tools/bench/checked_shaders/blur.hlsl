// A blur that loads each texel of a square around the pixel. It does little else, so it is the
// hardest of the three for a check on every access.
#include "frame.hlsli"

Texture2D<float4> Sharp : register(t1);
RWTexture2D<float4> Blurred : register(u2);

[numthreads(16, 16, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  int reach = int(radius);
  float4 sum = 0;
  float total = 0;
  for (int y = -reach; y <= reach; y++)
    for (int x = -reach; x <= reach; x++) {
      int2 at = clamp(int2(id.xy) + int2(x, y), int2(0, 0), int2(size) - 1);
      float weight = numbers[abs(x)].x * numbers[abs(y)].x;
      sum += weight * Sharp.Load(int3(at, 0));
      total += weight;
    }
  Blurred[id.xy] = sum / total;
}
