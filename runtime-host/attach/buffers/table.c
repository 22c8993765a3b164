#include "table.h"

#include "runtime-host/attach/lock.h"

hipError_t gt_make_table(const gt_link *link, gt_table *table) {
  *table = (gt_table){*link};
  GT_TRY(hipMalloc((void **)&table->memory, sizeof *table->memory));
  table->allocation = gt_allocation_at(table->memory);
  return gt_zero(link, table->memory, sizeof *table->memory);
}

/* If a write fails, the context has had a fault or a reset, and no kernel will read the table. */
static void write_part(const gt_table *table, void *to, const void *from, size_t size) {
  GT_RELAX_CAPTURE();
  GT_KEEP_LAST_ERROR();
  gt_context before;
  if (gt_is_gone(table->memory, table->allocation) ||
      !gt_visit_context(table->link.context, &before))
    return;
  (void)gt_write(&table->link, to, from, size);
  gt_end_visit(table->link.context, before);
}

void gt_write_records(const gt_table *table, uint32_t first_slot, const gt_buffer_record *records,
                      size_t count) {
  write_part(table, &table->memory->records[first_slot], records, count * sizeof *records);
}

void gt_write_free_site(const gt_table *table, uint32_t slot, uint32_t site) {
  write_part(table, &table->memory->records[slot].free_site, &site, sizeof site);
}

void gt_clear_recent_buffers(const gt_table *table) {
  static gt_recent_buffer none[1 << GT_RECENT_BITS];
  write_part(table, table->memory->recent, none, sizeof none);
}

void gt_publish_index(gt_table *table, const gt_buffer_index *index) {
  table->version++;
  write_part(table, &table->memory->indices[table->version % 2], index,
             offsetof(gt_buffer_index, keys) + index->count * sizeof *index->keys);
  write_part(table, &table->memory->version, &table->version, sizeof table->version);
  table->lacks_keys = false;
}

hipError_t gt_set_state_in_stream(const gt_table *table, uint32_t slot, int state,
                                  hipStream_t stream) {
  uint8_t *byte = &table->memory->records[slot].state;
  GT_TRY(hipMemsetAsync(byte, state, sizeof *byte, stream));
  if (state != GT_BUFFER_FREED)
    return hipSuccess;
  return hipMemsetAsync(table->memory->recent, 0, sizeof table->memory->recent, stream);
}
