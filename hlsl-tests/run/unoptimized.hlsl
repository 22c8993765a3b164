// Under -Od, DXC keeps a scalar that an intrinsic writes in a local, and vkd3d takes only arrays there.
//
// RUN: gputoken run %s --print=2 -- -Od | grep -x 'u0: 5 2'
RWStructuredBuffer<uint> Out : register(u0);

[numthreads(1, 1, 1)]
void main(uint zero : SV_GroupIndex) {
  uint old;
  float whole;
  InterlockedAdd(Out[0], 5, old);
  modf(2.5 + zero, whole);
  Out[1] = old + whole;
}
