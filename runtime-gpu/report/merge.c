/* Adds up the reports of several heaps. Peaks add too: each heap is memory of its own. */
#include "report.h"

const char *const gt_report_counters[] = {"allocations", "frees",      "failed", "live",
                                          "live_bytes",  "peak_bytes", NULL};

static const struct {
  const char *name;
  const char *const *sums;
} tables[] = {
    {"types", gt_report_counters},
    {"sites", gt_report_counters},
    {"errors", (const char *const[]){"count", NULL}},
};

struct gt_merger {
  json_t *heaps;
  json_t *rows[G_N_ELEMENTS(tables)]; /* by all that is not summed */
};

gt_merger *gt_merger_create(void) {
  gt_merger *merger = g_new(gt_merger, 1);
  merger->heaps = json_array();
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
    merger->rows[i] = json_object();
  return merger;
}

static char *identity(const json_t *row) {
  const json_t *allocated = json_object_get(row, "allocated");
  return g_strdup_printf(
      "%s\n%s\n%s\n%020lld\n%s\n%s\n%s\n%lld", gt_text_at(row, "name"), gt_text_at(row, "kind"),
      gt_text_at(row, "file"), gt_number_at(row, "line"), gt_text_at(row, "type"),
      gt_text_at(row, "token"), gt_text_at(allocated, "file"), gt_number_at(allocated, "line"));
}

static void add_row(json_t *rows, json_t *row, const char *const *sums) {
  g_autofree char *key = identity(row);
  json_t *total = json_object_get(rows, key);
  if (!total)
    json_object_set_new(rows, key, json_copy(row));
  for (; total && *sums; sums++) {
    json_int_t sum = 0;
    if (__builtin_add_overflow(gt_number_at(total, *sums), gt_number_at(row, *sums), &sum))
      sum = INT64_MAX;
    if (json_object_get(row, *sums))
      json_object_set_new(total, *sums, json_integer(sum));
  }
}

void gt_merge_report(gt_merger *merger, const json_t *report) {
  json_array_extend(merger->heaps, json_object_get(report, "heaps"));
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
    size_t index = 0;
    json_t *row = NULL;
    json_array_foreach (json_object_get(report, tables[i].name), index, row) {
      add_row(merger->rows[i], row, tables[i].sums);
    }
  }
}

static int compare_rows(const void *a, const void *b, void *rows) {
  static const char *const weights[] = {"live_bytes", "peak_bytes"};
  const char *left = *(const char *const *)a;
  const char *right = *(const char *const *)b;
  for (size_t i = 0; i < G_N_ELEMENTS(weights); i++) {
    json_int_t x = gt_number_at(json_object_get(rows, left), weights[i]);
    json_int_t y = gt_number_at(json_object_get(rows, right), weights[i]);
    if (x != y)
      return x > y ? -1 : 1;
  }
  return strcmp(left, right);
}

static json_t *sorted(json_t *rows) {
  g_autoptr(GPtrArray) keys = g_ptr_array_new();
  const char *key = NULL;
  json_t *row = NULL;
  json_object_foreach (rows, key, row) {
    g_ptr_array_add(keys, (void *)key);
  }
  g_ptr_array_sort_with_data(keys, compare_rows, rows);
  json_t *list = json_array();
  for (unsigned i = 0; i < keys->len; i++)
    json_array_append(list, json_object_get(rows, keys->pdata[i]));
  return list;
}

json_t *gt_merger_finish(gt_merger *merger) {
  json_t *report = json_pack("{si so}", "format", GT_REPORT_FORMAT, "heaps", merger->heaps);
  for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
    json_object_set_new(report, tables[i].name, sorted(merger->rows[i]));
    json_decref(merger->rows[i]);
  }
  g_free(merger);
  return report;
}
