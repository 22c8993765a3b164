// Indices past group-shared, local and static arrays. A bad load gives zero, and a bad store is
// not made. HLSL 2018 evaluates both sides of ?: and of &&, which is no bug.
//
// RUN: %findings %s --print=4 -- -T cs_6_0 -HV 2018 | FileCheck %s
// RUN: %findings %s --print=4 -- -T cs_6_6 -HV 2018 -Od | FileCheck %s
RWStructuredBuffer<uint> Out : register(u0);
struct Pair {
  uint key, value;
};
groupshared uint row[8];
groupshared uint2 grid[4][6];
groupshared Pair pairs[4];
static const uint primes[4] = {2, 3, 5, 7};

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex, uint zero : SV_GroupID) {
  row[thread] = 10 + thread;
  grid[thread / 2][thread % 2] = 20;
  pairs[thread % 4].value = 30;
  GroupMemoryBarrierWithGroupSync();
  if (thread != 0)
    return;

  uint sum = row[zero + 7];
  sum += row[zero + 8];                   // error: overflow row
  row[zero - 1] = 1;                      // error: overflow row
  InterlockedAdd(row[zero + 9], 1);       // error: overflow row
  sum += pairs[zero + 4].value;           // error: overflow pairs
  sum += primes[zero + 4];                // error: overflow primes
  // CHECK: u0: 17
  Out[0] = sum;

  // This would land in the next row.
  grid[zero][zero + 6] = 99;              // error: overflow grid
  grid[zero + 4][0] = 99;                 // error: overflow grid
  grid[zero + 3][zero + 5] = 99;
  // CHECK-SAME: 20
  Out[1] = grid[zero + 1][0].y;

  uint local[4] = {1, 2, 3, 4};
  local[zero + 3] = 5;
  local[zero + 4] = 6;                    // error: overflow local
  // CHECK-SAME: 5
  Out[2] = local[Out[100] + 3];

  uint far = zero + 8;
  sum = far < 8 ? row[far] + 1 : 2;
  sum += far < 8 && row[far + 1] > 3;
  sum += zero < 1 && far < 8 && Out[5] < 1 && row[far + 3] > row[far + 4];
  sum += far < 7 ? primes[row[far + 5]] : far < 8 ? row[far + 5] : 0;
  sum += far >= 8 ? row[far + 2] : 100;   // error: overflow row
  // CHECK-SAME: 2
  Out[3] = sum;
}
