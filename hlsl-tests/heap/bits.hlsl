// from_bits with the wrong type or count harms nothing in a checked shader, and is reported.
// RUN: exits 1 gputoken run --checked --compiler=clang %s --print=4 > %t.out 2> %t.err
// RUN: FileCheck %s --implicit-check-not=error: < %t.err && grep ': 11 1 5 0$' %t.out
// RUN: exits 1 gputoken run --checked %s --print=4 --report=%t.json | grep ': 11 1 5 0$'
// RUN: jq -e '[.errors[] | [.kind, .count]] | sort == [["overflow", 1], ["wrong-type", 2]]' %t.json
//
// Under Clang's DXIL each type has its own buffer, and there are no arrays.
// RUN: exits 1 gputoken run --checked --compiler=clang --dxil %s --print=1 --report=%t.json -- -E counted -DNO_ARRAYS | grep ': 1$'
// RUN: jq -e '[.errors[].kind] == ["overflow"]' %t.json
//
// Nothing is freed here, and lavapipe compiles an alloc much sooner without its search.
#define GPUTOKEN_REUSE 0
#include "gputoken.hlsli"

struct Link {
  uint next, value;
};
struct Other {
  uint a, b;
};
GPUTOKEN_TYPE(Link);
GPUTOKEN_TYPE(Other);
RWStructuredBuffer<uint> Out : register(u0);

#ifdef NO_ARRAYS
[numthreads(1, 1, 1)]
void counted() {
  Link stray = {77, 88}, one = {1, 5};
  gputoken::Ref<Link> link = gputoken::alloc<Link>();
  link.store(one);
  gputoken::from_bits<Link>(link.bits(), 4).store(1, stray);
  Out[0] = link.load().next;
}
#else
[numthreads(1, 1, 1)]
void main() {
  Link stray = {77, 88}, one = {1, 5};
  Other value = {11, 22};
  gputoken::Ref<Other> other = gputoken::alloc<Other>();
  other.store(value);
  gputoken::from_bits<Link>(other.bits()).store(stray);
  Out[0] = other.load().a;

  gputoken::Ref<Link> first = gputoken::alloc<Link>(), second = gputoken::alloc<Link>();
  second.store(one);
  // CHECK-DAG: bits.hlsl:[[@LINE+1]]: error: {{.*}} 'Link' [overflow]
  gputoken::from_bits<Link>(first.bits(), 4).store(1, stray);
  Out[1] = second.load().next;

  // A count that is too small is harmless. The middle of an array is not a block.
  gputoken::Ref<Link> array = gputoken::alloc<Link>(3);
  array.store(one);
  array.store(1, one);
  Out[2] = gputoken::from_bits<Link>(array.bits()).load().value;
  // CHECK-DAG: bits.hlsl:[[@LINE+1]]: error: {{.*}} 'Link', 2 times [wrong-type]
  Out[3] = gputoken::from_bits<Link>(array.bits() + 1).load().value;
}
#endif
