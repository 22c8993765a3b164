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
  uint32_t number;
} allocation;

static GTree *allocations; /* by start */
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

static hipError_t allocate(void **result, size_t size, hipMemoryType type) {
  GT_REQUIRE(result, hipErrorInvalidValue);
  *result = NULL;
  if (!size)
    return hipSuccess;
  GT_LOCK_TABLES();
  allocation block = {.size = size, .device = gt_current_device(), .type = type};
  GT_REQUIRE(size <= gt_device_memory() - used[block.device], hipErrorOutOfMemory);
  block.start =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  GT_REQUIRE(block.start != MAP_FAILED, hipErrorOutOfMemory);
  if (type == hipMemoryTypeDevice)
    memset(block.start, GT_SCRIBBLE, MIN(size, SCRIBBLED_BYTES));

  keep(block);
  used[block.device] += size;
  active[block.device] = true;
  *result = block.start;
  return hipSuccess;
}

hipError_t hipMalloc(void **result, size_t size) {
  return allocate(result, size, hipMemoryTypeDevice);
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
hipError_t hipMallocHost(void **result, size_t size) { return hipHostMalloc(result, size, 0); }

hipError_t hipMallocPitch(void **result, size_t *pitch, size_t width, size_t height) {
  GT_REQUIRE(pitch, hipErrorInvalidValue);
  *pitch = (width + 255) / 256 * 256;
  size_t size = 0;
  GT_REQUIRE(*pitch >= width && g_size_checked_mul(&size, *pitch, height), hipErrorOutOfMemory);
  return hipMalloc(result, size);
}

hipError_t hipFree(void *address) {
  if (!address)
    return hipSuccess;
  gt_wait_for_kernels();
  GT_LOCK_TABLES();
  allocation *block = allocation_with(address);
  GT_REQUIRE(block && block->start == address && !block->is_registered, hipErrorInvalidValue);
  g_tree_remove(allocations, address);
  used[block->device] -= block->size;
  munmap(address, block->size);
  g_free(block);
  return hipSuccess;
}
hipError_t hipHostFree(void *address) { return hipFree(address); }
hipError_t hipFreeHost(void *address) { return hipFree(address); }

hipError_t hipHostRegister(void *address, size_t size, unsigned flags) {
  (void)flags;
  GT_REQUIRE(address && size, hipErrorInvalidValue);
  GT_LOCK_TABLES();
  GT_REQUIRE(!allocation_with(address), hipErrorHostMemoryAlreadyRegistered);
  keep((allocation){address, size, gt_current_device(), hipMemoryTypeHost, .is_registered = true});
  return hipSuccess;
}

hipError_t hipHostUnregister(void *address) {
  gt_wait_for_kernels();
  GT_LOCK_TABLES();
  allocation *block = allocation_with(address);
  GT_REQUIRE(block && block->start == address && block->is_registered,
             hipErrorHostMemoryNotRegistered);
  g_tree_remove(allocations, address);
  g_free(block);
  return hipSuccess;
}

void gt_free_device_memory(int device) {
  GT_LOCK_TABLES();
  g_autoptr(GPtrArray) doomed = g_ptr_array_new();
  for (GTreeNode *node = allocations ? g_tree_node_first(allocations) : NULL; node;
       node = g_tree_node_next(node)) {
    const allocation *block = g_tree_node_value(node);
    if (block->device == device)
      g_ptr_array_add(doomed, block->start);
  }
  for (unsigned i = 0; i < doomed->len; i++)
    (void)(allocation_with(doomed->pdata[i])->is_registered ? hipHostUnregister
                                                            : hipFree)(doomed->pdata[i]);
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
  if (attribute != HIP_POINTER_ATTRIBUTE_BUFFER_ID)
    gt_fail("gputoken: error: the program asks hipPointerGetAttribute for attribute %d, which the "
            "simulator lacks",
            attribute);
  GT_LOCK_TABLES();
  const allocation *block = allocation_with(address);
  GT_REQUIRE(value && block, hipErrorInvalidValue);
  *(uint32_t *)value = block->number;
  return hipSuccess;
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

/* Memory that HIP did not allocate is the host's or a variable's, and has no known end. */
static bool is_within(const void *address, size_t size) {
  GT_LOCK_TABLES();
  const allocation *block = allocation_with(address);
  return !size ||
         (address &&
          (!block || size <= (size_t)(block->start + block->size - (const char *)address)));
}

hipError_t hipMemcpy(void *to, const void *from, size_t size, hipMemcpyKind kind) {
  GT_REQUIRE(kind <= hipMemcpyDefault || kind == hipMemcpyDeviceToDeviceNoCU,
             hipErrorInvalidMemcpyDirection);
  GT_REQUIRE(is_within(to, size) && is_within(from, size), hipErrorInvalidValue);
  if (size)
    memmove(to, from, size);
  return hipSuccess;
}

hipError_t hipMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                       size_t height, hipMemcpyKind kind) {
  GT_REQUIRE(width <= to_pitch && width <= from_pitch, hipErrorInvalidPitchValue);
  hipError_t status = hipSuccess;
  for (size_t row = 0; row < height && status == hipSuccess; row++)
    status =
        hipMemcpy((char *)to + row * to_pitch, (const char *)from + row * from_pitch, width, kind);
  return status;
}

hipError_t hipMemcpyHtoD(hipDeviceptr_t to, void *from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyHostToDevice);
}
hipError_t hipMemcpyDtoH(void *to, hipDeviceptr_t from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyDeviceToHost);
}
hipError_t hipMemcpyDtoD(hipDeviceptr_t to, hipDeviceptr_t from, size_t size) {
  return hipMemcpy(to, from, size, hipMemcpyDeviceToDevice);
}

/* Zeroes whole pages of our own without touching them, and says how many bytes that was. */
static size_t zero_pages(void *start, size_t size) {
  GT_LOCK_TABLES();
  size -= size % (size_t)getpagesize();
  const allocation *block = allocation_with(start);
  return block && !block->is_registered && madvise(start, size, MADV_DONTNEED) == 0 ? size : 0;
}

hipError_t hipMemset(void *to, int value, size_t size) {
  GT_REQUIRE(is_within(to, size), hipErrorInvalidValue);
  size_t done = value ? 0 : zero_pages(to, size);
  if (size > done)
    memset((char *)to + done, value, size - done);
  return hipSuccess;
}

hipError_t hipMemsetD8(hipDeviceptr_t to, unsigned char value, size_t count) {
  return hipMemset(to, value, count);
}

hipError_t hipMemsetD32(hipDeviceptr_t to, int value, size_t count) {
  GT_REQUIRE(count <= SIZE_MAX / sizeof value && is_within(to, count * sizeof value),
             hipErrorInvalidValue);
  for (size_t i = 0; i < count; i++)
    ((int *)to)[i] = value;
  return hipSuccess;
}

hipError_t hipGetSymbolAddress(void **address, const void *symbol) {
  GT_REQUIRE(address, hipErrorInvalidValue);
  GT_REQUIRE(gt_variable_of(symbol), hipErrorInvalidSymbol);
  *address = gt_variable_of(symbol)->address;
  return hipSuccess;
}

hipError_t hipGetSymbolSize(size_t *size, const void *symbol) {
  GT_REQUIRE(size, hipErrorInvalidValue);
  GT_REQUIRE(gt_variable_of(symbol), hipErrorInvalidSymbol);
  *size = gt_variable_of(symbol)->size;
  return hipSuccess;
}

static hipError_t part_of_symbol(char **part, const void *symbol, size_t size, size_t offset) {
  const gt_variable *variable = gt_variable_of(symbol);
  GT_REQUIRE(variable, hipErrorInvalidSymbol);
  GT_REQUIRE(offset <= variable->size && size <= variable->size - offset, hipErrorInvalidValue);
  *part = (char *)variable->address + offset;
  return hipSuccess;
}

hipError_t hipMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                             hipMemcpyKind kind) {
  char *part = NULL;
  hipError_t status = part_of_symbol(&part, symbol, size, offset);
  return status == hipSuccess ? hipMemcpy(part, from, size, kind) : status;
}

hipError_t hipMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                               hipMemcpyKind kind) {
  char *part = NULL;
  hipError_t status = part_of_symbol(&part, symbol, size, offset);
  return status == hipSuccess ? hipMemcpy(to, part, size, kind) : status;
}
