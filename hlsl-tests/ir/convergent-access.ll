; A convergent access may not go under a new branch, so this is an error and not a repair.
; RUN: exits 1 gputoken instrument %s -o %t.bc 2>&1 | FileCheck %s
; CHECK: error: in 'count': a select chooses between resource handles
; CHECK: note: in 'count': branch on the condition, and name one resource in each branch{{$}}
target triple = "dxil-pc-shadermodel6.6-library"
%H = type target("dx.RawBuffer", i32, 1, 0)

define i32 @count(i1 %c) convergent {
  %a = call %H @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call %H @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %h = select i1 %c, %H %a, %H %b
  %slot = call i32 @llvm.dx.resource.updatecounter(%H %h, i8 1) convergent
  ret i32 %slot
}
