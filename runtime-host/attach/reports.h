/* From a device's heaps to a report, and from a report to the user. */
#ifndef GPUTOKEN_ATTACH_REPORTS_H
#define GPUTOKEN_ATTACH_REPORTS_H

#include "device.h"
#include "gputoken/heap.h"

/* Waits for the device, and appends to the list `reports` one for each of its heaps that has been
 * asked for anything, and one for its errors. Unless it `can_be_read`, they hold only what the
 * host knows, and no call of the runtime is made. Says whether the device was read. */
bool gt_collect_reports(gt_device *device, bool can_be_read, struct json_t *reports);

/* Appends a report of what the host itself has seen: the buffers, its calls' errors, and what was checked. Unless the
 * program `ran_to_the_end`, its buffers are no leaks. */
void gt_collect_buffers(bool ran_to_the_end, struct json_t *reports);

/* Each of these takes such a list. */
gputoken_usage *gt_usage_from(const struct json_t *reports);
/* Prints why it failed, if it did. `pattern` is as for gt_save_report. */
bool gt_save_reports(const struct json_t *reports, const char *pattern, bool prints);

#endif
