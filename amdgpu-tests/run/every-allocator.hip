// RUN: %run %s --report=%t.json
// RUN: jq -e '[.types[] | .live + .failed] | add == 0' %t.json
// RUN: jq -e '[.types[].name] | sort == ["(untyped)", "Wide", "double", "int", "short"]' %t.json
// RUN: gputoken cc --simulate --fast-abi -- --offload-arch=gfx1100 -O0 %s -o %t && %t
// RUN: gputoken cc --simulate --prefix=my_ -- --offload-arch=gfx1201 -O3 %s -o %t && %t
#include "../Inputs/test.h"

#include <cassert>

struct alignas(256) Wide {
  int value = 5;
};

__device__ void *(*volatile allocate)(size_t) = malloc;
__device__ void (*volatile release)(void *) = free;

template <typename T> __device__ T *opaque(T *pointer) {
  T *volatile copy = pointer;
  return copy;
}

__device__ void grows_and_shrinks(unsigned seed) {
  short *array = nullptr;
  unsigned filled = 0;
  for (unsigned count : {1U, 9U, 10U, 700U, 20000U, 21000U, 50000U, 17000U, 3U}) {
    array = opaque((short *)std::realloc(array, count * sizeof(short)));
    for (unsigned i = 0; i < count; i += 1 + i / 4) {
      assert(i >= filled || array[i] == short(seed + i));
      array[i] = short(seed + i);
    }
    filled = count;
  }
  assert(!realloc(array, 0));
}

__global__ void exercise() {
  unsigned n = thread_number() + 1;
  for (int round = 0; round < 2; round++) {
    auto *zeroes = opaque((double *)calloc(n, sizeof(double)));
    for (unsigned i = 0; i < n; i++)
      assert(zeroes[i]++ == 0);
    free(zeroes);
  }

  size_t alignment = size_t(8) << n % 15;
  void *aligned = opaque(aligned_alloc(alignment, n));
  assert(aligned && (size_t)aligned % alignment == 0 && (size_t)aligned % 16 == 0);
  free(aligned);
  assert(posix_memalign(&aligned, alignment, 3) == 0 && (size_t)opaque(aligned) % alignment == 0);
  release(aligned);
  assert(posix_memalign(&aligned, 24, 3) == EINVAL);

  Wide *wides[] = {opaque(new Wide), opaque(new (std::nothrow_t{}) Wide), opaque(new Wide[n])};
  for (Wide *wide : wides)
    assert((size_t)wide % 256 == 0 && wide->value == 5);
  delete wides[0];
  delete wides[1];
  delete[] wides[2];
  delete opaque(new (std::nothrow_t{}) int);
  delete[] opaque(new (std::nothrow_t{}) int[n]);

  void *empty[] = {opaque(malloc(0)), allocate(0), opaque(operator new(0))};
  assert(empty[0] && empty[1] && empty[0] != empty[1]);
  free(empty[0]);
  free(empty[1]);
  operator delete(empty[2]);
  free(opaque((void *)nullptr));
  grows_and_shrinks(n);
}

int main() {
  exercise<<<3, 50>>>();
  finish_kernels();
}
