// A site keeps its type through inlining, merging and library-call folding, on every target.
// RUN: for target in x86_64-linux-gnu amdgcn-amd-amdhsa nvptx64-nvidia-cuda spirv64; do \
// RUN:   gputoken cc --no-runtime --mode=typehash --max-tokens=1000 -- --target=$target -nogpulib -O2 -S -emit-llvm \
// RUN:     $(test $target = x86_64-linux-gnu && echo -fsanitize=alloc-token) %s -o - | FileCheck %s || exit; done
typedef __SIZE_TYPE__ size_t;
void *malloc(size_t);
void free(void *);

// CHECK: @tokens = {{.*}} [i64 [[INT:[0-9]+]], i64 [[FLOAT:[0-9]+]]]
size_t tokens[] = {__builtin_infer_alloc_token(sizeof(int)),
                   __builtin_infer_alloc_token(sizeof(float))};

static inline __attribute__((always_inline, malloc, alloc_size(1))) void *take(size_t n) {
  return malloc(n);
}

static __attribute__((malloc)) void *take_with_header(size_t n) {
  char *block = (char *)take(n + 16);
  return block ? block + 16 : block;
}

// CHECK-LABEL: @wrapped(
// CHECK: @__alloc_token_malloc(i64 noundef 4, i64 [[INT]])
// CHECK: @__alloc_token_malloc(i64 noundef 20, i64 [[FLOAT]])
void wrapped(void **out) {
  out[0] = take(sizeof(int));
  out[1] = take_with_header(sizeof(float));
}

// CHECK-LABEL: @merged(
// CHECK-DAG: {{i64 |\[ }}[[INT]]
// CHECK-DAG: {{i64 |\[ }}[[FLOAT]]
// CHECK: {{^[}]}}
void *merged(int which) { return which ? malloc(sizeof(int)) : malloc(sizeof(float)); }

// CHECK-LABEL: @cleared(
// CHECK: @__alloc_token_malloc(i64 noundef 400, i64 [[FLOAT]])
void *cleared(void) { return __builtin_memset(malloc(100 * sizeof(float)), 0, 400); }

// CHECK-LABEL: @unused(
// CHECK-NOT: call
// CHECK: ret void
void unused(void) { free(malloc(sizeof(int))); }
