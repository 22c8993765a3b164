// Every element of arrays of many shapes, by indices that DXC cannot know. None is out of range.
//
// RUN: %findings %s --checks=all --print=1 -- -T cs_6_0
// RUN: %findings %s --print=1 -- -T cs_6_0 -Od
// prints: u0: 1152
struct Inner {
  uint pair[2];
};
struct Mixed {
  uint3 triple;
  uint2x3 table;
  uint grid[2][3];
  uint2 pairs[3];
  Inner inners[3];
};
RWStructuredBuffer<uint> Out : register(u0);
groupshared Mixed list[4], square[2][2];
static Mixed kept[4];

#define TOUCH(of)                                                                                  \
  of.triple[c] = of.table[b][c] = of.grid[b][c] = of.pairs[c][b] = of.inners[c].pair[b] = 1 + zero; \
  [branch] if (zero == 0) sum += of.triple[c] + of.table[b][c] + of.grid[b][c] + of.pairs[c][b] +  \
                                 of.inners[c].pair[b] + 3

[numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
  Mixed own[4];
  uint sum = 0;
  for (uint i = zero; i < 24; i++) {
    uint a = i / 6, b = i / 3 % 2, c = i % 3;
    TOUCH(list[a]);
    TOUCH(list[3]);
    TOUCH(square[a / 2][a % 2]);
    TOUCH(kept[a]);
    TOUCH(own[a]);
    TOUCH(own[1]);
  }
  Out[0] = sum;
}
