#include "edits.h"

typedef struct edit {
  gt_ptx_span span;
  char *text;
} edit;

GArray *gt_ptx_new_edits(void) { return g_array_new(false, false, sizeof(edit)); }

void gt_ptx_replace(GArray *edits, gt_ptx_span span, char *text) {
  g_array_append_vals(edits, &(edit){span, text}, 1);
}

void gt_ptx_insert(GArray *edits, const char *place, char *text) {
  gt_ptx_replace(edits, (gt_ptx_span){place, place}, text);
}

static int compare_edits(const void *first, const void *second) {
  const edit *a = first;
  const edit *b = second;
  return (a->span.start > b->span.start) - (a->span.start < b->span.start);
}

void gt_ptx_apply(GString *text, GArray *edits) {
  g_array_sort(edits, compare_edits);
  g_autoptr(GString) result = g_string_sized_new(text->len);
  const char *done = text->str;
  for (unsigned i = 0; i < edits->len; i++) {
    edit *each = &g_array_index(edits, edit, i);
    g_string_append_len(result, done, each->span.start - done);
    g_string_append(result, each->text ? each->text : "");
    g_free(each->text);
    done = each->span.end;
  }
  g_string_append_len(result, done, text->str + text->len - done);
  g_string_append_len(g_string_truncate(text, 0), result->str, (gssize)result->len);
}
