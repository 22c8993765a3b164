/* The report for a terminal. */
#include "report.h"

enum { COLUMNS = 7 };

char *gt_format_bytes(json_int_t bytes) {
  if (bytes < 1024)
    return g_strdup_printf("%lld B", bytes);
  unsigned unit = (g_bit_storage((gulong)bytes) - 1) / 10;
  return g_strdup_printf("%.1f %ciB", (double)bytes / (double)(1LL << 10 * unit), " KMGTPE"[unit]);
}

/* Names come from users' files, and must not steer the terminal. */
static char *printable(char *text) {
  GString *safe = g_string_new("");
  for (const char *at = text; *at; at = g_utf8_next_char(at))
    g_string_append_unichar(safe,
                            g_unichar_iscntrl(g_utf8_get_char(at)) ? '?' : g_utf8_get_char(at));
  g_free(text);
  return g_string_free(safe, false);
}

static void append_line(GString *text, char *line) {
  g_autofree char *safe = printable(line);
  g_string_append_printf(text, "%s\n", safe);
}

static char *place_of(const json_t *row) {
  return gt_number_at(row, "line")
             ? g_strdup_printf("%s:%lld", gt_text_at(row, "file"), gt_number_at(row, "line"))
             : g_strdup(gt_text_at(row, "file"));
}

static void add_cells(GPtrArray *cells, char *label, const json_t *row) {
  g_ptr_array_add(cells, printable(label));
  for (const char *const *key = gt_report_counters; *key; key++) {
    json_int_t value = gt_number_at(row, *key);
    if (!json_object_get(row, *key))
      g_ptr_array_add(cells, g_strdup("-"));
    else
      g_ptr_array_add(cells, g_str_has_suffix(*key, "_bytes") ? gt_format_bytes(value)
                                                              : g_strdup_printf("%lld", value));
  }
}

static void append_cells(GString *text, const GPtrArray *cells) {
  long widths[COLUMNS] = {0};
  for (unsigned i = 0; i < cells->len; i++)
    widths[i % COLUMNS] = MAX(widths[i % COLUMNS], g_utf8_strlen(cells->pdata[i], -1));
  for (unsigned i = 0; i < cells->len; i++) {
    const char *cell = cells->pdata[i];
    int padding = (int)(widths[i % COLUMNS] - g_utf8_strlen(cell, -1));
    if (i % COLUMNS == 0)
      g_string_append_printf(text, "%s%*s", cell, padding, "");
    else
      g_string_append_printf(text, "  %*s%s%s", padding, "", cell,
                             i % COLUMNS == COLUMNS - 1 ? "\n" : "");
  }
}

static void add_to_group(json_t *groups, const char *key, json_t *member) {
  if (!json_object_get(groups, key))
    json_object_set_new(groups, key, json_array());
  json_array_append(json_object_get(groups, key), member);
}

/* Each type, and under it the lines that allocate it. */
static void append_usage(GString *text, const json_t *report) {
  static const char *const headings[COLUMNS] = {
      "type and line", "allocations", "frees", "failed", "live", "live bytes", "peak bytes"};
  g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; i < COLUMNS; i++)
    g_ptr_array_add(cells, g_strdup(headings[i]));

  json_t *sites = json_object();
  size_t index = 0;
  json_t *row = NULL;
  json_array_foreach (json_object_get(report, "sites"), index, row) {
    g_autofree char *key =
        g_strconcat(gt_text_at(row, "token"), " ", gt_text_at(row, "type"), NULL);
    add_to_group(sites, key, row);
  }
  json_array_foreach (json_object_get(report, "types"), index, row) {
    add_cells(cells, g_strdup(gt_text_at(row, "name")), row);
    g_autofree char *key =
        g_strconcat(gt_text_at(row, "token"), " ", gt_text_at(row, "name"), NULL);
    size_t n = 0;
    json_t *site = NULL;
    json_array_foreach (json_object_get(sites, key), n, site) {
      g_autofree char *place = place_of(site);
      add_cells(cells, g_strconcat("  ", place, NULL), site);
    }
  }
  json_decref(sites);
  if (cells->len > COLUMNS)
    append_cells(text, cells);
  else
    g_string_append(text, "Nothing was allocated on the device.\n");
}

static void append_heaps(GString *text, const json_t *heaps) {
  json_int_t totals[2] = {0};
  size_t index = 0;
  const json_t *heap = NULL;
  json_array_foreach (heaps, index, heap) {
    totals[0] += MIN(gt_number_at(heap, "claimed_bytes"), (json_int_t)GT_MAX_HEAP_SIZE);
    totals[1] += MIN(gt_number_at(heap, "bytes"), (json_int_t)GT_MAX_HEAP_SIZE);
  }
  g_autofree char *claimed = gt_format_bytes(MAX(totals[0], 0));
  g_autofree char *size = gt_format_bytes(totals[1]);
  if (json_array_size(heaps) == 1)
    append_line(text,
                g_strdup_printf("Device heap on %s: %s of %s given to types",
                                gt_text_at(json_array_get(heaps, 0), "device"), claimed, size));
  else if (json_array_size(heaps))
    append_line(text, g_strdup_printf("%zu device heaps: %s of %s given to types",
                                      json_array_size(heaps), claimed, size));
}

static void append_sharing(GString *text, const json_t *report) {
  json_t *by_token = json_object();
  size_t index = 0;
  json_t *row = NULL;
  json_array_foreach (json_object_get(report, "types"), index, row) {
    add_to_group(by_token, gt_text_at(row, "token"), row);
  }
  const char *token = NULL;
  json_t *types = NULL;
  json_object_foreach (by_token, token, types) {
    if (json_array_size(types) < 2)
      continue;
    GString *line = g_string_new("");
    g_string_printf(line, "note: these types share token %s, and so a partition:", token);
    json_array_foreach (types, index, row) {
      g_string_append_printf(line, "%s '%s'", index ? "," : "", gt_text_at(row, "name"));
    }
    append_line(text, g_string_free(line, false));
  }
  json_decref(by_token);

  json_array_foreach (json_object_get(report, "heaps"), index, row) {
    if (json_is_true(json_object_get(row, "shared_partitions"))) {
      g_string_append_printf(
          text, "note: more than %d tokens were in use, so the later ones share partitions\n",
          GT_PARTITIONS);
      break;
    }
  }
}

static void append_failures(GString *text, const json_t *report) {
  size_t index = 0;
  const json_t *row = NULL;
  json_array_foreach (json_object_get(report, "types"), index, row) {
    json_int_t failed = gt_number_at(row, "failed");
    if (failed)
      append_line(text,
                  g_strdup_printf("warning: the heap had no room for %lld allocation%s of '%s'; "
                                  "raise --heap-size or hipLimitMallocHeapSize",
                                  failed, failed == 1 ? "" : "s", gt_text_at(row, "name")));
  }
}

static void append_error(GString *text, const json_t *error) {
  static const char *const meanings[][2] = {
      {"invalid-free", "free of an address that the heap did not hand out"},
      {"double-free", "second free of a block"},
      {"use-after-free", "use of a freed block"},
      {"overflow", "access past the end of a block"}};
  const char *kind = gt_text_at(error, "kind");
  const char *meaning = kind;
  for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++)
    if (strcmp(kind, meanings[i][0]) == 0)
      meaning = meanings[i][1];

  g_autofree char *place = place_of(error);
  GString *line = g_string_new("");
  g_string_printf(line, "%s: error: %s", place, meaning);
  if (*gt_text_at(error, "type"))
    g_string_append_printf(line, " of '%s'", gt_text_at(error, "type"));
  if (gt_number_at(error, "count") > 1)
    g_string_append_printf(line, ", %lld times", gt_number_at(error, "count"));
  g_string_append_printf(line, " [%s]", kind);
  append_line(text, g_string_free(line, false));
  if (json_object_get(error, "allocated")) {
    g_autofree char *origin = place_of(json_object_get(error, "allocated"));
    append_line(text, g_strdup_printf("%s: note: it was allocated here", origin));
  }
}

char *gt_report_as_text(const json_t *report) {
  GString *text = g_string_new("");
  append_heaps(text, json_object_get(report, "heaps"));
  append_usage(text, report);
  append_sharing(text, report);
  append_failures(text, report);
  size_t index = 0;
  const json_t *error = NULL;
  json_array_foreach (json_object_get(report, "errors"), index, error) {
    append_error(text, error);
  }
  return g_string_free(text, false);
}
