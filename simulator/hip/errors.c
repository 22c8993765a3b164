#include "hip.h"

#include <stdatomic.h>
#include <stdio.h>

static _Thread_local hipError_t last_error;
static atomic_bool has_faulted;

hipError_t gt_status(hipError_t status) {
  if (status != hipSuccess)
    last_error = status;
  return status;
}

/* The C library lets a handler call exit again, and goes on with the other handlers. */
static void refuse_to_succeed(int status, void *unused) {
  (void)unused;
  if (status == 0)
    exit(1);
}

void gt_note_fault(const char *message) {
  fprintf(stderr, "%s\n", message);
  has_faulted = true;
  on_exit(refuse_to_succeed, NULL);
}

hipError_t gt_check_fault(void) {
  return gt_status(has_faulted ? hipErrorIllegalAddress : hipSuccess);
}

hipError_t hipPeekAtLastError(void) { return last_error; }

hipError_t hipGetLastError(void) {
  hipError_t status = last_error;
  last_error = hipSuccess;
  return status;
}

const char *hipGetErrorName(hipError_t status) {
  static const struct {
    hipError_t status;
    const char *name;
  } names[] = {
#define HIP_ERROR(name) {name, #name},
#include "hip_errors.def"
  };
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (names[i].status == status)
      return names[i].name;
  return "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t status) {
  switch (status) {
  case hipSuccess:
    return "no error";
  case hipErrorInvalidValue:
    return "invalid argument";
  case hipErrorOutOfMemory:
    return "out of memory";
  case hipErrorInvalidConfiguration:
    return "invalid configuration argument";
  case hipErrorInvalidDevice:
    return "invalid device ordinal";
  case hipErrorInvalidSymbol:
    return "invalid device symbol";
  case hipErrorInvalidHandle:
    return "invalid resource handle";
  case hipErrorIllegalAddress:
    return "an illegal memory access was encountered";
  case hipErrorFileNotFound:
    return "file not found";
  case hipErrorNotFound:
    return "named symbol not found";
  default:
    return hipGetErrorName(status);
  }
}
