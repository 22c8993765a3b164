/* What the host knows of checked shaders. shaders.c fills it from layouts, snapshot.c from what the
 * shaders recorded, report.c puts it into a report, and publish.c saves that. */
#ifndef GPUTOKEN_RUNTIME_SHADER_CHECKS_CHECKS_H
#define GPUTOKEN_RUNTIME_SHADER_CHECKS_CHECKS_H

#include "gputoken/checks/abi.h"
#include "gputoken/shader_checks.h"
#include "report/report.h"

_Static_assert(GPUTOKEN_CHECK_BUFFER_BYTES == GTC_BUFFER_WORDS * 4, "the API has the ABI's size");
_Static_assert(GPUTOKEN_CHECK_SNAPSHOT_BYTES == GTC_SNAPSHOT_WORDS * 4, "and its snapshot");

struct gputoken_shader_checks {
  json_t *layouts;
  /* These two are by key, in decimal. A site is as its layout has it, with its layout's number as
   * "shader". A failure has a "count", and the "details" of the first. */
  json_t *sites, *failures;
  json_t *root_descriptors; /* a set of registers, spelled as a site has them */
  json_int_t lost, without_shadow, out_of_epochs;
  bool has_binding;
  uint32_t space, register_number;
  const gputoken_shader_heap *heap;
  gt_writer printed;
  char *saved_at;          /* where the report was last saved, or NULL */
  size_t flushed_findings; /* how many errors and warnings there were at the last flush */
  char *error;
};

/* report.c */
json_t *gt_report_on_shaders(const gputoken_shader_checks *checks);

/* Takes `problem`. Returns false, for the caller to return in turn. */
static inline bool gt_checks_fail(gputoken_shader_checks *checks, char *problem) {
  free(checks->error);
  checks->error = problem;
  return false;
}

#endif
