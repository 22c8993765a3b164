// Each way in which a source shows a type, on the device and on the host, and three bugs.
#include <hip/hip_runtime.h>

struct Node {
  Node *next;
  int value;
};
struct Vec {
  float x, y, z;
};
struct Wrapped {
  long count;
};
struct Cast {
  short *items;
};
struct Out {
  double weight;
};
struct Pixel {
  char red, green, blue, alpha;
};

__device__ void *grab(size_t size) { return malloc(size); }
__device__ void grab_into(void **block, size_t size) { *block = malloc(size); }
template <class T> __device__ T *make() { return new T; }

__global__ void allocate(void **kept, Pixel *pixels, int n) {
  struct Local {
    int id;
  };
  kept[0] = malloc(sizeof(Node)), kept[1] = malloc(sizeof(Vec));
  kept[2] = new Node[n];
  kept[3] = calloc(n, sizeof(float));
  kept[4] = grab(n * sizeof(Wrapped));
  kept[5] = (Cast *)grab(8);
  Out *out;
  grab_into((void **)&out, 8);
  kept[6] = out;
  kept[7] = make<Vec>();
  kept[8] = make<Local>();
  kept[9] = [] { return new double; }();
  kept[10] = malloc(n);
  ((float *)kept[3])[n] = 1;
  pixels[n].red = 1;
  volatile int scratch[4];
  scratch[n] = 1;
}

int main() {
  void **kept;
  Pixel *pixels;
  if (hipMalloc(&kept, 11 * sizeof(void *)) || hipMalloc((void **)&pixels, 4 * sizeof(Pixel)))
    return 1;
  allocate<<<1, 1>>>(kept, pixels, 4);
  printf("compiled by Clang %d\n", __clang_major__);
  return hipDeviceSynchronize();
}
