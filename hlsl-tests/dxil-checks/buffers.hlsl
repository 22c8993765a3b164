// Each kind of buffer, at its last element and just past it, with each way of making a handle.
//
// RUN: %findings %s --size=u4=8 --print=3 -- -T cs_6_0 | FileCheck %s
// RUN: %findings %s --size=u4=8 --print=3 -- -T cs_6_6 | FileCheck %s
struct Item {
  uint key;
  uint parts[3];
};
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<Item> Items : register(u1);
RWByteAddressBuffer Bytes : register(u2);
RWBuffer<uint> Typed : register(u3);
AppendStructuredBuffer<uint> Queue : register(u4);
StructuredBuffer<uint> In : register(t0);
cbuffer Table : register(b0) { uint4 rows[4]; }

[numthreads(1, 1, 1)]
void main(uint zero : SV_DispatchThreadID) {
  uint size, stride, sum = 7;

  Items.GetDimensions(size, stride);
  Items[size - 1].key = 1;
  Items[size].key = 1;                 // error: overflow Items
  InterlockedAdd(Items[size].key, 1);  // error: overflow Items
  Items[0].parts[zero + 2] = 1;
  Items[0].parts[zero + 3] = 1;        // error: overflow Items

  Bytes.GetDimensions(size);
  Bytes.Store4(size - 16, 1);
  Bytes.Store4(size - 12, 1);          // error: overflow Bytes
  Bytes.Store2(zero - 4, 1);           // error: overflow Bytes
  Bytes.InterlockedOr(size, 1);        // error: overflow Bytes
  Out[1] = Bytes.Load4(size - 8).y;
  sum += 0 * Bytes.Load(0) + (Bytes.Load3(size - 8).z > 9); // warning: overflow Bytes

  Typed.GetDimensions(size);
  Typed[size - 1] = 1;
  Typed[size] = 1;                     // error: overflow Typed

  Queue.Append(1);
  Queue.Append(2);
  Queue.Append(3);                     // error: overflow Queue

  In.GetDimensions(size, stride);
  sum += In[size - 1];
  sum += In[size];                     // warning: overflow In

  sum += rows[zero + 3].x;
  sum += rows[zero + 4].x > 0xfffffffe; // warning: overflow Table

  // Reads past the end still give zero.
  // CHECK: u0: 7 1 0
  Out[0] = sum;
}
