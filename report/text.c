/* Reports and comparisons for a terminal. */
#include "report.h"

/* A longer name does not widen the table; its numbers go on the next line. */
enum { COLUMNS = 7, WIDEST_LABEL = 72 };
#define BUFFERS_HEADING "Buffers that the host allocated:\n"

/* A table is a JSON list of its cells, row by row. This takes `text` and frees it. */
static void add_cell(json_t *cells, char *text) {
  json_array_append_new(cells, json_string_nocheck(gt_printable(text)));
  free(text);
}

static json_t *start_table(const char *const headings[COLUMNS]) {
  json_t *cells = json_array();
  for (int i = 0; i < COLUMNS; i++)
    json_array_append_new(cells, json_string(headings[i]));
  return cells;
}

/* A row with no numbers is a remark on the row above, and does not widen the table. */
static bool is_remark(const json_t *cells, size_t cell) {
  return !json_string_length(json_array_get(cells, cell - cell % COLUMNS + 1));
}

static void append_table(FILE *text, const json_t *cells) {
  size_t count = json_array_size(cells);
  GT_AUTOFREE size_t *widths = gt_allocate_array(count, sizeof *widths);
  size_t columns[COLUMNS] = {0};
  for (size_t i = 0; i < count; i++) {
    widths[i] = gt_text_width(json_string_value(json_array_get(cells, i)));
    if (!is_remark(cells, i) && widths[i] <= WIDEST_LABEL && widths[i] > columns[i % COLUMNS])
      columns[i % COLUMNS] = widths[i];
  }
  for (size_t i = 0; i < count; i++) {
    const char *cell = json_string_value(json_array_get(cells, i));
    int padding = (int)columns[i % COLUMNS] - (int)widths[i];
    if (is_remark(cells, i))
      fprintf(text, "%s%s", cell, i % COLUMNS ? "" : "\n");
    else if (i % COLUMNS)
      fprintf(text, "  %*s%s%s", padding, "", cell, i % COLUMNS == COLUMNS - 1 ? "\n" : "");
    else if (padding < 0)
      fprintf(text, "%s\n%*s", cell, (int)columns[0], "");
    else
      fprintf(text, "%s%*s", cell, padding, "");
  }
}

static char *format_counter(const char *key, json_int_t value) {
  return gt_ends_with(key, "_bytes") ? gt_format_bytes(value) : gt_format("%lld", value);
}

static void add_usage(json_t *cells, char *label, const json_t *row, const char *last) {
  const char *keys[COLUMNS - 1] = {"allocations", "frees", "failed", "live", "live_bytes", last};
  add_cell(cells, label);
  for (size_t i = 0; i < GT_LENGTH_OF(keys); i++)
    add_cell(cells, json_object_get(row, keys[i])
                        ? format_counter(keys[i], gt_number_at(row, keys[i]))
                        : gt_format("-"));
}

/* The wrappers and containers between a site's line and the allocation itself. */
static void add_chain(json_t *cells, const json_t *site) {
  GT_FOR_REPORT_ROWS (step, site, "chain") {
    GT_AUTOFREE char *place = gt_describe_place(step);
    const char *slash = strrchr(place, '/');
    add_cell(cells, gt_format("    through %s at %s", gt_text_at(step, "function"),
                              slash ? slash + 1 : place));
    for (int i = 1; i < COLUMNS; i++)
      add_cell(cells, gt_format("%s", ""));
  }
}

static char *type_key(const json_t *row, const char *name) {
  return gt_format("%s %s", gt_text_at(row, "token"), gt_text_at(row, name));
}

/* Whether the report's counters would show any allocation that was made. */
static bool counts_everything(const json_t *report) {
  GT_FOR_REPORT_ROWS (heap, report, "heaps") {
    if (gt_flag_at(heap, "unprofiled_code") || gt_flag_at(heap, "unread"))
      return false;
  }
  return true;
}

/* A buffer in the device's own memory is the rule, so only the others say where they are. */
static char *label_site(const json_t *site) {
  GT_AUTOFREE char *place = gt_describe_place(site);
  const char *memory = gt_text_at(site, "memory");
  return *memory && strcmp(memory, "device") != 0 ? gt_format("  %s (%s)", place, memory)
                                                  : gt_format("  %s", place);
}

/* Each type, and under it the lines that allocate it. */
static void append_usage(FILE *text, const json_t *report, const gt_account *account) {
  /* A shader's heap knows no peaks. */
  const json_t *first = json_array_get(json_object_get(report, account->types), 0);
  bool wanted = json_object_get(first, "wanted_bytes") && !json_object_get(first, "peak_bytes");
  const char *last = wanted ? "wanted_bytes" : "peak_bytes";
  json_auto_t *cells =
      start_table((const char *[]){"type and line", "allocations", "frees", "failed", "live",
                                   "live bytes", wanted ? "wanted bytes" : "peak bytes"});
  json_auto_t *sites = json_object();
  GT_FOR_REPORT_ROWS (site, report, account->sites) {
    GT_AUTOFREE char *key = type_key(site, "type");
    gt_add_to_group(sites, key, site);
  }
  GT_FOR_REPORT_ROWS (type, report, account->types) {
    GT_AUTOFREE char *key = type_key(type, "name");
    add_usage(cells, gt_format("%s", gt_text_at(type, "name")), type, last);
    GT_FOR_REPORT_ROWS (site, sites, key) {
      add_usage(cells, label_site(site), site, last);
      add_chain(cells, site);
    }
  }
  append_table(text, cells);
}

static void append_accounts(FILE *text, const json_t *report) {
  if (gt_has_rows(report, "types"))
    append_usage(text, report, &gt_accounts[GT_BLOCKS]);
  if (gt_has_rows(report, "buffer_types")) {
    fputs(BUFFERS_HEADING, text);
    append_usage(text, report, &gt_accounts[GT_BUFFERS]);
  }
  /* Checks have something to say of code that allocates nothing. */
  if (!gt_has_rows(report, "types") && !gt_has_rows(report, "buffer_types") &&
      !gt_has_rows(report, "coverage") && counts_everything(report))
    fputs("Nothing was allocated on the device.\n", text);
}

/* Takes `line` and frees it. */
static void append_line(FILE *text, char *line) {
  fprintf(text, "%s\n", gt_printable(line));
  free(line);
}

static void append_finding(FILE *text, const json_t *finding) {
  GT_AUTOFREE char *place = gt_describe_place(finding);
  append_line(text, gt_format("%s: %s: %s [%s]", place, gt_text_at(finding, "severity"),
                              gt_text_at(finding, "message"), gt_text_at(finding, "rule")));
  GT_FOR_REPORT_ROWS (note, finding, "notes") {
    GT_AUTOFREE char *note_place = gt_describe_place(note);
    append_line(text, gt_format("%s: note: %s", note_place, gt_text_at(note, "message")));
  }
}

char *gt_report_as_text(const json_t *report) {
  gt_writer writer;
  gt_start_writing(&writer);
  FILE *text = writer.stream;
  GT_AUTOFREE char *heaps = gt_describe_heaps(report);
  if (*heaps)
    append_line(text, gt_format("%s", heaps));
  append_accounts(text, report);

  json_t *advice = gt_report_advice(report);
  for (size_t i = 0; i < json_array_size(advice); i++)
    append_line(text, gt_format("%s: %s", gt_text_at(json_array_get(advice, i), "severity"),
                                gt_text_at(json_array_get(advice, i), "text")));
  json_decref(advice);

  json_auto_t *findings = gt_leak_findings(report);
  json_auto_t *errors = gt_error_findings(report);
  json_array_extend(findings, errors);
  for (size_t i = 0; i < json_array_size(findings); i++)
    append_finding(text, json_array_get(findings, i));
  return gt_finish_writing(&writer);
}

static void add_change(json_t *cells, const json_t *pair, const char *key) {
  json_int_t before = gt_number_at(json_object_get(pair, "before"), key);
  json_int_t after = gt_number_at(json_object_get(pair, "after"), key);
  GT_AUTOFREE char *size = format_counter(key, llabs(after - before));
  add_cell(cells, format_counter(key, after));
  add_cell(cells,
           after == before ? gt_format("=") : gt_format("%c%s", after > before ? '+' : '-', size));
}

static void append_changes(FILE *text, json_t *changes) {
  json_auto_t *cells = start_table((const char *[]){"type", "allocations", "change", "live bytes",
                                                    "change", "peak bytes", "change"});
  const char *name = NULL;
  const json_t *pair = NULL;
  json_object_foreach (changes, name, pair) {
    const char *remark = json_object_size(json_object_get(pair, "before")) ? "" : " (new)";
    if (!json_object_size(json_object_get(pair, "after")))
      remark = " (gone)";
    add_cell(cells, gt_format("%s%s", name, remark));
    add_change(cells, pair, "allocations");
    add_change(cells, pair, "live_bytes");
    add_change(cells, pair, "peak_bytes");
  }
  append_table(text, cells);
}

char *gt_comparison_as_text(json_t *comparison) {
  json_t *blocks = json_object_get(comparison, gt_accounts[GT_BLOCKS].types);
  json_t *buffers = json_object_get(comparison, gt_accounts[GT_BUFFERS].types);
  gt_writer writer;
  gt_start_writing(&writer);
  if (json_object_size(blocks) || !json_object_size(buffers))
    append_changes(writer.stream, blocks);
  if (json_object_size(buffers)) {
    fputs(BUFFERS_HEADING, writer.stream);
    append_changes(writer.stream, buffers);
  }
  return gt_finish_writing(&writer);
}
