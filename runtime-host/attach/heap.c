#include "heap.h"

#include "buffers/quarantine.h"
#include "report/report.h"
#include "runtime-gpu/abi.h"

#include <limits.h>
#include <unistd.h>

void gt_add_user(gt_heap *heap, uint32_t needs, uint64_t size) {
  heap->needs |= needs;
  if (needs & GT_NEEDS_HEAP)
    heap->lacks |= ~needs & (GT_NEEDS_PROFILE | GT_NEEDS_CHECKS | GT_NEEDS_SHADOW);
  if (size > heap->built_size)
    heap->built_size = size;
}

static hipError_t allocate(char **memory, uint64_t size, const char *what) {
  static uint64_t refused; /* each launch tries again, and one message is enough */
  hipError_t before = hipPeekAtLastError();
  hipError_t status = hipMalloc((void **)memory, size);
  if (status == hipErrorOutOfMemory && gt_empty_quarantine()) {
    gt_succeeded(before, status);
    status = hipMalloc((void **)memory, size);
  }
  if (status == hipSuccess)
    return status;
  *memory = NULL;
  GT_AUTOFREE char *bytes = gt_format_bytes((json_int_t)size);
  if (size != refused)
    fprintf(stderr,
            "gputoken: error: cannot allocate %s for the device %s; lower --heap-size, "
            "GPUTOKEN_HEAP_SIZE or " GT_RUNTIME "LimitMallocHeapSize\n",
            bytes, what);
  refused = size;
  return status;
}

static hipError_t make_region(const gt_link *link, gt_heap *heap, uint64_t size) {
  heap->size = size;
  heap->region_size = heap->layout->region_size(size, heap->needs);
  /* HIP promises no alignment as large as the region's. */
  GT_TRY(allocate(&heap->memory, heap->region_size + GT_REGION_ALIGNMENT, "heap"));
  char *base = heap->memory + -(uintptr_t)heap->memory % GT_REGION_ALIGNMENT;
  heap->extent = heap->layout->lay_out(&heap->region, (uintptr_t)base, heap->region_size,
                                       heap->needs & ~heap->lacks);
  return gt_zero(link, base + (heap->extent.book - (uintptr_t)base),
                 heap->extent.data - heap->extent.book);
}

static hipError_t make_profile(const gt_link *link, gt_heap *heap) {
  GT_TRY(allocate(&heap->profile, heap->extent.profile_bytes, "heap's profile"));
  heap->layout->set_profile(&heap->region, (uintptr_t)heap->profile);
  return gt_zero(link, heap->profile, heap->extent.profile_bytes);
}

hipError_t gt_make_heap(const gt_link *link, gt_heap *heap, uint64_t size) {
  if (!(heap->needs & GT_NEEDS_HEAP))
    return hipSuccess;
  if (!heap->memory)
    GT_TRY(make_region(link, heap, size));
  if (heap->needs & GT_NEEDS_PROFILE && !heap->profile)
    GT_TRY(make_profile(link, heap));
  if (heap->lacks && heap->profile)
    GT_TRY(gt_write(link, heap->profile + heap->layout->partial_offset, &heap->lacks,
                    sizeof heap->lacks));
  return hipSuccess;
}

hipError_t gt_free_heap(const gt_heap *heap) {
  GT_TRY(hipFree(heap->memory));
  return hipFree(heap->profile);
}

static bool read_through(void *link, void *to, uint64_t from, size_t size) {
  return gt_read(link, to, from, size) == hipSuccess;
}

bool gt_is_in_use(gt_link *link, const gt_heap *heap) {
  uint64_t claimed = 0;
  gt_heap_view view = {&heap->region, read_through, link};
  return heap->memory && (!heap->layout->claimed_bytes(&view, &claimed) || claimed);
}

bool gt_read_heap(gt_link *link, const gt_heap *heap, json_t *report) {
  uint64_t claimed = 0;
  gt_heap_view view = {&heap->region, read_through, link};
  if (!heap->layout->claimed_bytes(&view, &claimed))
    return false;
  json_object_set_new(json_array_get(json_object_get(report, "heaps"), 0), "claimed_bytes",
                      json_integer((json_int_t)claimed));
  bool read = !heap->profile || (heap->layout->add_records(&view, report) &&
                                 heap->layout->add_occupancy(&view, report));
  gt_tell_types_apart(report);
  return read;
}

json_t *gt_describe_heap(const gt_heap *heap, const char *device) {
  char host[HOST_NAME_MAX + 1] = "";
  gethostname(host, HOST_NAME_MAX);
  GT_AUTOFREE char *process = gt_format("%s:%d", host, getpid());
  json_t *report = gt_start_heap_report(device, heap->region_size);
  json_t *row = json_array_get(json_object_get(report, "heaps"), 0);
  json_object_update_new(row, json_pack("{si sb si ss so}", "claimed_bytes", 0, "shared_partitions",
                                        false, "empty_slabs", 0, "reuse",
                                        heap->needs & GT_REUSES_SLABS ? "when-full" : "never",
                                        "process", gt_json_from_bytes(process, strlen(process))));
  if (heap->size != heap->region_size)
    json_object_set_new(row, "asked_bytes", json_integer((json_int_t)heap->size));
  if (heap->lacks & GT_NEEDS_PROFILE)
    json_object_set_new(row, "unprofiled_code", json_true());
  if (heap->needs & GT_NEEDS_CHECKS)
    json_object_set_new(report, "checked", json_true());
  if (heap->needs & heap->lacks & GT_NEEDS_CHECKS)
    json_object_set_new(row, "unchecked_code", json_true());
  return report;
}
