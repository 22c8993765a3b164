; Extended mode takes any typed call but an intrinsic's, and only once.
; RUN: %opt -passes='gputoken<prefix=my_;fallback=3;mode=typehash;max-tokens=1000>,gputoken' -S %s | FileCheck %s
; Nor does LLVM's own pass, which Clang runs afterwards, find anything left.
; RUN: %opt -passes='gputoken<prefix=my_;fallback=3;mode=typehash;max-tokens=1000>,alloc-token' -S %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"

declare ptr @pool_take(i64)
declare ptr @malloc(i64)

define void @sites(ptr %p) sanitize_alloc_token {
; CHECK: call ptr @my_pool_take(i64 4, i64 898)
  call ptr @pool_take(i64 4), !alloc_token !0
; CHECK: call ptr @pool_take(i64 5)
  call ptr @pool_take(i64 5)
; CHECK: call ptr @my_malloc(i64 6, i64 3)
  call ptr @malloc(i64 6)
; CHECK: call ptr @llvm.launder.invariant.group.p0(ptr %p)
  call ptr @llvm.launder.invariant.group.p0(ptr %p), !alloc_token !0
  ret void
}

!llvm.module.flags = !{!1}
!0 = !{!"int", i1 false}
!1 = !{i32 1, !"alloc-token-extended", i32 1}
