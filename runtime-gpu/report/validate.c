#include "report.h"

typedef struct table {
  const char *name;
  bool required;
  const char *texts[4], *numbers[5]; /* that every row has */
} table;

static const table tables[] = {
    {"types", true, {"name", "token"}, {"allocations", "failed", "live", "live_bytes"}},
    {"errors", true, {"kind", "type", "file"}, {"line"}},
    {"sites", false, {"type", "token", "file"}, {"line", "allocations"}},
    {"heaps", false, {"device"}, {"bytes"}},
};

static bool is_count(const json_t *value) {
  return json_is_integer(value) && json_integer_value(value) >= 0;
}

static char *row_problem(const table *kind, const json_t *row, size_t index) {
  for (const char *const *key = kind->texts; *key; key++)
    if (!json_is_string(json_object_get(row, *key)))
      return g_strdup_printf("$.%s[%zu].%s must be a string", kind->name, index, *key);
  const char *const *lists[] = {kind->numbers, gt_report_counters};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    for (const char *const *key = lists[i]; *key; key++)
      if ((lists[i] == kind->numbers || json_object_get(row, *key)) &&
          !is_count(json_object_get(row, *key)))
        return g_strdup_printf("$.%s[%zu].%s must be a whole number, 0 or more", kind->name, index,
                               *key);
  return NULL;
}

char *gt_report_problem(const json_t *report) {
  for (const table *kind = tables; kind < tables + G_N_ELEMENTS(tables); kind++) {
    const json_t *rows = json_object_get(report, kind->name);
    if ((rows || kind->required) && !json_is_array(rows))
      return g_strdup_printf("$.%s must be a list", kind->name);
    for (size_t index = 0; index < json_array_size(rows); index++) {
      char *problem = row_problem(kind, json_array_get(rows, index), index);
      if (problem)
        return problem;
    }
  }
  return NULL;
}
