; RUN: exits 1 gputoken check %s | FileCheck %s --check-prefix=FOUND
; RUN: gputoken instrument -S %s | FileCheck %s --implicit-check-not='phi target' --implicit-check-not='phi ptr' --implicit-check-not=@touch
target triple = "dxil-pc-shadermodel6.6-library"
%H = type target("dx.RawBuffer", i32, 1, 0)

; The source's own branch gets its accesses back, and the barrier stays where it was, once.
; FOUND-DAG: in 'sunk': a phi chooses between pointers into resources
; CHECK-LABEL: @sunk(
; CHECK: {{^}}left:
; CHECK-NEXT: barrier
; CHECK-NEXT: getpointer
; CHECK-NEXT: store i32 1
; CHECK: {{^}}right:
; CHECK-NEXT: getpointer
; CHECK-NEXT: store i32 2
; CHECK: {{^}}join:
; CHECK-NEXT: barrier
; CHECK-NEXT: ret void
define void @sunk(i1 %c, i32 %i) convergent {
  %a = call %H @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call %H @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  br i1 %c, label %left, label %right
left:
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  %p = call ptr @llvm.dx.resource.getpointer(%H %a, i32 %i)
  br label %join
right:
  %q = call ptr @llvm.dx.resource.getpointer(%H %b, i32 %i)
  br label %join
join:
  %at = phi ptr [ %p, %left ], [ %q, %right ]
  %value = phi i32 [ 1, %left ], [ 2, %right ]
  store i32 %value, ptr %at
  call void @llvm.dx.group.memory.barrier.with.group.sync()
  ret void
}

; A handle that leaves a loop needs no phi.
; CHECK-LABEL: @leaves(
; CHECK: {{^}}found:
; CHECK-NEXT: store.rawbuffer
define void @leaves() {
entry:
  br label %scan
scan:
  %i = phi i32 [ 0, %entry ], [ %next, %scan ]
  %h = call %H @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 8, i32 %i, ptr null)
  %got = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(%H %h, i32 0, i32 0)
  %next = extractvalue { i32, i1 } %got, 0
  %empty = icmp eq i32 %next, 0
  br i1 %empty, label %found, label %scan
found:
  %last = phi %H [ %h, %scan ]
  call void @llvm.dx.resource.store.rawbuffer(%H %last, i32 0, i32 0, i32 1)
  ret void
}

; FOUND-DAG: 'touch' takes or returns a resource [handle-parameter]
define internal %H @touch(%H %h, %H %other, i1 %c) {
  %chosen = select i1 %c, %H %h, %H %other
  ret %H %chosen
}

; DXIL has no phi of structs.
; CHECK-LABEL: @calls(
; CHECK-COUNT-2: call { i32, i1 } @llvm.dx.resource.load.rawbuffer
; CHECK: phi i32
define i32 @calls(i1 %c) {
  %a = call %H @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  %b = call %H @llvm.dx.resource.handlefrombinding(i32 0, i32 1, i32 1, i32 0, ptr null)
  %h = call %H @touch(%H %a, %H %b, i1 %c)
  %got = call { i32, i1 } @llvm.dx.resource.load.rawbuffer(%H %h, i32 0, i32 0)
  %value = extractvalue { i32, i1 } %got, 0
  ret i32 %value
}
