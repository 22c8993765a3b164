// On the host a new-expression may vanish, though a call of operator new by name may not.
// RUN: clang -O2 -fsanitize=alloc-token -fpass-plugin=%plugin -S -emit-llvm %s -o - | FileCheck %s

// CHECK-LABEL: @expression(
// CHECK-NEXT: ret void
extern "C" void expression() { delete new int; }

// CHECK-LABEL: @by_name(
// CHECK-NEXT: call {{.*}} @__alloc_token__Znwm(
extern "C" void by_name() { operator delete(operator new(4)); }
