/* The report on checked shaders: their errors, and what was and was not checked. */
#include "../heap.h"
#include "errors.h"

static bool is_at_root_descriptor(const gputoken_shader_checks *checks, const json_t *site) {
  return strcmp(gt_text_at(site, "kind"), "overflow") == 0 &&
         json_object_get(checks->root_descriptors, gt_text_at(site, "register"));
}

/* What no site accounts for is still a failure, and must not let a CI job pass. */
static json_t *nameless_error(json_int_t of_strangers, json_int_t lost) {
  const char *stranger = "a check failed in a shader that the host did not add, or whose layout is "
                         "out of date, or else the check buffer was never zeroed";
  const char *crowd = "so many checks failed that some found no room to say which";
  return json_pack("{ss ss ss si sI ss++}", "kind", "unknown", "type", "", "file", "", "line", 0,
                   "count", gt_add_counts(of_strangers, lost), "detail",
                   of_strangers ? stranger : "", of_strangers && lost ? "; " : "",
                   lost ? crowd : "");
}

static json_t *list_errors(const gputoken_shader_checks *checks) {
  json_t *errors = json_array();
  json_int_t of_strangers = 0;
  const char *key = NULL;
  json_t *failure = NULL;
  json_object_foreach (checks->failures, key, failure) {
    const json_t *site = json_object_get(checks->sites, key);
    if (!site)
      of_strangers = gt_add_counts(of_strangers, gt_number_at(failure, "count"));
    else if (!is_at_root_descriptor(checks, site))
      json_array_append_new(errors, gt_error_at_site(checks, site, failure));
  }
  if (of_strangers || checks->lost)
    json_array_append_new(errors, nameless_error(of_strangers, checks->lost));
  return errors;
}

/* `rows` has each row under its own text, since many shaders say the same. */
static void add_once(json_t *rows, json_t *row) {
  GT_AUTOFREE char *text = json_dumps(row, JSON_COMPACT);
  json_object_set_new(rows, text, row);
}

static json_t *unchecked(const char *name, const char *reason) {
  return json_pack("{sb ss ss}", "checked", false, "name", name, "reason", reason);
}

static bool has_kind(const json_t *part, const char *kind) {
  GT_FOR_REPORT_ROWS (name, part, "kinds")
    if (json_is_string(name) && strcmp(json_string_value(name), kind) == 0)
      return true;
  return false;
}

static void cover_kinds(json_t *rows, const json_t *part) {
  static const char *const kinds[][2] = {{"bounds", "bounds of shaders' resources and arrays"},
                                         {"races", "races on shared memory"},
                                         {"uninitialized", "uninitialized reads"},
                                         {"nan", "NaNs"}};
  for (size_t i = 0; i < GT_LENGTH_OF(kinds); i++)
    add_once(rows, has_kind(part, kinds[i][0])
                       ? json_pack("{sb ss}", "checked", true, "name", kinds[i][1])
                       : unchecked(kinds[i][1], "a shader was built without --checks=all"));
}

static void cover_shader(const gputoken_shader_checks *checks, json_t *rows, const json_t *layout) {
  const json_t *part = json_object_get(layout, "checks");
  const char *source = gt_text_at(layout, "source");
  if (!part) {
    GT_AUTOFREE char *name = gt_format("the resources and arrays of '%s'", source);
    add_once(rows, unchecked(name, gt_flag_at(layout, "checked")
                                       ? "a shader with a heap needs --checks or --check-space"
                                       : "it was built without --checked"));
    return;
  }
  cover_kinds(rows, part);
  GT_FOR_REPORT_ROWS (left, part, "unchecked") {
    json_t *row = unchecked(gt_text_at(left, "what"), gt_text_at(left, "why"));
    json_int_t line = gt_number_at(left, "line");
    const char *file = *gt_text_at(left, "file") ? gt_text_at(left, "file") : source;
    json_object_update_new(row, json_pack("{ss sI}", "file", file, "line", line > 0 ? line : 0));
    add_once(rows, row);
  }
  GT_FOR_REPORT_ROWS (site, part, "sites") {
    if (!is_at_root_descriptor(checks, site))
      continue;
    GT_AUTOFREE char *name = gt_format("accesses to '%s'", gt_text_at(site, "name"));
    add_once(rows, unchecked(name, "a root descriptor has no size"));
  }
}

static void cover_groups(json_t *rows, json_int_t count, const char *reason) {
  GT_AUTOFREE char *name = gt_format("the shared memory of %lld group%s", count, gt_plural(count));
  if (count)
    add_once(rows, unchecked(name, reason));
}

static json_t *list_coverage(const gputoken_shader_checks *checks) {
  json_auto_t *rows = json_object();
  for (size_t i = 0; i < json_array_size(checks->layouts); i++)
    cover_shader(checks, rows, json_array_get(checks->layouts, i));
  cover_groups(rows, checks->without_shadow, "more groups ran at once than there are shadows");
  cover_groups(rows, checks->out_of_epochs, "a shadow can count only so many barriers");
  json_t *coverage = json_array();
  const char *text = NULL;
  json_t *row = NULL;
  json_object_foreach (rows, text, row)
    json_array_append(coverage, row);
  return coverage;
}

json_t *gt_report_on_shaders(const gputoken_shader_checks *checks) {
  json_auto_t *own = json_pack("{s[] so so}", "types", "errors", list_errors(checks), "coverage",
                               list_coverage(checks));
  gt_merger *merger = gt_merger_create();
  gt_merge_report(merger, own);
  if (checks->heap)
    gt_merge_report(merger, checks->heap->report);
  return gt_merger_finish(merger);
}

size_t gputoken_shader_checks_errors(const gputoken_shader_checks *checks) {
  json_auto_t *report = gt_report_on_shaders(checks);
  return gt_count_errors(report);
}

char *gputoken_shader_checks_report_text(const gputoken_shader_checks *checks) {
  json_auto_t *report = gt_report_on_shaders(checks);
  return gt_report_as_text(report);
}

char *gputoken_shader_checks_report_json(const gputoken_shader_checks *checks) {
  json_auto_t *report = gt_report_on_shaders(checks);
  return json_dumps(report, JSON_INDENT(2));
}
