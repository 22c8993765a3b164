// What LLVM cannot compile is an error with a line, and leaves the last output in place.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=PLEASE --implicit-check-not='Stack dump' --check-prefix
// RUN: echo precious > %t
// RUN: exits 1 %dxc -T ps_6_5 -E flat %s -Fo %t 2>&1 | %{check}=INPUT
// RUN: exits 1 %dxc -T ps_6_5 -E flat -spirv %s -Fo %t 2>&1 | %{check}=INVALID
// RUN: exits 1 %dxc -T ps_6_5 -E flat -spirv %s 2>&1 | %{check}=INVALID
// RUN: exits 1 %dxc -T cs_6_5 -E measure -spirv %s -Fo %t 2>&1 | %{check}=CRASH
// RUN: exits 1 %dxc -T ps_6_5 -E copy %s -Fo %t 2>&1 | %{check}=COPY
// RUN: grep precious %t
//
// -Vd turns validation off, as for DXC.
// RUN: %dxc -T ps_6_5 -E flat -spirv -Vd %s -Fo %t && exits 1 gputoken check %t

// INPUT: back-end-failures.hlsl:[[@LINE+2]]: error: Clang's back end cannot compile this: {{.*}}llvm.dx.load.input{{.*}} [back-end]
// INVALID: back-end-failures.hlsl:[[@LINE+1]]: error: Clang writes invalid SPIR-V for this: {{.*}}Flat
float4 flat(uint4 index : INDEX) : SV_Target { return index; }

// COPY: back-end-failures.hlsl:[[@LINE+1]]: error:
float4 copy(float4 colour : COLOR) : SV_Target { return colour; }

RWStructuredBuffer<uint> Out : register(u0);

// CRASH: back-end-failures.hlsl:{{[0-9:]+}} error: Clang's back end cannot compile this: {{.*(getdimensions|OpImageQuerySize)}}
// CRASH: note: this is a limit of LLVM {{2[0-9]}}; compile this shader with DXC
[numthreads(1, 1, 1)]
void measure() {
  uint count, stride;
  Out.GetDimensions(count, stride);
  Out[0] = count;
}
