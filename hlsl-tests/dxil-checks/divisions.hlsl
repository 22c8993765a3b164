// In Direct3D 12 a division by zero gives all ones, and so does its remainder. Such an index is found.
//
// RUN: %findings %s --print=1 --size=t0=4 -- -T cs_6_0 -HV 2018
// prints: u0: 2
RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> In : register(t0);
groupshared uint quotients[8], remainders[8], below[8];

[numthreads(8, 1, 1)]
void main(uint thread : SV_GroupIndex, uint zero : SV_GroupID) {
  InterlockedAdd(quotients[thread / zero], 1);  // error: overflow quotients
  InterlockedAdd(remainders[thread % zero], 1); // error: overflow remainders
  if (zero + 8 < thread / zero)
    InterlockedAdd(below[zero + 8], 1);         // error: overflow below

  // A read that is thrown away is still no bug if it is divided first.
  Out[0] = zero ? In[1] / (zero + 1) : 2;
}
