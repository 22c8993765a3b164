// The front end's hints leave no trace, and change no token that Clang gives by itself.
// DEFINE: %{flags} = -std=c++20 -O0 -S -emit-llvm -fsanitize=alloc-token %s
// RUN: gputoken cc --no-runtime --mode=typehash --max-tokens=1000 -- %{flags} -o - | FileCheck %s --implicit-check-not=llvm.annotation --implicit-check-not=inttoptr
// RUN: tokens() { sed -n '/define.*@clangs_own/,/^}/p' | grep -o '@__alloc_token.*[0-9])'; }
// RUN: gputoken cc --no-runtime -- %{flags} -o - | tokens > %t.with
// RUN: clang -fpass-plugin=%plugin %{flags} -o - | tokens > %t.without
// RUN: diff %t.with %t.without && count 5 < %t.with
// RUN: rm -f %t.json && gputoken cc --no-runtime --manifest=%t.json -- %{flags} -o /dev/null
// RUN: jq -e '[.tokens[].sites[] | select(.type == "Shared") | .holds_pointer] == [%llvm > 22]' %t.json
using size_t = decltype(sizeof 0);
extern "C" void *malloc(size_t), *look_up(size_t), copy(void **, size_t);
void *xmalloc(size_t bytes) { return malloc(bytes); }

// Only Clang 23 counts an _Atomic pointer, and to differ from Clang would change the token.
struct Shared {
  _Atomic(int *) p;
};

extern "C" void clangs_own(void **out) {
  struct Local {
    int x;
  };
  out[0] = malloc(sizeof(Local));
  out[1] = (Local *)malloc(4);
  out[2] = (Local *)malloc(4 * sizeof(char));
  out[3] = new Local[2];
  out[4] = new Shared;
}

// A constant expression stays one.
constexpr size_t twice(size_t n) { return 2 * n; }
constexpr int in_constexpr() {
  struct Local {
    int x;
  };
  Local *p = new Local{1};
  int x = p->x;
  delete p;
  return x + twice(sizeof(int));
}
static_assert(in_constexpr() == 9);

// CHECK-LABEL: define {{.*}}@no_allocation
// CHECK: call {{.*}}@look_up(i64 noundef 4)
// CHECK: call {{.*}}@copy(ptr noundef %{{.*}}, i64 noundef 4)
extern "C" int *no_allocation(int *p) {
  p = (int *)look_up(sizeof(int));
  copy((void **)&p, sizeof(int));
  return p;
}

// The instances of a template may share the call, but not its type.
struct Arena {
  void *take() { return malloc(64); }
} arena;
template <class T> T *take() { return (T *)arena.take(); }
// CHECK-DAG: call {{.*}}@__alloc_token_malloc(i64 noundef 64, i64 898)
// CHECK-DAG: call {{.*}}@__alloc_token_malloc(i64 noundef 64, i64 {{[1-7][0-9]*|9[0-9]*}})
template int *take<int>();
template float *take<float>();
