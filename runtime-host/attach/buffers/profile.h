/* What the report says of buffers. A site is a line of host code that calls the runtime, with the type
 * and the kind of memory that it allocates. Sites are numbered from 1. The caller holds the library's
 * lock unless a function says otherwise. */
#ifndef GPUTOKEN_ATTACH_BUFFERS_PROFILE_H
#define GPUTOKEN_ATTACH_BUFFERS_PROFILE_H

#include "calls.h"

struct json_t;

/* Call it without the lock. */
uint32_t gt_site_of(const gt_caller *caller, gt_buffer_kind memory);
bool gt_has_site_in_executable(void);
/* Whether a call has come from a program or library that was linked without gputoken's options. Its
 * other files call the vendor unseen. */
bool gt_misses_calls(void);

typedef enum gt_buffer_event { GT_ALLOCATED, GT_FREED, GT_REFUSED } gt_buffer_event;
/* `site` is the one that allocated the buffer. */
void gt_count(uint32_t site, gt_buffer_event event, uint64_t bytes);

/* Counts an error of the call at `site`. It takes `row`, which has the keys of a report's error that
 * say what happened. `buffer` is NULL if none is known. */
void gt_count_error(uint32_t site, struct json_t *row, const gt_buffer_record *buffer);

/* Adds the buffers and those errors to a report. Unless it `knows_leaks`, no buffer is called one. */
void gt_add_buffer_rows(struct json_t *report, bool knows_leaks);
/* In each error that has a "buffer_site", replaces that and any "buffer_free_site" by their names. */
void gt_name_buffers_in_errors(struct json_t *report);

#endif
