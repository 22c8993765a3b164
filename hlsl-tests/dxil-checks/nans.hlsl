// Stored NaNs and infinities, but not those that the source asks for.
//
// RUN: %findings %s --checks=nan -- -T cs_6_2
// RUN: jq -e '.coverage | any(.name == "some NaNs stored in \u0027Colours\u0027")' %t.json
RWStructuredBuffer<float4> Colours : register(u0);
RWByteAddressBuffer Bytes : register(u1);
RWStructuredBuffer<double> Wide : register(u2);
groupshared float cache[2];

[numthreads(2, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  float zero = Colours[100].x;
  Colours[0] = float4(1, 2, zero + 3.4e38, zero);
  Colours[1] = float4(1, 2, sqrt(zero - 1), zero);      // error: nan Colours
  Colours[2].x = 1 / zero;                              // error: nan Colours
  cache[thread] = log(zero);                            // error: nan cache
  Bytes.Store(0, asuint(rsqrt(zero)));                  // error: nan Bytes
  Wide[0] = Wide[100] + 1e300L;
  Wide[1] = (Wide[100] + 1e300L) * (Wide[101] + 1e300L); // error: nan Wide

  Colours[3].x = 1.#INF;
  Colours[4].x = thread ? zero : 1.#INF;
  Colours[4].y = thread ? sqrt(zero - 2) : 1.#INF;      // error: nan Colours
  Colours[5].x = asfloat(~Bytes.Load(400));
  Bytes.Store(4, ~thread);
  GroupMemoryBarrierWithGroupSync();
  Bytes.Store(8, cache[1 - thread] < 0);
}
