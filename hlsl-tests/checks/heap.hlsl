// A shader with a heap gets the checks of references and those of resources, in one report.
//
// RUN: exits 1 gputoken run --checks=all %s 2>&1 | FileCheck %s --implicit-check-not=error:
#include "gputoken.hlsli"

struct Spark {
  float3 at;
  float age;
};
GPUTOKEN_TYPE(Spark);
RWStructuredBuffer<float> Out : register(u0);

[numthreads(4, 1, 1)]
void main(uint i : SV_GroupIndex) {
  // CHECK: Spark 8 0 0 8
  gputoken::Ref<Spark> one = gputoken::alloc<Spark>();
  gputoken::Ref<Spark> two = gputoken::alloc<Spark>();
  one.store((Spark)i);
  Out[i] = one.load().age;
  // CHECK-DAG: heap.hlsl:[[@LINE+1]]: error: read of {{.*}}'Spark' that nothing wrote, 4 times [uninitialized]
  Out[i + 4] = two.load().age;
  // CHECK-DAG: heap.hlsl:[[@LINE+1]]: error: {{.*}}'Spark', 4 times [overflow]
  gputoken::null<Spark>().store(one.load());
  // CHECK-DAG: heap.hlsl:[[@LINE+1]]: error: {{.*}}'Out', 4 times [overflow]
  Out[i + 100000000] = 1;
}
