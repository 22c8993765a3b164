// The first pass of a prefix sum. Each group scans its part in shared memory, up a tree and down
// again, and leaves its total for the next pass.
static const uint THREADS = 256, ITEMS = 2 * THREADS;

StructuredBuffer<uint> Values : register(t1);
RWStructuredBuffer<uint> Sums : register(u2);
RWStructuredBuffer<uint> Totals : register(u3);
groupshared uint tree[ITEMS];

[numthreads(THREADS, 1, 1)]
void main(uint3 group : SV_GroupID, uint i : SV_GroupIndex) {
  uint first = group.x * ITEMS + 2 * i;
  tree[2 * i] = Values[first];
  tree[2 * i + 1] = Values[first + 1];
  for (uint up = 1; up < ITEMS; up *= 2) {
    GroupMemoryBarrierWithGroupSync();
    uint right = 2 * up * (i + 1) - 1;
    if (i < THREADS / up)
      tree[right] += tree[right - up];
  }
  if (i == 0) {
    Totals[group.x] = tree[ITEMS - 1];
    tree[ITEMS - 1] = 0;
  }
  for (uint down = THREADS; down > 0; down /= 2) {
    GroupMemoryBarrierWithGroupSync();
    uint right = 2 * down * (i + 1) - 1;
    if (i < THREADS / down) {
      uint left = tree[right - down];
      tree[right - down] = tree[right];
      tree[right] += left;
    }
  }
  GroupMemoryBarrierWithGroupSync();
  Sums[first] = tree[2 * i];
  Sums[first + 1] = tree[2 * i + 1];
}
