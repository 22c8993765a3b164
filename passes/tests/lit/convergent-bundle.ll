; RUN: %tokens %s | FileCheck %s
; RUN: gputoken instrument %s | llc -mcpu=gfx90a -filetype=null
; CHECK: call ptr @__alloc_token_malloc(i64 32, i64 {{[1-9][0-9]*}}) [ "convergencectrl"(token %anchor) ]

; A convergent allocation call carries a convergencectrl bundle.
; Right: the call to __alloc_token_malloc keeps the bundle and the module verifies.
target triple = "amdgcn-amd-amdhsa"
declare ptr @malloc(i64) convergent allockind("alloc,uninitialized") allocsize(0)
declare token @llvm.experimental.convergence.entry()

define ptr @new_ray() convergent sanitize_alloc_token {
  %anchor = call token @llvm.experimental.convergence.entry()
  %p = call ptr @malloc(i64 32) [ "convergencectrl"(token %anchor) ], !alloc_token !0
  ret ptr %p
}
!0 = !{!"Ray", i1 false}
