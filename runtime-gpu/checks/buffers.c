#include "buffers.h"

/* The slot of the last buffer that starts at or before an address, or else that of the first. */
static uint32_t slot_near(GT_GLOBAL const gt_buffer_index *index, uint32_t count,
                          uintptr_t address) {
  uint64_t limit = gt_buffer_key(address, GT_BUFFER_SLOTS - 1);
  GT_GLOBAL const uint64_t *first = index->keys;
  while (count > 1) {
    uint32_t half = count / 2;
    if (first[half] <= limit)
      first += half;
    count -= half;
  }
  return (uint32_t)*first % GT_BUFFER_SLOTS;
}

static gt_buffer look_up(GT_GLOBAL const gt_buffer_table *table, uint32_t version,
                         uintptr_t address) {
  GT_GLOBAL const gt_buffer_index *index = &table->indices[version % 2];
  uint32_t count = (uint32_t)index->count % GT_BUFFER_SLOTS;
  if (!count)
    return (gt_buffer){0};
  gt_buffer_record record = table->records[slot_near(index, count, address)];
  uint64_t extent = record.size + record.padding;
  if (address - record.start >= extent || record.state == GT_BUFFER_PENDING)
    return (gt_buffer){0};
  return (gt_buffer){.start = record.start,
                     .size = record.size,
                     .shadow = record.has_shadow ? record.start + extent : 0,
                     .site = record.site,
                     .free_site = record.free_site,
                     .is_freed = record.state == GT_BUFFER_FREED,
                     .host_writes = record.host_writes};
}

/* A search that the host overtook may have read an index that was half written. It is made again,
 * which waits for nobody: the host leaves the newest index alone. */
gt_buffer gt_find_buffer(uintptr_t address) {
  GT_GLOBAL gt_buffer_table *table = (GT_GLOBAL void *)gt_memory_at(__gputoken_heap.buffers);
  if (!__gputoken_heap.buffers)
    return (gt_buffer){0};
  for (;;) {
    uint32_t version = GT_LOAD_NEAR(&table->version);
    gt_buffer found = look_up(table, version, address);
    if (found.start || GT_LOAD_NEAR(&table->version) == version)
      return found;
  }
}
