#include "coverage.h"

#include "buffers/profile.h"
#include "buffers/registry.h"
#include "modules.h"
#include "report/report.h"

static const char *const kinds_of_memory[] = {"buffers", "globals", "heap blocks", "locals",
                                              "shared arrays"};

static const struct {
  uint32_t need;
  const char *name;
} optional_checks[] = {
    {GT_NEEDS_NAN, "NaNs"}, {GT_NEEDS_RACES, "races"}, {GT_NEEDS_SHADOW, "unwritten memory"}};
enum { OPTIONAL_NEEDS = GT_NEEDS_NAN | GT_NEEDS_RACES | GT_NEEDS_SHADOW };

/* What is known of one executable or shared library. */
typedef struct module {
  json_t *name;
  json_t *handles; /* a set */
  size_t added_code;
  bool has_plain_code, skips_accesses;
  uint32_t lacks; /* the optional checks that some of its checked code has not */
  struct module *next;
} module;

static module *modules;
static uint32_t checked; /* the needs of all the code whose accesses are checked */
static bool executable_is_profiled;

static module *module_named(json_t *name) {
  module **place = &modules;
  while (*place && !json_equal((*place)->name, name))
    place = &(*place)->next;
  if (!*place) {
    *place = gt_allocate_array(1, sizeof **place);
    **place = (module){json_incref(name), json_object()};
  }
  return *place;
}

static module *module_at(const void *address) {
  json_auto_t *name = gt_module_name(address);
  return module_named(name);
}

void gt_note_kernels(const void *handle, const char *name) {
  json_object_setn_new_nocheck(module_at(name)->handles, (const char *)&handle, sizeof handle,
                               json_true());
}

void gt_note_added_code(const gt_code *code) { module_at(code->symbol)->added_code++; }

void gt_note_foreign_code(void) { module_at(NULL)->has_plain_code = true; }

void gt_note_portable_code(const gt_code *code) { module_at(code->symbol)->skips_accesses = true; }

void gt_note_coverage(const gt_code *code, uint32_t needs) {
  gt_add_buffer_needs(needs);
  executable_is_profiled |= needs & GT_NEEDS_PROFILE && gt_is_in_executable(code->symbol);
  module *owner = module_at(code->symbol);
  if (!(needs & GT_NEEDS_CHECKS)) {
    owner->has_plain_code = true;
  } else if (needs & GT_SKIPS_ACCESSES) {
    owner->skips_accesses = true;
  } else {
    checked |= needs;
    owner->lacks |= ~needs & OPTIONAL_NEEDS;
  }
}

bool gt_sees_all_frees(void) {
  if (gt_misses_calls())
    return false;
  return executable_is_profiled || gt_has_site_in_executable() || !gt_executable_uses_runtime();
}

/* Code that gputoken did not compile never tells us of itself. */
static void find_foreign_code(void) {
  json_auto_t *names = gt_modules_with_device_code();
  for (size_t i = 0; i < json_array_size(names); i++) {
    module *loaded = module_named(json_array_get(names, i));
    loaded->has_plain_code |= !loaded->added_code;
  }
  for (module *each = modules; each; each = each->next)
    each->has_plain_code |= json_object_size(each->handles) > each->added_code;
}

/* Rows */

/* Takes `name`. Only what was left out has a reason. */
static json_t *add_row(json_t *report, json_t *name, const char *reason) {
  json_t *row = json_pack("{so sb ss*}", "name", name, "checked", !reason, "reason", reason);
  json_array_append_new(json_object_get(report, "coverage"), row);
  return row;
}

static void add_kinds(json_t *report) {
  add_row(report, json_string("the host's copies and frees"), NULL);
  for (size_t i = 0; checked && i < GT_LENGTH_OF(kinds_of_memory); i++)
    add_row(report, json_string(kinds_of_memory[i]), NULL);
  for (size_t i = 0; checked && i < GT_LENGTH_OF(optional_checks); i++)
    add_row(report, json_string(optional_checks[i].name),
            checked & optional_checks[i].need ? NULL : "--checks did not ask for them");
}

static void add_gaps_of(json_t *report, const module *owner) {
  const char *name =
      json_string_length(owner->name) ? json_string_value(owner->name) : "a loaded code object";
  if (owner->has_plain_code)
    add_row(report, json_sprintf("accesses of device code in %s", name),
            "it was built without --checked");
  if (owner->skips_accesses)
    add_row(report, json_sprintf("accesses of device code in %s", name),
            "its compiler cannot add those checks");
  for (size_t i = 0; i < GT_LENGTH_OF(optional_checks); i++)
    if (checked & owner->lacks & optional_checks[i].need)
      add_row(report, json_sprintf("%s in %s", optional_checks[i].name, name),
              "some of its code was built with fewer --checks");
}

static bool marks_all_stores(void) {
  for (const module *each = modules; each; each = each->next)
    if (each->has_plain_code || each->skips_accesses || each->lacks & GT_NEEDS_SHADOW)
      return false;
  return true;
}

/* Code may be loaded at any time, so only the end can tell whether the shadows were true. */
static void drop_reads_of_unwritten_buffers(const json_t *reports) {
  for (size_t i = 0; i < json_array_size(reports); i++) {
    json_t *errors = json_object_get(json_array_get(reports, i), "errors");
    for (size_t at = json_array_size(errors); at--;) {
      const json_t *error = json_array_get(errors, at);
      if (strcmp(gt_text_at(error, "kind"), "uninitialized") == 0 &&
          strcmp(gt_text_at(error, "memory"), "buffer") == 0)
        json_array_remove(errors, at);
    }
  }
}

void gt_add_coverage(json_t *report, const json_t *reports) {
  if (!(gt_buffer_needs() & GT_NEEDS_CHECKS))
    return;
  find_foreign_code();
  add_kinds(report);
  for (const module *each = modules; each; each = each->next)
    add_gaps_of(report, each);
  if (checked & GT_NEEDS_SHADOW && !marks_all_stores()) {
    drop_reads_of_unwritten_buffers(reports);
    add_row(report, json_string("unwritten memory in buffers"),
            "some device code does not mark what it writes");
  }
  if (gt_misses_calls())
    add_row(report, json_string("leaks of buffers, and the host's calls outside CUDA sources"),
            "the link did not go through 'gputoken cc --checked'");
  else if (gt_has_rows(report, "buffers") && !gt_sees_all_frees())
    add_row(report, json_string("leaks of buffers"),
            "the executable was built without --checked, and may free them as it ends");
  if (gt_unlisted_buffers())
    json_object_set_new(add_row(report, json_string("accesses to some buffers"),
                                "they were registered, came from a graph, or had no room"),
                        "count", json_integer((json_int_t)gt_unlisted_buffers()));
}
