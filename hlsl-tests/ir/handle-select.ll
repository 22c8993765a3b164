; RUN: exits 1 gputoken check %s | FileCheck %s --check-prefix=FOUND
; RUN: gputoken instrument %s -o %t.ll && FileCheck %s < %t.ll && gputoken check %t.ll
; RUN: gputoken instrument -S - < %t.ll | diff -I ModuleID - %t.ll
; FOUND: error: in 'put': a select chooses between resource handles [handle-chosen]
; CHECK: [[SPILL:%[0-9]+]] = freeze i1 %spill
; CHECK-NEXT: br i1 [[SPILL]]
; CHECK: handlefrombinding{{.*}}(i32 0, i32 1, i32 1, i32 0,
; CHECK-NEXT: store.rawbuffer
; CHECK: handlefrombinding{{.*}}(i32 0, i32 0, i32 1, i32 0,
; CHECK-NEXT: store.rawbuffer

; A select chooses between two dx.RawBuffer handles, and the choice is stored to.
; Right: the select becomes a branch with one store per handle.
target triple = "dxil-pc-shadermodel6.6-library"

define void @put(i1 %spill, i32 %at, i32 %value) {
  %main = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %extra = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %h = select i1 %spill, target("dx.RawBuffer", i32, 1, 0) %extra, target("dx.RawBuffer", i32, 1, 0) %main
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %h, i32 %at, i32 0, i32 %value)
  ret void
}
