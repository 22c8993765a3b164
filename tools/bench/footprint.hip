// The kernel on which heaps are compared: one free and one 16-byte malloc.
#include <hip/hip_runtime.h>

struct Node {
  Node *next;
  int value;
};

extern "C" __global__ void replace(void **slots) {
  unsigned lane = __builtin_amdgcn_workitem_id_x();
  free(slots[lane]);
  slots[lane] = malloc(sizeof(Node));
}
