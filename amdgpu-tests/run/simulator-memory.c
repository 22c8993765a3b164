// Pitched memory, pools and the calls that ask about them.
// RUN: clang %s %plain-hip -o %t && env GPUTOKEN_SIMULATOR_DEVICES=2 %t
#include <assert.h>
#include <hip/hip_runtime_api.h>
#include <string.h>

static void boxes(void) {
  hipExtent size = {5, 4, 3};
  hipPitchedPtr box;
  assert(!hipMalloc3D(&box, size) && box.pitch == 256);
  char *middle = (char *)box.ptr + 4 * box.pitch;
  assert(!hipMemset3D(box, '.', size));
  assert(!hipMemset2DAsync(middle + box.pitch + 1, box.pitch, '#', 2, 2, NULL));
  assert(!hipMemcpy2DAsync(middle + 2, box.pitch, "ab-cd", 3, 2, 2, hipMemcpyDefault, NULL));
  assert(!hipMemsetD16(middle + 4 * box.pitch + 2, 'x' | 'y' << 8, 1));

  char text[] = "------------------";
  hipMemcpy3DParms part = {
      .srcPtr = box, .srcPos = {1, 0, 1}, .dstPtr = {text, 3, 3, 3}, .extent = {3, 3, 2}};
  assert(!hipMemcpy3D(&part) && !strcmp(text, ".ab#cd##..xy......"));
  part.srcPos.z = 2;
  assert(hipMemcpy3D(&part) == hipErrorInvalidValue);
  assert(hipMemset2D(box.ptr, box.pitch, 0, 1, 13) == hipErrorInvalidValue);

  void *start;
  size_t bytes;
  assert(!hipPointerGetAttribute(&start, HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR, middle));
  assert(!hipPointerGetAttribute(&bytes, HIP_POINTER_ATTRIBUTE_RANGE_SIZE, middle));
  assert(start == box.ptr && bytes == 12 * 256 && !hipFree(box.ptr));
}

static uint64_t ask(hipMemPool_t pool, hipMemPoolAttr attribute) {
  uint64_t value;
  assert(!hipMemPoolGetAttribute(pool, attribute, &value));
  return value;
}

static void pools(void) {
  hipStream_t stream;
  hipMemPool_t pool, usual;
  void *first, *second;
  assert(!hipSetDevice(1) && !hipStreamCreate(&stream) && !hipSetDevice(0));
  assert(hipGetStreamDeviceId(stream) == 1 && hipGetStreamDeviceId(NULL) == 0);
  assert(!hipMemPoolCreate(&pool, &(hipMemPoolProps){.location = {hipMemLocationTypeDevice, 1}}));
  assert(!hipMallocFromPoolAsync(&first, 100, pool, stream));
  assert(!hipDeviceSetMemPool(1, pool) && !hipMallocAsync(&second, 20, stream));
  assert(!hipFreeAsync(first, stream));
  assert(ask(pool, hipMemPoolAttrUsedMemCurrent) == 20 &&
         ask(pool, hipMemPoolAttrUsedMemHigh) == 120);

  hipPointerAttribute_t about;
  assert(!hipPointerGetAttributes(&about, second) && about.device == 1);
  assert(!hipMemPoolDestroy(pool) && !hipFree(second));
  assert(!hipDeviceGetMemPool(&usual, 1) && usual != pool);
  assert(hipMemPoolDestroy(usual) == hipErrorInvalidValue);
}

int main(void) {
  boxes();
  pools();
}
