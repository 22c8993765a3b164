/* Allocations, and what a program can ask about them. */
#include "hip.h"

#include <sys/mman.h>

/* HIP does not clear device memory, so a program must not get away with thinking that it does. */
enum { SCRIBBLED_BYTES = 4 << 20 };

typedef struct allocation {
  char *start;
  size_t size;
  int device;
  hipMemoryType type;
  bool is_registered; /* the program's own memory, which it has pinned */
  hipMemPool_t pool;
  uint32_t number;
} allocation;

static GTree *allocations;     /* by start */
static GHashTable *pool_bytes; /* in use, by pool */
static size_t used[GT_MAX_DEVICES];
static bool active[GT_MAX_DEVICES];

static int compare_addresses(const void *a, const void *b) { return (a > b) - (a < b); }

static int locate(const void *key, const void *address) {
  const allocation *block = g_tree_lookup(allocations, key);
  return (const char *)address < block->start ? -1
                                              : (const char *)address >= block->start + block->size;
}

static allocation *allocation_with(const void *address) {
  return allocations ? g_tree_search(allocations, locate, address) : NULL;
}

static void keep(allocation block) {
  static uint32_t last_number;
  block.number = ++last_number;
  if (!allocations)
    allocations = g_tree_new(compare_addresses);
  g_tree_insert(allocations, block.start, g_memdup2(&block, sizeof block));
}

size_t gt_bytes_from_pool(hipMemPool_t pool) {
  GT_LOCK_TABLES();
  const size_t *bytes = pool_bytes ? g_hash_table_lookup(pool_bytes, pool) : NULL;
  return bytes ? *bytes : 0;
}

static void set_bytes_from_pool(hipMemPool_t pool, size_t bytes) {
  if (!pool_bytes)
    pool_bytes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_hash_table_insert(pool_bytes, pool, g_memdup2(&bytes, sizeof bytes));
}

hipError_t gt_allocate(void **result, size_t size, hipMemoryType type, int device,
                       hipMemPool_t pool) {
  GT_REQUIRE(result, hipErrorInvalidValue);
  *result = NULL;
  GT_TRY(gt_check_fault());
  if (!size)
    return hipSuccess;
  GT_LOCK_TABLES();
  allocation block = {.size = size, .device = device, .type = type, .pool = pool};
  GT_REQUIRE(size <= gt_device_memory() - used[block.device], hipErrorOutOfMemory);
  block.start =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  GT_REQUIRE(block.start != MAP_FAILED, hipErrorOutOfMemory);
  if (type == hipMemoryTypeDevice)
    memset(block.start, GT_SCRIBBLE, MIN(size, SCRIBBLED_BYTES));

  keep(block);
  used[block.device] += size;
  if (pool)
    set_bytes_from_pool(pool, gt_bytes_from_pool(pool) + size);
  active[block.device] = true;
  *result = block.start;
  return hipSuccess;
}

static hipError_t allocate(void **result, size_t size, hipMemoryType type) {
  GT_TRY(gt_check_capture_mode());
  return gt_allocate(result, size, type, gt_current_device(), NULL);
}

hipError_t hipMalloc(void **result, size_t size) {
  return allocate(result, size, hipMemoryTypeDevice);
}
hipError_t hipExtMallocWithFlags(void **result, size_t size, unsigned flags) {
  (void)flags;
  return hipMalloc(result, size);
}
hipError_t hipMallocManaged(void **result, size_t size, unsigned flags) {
  (void)flags;
  return allocate(result, size, hipMemoryTypeManaged);
}
hipError_t hipHostMalloc(void **result, size_t size, unsigned flags) {
  (void)flags;
  return allocate(result, size, hipMemoryTypeHost);
}
hipError_t hipHostAlloc(void **result, size_t size, unsigned flags) {
  return hipHostMalloc(result, size, flags);
}
hipError_t hipMemAllocHost(void **result, size_t size) { return hipHostMalloc(result, size, 0); }
hipError_t hipMallocHost(void **result, size_t size) { return hipHostMalloc(result, size, 0); }

hipError_t hipMallocPitch(void **result, size_t *pitch, size_t width, size_t height) {
  GT_REQUIRE(pitch, hipErrorInvalidValue);
  *pitch = (width + 255) / 256 * 256;
  size_t size = 0;
  GT_REQUIRE(*pitch >= width && g_size_checked_mul(&size, *pitch, height), hipErrorOutOfMemory);
  return hipMalloc(result, size);
}

hipError_t hipMemAllocPitch(hipDeviceptr_t *result, size_t *pitch, size_t width, size_t height,
                            unsigned element_size) {
  GT_REQUIRE(element_size == 4 || element_size == 8 || element_size == 16, hipErrorInvalidValue);
  return hipMallocPitch(result, pitch, width, height);
}

hipError_t hipMalloc3D(hipPitchedPtr *result, hipExtent size) {
  GT_REQUIRE(result, hipErrorInvalidValue);
  size_t rows = 0;
  GT_REQUIRE(g_size_checked_mul(&rows, size.height, size.depth), hipErrorOutOfMemory);
  *result = (hipPitchedPtr){.xsize = size.width, .ysize = size.height};
  return hipMallocPitch(&result->ptr, &result->pitch, size.width, rows);
}

hipError_t gt_free(void *address) {
  GT_TRY(gt_check_fault());
  if (!address)
    return hipSuccess;
  GT_LOCK_TABLES();
  allocation *block = allocation_with(address);
  GT_REQUIRE(block && block->start == address && !block->is_registered, hipErrorInvalidValue);
  g_tree_remove(allocations, address);
  used[block->device] -= block->size;
  if (block->pool)
    set_bytes_from_pool(block->pool, gt_bytes_from_pool(block->pool) - block->size);
  munmap(address, block->size);
  g_free(block);
  return hipSuccess;
}

hipError_t hipFree(void *address) {
  GT_TRY(gt_check_capture_mode());
  if (address)
    gt_wait_for_kernels();
  return gt_free(address);
}
hipError_t hipHostFree(void *address) { return hipFree(address); }
hipError_t hipFreeHost(void *address) { return hipFree(address); }

hipError_t hipHostRegister(void *address, size_t size, unsigned flags) {
  (void)flags;
  GT_TRY(gt_check_capture_mode());
  GT_REQUIRE(address && size, hipErrorInvalidValue);
  GT_LOCK_TABLES();
  GT_REQUIRE(!allocation_with(address), hipErrorHostMemoryAlreadyRegistered);
  keep((allocation){address, size, gt_current_device(), hipMemoryTypeHost, .is_registered = true});
  return hipSuccess;
}

hipError_t hipHostUnregister(void *address) {
  GT_TRY(gt_check_capture_mode());
  gt_wait_for_kernels();
  GT_LOCK_TABLES();
  allocation *block = allocation_with(address);
  GT_REQUIRE(block && block->start == address && block->is_registered,
             hipErrorHostMemoryNotRegistered);
  g_tree_remove(allocations, address);
  g_free(block);
  return hipSuccess;
}

hipError_t hipDeviceReset(void) {
  gt_wait_for_kernels();
  GT_TRY(gt_check_fault());
  GT_LOCK_TABLES();
  g_autoptr(GPtrArray) doomed = g_ptr_array_new();
  for (GTreeNode *node = allocations ? g_tree_node_first(allocations) : NULL; node;
       node = g_tree_node_next(node)) {
    const allocation *block = g_tree_node_value(node);
    if (block->device == gt_current_device())
      g_ptr_array_add(doomed, block->start);
  }
  for (unsigned i = 0; i < doomed->len; i++)
    (void)(allocation_with(doomed->pdata[i])->is_registered ? hipHostUnregister
                                                            : hipFree)(doomed->pdata[i]);
  return hipSuccess;
}

hipError_t hipMemGetInfo(size_t *available, size_t *total) {
  GT_LOCK_TABLES();
  if (available)
    *available = gt_device_memory() - used[gt_current_device()];
  if (total)
    *total = gt_device_memory();
  return hipSuccess;
}

hipError_t hipHostGetDevicePointer(void **result, void *address, unsigned flags) {
  GT_LOCK_TABLES();
  GT_REQUIRE(result && !flags && allocation_with(address), hipErrorInvalidValue);
  *result = address;
  return hipSuccess;
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t *attributes, const void *address) {
  GT_REQUIRE(attributes && address, hipErrorInvalidValue);
  GT_LOCK_TABLES();
  const allocation *block = allocation_with(address);
  *attributes = (hipPointerAttribute_t){.type = hipMemoryTypeUnregistered};
  if (block)
    *attributes = (hipPointerAttribute_t){
        .type = block->type,
        .device = block->device,
        .devicePointer = (void *)address,
        .hostPointer = block->type == hipMemoryTypeDevice ? NULL : (void *)address,
        .isManaged = block->type == hipMemoryTypeManaged};
  return hipSuccess;
}

hipError_t hipPointerGetAttribute(void *value, hipPointer_attribute attribute,
                                  hipDeviceptr_t address) {
  GT_TRY(gt_check_fault());
  GT_LOCK_TABLES();
  const allocation *block = allocation_with(address);
  GT_REQUIRE(value && block, hipErrorInvalidValue);
  switch (attribute) {
  case HIP_POINTER_ATTRIBUTE_BUFFER_ID:
    *(uint32_t *)value = block->number;
    return hipSuccess;
  case HIP_POINTER_ATTRIBUTE_MEMORY_TYPE:
    return gt_answer(value, block->type);
  case HIP_POINTER_ATTRIBUTE_IS_MANAGED:
    *(bool *)value = block->type == hipMemoryTypeManaged;
    return hipSuccess;
  case HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    return gt_answer(value, block->device);
  case HIP_POINTER_ATTRIBUTE_HOST_POINTER:
    GT_REQUIRE(block->type != hipMemoryTypeDevice, hipErrorInvalidValue);
    return hipHostGetDevicePointer(value, address, 0);
  case HIP_POINTER_ATTRIBUTE_DEVICE_POINTER:
    return hipHostGetDevicePointer(value, address, 0);
  case HIP_POINTER_ATTRIBUTE_RANGE_START_ADDR:
    return hipMemGetAddressRange(value, NULL, address);
  case HIP_POINTER_ATTRIBUTE_RANGE_SIZE:
    return hipMemGetAddressRange(NULL, value, address);
  default:
    gt_fail("gputoken: error: the program asks hipPointerGetAttribute for attribute %d, which the "
            "simulator lacks",
            attribute);
  }
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t *start, size_t *size, hipDeviceptr_t address) {
  GT_LOCK_TABLES();
  const allocation *block = allocation_with(address);
  GT_REQUIRE(block, hipErrorNotFound);
  if (start)
    *start = block->start;
  if (size)
    *size = block->size;
  return hipSuccess;
}

hipError_t hipMemPtrGetInfo(void *address, size_t *size) {
  return hipMemGetAddressRange(NULL, size, address);
}

/* As under ROCm, a device is active from its first allocation on. */
hipError_t hipDevicePrimaryCtxGetState(hipDevice_t device, unsigned *flags, int *is_active) {
  GT_REQUIRE(device >= 0 && device < GT_MAX_DEVICES, hipErrorInvalidDevice);
  GT_LOCK_TABLES();
  if (flags)
    *flags = 0;
  if (is_active)
    *is_active = active[device];
  return hipSuccess;
}

bool gt_is_allocated(const void *address) {
  GT_LOCK_TABLES();
  return allocation_with(address);
}

bool gt_is_within(const void *address, size_t size) {
  GT_LOCK_TABLES();
  const allocation *block = allocation_with(address);
  return address &&
         (!block || size <= (size_t)(block->start + block->size - (const char *)address));
}

size_t gt_zero_pages(void *start, size_t size) {
  GT_LOCK_TABLES();
  size -= size % (size_t)getpagesize();
  const allocation *block = size ? allocation_with(start) : NULL;
  return block && !block->is_registered && madvise(start, size, MADV_DONTNEED) == 0 ? size : 0;
}

/* All memory is equally near, so these three have nothing to do. */
hipError_t hipMemAdvise(const void *address, size_t size, hipMemoryAdvise advice, int device) {
  (void)advice, (void)device;
  return gt_status(size && gt_is_within(address, size) ? hipSuccess : hipErrorInvalidValue);
}

hipError_t hipMemPrefetchAsync(const void *address, size_t size, int device, hipStream_t stream) {
  GT_REQUIRE(address && size && device >= hipCpuDeviceId, hipErrorInvalidValue);
  return gt_submit(stream, (gt_command){0});
}

hipError_t hipStreamAttachMemAsync(hipStream_t stream, void *address, size_t size, unsigned flags) {
  (void)flags;
  GT_REQUIRE(gt_is_within(address, size), hipErrorInvalidValue);
  return gt_submit(stream, (gt_command){0});
}
