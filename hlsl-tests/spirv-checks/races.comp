// Races on shared memory, and reads of it that nothing wrote. There are more groups than shadows.
//
// RUN: %findings %s --checks=races,uninitialized --groups=70
#version 450
layout(local_size_x = 16, local_size_y = 4) in;
layout(binding = 0) buffer Out { uint results[]; };
struct Pair {
  uint first, second;
};
shared uint neighbours[64], scan[64], half_written[64], winner, total, never_zeroed;
shared Pair pairs[64];

void main() {
  uint thread = gl_LocalInvocationIndex, sum = 0;
  neighbours[thread] = 0;
  scan[thread] = thread;
  pairs[thread].first = thread;
  if (thread == 0)
    total = 0;
  if (thread < 32)
    half_written[thread] = 1;
  barrier();

  neighbours[thread] = thread;         // error: race neighbours
  sum += neighbours[63 - thread];      // with the line above
  barrier();

  uint next = scan[(thread + 1) % 64]; // error: race scan
  scan[thread] = next;                 // with the line above
  barrier();

  winner = thread;                     // error: race winner
  barrier();

  atomicAdd(total, 1);                 // error: race total
  sum += total;                        // with the line above
  barrier();

  sum += half_written[thread];         // error: uninitialized half_written
  atomicAdd(never_zeroed, 1);          // error: uninitialized never_zeroed
  sum += pairs[63 - thread].first;
  sum += pairs[63 - thread].second;    // error: uninitialized pairs
  results[thread] = sum + winner + scan[thread];
}
