#include "errors.h"

#include "buffers/profile.h"
#include "report/from_errors.h"

#include <sys/mman.h>

/* The memory is ours and not the runtime's, so that it outlives a fault and a reset. */
hipError_t gt_open_errors(const gt_link *link, gt_error_table *table) {
  gt_errors *errors =
      mmap(NULL, sizeof *errors, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (errors == MAP_FAILED)
    return hipErrorOutOfMemory;
  *table = (gt_error_table){errors};
  table->is_mapped = gt_map_to_device(errors, sizeof *errors, &table->on_device);
  if (table->is_mapped)
    return hipSuccess;
  GT_TRY(hipMalloc(&table->on_device, sizeof *errors));
  return gt_zero(link, table->on_device, sizeof *errors);
}

void gt_close_errors(const gt_error_table *table) {
  if (table->on_host)
    munmap(table->on_host, sizeof *table->on_host);
}

void gt_read_errors(const gt_link *link, const gt_error_table *table, bool can_be_read,
                    struct json_t *report) {
  if (!table->on_device)
    return;
  if (can_be_read && !table->is_mapped)
    (void)gt_read(link, table->on_host, (uintptr_t)table->on_device, sizeof *table->on_host);
  gt_add_errors(report, table->on_host);
  gt_name_buffers_in_errors(report);
}
