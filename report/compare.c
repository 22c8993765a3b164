/* Sets two reports side by side. Types match by name, since lines move and tokens may change. */
#include "report.h"

#include <glib.h>

static void add_counter(json_t *side, const char *key, json_int_t count) {
  json_object_set_new(side, key, json_integer(gt_add_counts(gt_number_at(side, key), count)));
}

static int compare_numbers_in(const void *a, const void *b) {
  return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* Clang names a lambda or an unnamed struct by its place, as in "(lambda at src/a.hip:4:34)". This
 * groups such names by what is left without folders, lines and columns, each group in the order of
 * the source. */
static GHashTable *group_unnamed(const json_t *report, const char *list) {
  g_autoptr(GRegex) place =
      g_regex_new("\\((lambda|unnamed \\w+) at (?:[^()]*/)?([^/]*?):\\d+:\\d+\\)", 0, 0, NULL);
  GHashTable *groups =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  GT_FOR_REPORT_ROWS (type, report, list) {
    const char *name = gt_text_at(type, "name");
    g_autofree char *key = g_regex_replace(place, name, -1, 0, "(\\1 at \\2)", 0, NULL);
    if (!key || strcmp(key, name) == 0)
      continue;
    if (!g_hash_table_contains(groups, key))
      g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
    GPtrArray *group = g_hash_table_lookup(groups, key);
    if (!g_ptr_array_find_with_equal_func(group, name, g_str_equal, NULL))
      g_ptr_array_add(group, (void *)name);
  }
  return groups;
}

/* From the baseline's name for each unnamed type to the name that it has now. A file's lambdas are
 * paired in their order. If it has gained or lost one, that would be a guess, so names must match. */
static json_t *follow_moved_types(const json_t *before, const json_t *after, const char *list) {
  g_autoptr(GHashTable) old_groups = group_unnamed(before, list);
  g_autoptr(GHashTable) new_groups = group_unnamed(after, list);
  g_autoptr(GList) keys = g_hash_table_get_keys(old_groups);
  json_t *renamed = json_object();
  for (const GList *key = keys; key; key = key->next) {
    GPtrArray *old_names = g_hash_table_lookup(old_groups, key->data);
    GPtrArray *new_names = g_hash_table_lookup(new_groups, key->data);
    if (!new_names || new_names->len != old_names->len)
      continue;
    g_ptr_array_sort(old_names, compare_numbers_in);
    g_ptr_array_sort(new_names, compare_numbers_in);
    for (unsigned i = 0; i < old_names->len; i++)
      json_object_set_new(renamed, old_names->pdata[i], json_string(new_names->pdata[i]));
  }
  return renamed;
}

static void add_side(json_t *changes, const json_t *report, const char *list, const char *which,
                     const json_t *renamed) {
  GT_FOR_REPORT_ROWS (type, report, list) {
    const char *name = gt_text_at(type, "name");
    if (json_object_get(renamed, name))
      name = gt_text_at(renamed, name);
    if (!json_object_get(changes, name))
      json_object_set_new(changes, name, json_pack("{s{} s{}}", "before", "after"));
    json_t *side = json_object_get(json_object_get(changes, name), which);
    json_int_t live_bytes = gt_number_at(type, "live_bytes");
    add_counter(side, "allocations", gt_number_at(type, "allocations"));
    add_counter(side, "live", gt_number_at(type, "live"));
    add_counter(side, "live_bytes", live_bytes);
    /* A report need not have peaks, and what is live is the least that one can be. */
    add_counter(side, "peak_bytes", MAX(gt_number_at(type, "peak_bytes"), live_bytes));
  }
}

json_t *gt_compare_reports(const json_t *before, const json_t *after) {
  json_t *comparison = json_object();
  for (size_t i = 0; i < GT_ACCOUNTS; i++) {
    const char *list = gt_accounts[i].types;
    json_auto_t *renamed = follow_moved_types(before, after, list);
    json_t *changes = json_object();
    add_side(changes, after, list, "after", NULL);
    add_side(changes, before, list, "before", renamed);
    json_object_set_new(comparison, list, changes);
  }
  return comparison;
}
