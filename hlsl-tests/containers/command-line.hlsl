// RUN: rm -rf %t && mkdir -p "%t/a folder" %t/symbols && cd %t
// DEFINE: %{site} = jq -ce '.checks.sites[0] | [.name, .line, (.instruction > 0)]'
//
// Without --checked the output is DXC's own, and the layout of an earlier checked one goes.
// RUN: dxc -T cs_6_6 %s -Fo own.dxil
// RUN: gputoken dxc --checked -T cs_6_6 %s -Fo a.dxil && %{site} a.dxil.gputoken.json | grep -Fx '["Out",54,false]'
// RUN: gputoken dxc -T cs_6_6 %s -Fo a.dxil && cmp own.dxil a.dxil && test ! -e a.dxil.gputoken.json
// RUN: gputoken instrument own.dxil -o a.dxil && cmp own.dxil a.dxil
//
// With no debug information, a site has the resource's name from the reflection, and an instruction.
// RUN: gputoken instrument --checked own.dxil -o "a folder/b.dxil"
// RUN: %{site} "a folder/b.dxil.gputoken.json" | grep -Fx '["Out",null,true]'
// RUN: gputoken instrument --checked own.dxil -o again && cmp again "a folder/b.dxil"
// RUN: exits 2 gputoken instrument --checked again -o twice 2>&1 | grep 'already has checks'
// RUN: exits 2 gputoken instrument --checked own.dxil 2>&1 | grep 'name a file with -o'
// RUN: exits 2 gputoken instrument --checked %s -o a.dxil 2>&1 | grep "use 'gputoken dxc --checked'"
// RUN: exits 2 gputoken instrument --checked --check-space=0 own.dxil -o a.dxil 2>&1 | grep "'Out'"
//
// A resource's token is the one that a type of its name has, and the manifest lists it.
// RUN: gputoken instrument --checked --manifest=resources.json own.dxil -o a.dxil
// RUN: printf '#include "gputoken.hlsli"\nstruct Out { uint x; };\nGPUTOKEN_TYPE(Out);\n[numthreads(1, 1, 1)] void main() {}' > type.hlsl
// RUN: gputoken dxc --manifest=types.json -T cs_6_0 type.hlsl -Fo a.dxil
// RUN: jq -se 'map(.tokens | map([.token, .types])) | .[0] == .[1] and .[0][0][1] == ["Out"]' resources.json types.json
//
// Lines come from a PDB too.
// RUN: dxc -T cs_6_6 %s -Zi -Fd p.pdb -Fo p.dxil
// RUN: gputoken instrument --checked p.dxil -o a.dxil && %{site} a.dxil.gputoken.json | grep -F 54
// RUN: exits 1 gputoken run --checked p.dxil --size=u0=4 2>&1 | grep -F 'command-line.hlsl:54: error'
// RUN: mv p.pdb symbols && gputoken instrument --checked p.dxil -o a.dxil 2>&1 | grep "warning: its lines are in 'p.pdb'"
// RUN: gputoken instrument --checked --pdb=symbols p.dxil -o a.dxil && %{site} a.dxil.gputoken.json | grep -F 54
// RUN: gputoken dxc --checked -T cs_6_5 %s -Zi -Fd other.pdb -Fo a.dxil
// RUN: exits 2 gputoken instrument --checked --pdb=other.pdb p.dxil -o a.dxil 2>&1 | grep 'from another compile'
// RUN: exits 2 gputoken instrument --checked --pdb=own.dxil p.dxil -o a.dxil 2>&1 | grep "is not a shader's PDB"
//
// Clang's output, in both forms.
// RUN: gputoken dxc --checked --compiler=clang -T cs_6_5 %s -Fo c.dxil && dxv c.dxil && %{site} c.dxil.gputoken.json | grep Out
// RUN: gputoken dxc --checked --compiler=clang -T cs_6_5 -spirv %s -Fo c.spv -Fc c.txt && gputoken check c.spv
// RUN: grep gputoken_checks c.txt && gputoken dxc --compiler=clang -T cs_6_5 -spirv %s -Fo c.spv
// RUN: gputoken instrument --checked - -o d.spv < c.spv && %{site} d.spv.gputoken.json | grep Out
//
// CMake compiles a shader again when its settings change.
// RUN: echo '{"format": 1}' > settings.json
// RUN: cmake -S %S/Inputs/project -B project -G Ninja -DROOT=%root -DSOURCE=%s -DSETTINGS=%t/settings.json && ninja -C project
// RUN: %{site} project/checked.dxil.gputoken.json | grep -F 54
// RUN: jq -e '.checks.kinds == ["bounds", "races", "nan"]' project/more.dxil.gputoken.json
// RUN: echo '{"format": 1, "silence_reads": [{"name": "Out"}]}' > settings.json && ninja -C project
// RUN: jq -e '[.checks.sites[].access] == ["read", "write"]' project/checked.dxil.gputoken.json
// RUN: jq -e '[.checks.sites[].access] == ["write"]' project/more.dxil.gputoken.json

RWStructuredBuffer<uint> Out : register(u0);

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  Out[id.x] = Out[id.y] + 1;
}
