// An allocator that was written for LLVM's ABI links unchanged, whichever tool runs the pass.
// DEFINE: %{flags} = -O2 -fsanitize=alloc-token -falloc-token-max=1000
// DEFINE: %{early} = clang++ %{flags} -Xclang -disable-llvm-passes -c %s
// RUN: clang++ -DALLOCATOR -c %s -o %t.allocator.o
// RUN: clang++ %{flags} -fpass-plugin=%plugin -Rpass=gputoken %s %t.allocator.o -o %t 2>&1 | FileCheck %s --check-prefix=REMARK
// RUN: %t | FileCheck %s
// RUN: %{early} -emit-llvm -o %t.bc
// RUN: %opt -passes=gputoken %t.bc | llc -relocation-model=pic -filetype=obj -o %t.o
// RUN: clang++ %t.o %t.allocator.o -o %t && %t | FileCheck %s
// RUN: llc --load-pass-plugin=%plugin -relocation-model=pic -filetype=obj %t.bc -o %t.o
// RUN: clang++ %t.o %t.allocator.o -o %t && %t | FileCheck %s
//
// In lld, LLVM's own pass would link too, so ask for a prefix that only ours knows.
// RUN: clang++ -DALLOCATOR -D__alloc_token__Znwm=my__Znwm -c %s -o %t.mine.o
// RUN: %{early} -flto=full -o %t.o
// RUN: env GPUTOKEN_OPTIONS=prefix=my_ clang++ -O2 -fuse-ld=lld -Wl,--load-pass-plugin=%plugin %t.o %t.mine.o -o %t && %t | FileCheck %s
// RUN: %{early} -flto=thin -o %t.o
// RUN: env GPUTOKEN_OPTIONS=prefix=my_ clang++ -O2 -fuse-ld=lld -Wl,--load-pass-plugin=%plugin %t.o %t.mine.o -o %t && %t | FileCheck %s
//
// With --runtime the host needs no allocator, and one that is linked still wins.
// RUN: gputoken cc --runtime --max-tokens=1000 -- -O2 %s -o %t && %t | FileCheck %s --check-prefix=STUB
// RUN: gputoken cc --runtime --max-tokens=1000 -- -O2 %s %t.allocator.o -o %t && %t | FileCheck %s
#include <cstdio>
#include <cstdlib>

#ifdef ALLOCATOR
extern "C" void *__alloc_token__Znwm(size_t size, size_t token) {
  printf("got %zu\n", token);
  return malloc(size);
}
#else
struct Node {
  Node *next;
};
Node *volatile kept;

int main() {
  // REMARK: hosts.cpp:[[@LINE+1]]:10: remark: 'operator new' in 'main' gets token {{[0-9]+}} for type 'Node'
  kept = new Node;
  printf("expected %zu\n", __builtin_infer_alloc_token(sizeof(Node)));
}
#endif

// CHECK: got [[TOKEN:[5-9][0-9][0-9]]]
// CHECK-NEXT: expected [[TOKEN]]
// STUB-NOT: got
// STUB: expected
