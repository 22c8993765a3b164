#include "profile.h"

#include "report/from_profile.h"
#include "report/report.h"
#include "runtime-host/attach/lock.h"
#include "runtime-host/attach/modules.h"
#include "stacks.h"

#include <assert.h>
#include <sys/param.h>

/* Sites */

/* Each site is a row of "buffers" that has no counters. It may have a "stack" in place of a line. */
static json_t *sites;
static json_t *site_numbers; /* by the bytes that tell one site from another */
static bool has_site_in_executable, misses_calls;

bool gt_has_site_in_executable(void) { return has_site_in_executable; }
bool gt_misses_calls(void) { return misses_calls; }

static json_t *new_site(const gt_call_names *names, uint64_t token, gt_buffer_kind memory) {
  static const char *const kinds[] = {[GT_DEVICE] = "device",
                                      [GT_MANAGED] = "managed",
                                      [GT_PINNED] = "host",
                                      [GT_REGISTERED] = "registered"};
  json_auto_t *scratch = json_pack("{s[]}", "sites");
  gt_add_site_row(scratch, names, &(gt_counters){.token = token});
  json_t *site = json_incref(json_array_get(json_object_get(scratch, "sites"), 0));
  json_object_set_new(site, "memory", json_string(kinds[memory]));
  return site;
}

uint32_t gt_site_of(const gt_caller *caller, gt_buffer_kind memory) {
  gt_stack stack = {0};
  gt_writer text;
  gt_start_writing(&text);
  uint32_t line = 0;
  if (caller->site) {
    fwrite(caller->site + 1, 1, caller->site->text_size, text.stream);
    line = caller->site->line;
  } else {
    fprintf(text.stream, "%c%c", 0, 0);
    stack = gt_take_stack(caller->return_address);
  }
  size_t text_size = (size_t)ftell(text.stream);
  fprintf(text.stream, "%u %d", line, memory);
  fwrite(stack.frames, sizeof *stack.frames, stack.depth, text.stream);
  GT_AUTOFREE char *key = gt_finish_writing(&text);

  GT_HOLD_LOCK();
  misses_calls |= caller->is_unwrapped;
  if (!sites) {
    sites = json_array();
    site_numbers = json_object();
  }
  if (!json_object_getn(site_numbers, key, text.size)) {
    json_t *site = new_site(&(gt_call_names){key, text_size, line},
                            caller->site ? caller->site->token : 0, memory);
    if (stack.depth)
      json_object_set_new(site, "stack", gt_keep_stack(&stack));
    json_array_append_new(sites, site);
    has_site_in_executable |=
        gt_is_in_executable(caller->site ? caller->site : caller->return_address);
    json_object_setn_new_nocheck(site_numbers, key, text.size,
                                 json_integer((json_int_t)json_array_size(sites)));
  }
  return (uint32_t)json_integer_value(json_object_getn(site_numbers, key, text.size));
}

/* NULL for a number that is no site's, since a kernel may have overwritten one. */
static json_t *site_at(json_int_t number) { return json_array_get(sites, (size_t)number - 1); }

/* Counters. Several stacks may turn out to have one line or one type, and a peak cannot be added up
 * afterwards. So events wait in a log until the stacks are resolved. */

typedef struct logged_event {
  uint32_t site;
  gt_buffer_event event;
  uint64_t bytes;
} logged_event;

enum { LOG_SIZE = 1 << 16 };
static logged_event *events;
static size_t event_count;
static json_t *lines, *types; /* the rows of "buffers" and "buffer_types", by their names */

static void add(json_t *row, const char *key, json_int_t more) {
  json_integer_set(json_object_get(row, key), gt_add_counts(gt_number_at(row, key), more));
}

static void apply(json_t *row, const logged_event *logged) {
  json_int_t bytes = (json_int_t)logged->bytes;
  if (logged->event == GT_REFUSED) {
    add(row, "failed", 1);
    return;
  }
  bool allocates = logged->event == GT_ALLOCATED;
  add(row, allocates ? "allocations" : "frees", 1);
  add(row, "live", allocates ? 1 : -1);
  add(row, "live_bytes", allocates ? bytes : -bytes);
  add(row, "peak_bytes", MAX(gt_number_at(row, "live_bytes") - gt_number_at(row, "peak_bytes"), 0));
}

static json_t *line_row(const json_t *site) {
  GT_AUTOFREE char *key =
      gt_format("%s\n%s\n%lld\n%s", gt_text_at(site, "type"), gt_text_at(site, "file"),
                gt_number_at(site, "line"), gt_text_at(site, "memory"));
  if (!json_object_get(lines, key))
    json_object_set_new(lines, key, json_deep_copy(site));
  return json_object_get(lines, key);
}

static json_t *type_row(const json_t *site) {
  static const char *const keys_of_a_line[] = {"type", "file", "line", "memory", "chain"};
  const char *name = gt_text_at(site, "type");
  json_t *row = json_object_get(types, name);
  if (!row) {
    row = json_deep_copy(site);
    for (size_t i = 0; i < GT_LENGTH_OF(keys_of_a_line); i++)
      json_object_del(row, keys_of_a_line[i]);
    json_object_set_new(row, "name", json_string(name));
    json_object_set_new(types, name, row);
  }
  /* Only a compiler knows a type's token. */
  if (strcmp(gt_text_at(row, "token"), "0") == 0)
    json_object_set(row, "token", json_object_get(site, "token"));
  return row;
}

static void catch_up(void) {
  if (!lines) {
    lines = json_object();
    types = json_object();
  }
  gt_resolve_stacks(sites);
  for (const logged_event *logged = events; logged < events + event_count; logged++) {
    apply(line_row(site_at(logged->site)), logged);
    apply(type_row(site_at(logged->site)), logged);
  }
  event_count = 0;
}

void gt_count(uint32_t site, gt_buffer_event event, uint64_t bytes) {
  assert(site_at(site));
  if (!events)
    events = gt_allocate_array(LOG_SIZE, sizeof *events);
  if (event_count == LOG_SIZE)
    catch_up();
  events[event_count++] = (logged_event){site, event, bytes};
}

/* Errors */

static json_t *errors; /* by their kinds and sites */

void gt_count_error(uint32_t site, json_t *row, const gt_buffer_record *buffer) {
  json_object_update_missing_new(row, json_pack("{ss ss sI si}", "memory", "buffer", "type", "",
                                                "site", (json_int_t)site, "count", 0));
  if (buffer)
    json_object_update_new(row, json_pack("{sI sI sI}", "buffer_site", (json_int_t)buffer->site,
                                          "buffer_free_site", (json_int_t)buffer->free_site,
                                          "object_size", (json_int_t)buffer->size));
  GT_AUTOFREE char *key =
      gt_format("%s %s %u %u %u", gt_text_at(row, "kind"), gt_text_at(row, "access"), site,
                buffer ? buffer->site : 0, buffer ? buffer->free_site : 0);
  if (!errors)
    errors = json_object();
  json_object_update_missing_new(errors, json_pack("{so}", key, row));
  add(json_object_get(errors, key), "count", 1);
}

/* The report */

static json_t *place_of(const json_t *site) {
  return json_pack("{ss sI}", "file", gt_text_at(site, "file"), "line", gt_number_at(site, "line"));
}

/* Takes a site's number out of a row. */
static const json_t *take_site(json_t *row, const char *key) {
  const json_t *site = site_at(gt_number_at(row, key));
  json_object_del(row, key);
  return site;
}

void gt_name_buffers_in_errors(json_t *report) {
  gt_resolve_stacks(sites);
  GT_FOR_REPORT_ROWS (error, report, "errors") {
    const json_t *allocated = take_site(error, "buffer_site");
    const json_t *freed = take_site(error, "buffer_free_site");
    if (allocated) {
      json_object_set(error, "type", json_object_get(allocated, "type"));
      json_object_set_new(error, "allocated", place_of(allocated));
    }
    if (freed)
      json_object_set_new(error, "freed", place_of(freed));
  }
}

/* Copies, since the counting goes on after a report that a running program saves. */
static json_t *copy_rows(json_t *by_name) {
  json_t *rows = json_array();
  for (void *at = json_object_iter(by_name); at; at = json_object_iter_next(by_name, at))
    json_array_append_new(rows, json_deep_copy(json_object_iter_value(at)));
  return rows;
}

static void disclaim_leaks(json_t *report, const char *list) {
  GT_FOR_REPORT_ROWS (row, report, list) {
    json_object_update_new(row, json_pack("{si si}", "leaked", 0, "leaked_bytes", 0));
  }
}

void gt_add_buffer_rows(json_t *report, bool knows_leaks) {
  catch_up();
  json_object_set_new(report, "buffer_types", copy_rows(types));
  json_object_set_new(report, "buffers", copy_rows(lines));
  GT_FOR_REPORT_ROWS (row, report, "buffers") {
    json_object_set(row, "token",
                    json_object_get(json_object_get(types, gt_text_at(row, "type")), "token"));
  }
  if (!knows_leaks) {
    disclaim_leaks(report, "buffer_types");
    disclaim_leaks(report, "buffers");
  }
  json_auto_t *own = copy_rows(errors);
  for (size_t i = 0; i < json_array_size(own); i++) {
    json_t *error = json_array_get(own, i);
    json_object_update_new(error, place_of(take_site(error, "site")));
  }
  json_array_extend(json_object_get(report, "errors"), own);
}
