// RUN: %make-loader -o %t.loader
// RUN: for build in gfx90a:0 gfx90a:2 gfx1100:3; do \
// RUN:   gputoken cc --simulate -- --target=amdgcn-amd-amdhsa -mcpu=${build%%:*} -O${build#*:} -nogpulib %s -o %t.co && \
// RUN:   %t.loader %t.co run 100 | FileCheck %s || exit; done
// CHECK: 0 in 100 of 100 threads

// A program frees a small block, takes a larger one, then asks for odd alignments and impossible sizes.
// Right: check() returns 0: live blocks never overlap, alignment holds, and failure is null and harms nothing.
typedef __SIZE_TYPE__ size_t;
void *malloc(size_t), *calloc(size_t, size_t), *aligned_alloc(size_t, size_t);
void free(void *);
int check(void) {
  unsigned char *volatile small = malloc(20), *volatile kept = malloc(44);
  if (!small || !kept)
    return 1;
  for (int i = 0; i < 44; i++)
    kept[i] = 0x5a;
  free(small);
  unsigned char *volatile large = malloc(96);
  if (!large || (size_t)large % 16)
    return 2;
  for (int i = 0; i < 96; i++)
    large[i] = 0;
  for (int i = 0; i < 44; i++)
    if (kept[i] != 0x5a)
      return 3;
  void *volatile p = aligned_alloc(1024, 1024);
  if (!p || (size_t)p % 1024)
    return 4;
  volatile size_t huge = (size_t)-9;
  if ((p = malloc(huge)))
    return 5;
  if ((p = calloc(huge / 2 + 8, 2)))
    return 6;
  return (p = malloc(8)) ? 0 : 7;
}

__attribute__((amdgpu_kernel, visibility("protected"))) void run(int *results) {
  results[__builtin_amdgcn_workitem_id_x()] = check();
}
