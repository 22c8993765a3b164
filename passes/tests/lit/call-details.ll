; All that a call carries survives, in either ABI.
; RUN: %tokens %s | FileCheck %s
; RUN: %tokens --fast-abi %s | FileCheck %s --check-prefix=FAST
; RUN: %tokens %s | llc -filetype=null
target triple = "x86_64-pc-windows-msvc"

declare fastcc ptr addrspace(1) @calloc(i64, i64) addrspace(7)
declare ptr @malloc(i64)
declare i32 @__CxxFrameHandler3(...)

; CHECK-LABEL: @conventions(
; CHECK: %a = notail call fastcc noalias addrspace(7) ptr addrspace(1) @__alloc_token_calloc(i64 noundef 1, i64 4, i64 898), !dbg
; CHECK: %b = tail call ptr @__alloc_token_malloc(i64 4, i64 898) #[[COLD:[0-9]+]]
; FAST: %a = notail call fastcc noalias addrspace(7) ptr addrspace(1) @__alloc_token_898_calloc(i64 noundef 1, i64 4), !dbg
define void @conventions() sanitize_alloc_token !dbg !4 {
  %a = notail call fastcc noalias addrspace(7) ptr addrspace(1) @calloc(i64 noundef 1, i64 4), !dbg !5, !alloc_token !0
  %b = tail call ptr @malloc(i64 4) cold, !alloc_token !0
  ret void
}

; CHECK-LABEL: @unwinds(
; CHECK: invoke ptr @__alloc_token_malloc(i64 4, i64 898)
; CHECK-NEXT: to label %done unwind label %pad
; CHECK: call ptr @__alloc_token_malloc(i64 8, i64 0) [ "funclet"(token %cleanup) ]
define void @unwinds() sanitize_alloc_token personality ptr @__CxxFrameHandler3 {
  invoke ptr @malloc(i64 4) to label %done unwind label %pad, !alloc_token !0
pad:
  %cleanup = cleanuppad within none []
  call ptr @malloc(i64 8) [ "funclet"(token %cleanup) ]
  cleanupret from %cleanup unwind to caller
done:
  ret void
}

; CHECK-LABEL: @must_tail(
; CHECK: musttail call ptr @__alloc_token_malloc.tail(i64 %n)
; FAST: musttail call ptr @__alloc_token_898_malloc(i64 %n)
define ptr @must_tail(i64 %n) sanitize_alloc_token {
  %p = musttail call ptr @malloc(i64 %n), !alloc_token !0
  ret ptr %p
}

; CHECK: declare fastcc {{.*}} @__alloc_token_calloc(i64, i64, i64) addrspace(7)
; CHECK: define internal ptr @__alloc_token_malloc.tail(i64 %0)
; CHECK-NEXT: tail call ptr @__alloc_token_malloc(i64 %0, i64 898)
; CHECK: #[[COLD]] = { cold }

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!1}
!0 = !{!"int", i1 false}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, emissionKind: LineTablesOnly)
!3 = !DIFile(filename: "calls.c", directory: "")
!4 = distinct !DISubprogram(name: "conventions", file: !3, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !2)
!5 = !DILocation(line: 2, scope: !4)
