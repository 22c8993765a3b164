/* The devices, and what a program can set on each. */
#include "hip.h"

#include <hip/hip_version.h>
#include <unistd.h>

GRecMutex gt_tables;
static _Thread_local int current;
static struct {
  size_t limits[hipLimitRange];
  unsigned flags;
  bool peers[GT_MAX_DEVICES];
} settings[GT_MAX_DEVICES];

/* ROCm starts at a program's first call, after which a forked child cannot use it. */
static _Atomic bool has_started;

GT_EXPORT int hsa_system_get_info(int attribute, uint16_t *major_version) {
  enum { SUCCESS = 0, INVALID_ARGUMENT = 0x1001, NOT_INITIALIZED = 0x100b };
  if (!has_started)
    return NOT_INITIALIZED;
  if (attribute || !major_version)
    return INVALID_ARGUMENT;
  *major_version = 1;
  return SUCCESS;
}

int gt_current_device(void) {
  has_started = true;
  return current;
}

size_t gt_device_memory(void) {
  return (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
}

static int device_count(void) {
  const char *text = g_getenv("GPUTOKEN_SIMULATOR_DEVICES");
  guint64 count = 1;
  has_started = true;
  if (text && !g_ascii_string_to_unsigned(text, 10, 1, GT_MAX_DEVICES, &count, NULL))
    gt_fail("gputoken: error: GPUTOKEN_SIMULATOR_DEVICES must be from 1 to %d, not '%s'",
            GT_MAX_DEVICES, text);
  return (int)count;
}

bool gt_is_device(int device) { return device >= 0 && device < device_count(); }

hipError_t gt_answer(int *result, int value) {
  GT_REQUIRE(result, hipErrorInvalidValue);
  *result = value;
  return hipSuccess;
}

hipError_t hipInit(unsigned flags) { return gt_status(flags ? hipErrorInvalidValue : hipSuccess); }
hipError_t hipGetDeviceCount(int *count) { return gt_answer(count, device_count()); }
hipError_t hipGetDevice(int *device) { return gt_answer(device, gt_current_device()); }
hipError_t hipRuntimeGetVersion(int *version) { return gt_answer(version, HIP_VERSION); }
hipError_t hipDriverGetVersion(int *version) { return gt_answer(version, HIP_VERSION); }

hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
  GT_REQUIRE(gt_is_device(ordinal), hipErrorInvalidDevice);
  return gt_answer(device, ordinal);
}

hipError_t hipSetDevice(int device) {
  GT_REQUIRE(gt_is_device(device), hipErrorInvalidDevice);
  current = device;
  return hipSuccess;
}

hipError_t hipDeviceSetLimit(enum hipLimit_t limit, size_t value) {
  GT_REQUIRE(limit == hipLimitStackSize || limit == hipLimitMallocHeapSize,
             hipErrorUnsupportedLimit);
  GT_REQUIRE(value < (limit == hipLimitStackSize ? GT_LANE_STACK / 2 + 1 : gt_device_memory()),
             hipErrorInvalidValue);
  settings[current].limits[limit] = value;
  return hipSuccess;
}

hipError_t hipDeviceGetLimit(size_t *value, enum hipLimit_t limit) {
  GT_REQUIRE(value, hipErrorInvalidValue);
  GT_REQUIRE(limit == hipLimitStackSize || limit == hipLimitMallocHeapSize,
             hipErrorUnsupportedLimit);
  size_t initial = limit == hipLimitStackSize ? 1024 : 8 << 20;
  *value = settings[current].limits[limit] ? settings[current].limits[limit] : initial;
  return hipSuccess;
}

hipError_t hipSetDeviceFlags(unsigned flags) {
  settings[current].flags = flags;
  return hipSuccess;
}

hipError_t hipGetDeviceFlags(unsigned *flags) {
  GT_REQUIRE(flags, hipErrorInvalidValue);
  *flags = settings[current].flags;
  return hipSuccess;
}

/* AMD's GPUs have no caches or banks to configure, so ROCm too accepts a choice and ignores it. */
hipError_t hipDeviceSetCacheConfig(hipFuncCache_t choice) {
  return gt_status(choice <= hipFuncCachePreferEqual ? hipSuccess : hipErrorInvalidValue);
}

hipError_t hipDeviceGetCacheConfig(hipFuncCache_t *choice) {
  GT_REQUIRE(choice, hipErrorInvalidValue);
  *choice = hipFuncCachePreferNone;
  return hipSuccess;
}

hipError_t hipDeviceSetSharedMemConfig(hipSharedMemConfig choice) {
  return gt_status(choice <= hipSharedMemBankSizeEightByte ? hipSuccess : hipErrorInvalidValue);
}

hipError_t hipDeviceGetSharedMemConfig(hipSharedMemConfig *choice) {
  GT_REQUIRE(choice, hipErrorInvalidValue);
  *choice = hipSharedMemBankSizeFourByte;
  return hipSuccess;
}

hipError_t hipDeviceCanAccessPeer(int *can, int device, int peer) {
  GT_REQUIRE(gt_is_device(device) && gt_is_device(peer), hipErrorInvalidDevice);
  return gt_answer(can, device != peer);
}

hipError_t hipDeviceEnablePeerAccess(int peer, unsigned flags) {
  GT_REQUIRE(!flags, hipErrorInvalidValue);
  GT_REQUIRE(gt_is_device(peer) && peer != current, hipErrorInvalidDevice);
  GT_REQUIRE(!settings[current].peers[peer], hipErrorPeerAccessAlreadyEnabled);
  settings[current].peers[peer] = true;
  return hipSuccess;
}

hipError_t hipDeviceDisablePeerAccess(int peer) {
  GT_REQUIRE(gt_is_device(peer), hipErrorInvalidDevice);
  GT_REQUIRE(settings[current].peers[peer], hipErrorPeerAccessNotEnabled);
  settings[current].peers[peer] = false;
  return hipSuccess;
}
