// On the host, where LLVM knows the library, each function has as many loads as without tokens.
// DEFINE: %{loads} = -O2 -S -emit-llvm %s -o - | awk '/^define/ { n = 0 } / load / { n++ } /^}/ { print n }'
// RUN: echo '{"format": 1, "allocators": ["peek_pool"]}' > %t.json
// RUN: clang++ %{loads} > %t.plain && FileCheck %s < %t.plain
// RUN: for abi in "" --fast-abi; do gputoken cc --settings=%t.json $abi -- -fsanitize=alloc-token %{loads} | diff %t.plain - || exit; done
// CHECK-COUNT-4: {{^1$}}
#include <cstdlib>

__attribute__((pure, malloc)) void *peek_pool(size_t);
void opaque();

// A long cannot be errno, which malloc may write.
#define ACROSS(name, allocation)                                                                   \
  long name(long *kept, void **out) {                                                              \
    long before = *kept;                                                                           \
    void *block = allocation;                                                                      \
    long after = *kept;                                                                            \
    *out = block;                                                                                  \
    return before * after;                                                                         \
  }

ACROSS(with_malloc, malloc(sizeof(int)))
ACROSS(with_calloc, calloc(2, sizeof(int)))
ACROSS(with_alignment, aligned_alloc(64, 64))
ACROSS(with_own, peek_pool(sizeof(int)))
ACROSS(with_new, new int)

int private_until_returned(int **out, int value) {
  int *box = new int(value);
  opaque();
  value = *box;
  *out = box;
  return value;
}
