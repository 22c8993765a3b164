// Correct code that looks faulty gets no report, and computes what it did before.
//
// RUN: %findings %s --checks=all --groups=3 --print=7
// prints: 0: 2016 63 7 1 64 3 9
#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint results[16]; };
layout(binding = 1) buffer Floats { float floats[]; };
struct Pair {
  uint used, unused;
};
shared uint sums[64], largest, same, flag, count;
shared uvec4 lanes[16];
shared Pair pair;

void wait_for_all() {
  memoryBarrierShared();
  barrier();
}

void main() {
  uint thread = gl_LocalInvocationIndex;
  sums[thread] = thread;
  largest = flag = count = 0;
  pair.used = 9;
  lanes[thread / 4][thread % 4] = thread;
  wait_for_all();

  // Every thread stores one value, and reads it back.
  same = 7 + results[15];
  atomicAdd(count, 1);
  uint seven = same;
  if (thread % 3 == 0)
    flag = 1;
  // A plain read spares most of the atomics.
  if (thread > largest)
    atomicMax(largest, thread);

  for (uint distance = 32; distance > 0; distance /= 2) {
    if (thread < distance)
      sums[thread] += sums[thread + distance];
    wait_for_all();
  }

  // An optimizer takes this component whatever the index is, and then chooses.
  uint component = 0;
  uvec4 doubled = lanes[0] * 2;
  if (thread < 4)
    component = (doubled + 3)[thread];
  floats[thread] = thread < 32 ? float(component) : uintBitsToFloat(0x7f800000);
  if (thread != 0)
    return;
  Pair copy = pair;
  results[0] = sums[0];
  results[1] = largest;
  results[2] = seven;
  results[3] = flag;
  results[4] = count;
  results[5] = component;
  results[6] = copy.used;
}
