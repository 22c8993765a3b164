; Every site is spoken of, and the calls that LLVM skips in silence get a token or a reason.
; RUN: %tokens -Rpass -Rpass-missed %s -o %t.ll 2>&1 | FileCheck %s --implicit-check-not=remark
; RUN: FileCheck %s --check-prefix=IR < %t.ll
; RUN: %tokens --pass-remarks-output=%t.yaml %s -o /dev/null && FileCheck %s --check-prefix=YAML < %t.yaml
; RUN: %opt -passes=gputoken-alloc-token -pass-remarks-output=%t.yaml -disable-output %s
; RUN: FileCheck %s --check-prefix=YAML < %t.yaml
target triple = "x86_64-unknown-linux-gnu"

declare ptr @malloc(i64)
declare ptr @calloc(...)
declare ptr @valloc(i32)
declare ptr @strdup(ptr)
declare ptr @pool_take(i64)

define ptr @memalign(i64 %alignment, i64 %size) { ret ptr null }
@take_aligned = alias ptr (i64, i64), ptr @memalign

define void @sites(ptr %function) sanitize_alloc_token {
; CHECK-DAG: remark: {{.*}} 'malloc' in 'sites' gets token 898 for type 'int'
; IR: call ptr @__alloc_token_malloc(i64 4, i64 898)
  call ptr @malloc(i64 4), !alloc_token !0
; CHECK-DAG: remark: {{.*}} 'calloc' in 'sites' has no type and gets the fallback token 0; put sizeof(TYPE)
; IR: call ptr @__alloc_token_calloc(i64 1, i64 2, i64 0)
  call ptr (i64, i64, ...) @calloc(i64 1, i64 2)
; CHECK-DAG: remark: {{.*}} 'memalign' in 'sites' gets token 898
; IR: call ptr @__alloc_token_memalign(i64 64, i64 4, i64 898)
  call ptr @take_aligned(i64 64, i64 4), !alloc_token !0
; CHECK-DAG: remark: {{.*}} 'valloc' in 'sites' gets no token: the call is variadic or does not match
; IR: call ptr @valloc(i32 4)
  call ptr @valloc(i32 4)
; CHECK-DAG: remark: {{.*}} an indirect call in 'sites' gets no token
  call ptr %function(i64 4), !alloc_token !0
; CHECK-DAG: remark: {{.*}} 'pool_take' in 'sites' gets no token: it is not a known allocator
  call ptr @pool_take(i64 4), !alloc_token !0
  call ptr @strdup(ptr null)
  ret void
}

; CHECK-DAG: remark: {{.*}} 'malloc' in 'unmarked' gets no token: its function is not marked
define void @unmarked() {
  call ptr @malloc(i64 4)
  ret void
}

; An entry point must not come to call itself, even by way of another function.
; CHECK-DAG: remark: {{.*}} 'malloc' in 'helper' gets no token: an entry point reaches it
; IR-LABEL: define ptr @helper(
; IR-NEXT: call ptr @malloc(
define ptr @__alloc_token_malloc(i64 %size, i64 %token) sanitize_alloc_token {
  %p = call ptr @helper(i64 %size)
  ret ptr %p
}
define ptr @helper(i64 %size) sanitize_alloc_token {
  %p = call ptr @malloc(i64 %size)
  ret ptr %p
}

; YAML: --- !Passed
; YAML-NEXT: Pass: gputoken-alloc-token
; YAML: --- !Missed
; YAML: Name: IndirectCall

!0 = !{!"int", i1 false}
