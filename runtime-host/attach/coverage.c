#include "coverage.h"

#include "buffers/registry.h"
#include "buffers/stacks.h"
#include "report/report.h"

static const char *const kinds_of_memory[] = {"buffers", "globals", "heap blocks", "locals",
                                              "shared arrays"};

static const struct {
  uint32_t need;
  const char *name;
} optional_checks[] = {
    {GT_NEEDS_NAN, "NaNs"}, {GT_NEEDS_RACES, "races"}, {GT_NEEDS_SHADOW, "unwritten memory"}};

/* Each has the name of a "module" and the "needs" of some of its code. */
static json_t *builds;

static bool checks_accesses(uint32_t needs) {
  return needs & GT_NEEDS_CHECKS && !(needs & GT_SKIPS_ACCESSES);
}

void gt_note_coverage(const gt_code *code, uint32_t needs) {
  gt_add_buffer_needs(needs);
  if (!checks_accesses(needs) || !(needs & GT_NEEDS_SHADOW))
    gt_distrust_shadows();
  GT_AUTOFREE char *module = gt_module_name(code->symbol);
  const char *name = *module ? module : "a loaded code object";
  json_auto_t *build = json_pack("{so sI}", "module", gt_json_from_bytes(name, strlen(name)),
                                 "needs", (json_int_t)needs);
  if (!builds)
    builds = json_array();
  for (size_t i = 0; i < json_array_size(builds); i++)
    if (json_equal(build, json_array_get(builds, i)))
      return;
  json_array_append(builds, build);
}

static uint32_t needs_of(size_t build) {
  return (uint32_t)gt_number_at(json_array_get(builds, build), "needs");
}

/* Takes `name`. Only what was left out has a reason. */
static json_t *add_row(json_t *report, json_t *name, const char *reason) {
  json_t *row = json_pack("{so sb ss*}", "name", name, "checked", !reason, "reason", reason);
  json_array_append_new(json_object_get(report, "coverage"), row);
  return row;
}

/* `checked` has the needs of all the code whose accesses are checked. */
static void add_kinds(json_t *report, uint32_t checked) {
  add_row(report, json_string("the host's copies and frees"), NULL);
  for (size_t i = 0; checked && i < GT_LENGTH_OF(kinds_of_memory); i++)
    add_row(report, json_string(kinds_of_memory[i]), NULL);
  for (size_t i = 0; checked && i < GT_LENGTH_OF(optional_checks); i++)
    add_row(report, json_string(optional_checks[i].name),
            checked & optional_checks[i].need ? NULL : "--checks did not ask for them");
  if (checked & GT_NEEDS_SHADOW && !gt_keeps_shadows())
    add_row(report, json_string("unwritten memory in buffers"),
            "some device code does not mark what it writes");
}

static void add_gaps_of(json_t *report, size_t build, uint32_t checked) {
  const char *module = gt_text_at(json_array_get(builds, build), "module");
  uint32_t needs = needs_of(build);
  if (!checks_accesses(needs)) {
    add_row(report, json_sprintf("accesses of device code in %s", module),
            needs & GT_NEEDS_CHECKS ? "its compiler cannot add those checks"
                                    : "it was built without --checked");
    return;
  }
  for (size_t i = 0; i < GT_LENGTH_OF(optional_checks); i++)
    if (checked & ~needs & optional_checks[i].need)
      add_row(report, json_sprintf("%s in %s", optional_checks[i].name, module),
              "some of its code was built with fewer --checks");
}

void gt_add_coverage(json_t *report) {
  if (!(gt_buffer_needs() & GT_NEEDS_CHECKS))
    return;
  uint32_t checked = 0;
  for (size_t i = 0; i < json_array_size(builds); i++)
    checked |= checks_accesses(needs_of(i)) ? needs_of(i) : 0;
  add_kinds(report, checked);
  for (size_t i = 0; i < json_array_size(builds); i++)
    add_gaps_of(report, i, checked);
  if (gt_unlisted_buffers())
    json_object_set_new(add_row(report, json_string("accesses to some buffers"),
                                "they were registered, came from a graph, or had no room"),
                        "count", json_integer((json_int_t)gt_unlisted_buffers()));
}
