// Races on group-shared memory, and reads of it that nothing wrote. The shader uses all 32 KiB.
//
// RUN: %findings %s --checks=races,uninitialized --groups=70 -- -T cs_6_0
RWStructuredBuffer<uint> Out : register(u0);
groupshared uint neighbours[64], scan[64], half_written[64];
groupshared uint winner, total, late_zero, never_zeroed;
groupshared float filler[8192 - 3 * 64 - 4];

[numthreads(64, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  uint sum = 0;
  neighbours[thread] = 0;
  scan[thread] = thread;
  if (thread == 0)
    total = 0;
  if (thread < 32)
    half_written[thread] = 1;
  filler[thread * 100] = 1;
  GroupMemoryBarrierWithGroupSync();

  neighbours[thread] = thread;                // error: race neighbours
  sum += neighbours[63 - thread];             // with the line above
  GroupMemoryBarrierWithGroupSync();

  uint own = scan[thread];
  uint next = scan[(thread + 1) % 64];        // error: race scan
  scan[thread] = own + next;                  // with the line above
  GroupMemoryBarrierWithGroupSync();

  winner = thread + Out[1];                   // error: race winner
  GroupMemoryBarrierWithGroupSync();

  InterlockedAdd(total, 1);                   // error: race total
  sum += total;                               // with the line above
  GroupMemoryBarrierWithGroupSync();

  late_zero = 0;                              // error: race late_zero
  InterlockedAdd(late_zero, 1);               // with the line above
  GroupMemoryBarrierWithGroupSync();

  sum += half_written[thread];                // error: uninitialized half_written
  InterlockedAdd(never_zeroed, 1);            // error: uninitialized never_zeroed
  sum += filler[thread * 100];
  sum += filler[thread * 100 + 1];            // error: uninitialized filler
  Out[2 + thread] = sum + winner + scan[thread];
}
