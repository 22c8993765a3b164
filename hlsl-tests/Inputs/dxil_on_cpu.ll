; Just enough of DXIL's operations to run a generated shader's threads one by one under lli.
@buffers = global [8 x [64 x i32]] zeroinitializer
@thread = global i32 0
@format = constant [5 x i8] c" %u\0A\00"

declare i32 @printf(ptr, ...)

define i32 @dx.op.threadId.i32(i32 %op, i32 %axis) {
  %id = load i32, ptr @thread
  ret i32 %id
}

define void @dx.op.barrier(i32 %op, i32 %mode) { ret void }

define %dx.types.Handle @dx.op.createHandle(i32 %op, i8 %class, i32 %range, i32 %register, i1 %varies) {
  %words = getelementptr [64 x i32], ptr @buffers, i32 %register
  %handle = insertvalue %dx.types.Handle poison, ptr %words, 0
  ret %dx.types.Handle %handle
}

define ptr @word(%dx.types.Handle %handle, i32 %index) {
  %words = extractvalue %dx.types.Handle %handle, 0
  %word = getelementptr i32, ptr %words, i32 %index
  ret ptr %word
}

define void @dx.op.rawBufferStore.i32(i32 %op, %dx.types.Handle %handle, i32 %index, i32 %offset, i32 %x, i32 %y, i32 %z, i32 %w, i8 %mask, i32 %align) {
  %word = call ptr @word(%dx.types.Handle %handle, i32 %index)
  store i32 %x, ptr %word
  ret void
}

define %dx.types.ResRet.i32 @dx.op.rawBufferLoad.i32(i32 %op, %dx.types.Handle %handle, i32 %index, i32 %offset, i8 %mask, i32 %align) {
  %word = call ptr @word(%dx.types.Handle %handle, i32 %index)
  %x = load i32, ptr %word
  %result = insertvalue %dx.types.ResRet.i32 poison, i32 %x, 0
  ret %dx.types.ResRet.i32 %result
}

; Runs eight threads, and prints every word.
define i32 @run() {
entry:
  br label %threads
threads:
  %id = phi i32 [ 0, %entry ], [ %next_id, %threads ]
  store i32 %id, ptr @thread
  call void @main()
  %next_id = add i32 %id, 1
  %more_threads = icmp ult i32 %next_id, 8
  br i1 %more_threads, label %threads, label %words
words:
  %n = phi i32 [ 0, %threads ], [ %next_n, %words ]
  %word = getelementptr i32, ptr @buffers, i32 %n
  %value = load i32, ptr %word
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  %next_n = add i32 %n, 1
  %more_words = icmp ult i32 %next_n, 512
  br i1 %more_words, label %words, label %done
done:
  ret i32 0
}
