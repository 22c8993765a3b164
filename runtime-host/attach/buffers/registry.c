#include "registry.h"

#include "profile.h"
#include "report/string_tools.h"
#include "runtime-host/attach/lock.h"

#include <assert.h>
#include <search.h>
#include <stdatomic.h>

enum {
  /* Up to this many buffers, each allocation rewrites the index, so that a kernel which is running or
   * which somebody else launches knows of it. With more, that waits for the next launch that we see. */
  EAGER_BUFFERS = 4096,
  REVIEWED_AT_LAUNCH = 32,
  FORMER_BUFFERS = 1024,
};

static void *by_address; /* a tree for tsearch */
static TAILQ_HEAD(, gt_host_buffer) in_turn = TAILQ_HEAD_INITIALIZER(in_turn);
static size_t count, live_count;
static gt_table *tables;
static _Atomic(uint32_t) all_needs;

void gt_add_buffer_needs(uint32_t needs) { all_needs |= needs; }
uint32_t gt_buffer_needs(void) { return all_needs; }
bool gt_has_live_buffers(void) { return live_count; }

/* Slots */

static uint8_t taken_slots[GT_BUFFER_SLOTS / 8];
static size_t slot_count;
static uint64_t unlisted;

uint64_t gt_unlisted_buffers(void) { return unlisted; }

/* Slots are taken in turn, so that one rests for long after a kernel may last have looked at it. */
static uint32_t take_slot(void) {
  static uint32_t slot = GT_BUFFER_SLOTS - 1;
  if (slot_count == GT_BUFFER_SLOTS - 1)
    return GT_NO_SLOT;
  do
    slot = (slot + 1) % GT_BUFFER_SLOTS;
  while (taken_slots[slot / 8] >> slot % 8 & 1);
  taken_slots[slot / 8] |= 1 << slot % 8;
  slot_count++;
  return slot;
}

static void give_slot_back(uint32_t slot) {
  taken_slots[slot / 8] &= ~(1 << slot % 8);
  slot_count--;
}

/* Tables */

static bool lists(const gt_table *table, const gt_host_buffer *buffer) {
  return buffer->slot != GT_NO_SLOT &&
         (!buffer->is_ordered || gt_is_same_context(table->link.context, buffer->link.context));
}

static gt_table *own_table(const gt_host_buffer *buffer) {
  gt_table *table = tables;
  while (table && !gt_is_same_context(table->link.context, buffer->link.context))
    table = table->next;
  return table;
}

static void write_record(const gt_host_buffer *buffer, gt_buffer_record record) {
  for (const gt_table *table = tables; table; table = table->next) {
    if (!lists(table, buffer))
      continue;
    gt_write_records(table, buffer->slot, &record, 1);
    if (!record.start || record.state == GT_BUFFER_FREED)
      gt_clear_recent_buffers(table);
  }
}

/* twalk passes no context. */
static const gt_table *indexed_table;
static gt_buffer_index *new_index;

static void add_key(const void *node, VISIT visit, int depth) {
  (void)depth;
  const gt_host_buffer *buffer = *(gt_host_buffer *const *)node;
  if ((visit == postorder || visit == leaf) && lists(indexed_table, buffer))
    new_index->keys[new_index->count++] = gt_buffer_key(buffer->record.start, buffer->slot);
}

static void publish(gt_table *table) {
  if (!new_index)
    new_index = gt_allocate_array(1, sizeof *new_index);
  new_index->count = 0;
  indexed_table = table;
  twalk(by_address, add_key);
  gt_publish_index(table, new_index);
}

hipError_t gt_open_table(const gt_link *link, gt_table **opened) {
  gt_table table;
  GT_TRY(gt_make_table(link, &table));
  GT_AUTOFREE gt_buffer_record *records = gt_allocate_array(GT_BUFFER_SLOTS, sizeof *records);
  const gt_host_buffer *buffer = NULL;
  TAILQ_FOREACH(buffer, &in_turn, in_turn) {
    if (lists(&table, buffer))
      records[buffer->slot] = buffer->record;
  }
  if (slot_count)
    gt_write_records(&table, 0, records, GT_BUFFER_SLOTS);
  publish(&table);
  table.next = tables;
  *opened = tables = memcpy(gt_allocate_array(1, sizeof table), &table, sizeof table);
  return hipSuccess;
}

void gt_refresh_table(gt_table *table) {
  gt_review_buffers(REVIEWED_AT_LAUNCH);
  if (table->lacks_keys)
    publish(table);
}

static void list(gt_host_buffer *buffer, hipStream_t stream) {
  buffer->record.state = buffer->is_ordered ? GT_BUFFER_PENDING : GT_BUFFER_LIVE;
  write_record(buffer, buffer->record);
  for (gt_table *table = tables; table; table = table->next) {
    table->lacks_keys |= lists(table, buffer);
    if (table->lacks_keys && slot_count <= EAGER_BUFFERS)
      publish(table);
  }
  /* Until its stream gets there, the same memory may still serve an earlier allocation. */
  if (buffer->is_ordered && buffer->slot != GT_NO_SLOT && own_table(buffer))
    (void)gt_set_state_in_stream(own_table(buffer), buffer->slot, GT_BUFFER_LIVE, stream);
}

void gt_list_as_freed(gt_host_buffer *buffer) {
  buffer->record.state = GT_BUFFER_FREED;
  write_record(buffer, buffer->record);
}

hipError_t gt_list_as_freed_in(gt_host_buffer *buffer, hipStream_t stream) {
  const gt_table *table = own_table(buffer);
  if (!table || !lists(table, buffer))
    return hipErrorInvalidValue;
  gt_write_free_site(table, buffer->slot, buffer->record.free_site);
  return gt_set_state_in_stream(table, buffer->slot, GT_BUFFER_FREED, stream);
}

/* Buffers */

/* Buffers that overlap are equal. */
static int compare_buffers(const void *a, const void *b) {
  const gt_buffer_record *left = &((const gt_host_buffer *)a)->record;
  const gt_buffer_record *right = &((const gt_host_buffer *)b)->record;
  if (left->start < right->start)
    return right->start - left->start < gt_whole_size(left) ? 0 : -1;
  return left->start - right->start < gt_whole_size(right) ? 0 : 1;
}

static gt_host_buffer *overlapping(const gt_host_buffer *like) {
  gt_host_buffer **node = tfind(like, &by_address, compare_buffers);
  return node ? *node : NULL;
}

static bool is_gone(const gt_host_buffer *buffer) {
  return gt_is_gone(gt_address_in(&buffer->record, 0), buffer->allocation);
}

void gt_add_buffer(const gt_host_buffer *buffer, hipStream_t stream) {
  assert(buffer->record.size && !buffer->record.free_site);
  for (gt_host_buffer *stale = NULL; (stale = overlapping(buffer));)
    gt_forget_buffer(stale);
  gt_host_buffer *added = memcpy(gt_allocate_array(1, sizeof *added), buffer, sizeof *added);
  added->slot = added->record.padding ? take_slot() : GT_NO_SLOT;
  unlisted += added->slot == GT_NO_SLOT && all_needs & GT_NEEDS_CHECKS;
  if (!tsearch(added, &by_address, compare_buffers))
    abort();
  TAILQ_INSERT_TAIL(&in_turn, added, in_turn);
  count++;
  live_count++;
  gt_count(added->record.site, GT_ALLOCATED, added->record.size);
  list(added, stream);
}

gt_host_buffer *gt_buffer_at(const void *address) {
  gt_host_buffer *found = overlapping(&(gt_host_buffer){{(uintptr_t)address, .size = 1}});
  if (!found || !is_gone(found))
    return found;
  gt_forget_buffer(found);
  return NULL;
}

void gt_note_free(gt_host_buffer *buffer, uint32_t site) {
  assert(!buffer->record.free_site);
  buffer->record.free_site = site;
  live_count--;
  gt_count(buffer->record.site, GT_FREED, buffer->record.size);
}

void gt_put_in_quarantine(gt_host_buffer *buffer, gt_quarantine *quarantine) {
  assert(buffer->record.free_site && !buffer->quarantine);
  buffer->quarantine = quarantine;
  TAILQ_INSERT_TAIL(&quarantine->buffers, buffer, in_quarantine);
  quarantine->bytes += gt_whole_size(&buffer->record);
  quarantine->count++;
}

static gt_buffer_record former[FORMER_BUFFERS];
static size_t former_count;

const gt_buffer_record *gt_former_buffer(const void *start) {
  for (size_t age = 1; age <= FORMER_BUFFERS && age <= former_count; age++)
    if (former[(former_count - age) % FORMER_BUFFERS].start == (uintptr_t)start)
      return &former[(former_count - age) % FORMER_BUFFERS];
  return NULL;
}

/* Its key may stay in the indices, since it leads only to an empty record. */
void gt_forget_buffer(gt_host_buffer *buffer) {
  if (!buffer->record.free_site)
    gt_note_free(buffer, 0);
  former[former_count++ % FORMER_BUFFERS] = buffer->record;
  write_record(buffer, (gt_buffer_record){0});
  if (buffer->slot != GT_NO_SLOT)
    give_slot_back(buffer->slot);
  if (buffer->quarantine) {
    TAILQ_REMOVE(&buffer->quarantine->buffers, buffer, in_quarantine);
    buffer->quarantine->bytes -= gt_whole_size(&buffer->record);
    buffer->quarantine->count--;
  }
  tdelete(buffer, &by_address, compare_buffers);
  TAILQ_REMOVE(&in_turn, buffer, in_turn);
  count--;
  free(buffer);
}

void gt_review_buffers(size_t most) {
  for (size_t left = most < count ? most : count; left; left--) {
    gt_host_buffer *buffer = TAILQ_FIRST(&in_turn);
    TAILQ_REMOVE(&in_turn, buffer, in_turn);
    TAILQ_INSERT_TAIL(&in_turn, buffer, in_turn);
    if (is_gone(buffer))
      gt_forget_buffer(buffer);
  }
}

void gt_forget_context(gt_context context) {
  gt_table **place = &tables;
  while (*place && !gt_is_same_context((*place)->link.context, context))
    place = &(*place)->next;
  GT_AUTOFREE gt_table *table = *place;
  if (table)
    *place = table->next;
  for (gt_host_buffer *buffer = TAILQ_FIRST(&in_turn), *next = NULL; buffer; buffer = next) {
    next = TAILQ_NEXT(buffer, in_turn);
    if (gt_is_same_context(buffer->link.context, context))
      gt_forget_buffer(buffer);
  }
}
