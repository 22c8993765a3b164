// Each part agrees with the checked program. The validator compares PSV0, SFI0 and the root signature
// with it, and signs as we do.
// DEFINE: %{container} = %python %S/Inputs/container.py
// RUN: gputoken dxc --checked -T vs_6_0 %s -Fo %t.dxil -Fc %t.txt -Frs %t.rs -Fre %t.re -Fsh %t.hash -Fh %t.h -Vn code
// RUN: %{container} parts %t.dxil | grep -x 'SFI0 ISG1 OSG1 PSV0 RTS0 STAT HASH DXIL'
// RUN: %{container} hash %t.dxil
// RUN: %{container} unsign %t.dxil %t.unsigned && dxv %t.unsigned -o %t.signed && cmp %t.signed %t.dxil
// RUN: FileCheck %s < %t.txt
// CHECK: UAVs at every shader stage
// CHECK: ; gputoken_checks UAV byte r/w U0 u0,space7001 1
//
// The other outputs are of the checked shader too.
// RUN: grep -o '0x..' %t.h | tr -d '\n' | sed 's/0x//g' | cmp - <(od -An -v -tx1 %t.dxil | tr -d ' \n')
// RUN: grep -x 'const unsigned char code\[\] = {' %t.h
// RUN: grep "shader hash: $(od -An -j4 -tx1 %t.hash | tr -d ' \n')" %t.txt
// RUN: head -c4 %t.re | grep STAT
//
// The root signature is the one that DXC makes when the buffer is written into it, and the one that a
// file of its own becomes.
// RUN: dxc -T rootsig_1_1 -E EXTENDED %s -Fo %t.expected && cmp %t.expected %t.rs
// RUN: gputoken dxc --checked -T rootsig_1_1 -E SIGNATURE %s -Fo %t.alone && cmp %t.expected %t.alone
// A local root signature may not bind what the global one does.
// RUN: dxc -T rootsig_1_1 -E LOCAL %s -Fo %t.local && gputoken instrument --checked %t.local -o %t.alone && cmp %t.local %t.alone
//
// RUN: gputoken dxc --checked -T vs_6_8 %s -Fo %t.dxil -Qstrip_reflect -Qstrip_debug -Qstrip_rootsignature -Zs
// RUN: %{container} parts %t.dxil | grep -x 'SFI0 ISG1 OSG1 PSV0 HASH DXIL' && dxv %t.dxil
// RUN: jq -e '.checks.sites[0] | .name == "Places" and .line == 59' %t.dxil.gputoken.json
//
// The program in a PDB has the root signature too.
// RUN: dxc -T vs_6_0 %s -Zi -Fd %t.pdb -Fo %t.plain
// RUN: gputoken instrument --checked --pdb=%t.pdb %t.plain -o %t.dxil && dxv %t.dxil
//
// An old validator has shorter rows in PSV0.
// RUN: gputoken dxc --checked -T vs_6_0 -validator-version 1.4 %s -Fo %t.dxil && dxv %t.dxil
//
// An assertion uses the buffer before the root signature has it.
// RUN: gputoken dxc --checked -T vs_6_0 -DASSERTS %s -Fo %t.dxil -Frs %t.rs && cmp %t.expected %t.rs
//
// RUN: exits 1 gputoken dxc --checked -T vs_6_0 -DCONSTANTS %s -Fo %t.dxil 2>&1 | grep 'no room for the check buffer'
#ifdef ASSERTS
#include "gputoken/debug.hlsli"
#else
#define GPUTOKEN_ASSERT(condition)
#endif
#define TABLE "DescriptorTable(SRV(t0)), StaticSampler(s0), "
#ifdef CONSTANTS
#define SIGNATURE TABLE "RootConstants(b0, num32BitConstants=62)"
#else
#define SIGNATURE TABLE "RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS), CBV(b0)"
#endif
#define LOCAL "RootFlags(LOCAL_ROOT_SIGNATURE), SRV(t1)"
#define EXTENDED TABLE "CBV(b0), UAV(u0, space=7001, flags=DATA_VOLATILE)"

StructuredBuffer<float4> Places : register(t0);

[RootSignature(SIGNATURE)]
float4 main(uint i : SV_VertexID) : SV_Position {
  GPUTOKEN_ASSERT(i < 9);
  return Places[i];
}
