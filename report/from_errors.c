#include "from_errors.h"

#include "from_profile.h"
#include "report.h"
#include "runtime-gpu/abi/profile.h"

#include <inttypes.h>

static const char *const kinds[GT_ERROR_KINDS] = {[GT_ERROR_INVALID_FREE] = "invalid-free",
                                                  [GT_ERROR_DOUBLE_FREE] = "double-free",
                                                  [GT_ERROR_MISMATCHED_FREE] = "mismatched-free",
                                                  [GT_ERROR_OVERFLOW] = "overflow",
                                                  [GT_ERROR_USE_AFTER_FREE] = "use-after-free",
                                                  [GT_ERROR_UNINITIALIZED] = "uninitialized",
                                                  [GT_ERROR_RACE] = "race",
                                                  [GT_ERROR_NAN] = "nan"};

static const struct {
  const char *name, *reason;
} gaps[GT_ERROR_KINDS] = {
    [GT_GAP_UNSEEN_MEMORY] = {"some global memory", "gputoken did not see it allocated"},
    [GT_GAP_UNKNOWN_SHARED] = {"the bounds of some shared arrays",
                               "their addresses were kept in memory"},
    [GT_GAP_UNKNOWN_LOCAL] = {"the bounds of some local variables",
                              "their addresses were kept in memory"},
    [GT_GAP_OPAQUE_ACCESS] = {"an access", "assembly or an intrinsic makes it"},
    [GT_GAP_UNWATCHED_GROUP] = {"races and unwritten reads in some shared memory",
                                "64 work-groups are watched at a time, and 64 KiB of each"}};

static const char *const memories[GT_MEMORIES] = {[GT_MEMORY_BUFFER] = "buffer",
                                                  [GT_MEMORY_SHARED] = "shared",
                                                  [GT_MEMORY_LOCAL] = "local",
                                                  [GT_MEMORY_GLOBAL] = "global"};

static gt_call_names names_of(const gt_errors *errors, const gt_error_site *site) {
  if (!site->text || site->text > GT_ERROR_TEXT)
    return (gt_call_names){.line = site->line};
  return (gt_call_names){errors->text + site->text - 1, GT_ERROR_TEXT - (site->text - 1),
                         site->line};
}

static const char *access_name(const gt_error_site *site) {
  if (!site->access)
    return NULL;
  return site->access == GT_ERROR_WRITES ? "write" : "read";
}

static const char *call_name(const gt_error_site *site, bool frees) {
  if (site->sort == GT_SORT_NEW)
    return frees ? "delete" : "new";
  if (site->sort == GT_SORT_NEW_ARRAY)
    return frees ? "delete[]" : "new[]";
  return frees ? "free" : "malloc";
}

static json_t *detail_of(const gt_error *error) {
  if (error->kind == GT_ERROR_RACE)
    return json_sprintf("threads %" PRIu32 " and %" PRIu32 " of one work-group did so",
                        error->at.thread, error->other.thread);
  if (error->kind != GT_ERROR_MISMATCHED_FREE)
    return NULL;
  if (error->object.sort == error->at.sort || error->object.sort == GT_SORT_UNKNOWN)
    return json_sprintf("it has %" PRIu64 " bytes, and was deleted as a type of %" PRIu64,
                        error->object_size, error->size);
  return json_sprintf("it came from %s and was freed by %s", call_name(&error->object, false),
                      call_name(&error->at, true));
}

static void add_numbers(json_t *row, const gt_error *error) {
  bool has_object = error->object.is_given || error->buffer_site;
  if (has_object && (error->at.access || error->kind == GT_ERROR_INVALID_FREE))
    json_object_set_new(row, "offset", json_integer(error->offset));
  if (error->at.access && error->size <= INT64_MAX)
    json_object_set_new(row, "size", json_integer((json_int_t)error->size));
  if (has_object && error->object_size <= INT64_MAX)
    json_object_set_new(row, "object_size", json_integer((json_int_t)error->object_size));
  if (error->buffer_site)
    json_object_set_new(row, "buffer_site", json_integer(error->buffer_site));
  if (error->buffer_free_site)
    json_object_set_new(row, "buffer_free_site", json_integer(error->buffer_free_site));
}

static void add_error(json_t *report, const gt_errors *errors, const gt_error *error) {
  gt_call_names object = names_of(errors, &error->object);
  gt_call_names other = names_of(errors, &error->other);
  bool is_race = error->kind == GT_ERROR_RACE;
  json_t *row =
      gt_add_error_row(report, &(gt_heap_error){kinds[error->kind], error->count % INT64_MAX,
                                                names_of(errors, &error->at),
                                                error->object.is_given ? &object : NULL,
                                                error->other.is_given && !is_race ? &other : NULL});
  /* A variable has no line unless the compiler was asked for full debug information. */
  if (error->memory > GT_MEMORY_BUFFER && !object.line)
    json_object_del(row, "allocated");
  json_object_update_new(row,
                         json_pack("{ss* ss* so*}", "memory", memories[error->memory % GT_MEMORIES],
                                   "access", access_name(&error->at), "detail", detail_of(error)));
  if (is_race && error->other.is_given)
    json_object_set_new(
        row, "other",
        gt_with_place(json_pack("{ss*}", "access", access_name(&error->other)), &other));
  add_numbers(row, error);
}

static json_t *add_gap(json_t *report, const char *name, const char *reason) {
  if (!json_object_get(report, "coverage"))
    json_object_set_new(report, "coverage", json_array());
  json_t *row = json_pack("{ss sb ss}", "name", name, "checked", false, "reason", reason);
  json_array_append_new(json_object_get(report, "coverage"), row);
  return row;
}

void gt_add_errors(json_t *report, const gt_errors *errors) {
  for (const gt_error *error = errors->rows; error < errors->rows + GT_ERROR_ROWS; error++) {
    uint32_t kind = error->kind % GT_ERROR_KINDS;
    if (kind != error->kind || kind == GT_ERROR_UNFINISHED)
      continue;
    if (kinds[kind]) {
      add_error(report, errors, error);
      continue;
    }
    json_t *row = add_gap(report, gaps[kind].name, gaps[kind].reason);
    gt_call_names at = names_of(errors, &error->at);
    if (error->at.is_given)
      gt_with_place(row, &at);
  }
  if (errors->is_full)
    add_gap(report, "further lines", "the table of errors is full");
}
