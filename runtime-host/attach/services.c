#include "services.h"

#include "buffers/described.h"
#include "buffers/profile.h"
#include "buffers/quarantine.h"
#include "coverage.h"
#include "ending.h"
#include "lock.h"
#include "reports.h"

#include <assert.h>
#include <jansson.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static gt_device *devices;
static json_t *retired; /* the reports of heaps that are gone */
static bool is_profiled;
static bool runtime_is_parents; /* in a child that was forked after the runtime had started */

/* Devices and their contexts */

static gt_device **place_of(gt_context context) {
  gt_device **place = &devices;
  while (*place && !gt_is_same_context((*place)->link.context, context))
    place = &(*place)->next;
  return place;
}

static bool has_heap(const gt_device *device) {
  return device->heaps[GT_CURRENT_HEAP].memory || device->heaps[GT_OLD_HEAP].memory;
}

typedef hipError_t device_action(gt_device *device, void *argument);

/* Reads a device from whichever context is current, and comes back to that. Says whether it could. */
static bool collect(gt_device *device, json_t *reports) {
  if (!has_heap(device) && !is_profiled)
    return true;
  GT_RELAX_CAPTURE();
  gt_context current;
  bool was_reset = gt_was_reset(device);
  bool entered = !was_reset && gt_visit_context(device->link.context, &current);
  bool was_read = gt_collect_reports(device, entered, reports);
  if (entered)
    gt_end_visit(device->link.context, current);
  return was_read || was_reset;
}

static void close_device(gt_device **place) {
  gt_device *device = *place;
  if (!retired)
    retired = json_array();
  collect(device, retired);
  *place = device->next;
  gt_close_device(device);
}

/* The end of the process */

static json_t *last_reports; /* of the devices, once they have been read for the last time */
static bool has_faulted;

static json_t *read_devices(void) {
  json_t *reports = retired ? json_copy(retired) : json_array();
  for (gt_device *device = devices; device; device = device->next)
    has_faulted |= !collect(device, reports);
  gt_review_buffers(SIZE_MAX);
  return reports;
}

static bool gather(void) {
  GT_HOLD_LOCK();
  /* Without a profile there is only a shortage to tell of, and no need to wait for the device. */
  bool needs_reading = is_profiled;
  for (const gt_device *device = devices; device; device = device->next)
    needs_reading |= device->watch && gt_needs_tally(device->watch);
  if (needs_reading)
    last_reports = read_devices();
  return gt_has_live_buffers();
}

static void say_all(bool has_crashed) {
  if (!has_crashed || last_reports)
    fflush(stdout);
  gt_tell_of_shortages();
  if (!is_profiled)
    return;
  GT_HOLD_LOCK();
  if (!last_reports) {
    last_reports = retired ? json_copy(retired) : json_array();
    for (gt_device *device = devices; device; device = device->next)
      gt_collect_reports(device, false, last_reports);
  }
  gt_collect_buffers(!has_crashed && !has_faulted, last_reports);
  gt_save_reports(last_reports, NULL, !getenv("GPUTOKEN_QUIET"));
}

static void note_needs(const gt_device *device) {
  is_profiled |= (gt_buffer_needs() | device->heaps[GT_OLD_HEAP].needs) & GT_NEEDS_PROFILE;
  if (has_heap(device) || is_profiled)
    gt_speak_at_end((gt_last_words){gt_tell_of_shortages, gather, say_all});
}

/* Calls `action` under the lock, on what we keep in the current context. */
static hipError_t on_current_device(device_action *action, void *argument) {
  GT_RELAX_CAPTURE();
  gt_context context;
  GT_TRY(gt_current_context(&context, true));
  GT_HOLD_LOCK();
  gt_device **place = place_of(context);
  if (*place && gt_was_reset(*place)) {
    close_device(place);
    place = place_of(context);
  }
  if (!*place)
    GT_TRY(gt_open_device(context, place));
  gt_device *device = *place;
  assert(device);
  hipError_t status = action(device, argument);
  note_needs(device);
  return status;
}

static hipError_t on_device(int device, device_action *action, void *argument) {
  if (device == GT_CURRENT_DEVICE)
    return on_current_device(action, argument);
  gt_context before;
  GT_TRY(gt_current_context(&before, false));
  GT_TRY(hipSetDevice(device));
  hipError_t status = on_current_device(action, argument);
  GT_TRY(gt_switch_context(before));
  return status;
}

/* Code objects */

static hipError_t find_code(gt_device *device, void *unused) {
  (void)unused;
  return gt_find_code(device);
}

/* Looking a descriptor up tells of any kernel that ran with no heap. */
static void look_for_missed_launches(void) {
  if (gt_first_code() && gt_context_is_active())
    (void)on_current_device(find_code, NULL);
}

/* By the time of the atexit handlers, CUDA may have shut down. */
static void look_before_exit(void *unused) {
  if (runtime_is_parents || !gt_first_code())
    return;
  look_for_missed_launches();
  for (int device = 0; (device = gt_next_active_device(device)) >= 0; device++)
    (void)on_device(device, find_code, unused);
}

static void note_fork(void) { runtime_is_parents = gt_runtime_has_started(); }
static void note_being_parent(void) { runtime_is_parents = false; }

static bool add_code(const gt_code *code) {
  static bool is_first = true;
  GT_HOLD_LOCK();
  if (gt_has_code(code->owner))
    return false;
  gt_list_code(code);
  gt_note_added_code(code);
  /* A module is attached as it is added, and its thread may not be the one that exits. */
  if (is_first && code->device == GT_ANY_DEVICE) {
    gt_call_before_exit_handlers(look_before_exit);
    pthread_atfork(note_fork, note_being_parent, NULL);
    is_first = false;
  }
  return true;
}

/* A file may have thousands of kernels, which it registers one after another. */
static void note_kernel(const void *handle, const char *name) {
  static const void *last_handle;
  GT_HOLD_LOCK();
  if (handle != last_handle)
    gt_note_kernels(handle, name);
  last_handle = handle;
}

static void note_foreign_code(void) {
  GT_HOLD_LOCK();
  gt_note_foreign_code();
}

static void remove_code(const void *owner) {
  GT_HOLD_LOCK();
  gt_unlist_code(owner);
  for (gt_device *device = devices; device; device = device->next)
    gt_detach_code(device, owner);
}

static hipError_t attach_code(gt_device *device, void *unused) {
  (void)unused;
  if (device->watch)
    gt_tell_of_lasting_shortage(device->watch);
  return gt_attach_code(device);
}

/* With no GPU there is nothing to add to what the launch itself will say. */
static hipError_t attach(int device) {
  static _Atomic(hipError_t) last_told;
  hipError_t status = on_device(device, attach_code, NULL);
  gt_context context;
  if (status != hipSuccess && gt_current_context(&context, false) == hipSuccess &&
      atomic_exchange(&last_told, status) != status)
    fprintf(stderr,
            "gputoken: error: cannot give the device code its heap (%s), so malloc gives null\n",
            hipGetErrorName(status));
  return status;
}

/* The other services */

static hipError_t get_size(gt_device *device, void *size) { return gt_get_heap_size(device, size); }
static hipError_t set_size(gt_device *device, void *size) {
  return gt_set_heap_size(device, *(size_t *)size);
}
static hipError_t get_heap_size(size_t *size) { return on_current_device(get_size, size); }
static hipError_t set_heap_size(size_t size) { return on_current_device(set_size, &size); }

static bool retire(void) {
  gt_context context;
  if (!gt_runtime_has_started() || gt_current_context(&context, false) != hipSuccess)
    return false;
  look_for_missed_launches();
  GT_HOLD_LOCK();
  gt_device **place = place_of(context);
  bool had_heap = *place && (has_heap(*place) || (*place)->buffers);
  if (*place)
    close_device(place);
  return had_heap;
}

static hipError_t read_usage(gt_device *device, void *result) {
  size_t size = 0;
  GT_TRY(hipDeviceSynchronize());
  GT_TRY(gt_get_heap_size(device, &size));
  json_auto_t *reports = json_array();
  gt_collect_reports(device, true, reports);
  gputoken_usage *usage = *(gputoken_usage **)result = gt_usage_from(reports);
  usage->heap_bytes = size;
  usage->is_profiled =
      (device->heaps[GT_CURRENT_HEAP].needs | device->heaps[GT_OLD_HEAP].needs) & GT_NEEDS_PROFILE;
  return hipSuccess;
}

static gputoken_usage *get_usage(void) {
  gputoken_usage *usage = NULL;
  hipError_t status = on_current_device(read_usage, &usage);
  if (status != hipSuccess)
    fprintf(stderr, "gputoken: error: cannot read the heap's usage (%s)\n",
            hipGetErrorName(status));
  return usage;
}

static bool save_report(const char *pattern) {
  GT_HOLD_LOCK();
  json_auto_t *reports = read_devices();
  gt_collect_buffers(!has_faulted, reports);
  return gt_save_reports(reports, pattern, false);
}

/* Whether to pad a buffer depends on the device code, which may not have been launched yet. */
static hipError_t plan_on(gt_device *device, void *call) {
  (void)gt_find_code(device);
  (void)gt_prepare_for_buffers(device);
  gt_plan_allocation(call, &device->link);
  return hipSuccess;
}

/* Only a profiled build sends its allocations here. */
static void plan_allocation(gt_allocating *call) {
  GT_MAKE_OWN_CALLS();
  GT_KEEP_LAST_ERROR();
  gt_add_buffer_needs(GT_NEEDS_PROFILE | (call->caller.site ? call->caller.site->needs : 0));
  call->site = gt_site_of(&call->caller, call->memory);
  call->wanted = *call->count;
  (void)on_device(call->is_ordered ? gt_device_of_stream(call->stream) : GT_CURRENT_DEVICE, plan_on,
                  call);
}

static void describe_calls(unsigned format, size_t size, const char *bytes) {
  GT_HOLD_LOCK();
  gt_add_description(format, size, bytes);
}

const gt_services gt_own_services = {
    .size = sizeof(gt_services),
    .add_code = add_code,
    .remove_code = remove_code,
    .attach = attach,
    .get_heap_size = get_heap_size,
    .set_heap_size = set_heap_size,
    .retire = retire,
    .get_usage = get_usage,
    .save_report = save_report,
    .describe_calls = describe_calls,
    .plan_allocation = plan_allocation,
    .finish_allocation = gt_finish_allocation,
    .take_buffer = gt_take_buffer,
    .explain_refusal = gt_explain_refusal,
    .prepare_copy = gt_prepare_copy,
    .report_variable_overflow = gt_report_variable_overflow,
    .sizes_of_buffer = gt_sizes_of_buffer,
    .quarantined_bytes = gt_quarantined_bytes,
    .note_kernel = note_kernel,
    .note_foreign_code = note_foreign_code,
};
