// Each bug is made by 4,096 lanes and is one report, and the program carries on unharmed.
// RUN: for build in "-O2 --offload-arch=gfx90a" "-O0 --offload-arch=gfx1100"; do \
// RUN:   exits 1 %run --checked --report=%t.json $build %s 2>%t.text | FileCheck %s || exit; \
// RUN:   jq -r '.errors | sort_by(.line)[] | "\(.line) \(.kind) \(.type) \(.allocated.line) \(.freed.line) \(.count)"' %t.json \
// RUN:     | FileCheck %s --check-prefix=BUG --implicit-check-not=" " --match-full-lines || exit; \
// RUN:   FileCheck %s --check-prefix=LEAK < %t.text || exit; done
//
// It needs no hostcall, and without the flag nothing of it is left.
// RUN: gputoken cc --checked -- -O2 --offload-arch=gfx90a:xnack- %device -c %s -o %t.co
// RUN: llvm-nm %t.co | grep __gputoken_check
// RUN: llvm-readelf --notes %t.co | not grep hidden_hostcall
// RUN: gputoken cc --profile -- -O2 --offload-arch=gfx90a %device -S %s -o - | not grep __gputoken_check
#include "../Inputs/test.h"

struct Node {
  Node *next;
  int value;
};
constexpr int Groups = 16;
__device__ int harmed;
__device__ void *volatile seen;

template <typename T> __device__ T *shown(T *block) { return (T *)(seen = block, block); }

__global__ void overflow(int ten) {
  char *text = shown(new char[ten]);
  int *numbers = shown(new int[4]{1, 2, 3, 4});
  text[ten - 1] = 'x';
  // BUG: [[@LINE+1]] overflow char [[@LINE-3]] null 4096
  text[ten] = 0;
  // It lands in a neighbour's live block.
  // BUG: [[@LINE+1]] overflow int [[@LINE-5]] null 4096
  numbers[ten - 2] = -1;
  // BUG: [[@LINE+1]] overflow int [[@LINE-7]] null 4096
  seen = (void *)(size_t)numbers[9 - ten];
  // BUG: [[@LINE+1]] overflow char [[@LINE-10]] null 4096
  __builtin_memset(text, 0, 100 * ten);
  // BUG: [[@LINE+1]] overflow int [[@LINE-11]] null 4096
  __atomic_fetch_add(numbers + (1LL << 4 * ten), 1, __ATOMIC_RELAXED);
  __syncthreads();
  if (numbers[0] != 1 || text[ten - 1] != 0)
    harmed = 1;
  delete[] text;
  delete[] numbers;
}

__global__ void stale() {
  Node *node = shown(new Node{nullptr, 7});
  delete node;
  Node *other = shown(new Node{nullptr, 8});
  // BUG: [[@LINE+1]] use-after-free Node [[@LINE-3]] [[@LINE-2]] 4096
  seen = node->next;
  // BUG: [[@LINE+1]] use-after-free Node [[@LINE-5]] [[@LINE-4]] 4096
  node->value = 0;
  // BUG: [[@LINE+1]] double-free Node [[@LINE-7]] [[@LINE-6]] 4096
  delete node;
  // BUG: [[@LINE+1]] invalid-free Node [[@LINE-7]] null 4096
  free(&other->value);
  if (other->value != 8)
    harmed = 1;
  // LEAK: heap.hip:[[@LINE-11]]: warning: 4096 blocks of 'Node' {{.*}}[leak]
}

__global__ void large(size_t count) {
  double *values = shown((double *)malloc(count * sizeof(double)));
  values[count - 1] = 1;
  // BUG: [[@LINE+1]] overflow double [[@LINE-2]] null 8
  ((char *)values)[count * sizeof(double)] = 1;
  double *longer = (double *)realloc(values, 2 * count * sizeof(double));
  // BUG: [[@LINE+1]] use-after-free double [[@LINE-5]] [[@LINE-1]] 8
  values[count / 2] = 1;
  if (longer[count - 1] != 1)
    harmed = 1;
  free(longer);
}

int main() {
  overflow<<<Groups, 256>>>(10);
  stale<<<Groups, 256>>>();
  large<<<1, 8>>>(10000);
  // CHECK: 0 harmed
  printf("%d harmed\n", read(harmed));
}
