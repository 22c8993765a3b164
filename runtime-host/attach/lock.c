#include "lock.h"

#include <pthread.h>

/* Recursive, since a call of the runtime under it may exit, which unregisters code. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local bool is_inside;

bool gt_is_inside(void) { return is_inside; }

bool gt_go_inside(void) {
  bool was_inside = is_inside;
  is_inside = true;
  return was_inside;
}

void gt_go_back(const bool *was_inside) { is_inside = *was_inside; }

bool gt_lock(void) {
  pthread_mutex_lock(&lock);
  return gt_go_inside();
}

void gt_unlock(const bool *was_inside) {
  gt_go_back(was_inside);
  pthread_mutex_unlock(&lock);
}

hipStreamCaptureMode gt_relax_capture(void) {
  hipStreamCaptureMode mode = hipStreamCaptureModeRelaxed;
  (void)hipThreadExchangeStreamCaptureMode(&mode);
  return mode;
}

void gt_restore_capture(hipStreamCaptureMode *mode) {
  (void)hipThreadExchangeStreamCaptureMode(mode);
}

void gt_drop_error(const hipError_t *before) {
  if (*before == hipSuccess)
    (void)hipGetLastError();
}
