; RUN: exits 1 gputoken check %s | FileCheck %s --check-prefix=FOUND
; RUN: not %opt -passes=gputoken-verify -disable-output %s 2>&1 | FileCheck %s --check-prefix=FOUND
; RUN: gputoken instrument -S %s | FileCheck %s
; RUN: %opt -passes=gputoken-handles,verify -S %s | FileCheck %s
; FOUND: in 'put': a phi chooses between resource handles [handle-chosen]
; CHECK-NOT: phi target
; CHECK-COUNT-2: call void @llvm.dx.resource.store.rawbuffer

; A phi of two dx.RawBuffer handles, in a module that has debug information. LLVM's reader aborts on it.
; Right: check reports the phi, and instrument turns it into one store per handle.
target triple = "dxil-pc-shadermodel6.6-library"
define void @put(i1 %c) {
e:
  %a = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call target("dx.RawBuffer", i32, 1, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  br i1 %c, label %t, label %j
t:
  br label %j
j:
  %h = phi target("dx.RawBuffer", i32, 1, 0) [%a,%e],[%b,%t]
  call void @llvm.dx.resource.store.rawbuffer(target("dx.RawBuffer", i32, 1, 0) %h, i32 0, i32 0, i32 1)
  ret void
}
!llvm.module.flags = !{!90}
!90 = !{i32 2, !"Debug Info Version", i32 3}
