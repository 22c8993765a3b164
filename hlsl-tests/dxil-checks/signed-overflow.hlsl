// DXC marks signed arithmetic as never overflowing. An index that does, and so is negative, is still found.
//
// RUN: %findings %s -- -T cs_6_0
groupshared int hashed[15], capped[15], tested[15], powers[15];

[numthreads(64, 1, 1)]
void main(uint thread : SV_GroupIndex, uint zero : SV_GroupID) {
  int hash = int(thread) * 73856093;
  InterlockedAdd(hashed[hash % 15], 1);     // error: overflow hashed
  InterlockedAdd(capped[min(hash, 14)], 1); // error: overflow capped
  if (hash < 15)
    InterlockedAdd(tested[hash], 1);        // error: overflow tested
  int power = 1;
  for (uint i = zero; i < 40; i++, power *= 3)
    if (power < 15)
      InterlockedAdd(powers[power], 1);     // error: overflow powers
}
