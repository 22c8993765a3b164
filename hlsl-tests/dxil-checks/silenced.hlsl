// The settings file silences the reads past a resource's edge, by name or by prefix, in both forms.
// Stores past it, and reads of other resources, are still reported.
//
// RUN: echo '{"format": 1, "silence_reads": ["Edges", {"prefix": "Shadow"}]}' > %t.settings
// RUN: %findings %s --settings=%t.settings --size=u1=4 --size=t2=4 --print=1 -- -T cs_6_0 | grep 'u0: 7'
// RUN: %findings %s --settings=%t.settings --size=1=4 --size=2=4 --print=1 --forms=old | grep '0: 7'
// RUN: jq -e '.coverage | any((.name | test("reads of .ShadowMap")) and (.checked | not))' %t.json
RWStructuredBuffer<uint> Out : register(u0);
RWStructuredBuffer<uint> Edges : register(u1);
StructuredBuffer<uint> Loud : register(t2);
Texture2D<uint> ShadowMap : register(t3);

[numthreads(1, 1, 1)]
void main(uint3 zero : SV_GroupID) {
  uint sum = 7 + Edges[zero.x + 1] + ShadowMap[zero.xy - 1];
  sum += Loud[zero.x + 1]; // warning: overflow Loud
  Edges[zero.x + 2] = 1;   // error: overflow Edges
  Out[0] = sum;
}
