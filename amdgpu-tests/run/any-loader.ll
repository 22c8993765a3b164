; A bare llc pipeline gives a code object whose kernels can allocate under any loader. This one
; counts the mebibytes that it can get.
; RUN: %make-loader -o %t.loader
; RUN: for gpu in gfx90a gfx1100; do \
; RUN:   gputoken instrument --simulate --heap-size=8M %s \
; RUN:     | llc -mtriple=amdgcn-amd-amdhsa -mcpu=$gpu -filetype=obj -o %t.o && \
; RUN:   ld.lld -shared --no-undefined %t.o -o %t.co && \
; RUN:   llvm-readelf --notes %t.co | not grep hidden_hostcall && \
; RUN:   %t.loader %t.co fill 1 | FileCheck %s || exit; done
;
; The plugin in llc needs no other step.
; RUN: env GPUTOKEN_OPTIONS='--simulate --heap-size=8M' \
; RUN:   llc --load-pass-plugin=%plugin -mtriple=amdgcn-amd-amdhsa -filetype=obj %s -o %t.o
; RUN: ld.lld -shared --no-undefined %t.o -o %t.co
; RUN: %t.loader %t.co fill 1 | FileCheck %s
;
; With no region of its own it gets null, until the loader attaches it.
; RUN: gputoken instrument --simulate --attached --profile --heap-size=8M %s | llc -mcpu=gfx90a -filetype=obj -o %t.o
; RUN: ld.lld -shared --no-undefined %t.o -o %t.co
; RUN: %t.loader %t.co fill 1 | FileCheck %s --check-prefix=NONE
; RUN: %make-loader -DATTACH -I%build/include -L%build/lib -Wl,-rpath,%build/lib -lgputoken-hip -o %t.attach
; RUN: env GPUTOKEN_REPORT=%t.json %t.attach %t.co fill 1 2>&1 | FileCheck %s --check-prefixes=CHECK,REPORT

; CHECK: 7 in 1 of 1 threads
; NONE: 0 in 1 of 1 threads
; REPORT: Tile 7 0 1 7 7.0 MiB 7.0 MiB

target triple = "amdgcn-amd-amdhsa"

declare ptr @malloc(i64)

define amdgpu_kernel void @fill(ptr addrspace(1) %out) sanitize_alloc_token {
entry:
  br label %again
again:
  %count = phi i32 [ 0, %entry ], [ %more, %got ]
  %tile = call ptr @malloc(i64 1048576), !alloc_token !0
  %full = icmp eq ptr %tile, null
  br i1 %full, label %done, label %got
got:
  store volatile i32 %count, ptr %tile
  %more = add i32 %count, 1
  br label %again
done:
  store i32 %count, ptr addrspace(1) %out
  ret void
}

!0 = !{!"Tile", i1 false}
