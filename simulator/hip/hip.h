/* The simulator's HIP. Work runs within the host's calls, in one of the orders that streams and
 * events allow. */
#ifndef GPUTOKEN_SIMULATOR_HIP_H
#define GPUTOKEN_SIMULATOR_HIP_H

#include "simulator/retarget/code.h"

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

#define GT_EXPORT __attribute__((visibility("default")))

enum { GT_MAX_DEVICES = 16 };

/* Holds the one lock over the simulator's tables until the end of the block. */
extern GRecMutex gt_tables;
#define GT_LOCK_TABLES()                                                                           \
  G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&gt_tables)

/* errors.c. Makes a failure the thread's last error, and returns it. */
hipError_t gt_status(hipError_t status);
#define GT_REQUIRE(condition, error)                                                               \
  do {                                                                                             \
    if (!(condition))                                                                              \
      return gt_status(error);                                                                     \
  } while (0)

/* Prints why a kernel has faulted. From then on gt_check_fault fails, as does each call that needs a
 * device. */
void gt_note_fault(const char *message);
hipError_t gt_check_fault(void);

/* For a call that this one makes: returns its failure. */
#define GT_TRY(call)                                                                               \
  do {                                                                                             \
    hipError_t failure = (call);                                                                   \
    if (failure != hipSuccess)                                                                     \
      return failure;                                                                              \
  } while (0)

/* Each file below uses only those above it. */

/* devices.c */
int gt_current_device(void);
bool gt_is_device(int device);
size_t gt_device_memory(void);
hipError_t gt_answer(int *result, int value);

/* commands.c. A command is what a stream or a graph's node does: a launch, a copy, a fill or a call
 * of the host. A function that takes a command by value owns it. */
typedef struct gt_command {
  hipError_t refusal; /* why it could not be made */
  hipError_t (*run)(const void *details);
  GBytes *details;
  bool is_synchronous; /* the call that submits it waits for it */
} gt_command;

gt_command gt_make_command(hipError_t (*run)(const void *details), const void *details,
                           size_t size);
gt_command gt_share_command(const gt_command *command);
void gt_clear_command(gt_command *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gt_command, gt_clear_command)
gt_command gt_host_command(hipHostFn_t function, void *data);
#define GT_REFUSE_UNLESS(condition, error)                                                         \
  do {                                                                                             \
    if (!(condition))                                                                              \
      return (gt_command){.refusal = gt_status(error)};                                            \
  } while (0)

/* nodes.c */
struct hipGraphNode {
  GPtrArray *after; /* the nodes that it depends on */
  gt_command command;
  uint64_t number; /* which no other node has */
};
struct ihipGraph {
  GPtrArray *nodes;
};
hipError_t gt_add_node(hipGraphNode_t *result, hipGraph_t graph, const hipGraphNode_t *after,
                       size_t count, gt_command command);

/* streams.c. The device of a stream, or -1 if it is not one. */
int gt_stream_device(hipStream_t stream);
/* What two handles of one stream have in common. The null stream's is NULL. */
void *gt_stream_key(hipStream_t stream);

/* queue.c. A command that has to wait gets a ticket, if `ticket` is not NULL. It runs after the
 * earlier ones of its stream, and after the one whose ticket is `after`. */
hipError_t gt_enqueue(hipStream_t stream, gt_command command, uint64_t after, uint64_t *ticket);
/* Runs the command with this ticket if it still waits, and first all that it must follow. */
hipError_t gt_finish(uint64_t ticket);
unsigned gt_queue_length(void);
/* Runs all that waits, and waits for a kernel that another thread has launched. */
void gt_wait_for_kernels(void);
/* One kernel runs at a time, and holds this lock. */
extern GMutex gt_running;

/* code.c. The program's own code; NULL if the host's stand-in is not registered. */
gt_kernel *gt_kernel_of(const void *stub, int device);
gt_variable *gt_variable_of(const void *shadow);
const gt_contents *gt_program_contents(void);

/* capture.c. Runs a command on a stream, or adds it to the graph that the stream is captured into. */
hipError_t gt_submit(hipStream_t stream, gt_command command);
/* Runs it for a call that takes no stream, which no capture allows. */
hipError_t gt_run_now(gt_command command);
/* Fails, and spoils the capture, if one forbids this thread to allocate or free. */
hipError_t gt_check_capture_mode(void);
/* The number of the capture that a stream is in, or 0. */
uint64_t gt_capture_of(hipStream_t stream);
hipError_t gt_join_capture(hipStream_t stream, uint64_t number);

/* memory.c. These two wait for nothing, and are allowed during a capture. */
hipError_t gt_allocate(void **result, size_t size, hipMemoryType type, int device,
                       hipMemPool_t pool);
hipError_t gt_free(void *address);
/* Whether HIP has allocated or registered this address. */
bool gt_is_allocated(const void *address);
size_t gt_bytes_from_pool(hipMemPool_t pool);
/* Memory that HIP did not allocate is the host's or a variable's, and has no known end. */
bool gt_is_within(const void *address, size_t size);
/* Zeroes whole pages of our own without touching them, and says how many bytes that was. */
size_t gt_zero_pages(void *start, size_t size);

/* copies.c */
gt_command gt_copy_command(void *to, const void *from, size_t size, hipMemcpyKind kind);
gt_command gt_box_copy_command(const hipMemcpy3DParms *copy);
gt_command gt_fill_command(const hipMemsetParams *fill);

/* launch.c */
gt_command gt_kernel_command(const hipKernelNodeParams *launch);

#endif
