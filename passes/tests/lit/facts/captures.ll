; The entry points say exactly what they do, so instrumented code keeps the load elimination that
; plain code has with a C library that LLVM knows.
; DEFINE: %{loads} = opt -O2 -S | grep -c 'load i32.*%kept'
; From LLVM 23 on, the C library's malloc may write errno, which could be that very int.
; RUN: %if llvm-22 %{ sed 's/amdgcn-amd-amdhsa/x86_64-linux-gnu/' %s | %{loads} | grep -x 1 %}
; RUN: for options in --no-runtime '--no-runtime --fast-abi' '' --profile; do \
; RUN:   gputoken instrument $options %s | %{loads} | grep -x 1 || exit; done
; RUN: cat %s | %{loads} | grep -x 4
; RUN: %tokens %s | FileCheck %s
; RUN: %opt -passes='default<O0>' %s -print-after-all -disable-output 2>&1 | FileCheck %s --check-prefix=OURS
; The heap adds no store of a pointer, so none lacks !captures.
; RUN: llvm-extract -func=across %s | gputoken instrument -S - \
; RUN:   | grep 'store.* ptr [^,]*, ptr' | grep -v '!captures' | count 1
target triple = "amdgcn-amd-amdhsa"

; CHECK-DAG: declare noalias ptr @__alloc_token_malloc(i64, i64) #[[MALLOC:[0-9]+]]
; CHECK-DAG: declare noalias ptr @__alloc_token_realloc(ptr allocptr captures(ret: address), i64, i64) #[[REALLOC:[0-9]+]]
; CHECK-DAG: declare void @free(ptr allocptr captures(none)) #[[FREE:[0-9]+]]
; CHECK-DAG: #[[MALLOC]] = { {{.*}}allockind("alloc,uninitialized") allocsize(0) memory(inaccessiblemem: readwrite) "alloc-family"="malloc" }
; CHECK-DAG: #[[REALLOC]] = { {{.*}}allockind("realloc") allocsize(1) memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc" }
; CHECK-DAG: #[[FREE]] = { {{.*}}allockind("free") memory(argmem: readwrite, inaccessiblemem: readwrite) "alloc-family"="malloc" }
; OURS: declare i32 @__alloc_token_posix_memalign(ptr writeonly captures(none), i64, i64, i64)
declare ptr @malloc(i64)
declare ptr @realloc(ptr, i64)
declare i32 @posix_memalign(ptr, i64, i64)
declare void @free(ptr)

define i32 @across(ptr %kept, ptr %out, i64 %size) sanitize_alloc_token {
  %a = load i32, ptr %kept
  %block = call ptr @malloc(i64 %size)
  store i32 %a, ptr %block
  %b = load i32, ptr %kept
  %spare = call ptr @malloc(i64 %size)
  %grown = call ptr @realloc(ptr %block, i64 4096)
  %c = load i32, ptr %kept
  call void @free(ptr %spare)
  %d = load i32, ptr %kept
  store ptr %grown, ptr %out
  %ab = mul i32 %a, %b
  %cd = mul i32 %c, %d
  %sum = add i32 %ab, %cd
  ret i32 %sum
}

define i32 @aligned(ptr %out) sanitize_alloc_token {
  %error = call i32 @posix_memalign(ptr %out, i64 64, i64 64)
  ret i32 %error
}
