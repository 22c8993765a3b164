/* All that the checks know of a work-group and its memory. Addresses are generic.
 *
 *   GT_SHARED                      declares a variable in shared memory
 *   gt_is_shared, gt_is_private    which memory an address is in
 *   gt_shared_offset(address)      a small number that tells the bytes of shared memory apart
 *   gt_dynamic_shared_size(start)  the size of the shared array that the launch sized
 *   gt_thread_number               this thread's number in its work-group
 *   gt_wave_size
 *   gt_barrier                     waits for the work-group, and orders all its accesses */
#ifndef GPUTOKEN_RUNTIME_LAYER_WORK_GROUP_H
#define GPUTOKEN_RUNTIME_LAYER_WORK_GROUP_H

#include <stdbool.h>
#include <stdint.h>

static inline void *gt_pointer_to(uintptr_t address) {
  return (void *)address; // NOLINT(performance-no-int-to-ptr): the compiler passes integers
}

#if defined(__AMDGCN__) || defined(__NVPTX__)
#define GT_SHARED __attribute__((address_space(3), loader_uninitialized))

static inline uint32_t gt_shared_offset(uintptr_t address) {
  const uint32_t span = 256 << 10;
  return (uint32_t)(uintptr_t)(__attribute__((address_space(3))) void *)gt_pointer_to(address) %
         span;
}
#endif

#ifdef __AMDGCN__

/* The start of HSA's dispatch packet, which is the same for every version of code object. */
typedef struct gt_dispatch {
  uint16_t header, setup, group_size[3], reserved;
  uint32_t grid_size[3], private_bytes, shared_bytes;
} gt_dispatch;
#define GT_DISPATCH                                                                                \
  ((__attribute__((address_space(4))) const gt_dispatch *)__builtin_amdgcn_dispatch_ptr())

typedef const __attribute__((address_space(0))) void *gt_flat_pointer;

static inline bool gt_is_shared(uintptr_t address) {
  return __builtin_amdgcn_is_shared((gt_flat_pointer)gt_pointer_to(address));
}
static inline bool gt_is_private(uintptr_t address) {
  return __builtin_amdgcn_is_private((gt_flat_pointer)gt_pointer_to(address));
}
static inline uint32_t gt_dynamic_shared_size(uintptr_t start) {
  return __builtin_elementwise_sub_sat(GT_DISPATCH->shared_bytes, gt_shared_offset(start));
}
static inline uint32_t gt_thread_number(void) {
  uint32_t row = __builtin_amdgcn_workitem_id_z() * GT_DISPATCH->group_size[1] +
                 __builtin_amdgcn_workitem_id_y();
  return row * GT_DISPATCH->group_size[0] + __builtin_amdgcn_workitem_id_x();
}
static inline uint32_t gt_wave_size(void) { return __builtin_amdgcn_wavefrontsize(); }
static inline void gt_barrier(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

#elif defined(__NVPTX__)

static inline bool gt_is_shared(uintptr_t address) {
  return __nvvm_isspacep_shared(gt_pointer_to(address));
}
static inline bool gt_is_private(uintptr_t address) {
  return __nvvm_isspacep_local(gt_pointer_to(address));
}
static inline uint32_t gt_dynamic_shared_size(uintptr_t start) {
  (void)start;
  uint32_t size;
  __asm__("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size));
  return size;
}
static inline uint32_t gt_thread_number(void) {
  int row =
      __nvvm_read_ptx_sreg_tid_z() * __nvvm_read_ptx_sreg_ntid_y() + __nvvm_read_ptx_sreg_tid_y();
  return (uint32_t)(row * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x());
}
static inline uint32_t gt_wave_size(void) { return 32; }
static inline void gt_barrier(void) { __syncthreads(); }

#else /* On the host, a thread is a work-group of one, with no shared or private memory. */

#define GT_SHARED _Thread_local
static inline bool gt_is_shared(uintptr_t address) { return (void)address, false; }
static inline bool gt_is_private(uintptr_t address) { return (void)address, false; }
static inline uint32_t gt_shared_offset(uintptr_t address) { return (void)address, 0; }
static inline uint32_t gt_dynamic_shared_size(uintptr_t start) { return (void)start, 0; }
static inline uint32_t gt_thread_number(void) { return 0; }
static inline uint32_t gt_wave_size(void) { return 1; }
static inline void gt_barrier(void) {}

#endif

#endif
