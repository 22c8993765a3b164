/* Adds up the reports of several heaps. Peaks add too: each heap is memory of its own. */
#include "report.h"
#include "schema.h"

#include <endian.h>
#include <sys/param.h>

struct gt_merger {
  json_t *rows[GT_REPORT_LISTS]; /* each by its identity */
  bool some_checked, some_unchecked;
};

gt_merger *gt_merger_create(void) {
  gt_merger *merger = gt_allocate_array(1, sizeof *merger);
  for (size_t i = 0; i < GT_REPORT_LISTS; i++)
    merger->rows[i] = json_object();
  return merger;
}

json_int_t gt_add_counts(json_int_t a, json_int_t b) {
  json_int_t sum = 0;
  return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

json_int_t gt_total_of(const json_t *report, const char *list, const char *key) {
  json_int_t total = 0;
  GT_FOR_REPORT_ROWS (row, report, list) {
    total = gt_add_counts(total, gt_number_at(row, key));
  }
  return total;
}

size_t gt_count_errors(const json_t *report) {
  size_t count = 0;
  GT_FOR_REPORT_ROWS (error, report, "errors") {
    count += !gt_is_warning(error);
  }
  return count;
}

/* JSON's strings have no zero here, so one ends each. Keys sort as their fields do. */
static void append_text(FILE *key, const char *text) { fwrite(text, 1, strlen(text) + 1, key); }

static void append_number(FILE *key, json_int_t number) {
  uint64_t bytes = htobe64((uint64_t)number);
  fwrite(&bytes, sizeof bytes, 1, key);
}

static void append_identity(FILE *key, const json_t *row, const gt_field *fields) {
  for (const gt_field *field = fields; field->name; field++) {
    if (field->kind == GT_FIELD_TEXT) {
      append_text(key, gt_text_at(row, field->name));
    } else if (field->kind == GT_FIELD_NUMBER) {
      append_number(key, gt_number_at(row, field->name));
    } else if (field->kind == GT_FIELD_FLAG) {
      append_number(key, gt_flag_at(row, field->name));
    } else if (field->kind == GT_FIELD_PLACE) {
      append_text(key, gt_text_at(json_object_get(row, field->name), "file"));
      append_number(key, gt_number_at(json_object_get(row, field->name), "line"));
      append_number(key, gt_number_at(json_object_get(row, field->name), "instruction"));
    }
  }
}

/* A kernel may have overwritten a snapshot's counters, so none is trusted to be 0 or more. */
static json_t *sum_of(const json_t *a, const json_t *b) {
  return json_integer(gt_add_counts(json_integer_value(a), MAX(json_integer_value(b), 0)));
}

static json_t *sum_of_fills(const json_t *a, const json_t *b) {
  json_t *sum = json_array();
  for (size_t i = 0; i < GT_FILL_STEPS; i++)
    json_array_append_new(sum, sum_of(json_array_get(a, i), json_array_get(b, i)));
  return sum;
}

/* `before` is the total so far, or NULL if this is the first such row. */
static void add_row(json_t *total, const json_t *before, const json_t *row,
                    const gt_field *fields) {
  for (const gt_field *field = fields; field->name; field++) {
    const json_t *value = json_object_get(row, field->name);
    const json_t *so_far = json_object_get(before, field->name);
    if (value && field->kind == GT_FIELD_COUNT)
      json_object_set_new(total, field->name, sum_of(so_far, value));
    else if (value && field->kind == GT_FIELD_FILL)
      json_object_set_new(total, field->name, sum_of_fills(so_far, value));
  }
}

static void set_default(json_t *row, const char *key, json_t *value) {
  json_object_update_missing_new(row, json_pack("{so}", key, value));
}

/* What a report says of itself as a whole would be lost in a sum, so it goes into the rows. */
typedef struct origin {
  bool checked;
  bool knows_leaks; /* not if some frees may have gone uncounted */
  size_t heaps;
  json_int_t failed;
} origin;

static origin origin_of(const json_t *report) {
  origin from = {.checked = gt_flag_at(report, "checked"),
                 .heaps = json_array_size(json_object_get(report, "heaps")),
                 .failed = gt_total_of(report, "types", "failed")};
  from.knows_leaks = from.checked;
  GT_FOR_REPORT_ROWS (heap, report, "heaps") {
    from.knows_leaks &= !gt_flag_at(heap, "unprofiled_code");
  }
  return from;
}

static json_t *with_origin(json_t *row, const char *list, const origin *from) {
  json_t *copy = json_copy(row);
  if (strcmp(list, "heaps") == 0) {
    set_default(copy, "checked", json_boolean(from->checked));
    if (from->heaps == 1 || !from->failed)
      set_default(copy, "failed", json_integer(from->failed));
  } else if (json_object_get(row, "live")) {
    set_default(copy, "leaked", json_integer(from->knows_leaks ? gt_number_at(row, "live") : 0));
    set_default(copy, "leaked_bytes",
                json_integer(from->knows_leaks ? gt_number_at(row, "live_bytes") : 0));
  }
  return copy;
}

static void merge_row(json_t *rows, const gt_report_list *list, json_t *row) {
  gt_writer identity;
  gt_start_writing(&identity);
  if (list->keeps_rows_apart)
    append_number(identity.stream, (json_int_t)json_object_size(rows));
  else
    append_identity(identity.stream, row, list->fields);
  GT_AUTOFREE char *key = gt_finish_writing(&identity);
  json_t *before = json_object_getn(rows, key, identity.size);
  if (!before)
    json_object_setn_nocheck(rows, key, identity.size, row);
  add_row(before ? before : row, before, row, list->fields);
}

void gt_merge_report(gt_merger *merger, const json_t *report) {
  origin from = origin_of(report);
  bool is_empty = !from.heaps && !gt_has_rows(report, "types") && !gt_has_rows(report, "buffers");
  merger->some_checked |= from.checked;
  merger->some_unchecked |= from.checked ? gt_flag_at(report, "partly_checked") : !is_empty;
  for (size_t i = 0; i < GT_REPORT_LISTS; i++) {
    GT_FOR_REPORT_ROWS (row, report, gt_report_lists[i].name) {
      json_auto_t *copy = with_origin(row, gt_report_lists[i].name, &from);
      merge_row(merger->rows[i], &gt_report_lists[i], copy);
    }
  }
}

typedef struct keyed_row {
  const char *key;
  size_t key_size;
  json_t *row;
} keyed_row;

static int compare_rows(const void *a, const void *b) {
  static const char *const weights[] = {"live_bytes", "peak_bytes", "slabs"};
  const keyed_row *left = a;
  const keyed_row *right = b;
  for (size_t i = 0; i < GT_LENGTH_OF(weights); i++) {
    json_int_t x = gt_number_at(left->row, weights[i]);
    json_int_t y = gt_number_at(right->row, weights[i]);
    if (x != y)
      return x > y ? -1 : 1;
  }
  return memcmp(left->key, right->key, MIN(left->key_size, right->key_size));
}

static json_t *sorted(json_t *rows) {
  GT_AUTOFREE keyed_row *order = gt_allocate_array(json_object_size(rows), sizeof *order);
  size_t count = 0;
  keyed_row each = {0};
  json_object_keylen_foreach (rows, each.key, each.key_size, each.row) {
    order[count++] = each;
  }
  qsort(order, count, sizeof *order, compare_rows);
  json_t *list = json_array();
  for (size_t i = 0; i < count; i++)
    json_array_append(list, order[i].row);
  return list;
}

/* A count of 0 would claim that somebody had looked. */
static void drop_leaks(json_t *report, const char *list) {
  GT_FOR_REPORT_ROWS (row, report, list) {
    json_object_del(row, "leaked");
    json_object_del(row, "leaked_bytes");
  }
}

json_t *gt_merger_finish(gt_merger *merger) {
  json_t *report = json_pack("{si}", "format", GT_REPORT_FORMAT);
  if (merger->some_checked)
    json_object_set_new(report, "checked", json_true());
  if (merger->some_checked && merger->some_unchecked)
    json_object_set_new(report, "partly_checked", json_true());
  for (size_t i = 0; i < GT_REPORT_LISTS; i++) {
    json_object_set_new(report, gt_report_lists[i].name, sorted(merger->rows[i]));
    json_decref(merger->rows[i]);
    if (!merger->some_checked)
      drop_leaks(report, gt_report_lists[i].name);
  }
  free(merger);
  return report;
}
