// A pixel shader's helper lanes lie outside the target, and so past the arrays. They record nothing,
// and a derivative of a guarded load is still right. So is what a pixel did before it was discarded.
//
// RUN: %findings %s --checks=nan --pixels=3x1 --size=u0=8 --size=t0=12 --print=2 -- -T ps_6_0
// RUN: jq -e 'all(.errors[]; .count == 1)' %t.json
// prints: u0: 2 2
RWStructuredBuffer<uint> Slopes : register(u0);
StructuredBuffer<float> Ground : register(t0);
static const float heights[3] = {1, 3, 7};

float4 main(float4 position : SV_Position) : SV_Target {
  uint x = position.x, at = x + 3 * uint(position.y);
  float height = heights[at] + Ground[at];
  Slopes[x] = ddx_fine(height); // error: overflow Slopes
  if (x == 2)
    discard;
  return 1 / (height + Ground[x + 1] - 3); // error: nan SV_Target
}
