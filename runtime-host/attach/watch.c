#include "watch.h"

#include "heap_size.h"
#include "report/report.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_IN_SECONDS = 5 };

struct gt_watch {
  volatile gt_notice notice; /* first, since the runtime pins whole pages */
  gt_watch *next;
  pid_t process; /* a forked child has no heap of its own to tell of */
  int device;
  uint64_t heap_size;
  time_t first_seen;
  bool device_reaches_notice;
  atomic_bool told;
};

static _Atomic(gt_watch *) watches;

/* The memory is ours and not the runtime's, which a reset would take away. */
gt_watch *gt_start_watch(int device, uint64_t heap_size, uint64_t *notice) {
  gt_watch *watch =
      mmap(NULL, sizeof *watch, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (watch == MAP_FAILED)
    watch = gt_allocate_array(1, sizeof *watch);
  *watch =
      (gt_watch){.next = watches, .process = getpid(), .device = device, .heap_size = heap_size};
  watches = watch;

  void *address = NULL;
  watch->device_reaches_notice = gt_map_to_device(watch, sizeof watch->notice, &address);
  *notice = watch->device_reaches_notice ? (uintptr_t)address : 0;
  return watch;
}

void gt_set_watched_size(gt_watch *watch, uint64_t heap_size) { watch->heap_size = heap_size; }
void gt_set_tally(gt_watch *watch, gt_tally tally) { watch->notice.seen = tally; }
uint64_t gt_refused_requests(const gt_watch *watch) { return watch->notice.seen.requests; }

bool gt_needs_tally(const gt_watch *watch) {
  return !watch->told && (!watch->device_reaches_notice || gt_refused_requests(watch));
}

uint64_t gt_advised_size(const gt_watch *watch) {
  uint64_t marks = 0;
  for (size_t i = 0; i < GT_NOTICE_KINDS; i++)
    marks += watch->notice.kinds[i] != 0;
  /* Kinds may share a mark, and more of them do as the marks fill up. */
  uint64_t kinds = marks * (GT_NOTICE_KINDS + 1) / (GT_NOTICE_KINDS + 1 - marks);
  uint64_t requests = gt_refused_requests(watch);
  return gt_size_to_try(watch->heap_size, watch->notice.seen, kinds < requests ? kinds : requests);
}

/* A reset or another context gives a device another heap, and one message speaks for them all. It
 * has the requests of all, and the size of the one that needs most. NULL if it has been said. */
static const gt_watch *neediest_on_device(const gt_watch *first, uint64_t *requests) {
  const gt_watch *neediest = first;
  for (const gt_watch *other = watches; other; other = other->next) {
    if (other->device != first->device || other->process != first->process ||
        !gt_refused_requests(other))
      continue;
    if (other != first && other->told)
      return NULL;
    *requests += gt_refused_requests(other);
    if (gt_advised_size(other) > gt_advised_size(neediest))
      neediest = other;
  }
  return neediest;
}

/* It takes no lock and no memory. */
static void tell(gt_watch *short_one) {
  if (!gt_refused_requests(short_one) || short_one->process != getpid() ||
      atomic_exchange(&short_one->told, true))
    return;
  uint64_t requests = 0;
  const gt_watch *watch = neediest_on_device(short_one, &requests);
  if (!watch)
    return;
  char size[GT_SIZE_TEXT];
  char cure[128];
  uint64_t advised = gt_advised_size(watch);
  gt_spell_size(advised ? advised : GT_MAX_HEAP_SIZE, size);
  if (advised)
    snprintf(cure, sizeof cure, "try at least --heap-size=%s or GPUTOKEN_HEAP_SIZE=%s", size, size);
  else
    snprintf(cure, sizeof cure, "no heap can be larger than %s", size);
  char line[320];
  int length = snprintf(line, sizeof line,
                        "gputoken: warning: the heap of %.1f MiB on device %d ran out, and %" PRIu64
                        " allocation%s got null; %s\n",
                        (double)watch->heap_size / (1 << 20), watch->device, requests,
                        requests == 1 ? "" : "s", cure);
  (void)!write(STDERR_FILENO, line, (size_t)length);
}

void gt_tell_of_shortages(void) {
  for (gt_watch *watch = watches; watch; watch = watch->next)
    tell(watch);
}

void gt_tell_of_lasting_shortage(gt_watch *watch) {
  if (!gt_refused_requests(watch) || watch->told)
    return;
  if (!watch->first_seen)
    watch->first_seen = time(NULL);
  if (time(NULL) - watch->first_seen >= PATIENCE_IN_SECONDS)
    tell(watch);
}
