#include "shared.h"

#include "errors.h"
#include "runtime-gpu/abi/entry_points.h"
#include "runtime-gpu/layer/work_group.h"

GT_CHECK_ENTRY_POINTS(GT_PROTOTYPE, GT_PARAMETER)

enum { JOURNALS = 64, MAX_THREADS = 1024, KNOWN_SITES = 1 << 12, MAX_PROBES = 32 };
/* A journal covers this much shared memory, and is cleared in 64 chunks. */
enum { WORD = 4, WATCHED_BYTES = 64 << 10, CHUNK_WORDS = WATCHED_BYTES / WORD / 64 };

/* An access to one word. An interval lasts from one barrier to the next, and the first is 1. */
typedef union visit {
  struct {
    uint64_t interval : 29;
    uint64_t thread : 10;
    uint64_t site : 12; /* its place in the table of known sites */
    uint64_t bytes : 4; /* a bit for each */
    uint64_t hash : 8;  /* of the value that it stored */
    uint64_t is_atomic : 1;
  };
  uint64_t bits;
} visit;
_Static_assert(sizeof(visit) == sizeof(uint64_t), "a visit is swapped in one piece");

/* Two readers are kept, so that one of them differs from whichever thread then writes. */
typedef struct cell {
  uint64_t write, reads[2];
  uint8_t is_written[WORD];
  uint32_t reserved;
} cell;

typedef struct thread {
  uint32_t interval;
  uint32_t strongest_event; /* in this interval */
} thread;

typedef struct journal {
  uint32_t is_taken, threads_present;
  uint32_t has_unseen_writes;
  uint64_t used_chunks;
  thread threads[MAX_THREADS];
  cell cells[WATCHED_BYTES / WORD];
} journal;

/* All the files of a program share these. The last is TICKET plus the number of the work-group's
 * journal. A kernel that was built without these checks leaves any bits there. */
GT_GLOBAL journal __gputoken_journals[JOURNALS];
GT_GLOBAL uint64_t __gputoken_known_sites[KNOWN_SITES];
GT_SHARED uint32_t __gputoken_ticket;
enum { TICKET = 0x6a09e600 };

static GT_GLOBAL journal *own_journal(void) {
  uint32_t number = __gputoken_ticket - TICKET;
  return number < JOURNALS ? &__gputoken_journals[number] : NULL;
}

static void clear(GT_GLOBAL journal *used) {
  for (uint64_t chunks = used->used_chunks; chunks; chunks &= chunks - 1)
    for (uint32_t word = 0; word < CHUNK_WORDS; word++)
      used->cells[__builtin_ctzll(chunks) * CHUNK_WORDS + word] = (cell){0};
  used->used_chunks = 0;
  used->has_unseen_writes = false;
}

/* A work-group that finds none free does not wait for one. */
static uint32_t take_journal(void) {
  for (uint32_t number = 0; number < JOURNALS; number++) {
    GT_GLOBAL journal *next = &__gputoken_journals[number];
    if (!GT_LOAD(&next->is_taken, RELAXED) && !GT_SWAP(&next->is_taken, 1, ACQUIRE)) {
      clear(next);
      return TICKET + number;
    }
  }
  gt_report_gap(GT_GAP_UNWATCHED_GROUP, NULL);
  return 0;
}

GT_OUTLINE void __gputoken_enter_kernel(void) {
  if (gt_thread_number() == 0)
    __gputoken_ticket = take_journal();
  gt_barrier();
  GT_GLOBAL journal *own = own_journal();
  if (own) {
    own->threads[gt_thread_number()] = (thread){.interval = 1};
    GT_ADD(&own->threads_present, 1, RELAXED);
  }
  gt_barrier();
}

GT_OUTLINE void __gputoken_leave_kernel(void) {
  GT_GLOBAL journal *own = own_journal();
  if (!own || GT_ADD(&own->threads_present, UINT32_MAX, RELEASE) != 1)
    return;
  GT_FENCE_DEVICE(ACQUIRE);
  __gputoken_ticket = 0;
  GT_SWAP(&own->is_taken, 0, RELEASE);
}

GT_OUTLINE void __gputoken_note_event(uint32_t event) {
  GT_GLOBAL journal *own = own_journal();
  if (!own)
    return;
  GT_GLOBAL thread *me = &own->threads[gt_thread_number()];
  if (event == GT_EVENT_BARRIER)
    *me = (thread){.interval = me->interval + 1};
  else if (event > me->strongest_event)
    me->strongest_event = event;
  if (event == GT_EVENT_OPAQUE)
    own->has_unseen_writes = true;
}

/* Place 0 stays empty, and stands for a site that found no room. */
static uint32_t place_of_site(gt_site_ref site) {
  for (uint32_t probe = 0; probe < MAX_PROBES; probe++) {
    uint32_t place = 1 + ((uint32_t)site->id + probe) % (KNOWN_SITES - 1);
    uint64_t known = GT_LOAD_NEAR(&__gputoken_known_sites[place]);
    if (known == (uintptr_t)site ||
        (!known && (GT_CAS(&__gputoken_known_sites[place], &known, (uintptr_t)site, RELAXED) ||
                    known == (uintptr_t)site)))
      return place;
  }
  return 0;
}

/* Whether nothing orders an earlier access before this thread's. What a thread has done by hand since
 * the last barrier might, so it is given the benefit of the doubt. */
static bool is_unordered(visit earlier, visit now, gt_event strongest_event) {
  bool is_same_wave = earlier.thread / gt_wave_size() == now.thread / gt_wave_size();
  return earlier.interval == now.interval && earlier.thread != now.thread &&
         earlier.bytes & now.bytes && !(earlier.is_atomic && now.is_atomic) &&
         strongest_event < (is_same_wave ? GT_EVENT_WAVE : GT_EVENT_BY_HAND);
}

typedef struct race {
  visit other; /* its bits are 0 if there is no race */
  bool other_writes;
} race;

/* Threads may all store one value, as they do to raise a flag. */
static race enter_visit(GT_GLOBAL cell *word, visit now, bool writes, gt_event strongest_event) {
  visit first_read = {.bits = GT_LOAD(&word->reads[0], RELAXED)};
  if (!writes) {
    bool is_second = first_read.interval == now.interval && first_read.thread != now.thread;
    GT_STORE(&word->reads[is_second], now.bits);
  }
  visit write = {.bits = writes ? GT_SWAP(&word->write, now.bits, RELAXED)
                                : GT_LOAD(&word->write, RELAXED)};
  if (is_unordered(write, now, strongest_event) && !(writes && write.hash == now.hash))
    return (race){write, true};
  if (writes && is_unordered(first_read, now, strongest_event))
    return (race){first_read, false};
  visit second_read = {.bits = writes ? GT_LOAD(&word->reads[1], RELAXED) : 0};
  return is_unordered(second_read, now, strongest_event) ? (race){second_read, false} : (race){0};
}

static void report_race(race found, const gt_object *object, uintptr_t address, uint64_t size,
                        uint32_t shape, gt_site_ref site) {
  uint64_t other_site = GT_LOAD(&__gputoken_known_sites[found.other.site], RELAXED);
  gt_error_ref error =
      gt_count_error(GT_ERROR_RACE, site, (gt_site_ref)gt_memory_at(other_site), object);
  if (!error)
    return;
  error->offset = (int64_t)(address - object->start);
  error->size = size;
  error->at.access = shape & GT_SHAPE_WRITES ? GT_ERROR_WRITES : GT_ERROR_READS;
  error->at.thread = gt_thread_number();
  error->other.access = found.other_writes ? GT_ERROR_WRITES : GT_ERROR_READS;
  error->other.thread = found.other.thread;
  gt_finish_error(error, GT_ERROR_RACE);
}

static race find_race(GT_GLOBAL journal *own, uint32_t start, uint32_t end, uint32_t shape,
                      gt_site_ref site) {
  thread me = own->threads[gt_thread_number()];
  visit now = {.interval = me.interval,
               .thread = gt_thread_number(),
               .site = place_of_site(site),
               .hash = shape >> GT_SHAPE_HASH_SHIFT,
               .is_atomic = !!(shape & GT_SHAPE_ATOMIC)};
  race found = {0};
  for (uint32_t at = start; at < end; at += WORD - at % WORD) {
    now.bytes = ((1U << gt_min(end - at, WORD)) - 1) << at % WORD;
    race here =
        enter_visit(&own->cells[at / WORD], now, shape & GT_SHAPE_WRITES, me.strongest_event);
    found = here.other.bits ? here : found;
  }
  return found;
}

/* Says whether any of the bytes had been written before. */
static bool mark_written(GT_GLOBAL journal *own, uint32_t start, uint32_t end, bool writes) {
  bool was_written = own->has_unseen_writes;
  for (uint32_t at = start; at < end; at++) {
    GT_GLOBAL uint8_t *is_written = &own->cells[at / WORD].is_written[at % WORD];
    was_written |= *is_written;
    if (writes)
      *is_written = true;
  }
  return was_written;
}

GT_OUTLINE void gt_watch_shared(const gt_object *object, uintptr_t address, uint64_t size,
                                uint32_t shape, gt_site_ref site) {
  GT_GLOBAL journal *own = own_journal();
  uint32_t start = gt_shared_offset(address);
  if (!own || start + size > WATCHED_BYTES)
    gt_report_gap(GT_GAP_UNWATCHED_GROUP, NULL);
  if (!own || start >= WATCHED_BYTES)
    return;
  uint32_t end = gt_at_most(start + size, WATCHED_BYTES);
  for (uint32_t chunk = start / WORD / CHUNK_WORDS; chunk <= (end - 1) / WORD / CHUNK_WORDS;
       chunk++)
    if (!(GT_LOAD_NEAR(&own->used_chunks) & gt_bit(chunk)))
      GT_OR(&own->used_chunks, gt_bit(chunk), RELAXED);

  gt_object named = object->variable ? *object : (gt_object){.memory = GT_MEMORY_SHARED};
  if (__gputoken_config.needs & GT_NEEDS_SHADOW &&
      !mark_written(own, start, end, shape & GT_SHAPE_WRITES) && gt_needs_written(shape))
    gt_report_error(GT_ERROR_UNINITIALIZED, site, &named, address, size, GT_SHAPE_READS);
  if (__gputoken_config.needs & GT_NEEDS_RACES) {
    race found = find_race(own, start, end, shape, site);
    if (found.other.bits)
      report_race(found, &named, address, size, shape, site);
  }
}
