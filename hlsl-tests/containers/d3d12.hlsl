// A checked container on vkd3d's Direct3D 12, which verifies its signature and reads its bitcode.
// DEFINE: %{run} = with-vkd3d %build/shader-tools/d3d12-checks-on-vkd3d %t.dxil
// DEFINE: %{found} = jq -e '[.errors[] | [.type, .line, .count]] == [["InTable", 24, 4]] and (tostring | test("Rooted.*root descriptor"))'
//
// RUN: gputoken dxc --checked -T cs_6_0 %s -Fo %t.dxil
// RUN: %{run} 1.0 | %{found}
// RUN: %{run} 1.1 | %{found}
// RUN: %{run} table | %{found}
//
// RUN: gputoken dxc --checked -T cs_6_0 %s -Fo %t.dxil -rootsig-define SIGNATURE
// RUN: %{run} embedded | %{found}
// RUN: gputoken dxc --checked -T cs_6_0 %s -Fo %t.dxil -rootsig-define SIGNATURE -force-rootsig-ver rootsig_1_0
// RUN: %{run} embedded | %{found}

#define SIGNATURE "DescriptorTable(UAV(u0)), UAV(u1), StaticSampler(s0)"

// The first has 8 elements.
RWStructuredBuffer<uint> InTable : register(u0);
RWStructuredBuffer<uint> Rooted : register(u1);

[numthreads(10, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  Rooted[i] = i;
  InTable[i] = i;
}
