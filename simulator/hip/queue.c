/* When a command runs. Usually that is at once. With lazy streams it waits in this queue for as long
 * as HIP's rules allow, which is until the host waits for it or for something that must follow it. */
#include "hip.h"

/* As on a GPU, a program that launches without ever waiting is held back. */
enum { LONGEST_QUEUE = 256 };

typedef struct entry {
  gt_command command;
  uint64_t ticket, awaited_ticket;
  void *stream; /* its key */
  int device;
  bool is_blocking; /* it keeps its order with the null stream */
  bool is_due;
} entry;

GMutex gt_running;
static GQueue queue = G_QUEUE_INIT;

static bool streams_are_lazy(void) {
  const char *text = g_getenv("GPUTOKEN_SIMULATOR_STREAMS");
  if (text && *text && g_ascii_strcasecmp(text, "lazy") != 0)
    gt_fail("gputoken: error: GPUTOKEN_SIMULATOR_STREAMS must be 'lazy', not '%s'", text);
  return text && *text;
}

static hipError_t run(gt_command command) {
  g_auto(gt_command) owned = command;
  GT_TRY(gt_check_fault());
  return owned.run ? owned.run(g_bytes_get_data(owned.details, NULL)) : hipSuccess;
}

static bool must_precede(const entry *earlier, const entry *later) {
  bool meet_in_null_stream =
      earlier->is_blocking && later->is_blocking && (!earlier->stream || !later->stream);
  return earlier->ticket == later->awaited_ticket ||
         (earlier->device == later->device &&
          (earlier->stream == later->stream || meet_in_null_stream));
}

static bool precedes_due_entry(const GList *link) {
  for (const GList *later = link->next; later; later = later->next)
    if (((entry *)later->data)->is_due && must_precede(link->data, later->data))
      return true;
  return false;
}

static int is_not_due(const void *each, const void *unused) {
  (void)unused;
  return !((const entry *)each)->is_due;
}

/* Returns the status of the last. Each leaves the queue first, since it may end the program. */
static hipError_t run_due_entries(void) {
  hipError_t status = hipSuccess;
  for (GList *link; (link = g_queue_find_custom(&queue, NULL, is_not_due));) {
    g_autofree entry *first = link->data;
    g_queue_delete_link(&queue, link);
    status = run(first->command);
  }
  return status;
}

hipError_t gt_finish(uint64_t ticket) {
  GT_LOCK_TABLES();
  for (GList *link = queue.tail; link; link = link->prev) {
    entry *each = link->data;
    each->is_due = each->ticket == ticket || precedes_due_entry(link);
  }
  return run_due_entries();
}

unsigned gt_queue_length(void) {
  GT_LOCK_TABLES();
  return queue.length;
}

hipError_t gt_enqueue(hipStream_t stream, gt_command command, uint64_t after, uint64_t *ticket) {
  static uint64_t last_ticket;
  GT_TRY(command.refusal);
  if (!streams_are_lazy())
    return run(command);
  GT_LOCK_TABLES();
  unsigned flags = 0;
  (void)hipStreamGetFlags(stream, &flags);
  entry new = {.command = command,
               .ticket = ++last_ticket,
               .awaited_ticket = after,
               .stream = gt_stream_key(stream),
               .device = gt_stream_device(stream),
               .is_blocking = flags != hipStreamNonBlocking};
  g_queue_push_tail(&queue, g_memdup2(&new, sizeof new));
  if (ticket)
    *ticket = new.ticket;
  if (command.is_synchronous)
    return gt_finish(new.ticket);
  return queue.length > LONGEST_QUEUE ? gt_finish(((entry *)queue.head->data)->ticket) : hipSuccess;
}

static void finish_all(void) {
  GT_LOCK_TABLES();
  for (GList *link = queue.head; link; link = link->next)
    ((entry *)link->data)->is_due = true;
  (void)run_due_entries();
}

void gt_wait_for_kernels(void) {
  finish_all();
  g_mutex_lock(&gt_running);
  g_mutex_unlock(&gt_running);
}
