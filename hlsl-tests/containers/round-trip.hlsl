// Nothing here needs a check, so DXC must list the same code after gputoken has read and written it,
// but for its promises that nothing overflows.
// DEFINE: %{code} = sed -nE '/^define.*everything/,/^}/{s/ *; .*//; s/ [#!][0-9]+| n[su]w//g; p}'
// RUN: dxc -T lib_6_5 -enable-16bit-types %s -Fo %t.dxil -Fc %t.before
// RUN: gputoken instrument --checked %t.dxil -o %t.checked
// RUN: dxv %t.checked && dxc -dumpbin %t.checked > %t.after
// RUN: %{code} %t.before > %t.code && test -s %t.code && %{code} %t.after | diff %t.code -
// RUN: FileCheck %s < %t.after
// CHECK-DAG: [4 x half] [half 0xH3C00, half 0xHC000, half 0xH7BFF, half 0xH0000]
// CHECK-DAG: [4 x i64] [i64 -1, i64 -9223372036854775808, i64 4294967296, i64 7]
// CHECK-DAG: [4 x double] [double 1.000000e-01, double -0.000000e+00, double 1.000000e+300, double 2.000000e+00]
// CHECK-DAG: atomicrmw umax
// CHECK-DAG: cmpxchg
// CHECK-DAG: switch i32
// CHECK-DAG: alloca [4 x float]
// CHECK-DAG: !dx.precise
// CHECK-DAG: !dx.controlflow.hints

static const half halves[4] = {1, -2, 65504, 0};
static const int64_t longs[4] = {-1, -9223372036854775807ll - 1, 4294967296ll, 7};
static const double doubles[4] = {0.1l, -0.0l, 1e300l, 2};
groupshared uint words[4];
groupshared float floats[4];

void sink(float4 value, double wide, int64_t count);

// A library must use each of its resources, so the first function gains a use of the check buffer.
export uint first(uint i) { return i + 1; }

[shader("compute")]
[numthreads(4, 1, 1)]
void everything() {
  uint3 id = {words[1], words[2], words[3]};
  uint i = id.x & 3;
  uint before;
  InterlockedMax(words[i], id.y, before);
  InterlockedCompareExchange(words[0], 1, before, before);
  floats[i] = halves[i];
  float local[4] = {id.x, id.y, id.z, floats[0]};
  precise float sum = local[before & 3] * local[i] - 0.5;
  [loop] for (int n = -3; n < (int)id.z; n += 2)
    sum += n >> 1 < (int)i ? sum / n : (n % 5) ^ (id.y / (i + 1));
  [branch] switch (id.y) {
  case 0: sum = sqrt(sum); break;
  case 7: words[1] = (uint)sum; break;
  case 0xffffffff: return;
  }
  sink(float4(sum, asfloat(before), sum != floats[1], (int16_t)id.z), doubles[i] * sum, longs[i] << i);
}
