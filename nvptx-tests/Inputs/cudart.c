// Stands in for CUDA's static runtime. As there, each executable and shared library has a copy that
// knows only its own kernels and variables, and the first call loads the driver.
#include "stand-in.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

typedef struct dim3 {
  unsigned x, y, z;
} dim3;

static struct symbol {
  const void *address;
  kernel device;
} symbols[64];
static size_t count;
static _Thread_local int last_error;

static const driver_table *driver(void) {
  return dlsym(dlopen("libcuda.so.1", RTLD_NOW), "stand_in_table");
}

static int status(int error) { return error ? last_error = error : 0; }
#define IN_CONTEXT(result) status(driver()->enter() ?: (result))

static const kernel *look_up(const void *address) {
  for (size_t i = 0; i < count; i++)
    if (symbols[i].address == address)
      return &symbols[i].device;
  return NULL;
}

const void *__cudaRegisterFatBinary(const void *const *wrapper) { return wrapper[1]; }
void __cudaRegisterFunction(const void *image, const void *address, const char *name) {
  symbols[count++] = (struct symbol){address, {image, name}};
}
void __cudaRegisterVar(const void *image, const void *address, const char *name) {
  if (look_up(address))
    abort();
  __cudaRegisterFunction(image, address, name);
}

#define DOES_NOTHING(name)                                                                         \
  int name(void) { return 0; }
DOES_NOTHING(__cudaRegisterFatBinaryEnd)
DOES_NOTHING(__cudaRegisterManagedVar)
DOES_NOTHING(__cudaRegisterSurface)
DOES_NOTHING(__cudaRegisterTexture)
DOES_NOTHING(__cudaUnregisterFatBinary)
DOES_NOTHING(__cudaInitModule)
DOES_NOTHING(cudaThreadExchangeStreamCaptureMode)

#define ONLY_ENTERS(name)                                                                          \
  int name(void) { return IN_CONTEXT(0); }
ONLY_ENTERS(cudaSetDevice)
ONLY_ENTERS(cudaDeviceSynchronize)
ONLY_ENTERS(cudaDeviceSetLimit)
ONLY_ENTERS(cudaDeviceGetLimit)
ONLY_ENTERS(cudaStreamCreateWithFlags)
ONLY_ENTERS(cudaStreamSynchronize)
ONLY_ENTERS(cudaStreamIsCapturing)
ONLY_ENTERS(cudaEventRecord)
ONLY_ENTERS(cudaEventQuery)
ONLY_ENTERS(cudaEventSynchronize)
ONLY_ENTERS(cudaEventDestroy)

int cudaPeekAtLastError(void) { return last_error; }
int cudaGetLastError(void) {
  int error = last_error;
  last_error = 0;
  return error;
}
const char *cudaGetErrorName(int error) { return error ? "an error" : "cudaSuccess"; }
int cudaGetDevice(int *device) { return *device = 0; }
int cudaDeviceReset(void) { return driver()->reset(); }
int cudaEventCreateWithFlags(void **event) { return IN_CONTEXT(!(*event = event)); }

// Every stream's work is done at once, and all kinds of memory are alike.
#define ALLOCATES(name)                                                                            \
  int name(void **memory, size_t size) {                                                           \
    return IN_CONTEXT(memory ? driver()->allocate(memory, size) : INVALID_VALUE);                  \
  }
ALLOCATES(cudaMalloc)
ALLOCATES(cudaMallocManaged)
ALLOCATES(cudaMallocAsync)
ALLOCATES(cudaMallocAsync_ptsz)
ALLOCATES(cudaHostAlloc)
ALLOCATES(cudaMallocHost)
#define FREES(name)                                                                                \
  int name(void *memory) { return IN_CONTEXT(driver()->release(memory)); }
FREES(cudaFree)
FREES(cudaFreeAsync)
FREES(cudaFreeAsync_ptsz)
FREES(cudaFreeHost)

int cudaHostRegister(void *memory, size_t size) { return IN_CONTEXT(driver()->pin(memory, size)); }
int cudaHostGetDevicePointer(void **address, void *memory) {
  return IN_CONTEXT(driver()->check(*address = memory));
}

int cudaMemcpyAsync(void *to, const void *from, size_t size, int kind) {
  enum { TO_DEVICE = 1 };
  return IN_CONTEXT(driver()->check(kind == TO_DEVICE ? to : from) ?: !memcpy(to, from, size));
}
int cudaMemcpy(void *to, const void *from, size_t size, int kind) {
  return cudaMemcpyAsync(to, from, size, kind);
}
static int copy_rows(char *to, size_t to_pitch, const char *from, size_t from_pitch, size_t width,
                     size_t height) {
  for (size_t row = 0; row < height; row++)
    memcpy(to + row * to_pitch, from + row * from_pitch, width);
  return 0;
}
int cudaMemcpy2DToArray(char *array, size_t x, size_t y, const void *from, size_t pitch,
                        size_t width, size_t height) {
  return IN_CONTEXT(copy_rows(array + y * width + x, width, from, pitch, width, height));
}
int cudaMemcpy2DFromArray(void *to, size_t pitch, const char *array, size_t x, size_t y,
                          size_t width, size_t height) {
  return IN_CONTEXT(copy_rows(to, pitch, array + y * width + x, width, width, height));
}
int cudaMemsetAsync(void *to, int value, size_t size) {
  return IN_CONTEXT(driver()->check(to) ?: !memset(to, value, size));
}

int cudaGetSymbolAddress(void **address, const void *symbol) {
  const kernel *found = look_up(symbol);
  return IN_CONTEXT(found ? driver()->find_descriptor(address, found->image) : INVALID_VALUE);
}
int cudaGetSymbolSize(void) { return status(INVALID_VALUE); }
int cudaGetFuncBySymbol(const kernel **function, const void *stub) {
  return IN_CONTEXT((*function = look_up(stub)) ? 0 : INVALID_VALUE);
}

static _Thread_local dim3 next_grid, next_group;
int __cudaPushCallConfiguration(dim3 grid, dim3 group) {
  return next_grid = grid, next_group = group, 0;
}
int __cudaPopCallConfiguration(dim3 *grid, dim3 *group, size_t *shared, void **stream) {
  return *grid = next_grid, *group = next_group, *shared = 0, *stream = NULL, 0;
}

// nvcc 13 launches through these two.
int __cudaGetKernel(const kernel **handle, const void *stub) { return !(*handle = look_up(stub)); }
int __cudaLaunchKernel(const kernel *handle, dim3 grid, dim3 group, void **arguments) {
  return IN_CONTEXT(handle ? driver()->run(handle, grid.x, group.x, arguments) : INVALID_VALUE);
}
int cudaLaunchKernel(const void *stub, dim3 grid, dim3 group, void **arguments) {
  return __cudaLaunchKernel(look_up(stub), grid, group, arguments);
}

int cudaGraphCreate(graph **result) { return IN_CONTEXT(!(*result = calloc(1, sizeof **result))); }
int cudaGraphAddKernelNode(void *node, graph *to, void *after, size_t after_count,
                           void *parameters) {
  const struct {
    const void *stub;
    dim3 grid, group;
    unsigned shared;
    void ***arguments;
  } *launch = parameters;
  *to = (graph){look_up(launch->stub), *launch->arguments[0]};
  return IN_CONTEXT(0);
}
int cudaGraphInstantiateWithFlags(graph **ready, graph *from) {
  return IN_CONTEXT(!(*ready = from));
}
