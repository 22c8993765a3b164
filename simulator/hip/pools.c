/* Stream-ordered allocation. A pool keeps no freed memory, so it reserves only what is in use. */
#include "hip.h"

struct ihipMemPoolHandle_t {
  int device;
  int may_reuse[hipMemPoolReuseAllowInternalDependencies + 1]; /* by attribute */
  uint64_t release_threshold, peak;
};

static GHashTable *pools;
static hipMemPool_t default_pools[GT_MAX_DEVICES], chosen_pools[GT_MAX_DEVICES];

static bool is_pool(hipMemPool_t pool) {
  GT_LOCK_TABLES();
  return pools && g_hash_table_contains(pools, pool);
}

static hipMemPool_t create_pool(int device) {
  GT_LOCK_TABLES();
  if (!pools)
    pools = g_hash_table_new(NULL, NULL);
  hipMemPool_t pool = g_new(struct ihipMemPoolHandle_t, 1);
  *pool = (struct ihipMemPoolHandle_t){device, .may_reuse = {1, 1, 1, 1}};
  g_hash_table_add(pools, pool);
  return pool;
}

hipError_t hipMemPoolCreate(hipMemPool_t *pool, const hipMemPoolProps *properties) {
  GT_REQUIRE(pool && properties && gt_is_device(properties->location.id), hipErrorInvalidValue);
  *pool = create_pool(properties->location.id);
  return hipSuccess;
}

/* Its blocks may outlive it and still name it, so its address is never used again. */
hipError_t hipMemPoolDestroy(hipMemPool_t pool) {
  GT_LOCK_TABLES();
  GT_REQUIRE(is_pool(pool) && pool != default_pools[pool->device], hipErrorInvalidValue);
  if (chosen_pools[pool->device] == pool)
    chosen_pools[pool->device] = NULL;
  g_hash_table_remove(pools, pool);
  return hipSuccess;
}

hipError_t hipDeviceGetDefaultMemPool(hipMemPool_t *pool, int device) {
  GT_REQUIRE(pool, hipErrorInvalidValue);
  GT_REQUIRE(gt_is_device(device), hipErrorInvalidDevice);
  GT_LOCK_TABLES();
  if (!default_pools[device])
    default_pools[device] = create_pool(device);
  *pool = default_pools[device];
  return hipSuccess;
}

hipError_t hipDeviceGetMemPool(hipMemPool_t *pool, int device) {
  GT_LOCK_TABLES();
  GT_TRY(hipDeviceGetDefaultMemPool(pool, device));
  if (chosen_pools[device])
    *pool = chosen_pools[device];
  return hipSuccess;
}

hipError_t hipDeviceSetMemPool(int device, hipMemPool_t pool) {
  GT_LOCK_TABLES();
  GT_REQUIRE(is_pool(pool) && pool->device == device, hipErrorInvalidValue);
  chosen_pools[device] = pool;
  return hipSuccess;
}

hipError_t hipMemPoolTrimTo(hipMemPool_t pool, size_t bytes) {
  (void)bytes;
  return gt_status(is_pool(pool) ? hipSuccess : hipErrorInvalidValue);
}

static bool is_about_reuse(hipMemPoolAttr attribute) {
  return attribute >= hipMemPoolReuseFollowEventDependencies &&
         attribute <= hipMemPoolReuseAllowInternalDependencies;
}

static bool is_peak(hipMemPoolAttr attribute) {
  return attribute == hipMemPoolAttrReservedMemHigh || attribute == hipMemPoolAttrUsedMemHigh;
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value) {
  GT_LOCK_TABLES();
  GT_REQUIRE(is_pool(pool) && value, hipErrorInvalidValue);
  if (is_about_reuse(attribute))
    pool->may_reuse[attribute] = *(int *)value;
  else if (attribute == hipMemPoolAttrReleaseThreshold)
    pool->release_threshold = *(uint64_t *)value;
  else if (is_peak(attribute) && *(uint64_t *)value == 0)
    pool->peak = 0;
  else
    return gt_status(hipErrorInvalidValue);
  return hipSuccess;
}

hipError_t hipMemPoolGetAttribute(hipMemPool_t pool, hipMemPoolAttr attribute, void *value) {
  GT_LOCK_TABLES();
  GT_REQUIRE(is_pool(pool) && value, hipErrorInvalidValue);
  if (is_about_reuse(attribute))
    *(int *)value = pool->may_reuse[attribute];
  else if (attribute == hipMemPoolAttrReleaseThreshold)
    *(uint64_t *)value = pool->release_threshold;
  else if (is_peak(attribute))
    *(uint64_t *)value = pool->peak;
  else if (attribute == hipMemPoolAttrReservedMemCurrent ||
           attribute == hipMemPoolAttrUsedMemCurrent)
    *(uint64_t *)value = gt_bytes_from_pool(pool);
  else
    return gt_status(hipErrorInvalidValue);
  return hipSuccess;
}

/* Under capture too the block exists at once, since a graph gives it one address on every launch. */
hipError_t hipMallocFromPoolAsync(void **result, size_t size, hipMemPool_t pool,
                                  hipStream_t stream) {
  GT_REQUIRE(gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  GT_LOCK_TABLES();
  GT_REQUIRE(is_pool(pool), hipErrorInvalidValue);
  GT_TRY(gt_allocate(result, size, hipMemoryTypeDevice, pool->device, pool));
  size_t in_use = gt_bytes_from_pool(pool);
  pool->peak = MAX(pool->peak, in_use);
  return hipSuccess;
}

hipError_t hipMallocAsync(void **result, size_t size, hipStream_t stream) {
  GT_REQUIRE(gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  hipMemPool_t pool = NULL;
  GT_TRY(hipDeviceGetMemPool(&pool, gt_stream_device(stream)));
  return hipMallocFromPoolAsync(result, size, pool, stream);
}

static hipError_t free_block(const void *details) { return gt_free(*(void *const *)details); }

/* A block that a graph frees stays, for the graph's next launch. */
hipError_t hipFreeAsync(void *address, hipStream_t stream) {
  GT_REQUIRE(gt_stream_device(stream) >= 0, hipErrorInvalidHandle);
  GT_REQUIRE(!address || gt_is_allocated(address), hipErrorInvalidValue);
  if (gt_capture_of(stream))
    return hipSuccess;
  return gt_submit(stream, gt_make_command(free_block, &address, sizeof address));
}
