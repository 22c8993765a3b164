#include "device.h"

#include "buffers/quarantine.h"
#include "code.h"
#include "coverage.h"
#include "heap_size.h"
#include "report/string_tools.h"

#include <inttypes.h>
#include <sys/param.h>

/* One code object's descriptor in this context. */
typedef struct gt_attachment {
  const void *owner;
  char *address;
  gt_heap *heap;
  bool is_written;
  struct gt_attachment *next;
} gt_attachment;

#define FOR_HEAPS(heap, device)                                                                    \
  for (gt_heap * (heap) = (device)->heaps; (heap) < (device)->heaps + GT_HEAPS; (heap)++)

hipError_t gt_open_device(gt_context context, gt_device **opened) {
  gt_device device = {
      .link.context = context,
      .heaps = {[GT_CURRENT_HEAP].layout = &gt_layout_3, [GT_OLD_HEAP].layout = &gt_layout_2}};
  GT_TRY(hipMalloc((void **)&device.tally, sizeof *device.tally));
  GT_TRY(hipStreamCreateWithFlags(&device.link.stream, hipStreamNonBlocking));
  GT_TRY(gt_zero(&device.link, device.tally, sizeof *device.tally));
  device.tally_allocation = gt_allocation_at(device.tally);
  device.name = gt_device_name(context.device);
  *opened = memcpy(gt_allocate_array(1, sizeof device), &device, sizeof device);
  return hipSuccess;
}

void gt_close_device(gt_device *device) {
  while (device->attachments)
    gt_detach_code(device, device->attachments->owner);
  gt_forget_context(device->link.context);
  gt_close_errors(&device->errors);
  free(device->name);
  free(device);
}

bool gt_was_reset(const gt_device *device) {
  return gt_is_gone(device->tally, device->tally_allocation);
}

/* Until it is attached, a code object with no region of its own counts its refusals by itself. */
static hipError_t tell_of_early_requests(const gt_device *device, uint64_t address) {
  gt_descriptor descriptor;
  gt_tally tally = {0};
  GT_TRY(gt_read(&device->link, &descriptor, address, sizeof descriptor));
  if (descriptor.tally && !descriptor.region.data_bytes)
    GT_TRY(gt_read(&device->link, &tally, descriptor.tally, sizeof tally));
  if (tally.requests)
    fprintf(stderr,
            "gputoken: error: %" PRIu64 " allocation%s on device %d got null, because a kernel "
            "was launched before its code had a heap; call gputoken_prepare() before that launch\n",
            tally.requests, tally.requests == 1 ? "" : "s", device->link.context.device);
  return hipSuccess;
}

/* HIP found no code for this GPU, and took the copy for amdgcnspirv. See gputoken/prelude.h. */
static void tell_of_portable_code(gt_device *device, const gt_code *code) {
  gt_note_portable_code(code);
  if (!device->runs_portable_code)
    fprintf(stderr,
            "gputoken: warning: device %d runs code for amdgcnspirv, which has no tokens, no heap "
            "of gputoken's and no checks; name this GPU with --offload-arch\n",
            device->link.context.device);
  device->runs_portable_code = true;
}

static hipError_t add_descriptor(gt_device *device, const gt_code *code, char *address) {
  /* Every layout's descriptor starts with these. */
  gt_descriptor start;
  GT_TRY(gt_read(&device->link, &start, (uintptr_t)address, offsetof(gt_descriptor, format)));
  if (!start.layout) {
    tell_of_portable_code(device, code);
    return hipSuccess;
  }
  FOR_HEAPS (heap, device) {
    if (heap->layout->number != start.layout)
      continue;
    gt_attachment *added = gt_allocate_array(1, sizeof *added);
    *added = (gt_attachment){code->owner, address, heap, .next = device->attachments};
    device->attachments = added;
    device->needs_update = true;
    gt_add_user(heap, start.needs, start.heap_size);
    gt_note_coverage(code, heap->layout == &gt_layout_3 ? start.needs : 0);
    return heap->layout->tells_of_shortage ? tell_of_early_requests(device, (uintptr_t)address)
                                           : hipSuccess;
  }
  fprintf(stderr,
          "gputoken: error: a code object's heap has layout %u, and this program knows only up to "
          "%d; link it again with the gputoken that built that code\n",
          start.layout, GT_HEAP_LAYOUT);
  return hipErrorInvalidImage;
}

/* A code object may have no code for this device; launching its kernels will say so. */
hipError_t gt_find_code(gt_device *device) {
  hipError_t result = hipSuccess;
  unsigned seen = device->last_serial;
  for (const gt_listed_code *listed = gt_first_code(); listed && listed->serial > seen;
       listed = listed->next) {
    const gt_code *code = &listed->code;
    device->last_serial = MAX(device->last_serial, listed->serial);
    void *address = NULL;
    hipError_t before = hipPeekAtLastError();
    if ((code->device != GT_ANY_DEVICE && code->device != device->link.context.device) ||
        !gt_succeeded(before, code->find(&address, code->symbol)))
      continue;
    hipError_t status = add_descriptor(device, code, address);
    if (status != hipSuccess)
      result = status;
  }
  return result;
}

void gt_detach_code(gt_device *device, const void *owner) {
  gt_attachment **place = &device->attachments;
  while (*place && (*place)->owner != owner)
    place = &(*place)->next;
  GT_AUTOFREE gt_attachment *found = *place;
  if (found)
    *place = found->next;
}

static uint64_t size_for(const gt_device *device, const gt_heap *heap) {
  uint64_t size = gt_size_from_environment();
  if (!size)
    size = device->limit ? device->limit : heap->built_size;
  return size ? MIN(MAX(size, GT_MIN_HEAP_SIZE), GT_MAX_HEAP_SIZE) : GT_DEFAULT_HEAP_SIZE;
}

static hipError_t write_descriptor(const gt_device *device, const gt_attachment *attachment) {
  const gt_layout *layout = attachment->heap->layout;
  if (layout->tells_of_shortage) {
    uint64_t addresses[] = {(uintptr_t)device->tally, device->notice,
                            device->buffers ? (uintptr_t)device->buffers->memory : 0,
                            (uintptr_t)device->errors.on_device};
    GT_TRY(gt_write(&device->link, attachment->address + offsetof(gt_descriptor, tally), addresses,
                    sizeof addresses));
  }
  if (!attachment->heap->memory)
    return hipSuccess;
  return gt_write(&device->link, attachment->address + layout->region_offset,
                  &attachment->heap->region, layout->region_bytes);
}

static void outdate_descriptors(gt_device *device, const gt_heap *heap) {
  for (gt_attachment *each = device->attachments; each; each = each->next)
    each->is_written = each->is_written && each->heap != heap;
  device->needs_update = true;
}

hipError_t gt_prepare_for_buffers(gt_device *device) {
  if (device->buffers || !(gt_buffer_needs() & GT_NEEDS_CHECKS))
    return hipSuccess;
  GT_TRY(gt_open_table(&device->link, &device->buffers));
  outdate_descriptors(device, &device->heaps[GT_CURRENT_HEAP]);
  return hipSuccess;
}

/* Code that only checks its accesses has a descriptor to fill in, but gets no heap. */
static hipError_t update(gt_device *device, gt_heap *heap) {
  gt_heap before = *heap;
  GT_TRY(gt_make_heap(&device->link, heap, size_for(device, heap)));
  if (!heap->memory && !(heap->needs & GT_NEEDS_CHECKS))
    return hipSuccess;
  if (heap->memory && heap->layout->tells_of_shortage) {
    if (!device->watch)
      device->watch = gt_start_watch(device->link.context.device, heap->size, &device->notice);
    gt_set_watched_size(device->watch, heap->size);
  }
  if (heap->layout == &gt_layout_3 && heap->needs & GT_NEEDS_PROFILE && !device->errors.on_device) {
    GT_TRY(gt_open_errors(&device->link, &device->errors));
    outdate_descriptors(device, heap);
  }
  bool has_moved = heap->memory != before.memory || heap->profile != before.profile;
  for (gt_attachment *each = device->attachments; each; each = each->next) {
    if (each->heap == heap && (has_moved || !each->is_written)) {
      GT_TRY(write_descriptor(device, each));
      each->is_written = true;
    }
  }
  return hipSuccess;
}

hipError_t gt_attach_code(gt_device *device) {
  hipError_t found = gt_find_code(device);
  GT_TRY(gt_prepare_for_buffers(device));
  if (device->buffers)
    gt_refresh_table(device->buffers);
  FOR_HEAPS (heap, device) {
    if (device->needs_update)
      GT_TRY(update(device, heap));
  }
  device->needs_update = false;
  return found;
}

hipError_t gt_get_heap_size(gt_device *device, size_t *size) {
  GT_TRY(gt_find_code(device));
  const gt_heap *heap = &device->heaps[GT_CURRENT_HEAP];
  if (!(heap->needs & GT_NEEDS_HEAP) && device->heaps[GT_OLD_HEAP].built_size)
    heap = &device->heaps[GT_OLD_HEAP];
  *size = heap->memory ? heap->size : size_for(device, heap);
  return hipSuccess;
}

/* The old heap has served nothing. It is freed only once the descriptors have left it. */
static hipError_t remake(gt_device *device, gt_heap *heap) {
  gt_heap old = *heap;
  heap->memory = heap->profile = NULL;
  hipError_t status = gt_make_heap(&device->link, heap, size_for(device, heap));
  if (status != hipSuccess) {
    (void)gt_free_heap(heap);
    *heap = old;
    return status;
  }
  outdate_descriptors(device, heap);
  GT_TRY(update(device, heap));
  return gt_free_heap(&old);
}

/* Blocks cannot move, so a heap that has served one keeps its size. That satisfies a request for
 * less, though not one for more. */
hipError_t gt_set_heap_size(gt_device *device, size_t size) {
  if (gt_size_from_environment())
    return hipSuccess;
  if (size > GT_MAX_HEAP_SIZE)
    return hipErrorInvalidValue;
  bool in_use[GT_HEAPS];
  for (size_t i = 0; i < GT_HEAPS; i++) {
    if (device->heaps[i].memory)
      GT_TRY(hipDeviceSynchronize());
    in_use[i] = gt_is_in_use(&device->link, &device->heaps[i]);
    if (in_use[i] && size > device->heaps[i].size) {
      fputs("gputoken: error: the device heap is in use and cannot grow; set " GT_RUNTIME
            "LimitMallocHeapSize before the first kernel that allocates\n",
            stderr);
      return hipErrorInvalidValue;
    }
  }
  device->limit = MAX(size, GT_MIN_HEAP_SIZE);
  for (size_t i = 0; i < GT_HEAPS; i++)
    if (device->heaps[i].memory && !in_use[i] && device->heaps[i].size != device->limit)
      GT_TRY(remake(device, &device->heaps[i]));
  return hipSuccess;
}
