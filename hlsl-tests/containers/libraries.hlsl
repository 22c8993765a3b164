// The validator makes the part RDAT again from the program, and compares every byte.
// RUN: gputoken dxc --checked -T lib_6_3 -validator-version 1.4 -auto-binding-space 2 %s -Fo %t.dxil && dxv %t.dxil
// RUN: gputoken dxc --checked -T lib_6_6 -validator-version 1.6 %s -Fo %t.dxil && dxv %t.dxil
// RUN: gputoken dxc --checks=all -T lib_6_8 -disable-payload-qualifiers -DGRAPH %s -Fo %t.dxil -Fc %t.txt && dxv %t.dxil
// RUN: FileCheck %s < %t.txt
// CHECK-DAG: GlobalRootSignature Global = { <{{[0-9]+}} bytes> };
// CHECK-DAG: HitGroup Group = { HitGroupType = Triangle, Anyhit = "", Closesthit = "hit", Intersection = "" };
//
// Only the global root signature gains the buffer, whose space is 0x1b59. Both have root descriptors.
// RUN: od -An -v -tx4 %t.dxil | tr -d '\n' | grep -o '00000000 00001b59 00000002' | wc -l | grep -x 1
// RUN: jq -e '[.checks.unchecked[] | tostring] | any(test("ByAddress.*root descriptor"))' %t.dxil.gputoken.json
//
// The program in a PDB has the subobjects too.
// RUN: dxc -T lib_6_5 %s -Zi -Fd %t.pdb -Fo %t.dxil
// RUN: gputoken instrument --checked --pdb=%t.pdb %t.dxil -o %t.out && dxv %t.out
//
// RUN: dxc -T lib_6_x -disable-payload-qualifiers %s -Fo %t.dxil
// RUN: exits 2 gputoken instrument --checked %t.dxil -o %t.out 2>&1 | grep 'link it first'

GlobalRootSignature Global = {"DescriptorTable(UAV(u0))"};
LocalRootSignature Local = {"SRV(t1)"};
TriangleHitGroup Group = {"", "hit"};
SubobjectToExportsAssociation Association = {"Local", "Group;miss"};
RaytracingShaderConfig Sizes = {16, 8};

RWStructuredBuffer<uint> Out : register(u0);
StructuredBuffer<uint> ByAddress : register(t1);

struct Payload { uint value; };

[shader("closesthit")]
void hit(inout Payload payload, BuiltInTriangleIntersectionAttributes at) {
  Out[payload.value] = ByAddress[PrimitiveIndex()];
}

[shader("miss")]
void miss(inout Payload payload) {
  uint table[4] = {payload.value, 1, 2, 3};
  payload.value = table[DispatchRaysIndex().x];
}

#ifdef GRAPH
struct Record { uint index; };
groupshared uint tile[8];

[shader("node")]
[NodeLaunch("broadcasting")]
[NodeDispatchGrid(2, 1, 1)]
[numthreads(8, 1, 1)]
[WaveSize(32)]
void first(DispatchNodeInputRecord<Record> input, uint i : SV_GroupIndex,
           [MaxRecords(8)] NodeOutput<Record> second) {
  tile[input.Get().index] = i;
  ThreadNodeOutputRecords<Record> output = second.GetThreadNodeOutputRecords(1);
  output.Get().index = tile[i];
  output.OutputComplete();
}

[shader("node")]
[NodeLaunch("thread")]
void second(ThreadNodeInputRecord<Record> input) { Out[input.Get().index] = 1; }
#endif
