#include "from_profile.h"

#include "report.h"
#include "runtime-gpu/abi/site_text.h"
#include "schema.h"

#include <inttypes.h>

json_t *gt_start_heap_report(const char *device, uint64_t bytes) {
  return json_pack("{si s[{so sI}] s[] s[] s[] s[]}", "format", GT_REPORT_FORMAT, "heaps", "device",
                   gt_json_from_bytes(device, strlen(device)), "bytes", (json_int_t)bytes, "types",
                   "sites", "errors", "partitions");
}

static json_t *type_name(const gt_call_names *names) {
  if (!names || !names->text)
    return json_string(names ? "(unnamed)" : "(other)");
  return *names->text ? gt_json_from_bytes(names->text, names->size) : json_string(GT_UNTYPED);
}

static json_t *file_name(const gt_call_names *names) {
  size_t start = names->text ? strnlen(names->text, names->size) + 1 : SIZE_MAX;
  return start < names->size ? gt_json_from_bytes(names->text + start, names->size - start)
                             : json_string("");
}

/* One of the optional parts that follow the type and the file, or NULL. */
static json_t *tagged_part(const gt_call_names *names, char tag) {
  if (!names || !names->text)
    return NULL;
  size_t at = 0;
  for (int part = 0; at < names->size; part++) {
    if (part >= 2 && names->text[at] == tag)
      return gt_json_from_bytes(names->text + at + 1, names->size - at - 1);
    if (part >= 2 && (part > 2 || names->text[at] != GT_TEXT_HOME))
      break;
    at += strnlen(names->text + at, names->size - at) + 1;
  }
  return NULL;
}

static json_t *chain_of(const gt_call_names *names) {
  json_auto_t *part = tagged_part(names, GT_TEXT_CHAIN);
  if (!part)
    return NULL;
  GT_AUTOFREE char *text = gt_format("%s", json_string_value(part));
  json_t *chain = json_array();
  for (char *rest = text; rest && *rest;) {
    char *step = strsep(&rest, "\n");
    const char *function = strsep(&step, "\t");
    const char *line = strsep(&step, "\t");
    if (step)
      json_array_append_new(chain,
                            json_pack("{ss ss sI}", "function", function, "file", step, "line",
                                      (json_int_t)(uint32_t)strtoul(line, NULL, 10)));
  }
  return chain;
}

json_t *gt_with_place(json_t *row, const gt_call_names *names) {
  json_object_set_new(row, "file", file_name(names));
  json_object_set_new(row, "line", json_integer(names->line));
  return row;
}

static json_t *usage_row(const char *key, const gt_call_names *names, const gt_counters *counters) {
  return json_pack(
      "{so so* so sI sI sI sI sI sI}", key, type_name(names), "home",
      tagged_part(names, GT_TEXT_HOME), "token", json_sprintf("%" PRIu64, counters->token),
      "allocations", (json_int_t)counters->allocations, "frees", (json_int_t)counters->frees,
      "failed", (json_int_t)counters->failed, "live",
      (json_int_t)(counters->allocations - counters->frees), "live_bytes",
      (json_int_t)counters->live_bytes, "peak_bytes", (json_int_t)counters->peak_bytes);
}

void gt_add_type_row(json_t *report, const gt_call_names *names, const gt_counters *counters) {
  json_array_append_new(json_object_get(report, "types"), usage_row("name", names, counters));
}

void gt_add_site_row(json_t *report, const gt_call_names *names, const gt_counters *counters) {
  json_t *row = gt_with_place(usage_row("type", names, counters), names);
  json_t *chain = chain_of(names);
  if (chain)
    json_object_set_new(row, "chain", chain);
  json_array_append_new(json_object_get(report, "sites"), row);
}

static void name_by_home(json_t *row, const char *key, const json_t *homes_by_name) {
  const char *name = gt_text_at(row, key);
  const char *home = gt_text_at(row, "home");
  if (*home && json_object_size(json_object_get(homes_by_name, name)) > 1)
    json_object_set_new(row, key, json_sprintf("%s (in %s)", name, home));
  json_object_del(row, "home");
}

void gt_tell_types_apart(json_t *report) {
  json_auto_t *homes_by_name = json_object();
  GT_FOR_REPORT_ROWS (type, report, "types") {
    const char *name = gt_text_at(type, "name");
    if (!json_object_get(homes_by_name, name))
      json_object_set_new(homes_by_name, name, json_object());
    json_object_set_new(json_object_get(homes_by_name, name), gt_text_at(type, "home"),
                        json_true());
  }
  GT_FOR_REPORT_ROWS (type, report, "types") {
    name_by_home(type, "name", homes_by_name);
  }
  GT_FOR_REPORT_ROWS (site, report, "sites") {
    name_by_home(site, "type", homes_by_name);
  }
}

json_t *gt_add_error_row(json_t *report, const gt_heap_error *error) {
  json_t *row = json_pack("{ss so sI}", "kind", error->kind, "type",
                          error->allocated ? type_name(error->allocated) : json_string(""), "count",
                          (json_int_t)error->count);
  if (error->allocated)
    json_object_set_new(row, "allocated", gt_with_place(json_object(), error->allocated));
  if (error->freed)
    json_object_set_new(row, "freed", gt_with_place(json_object(), error->freed));
  json_array_append_new(json_object_get(report, "errors"), gt_with_place(row, &error->at));
  return row;
}

static void increase(json_t *row, const char *key, json_int_t more) {
  json_object_set_new(row, key, json_integer(gt_number_at(row, key) + more));
}

/* Neighbouring slabs mostly have one owner, so the search starts with the latest row. */
static json_t *partition_row(json_t *partitions, const char *token) {
  for (size_t i = json_array_size(partitions); i-- > 0;)
    if (strcmp(gt_text_at(json_array_get(partitions, i), "token"), token) == 0)
      return json_array_get(partitions, i);
  json_t *row = json_pack("{ss si si s[iiiii]}", "token", token, "slabs", 0, "used_bytes", 0,
                          "fill", 0, 0, 0, 0, 0);
  json_array_append_new(partitions, row);
  return row;
}

void gt_add_slab(json_t *report, const gt_slab_usage *slab) {
  GT_AUTOFREE char *token = slab->shared ? gt_format("shared") : gt_format("%" PRIu64, slab->token);
  json_t *row = partition_row(json_object_get(report, "partitions"), token);
  uint32_t used = slab->used_bytes < slab->bytes ? slab->used_bytes : slab->bytes;
  increase(row, "slabs", 1);
  increase(row, "used_bytes", used);
  json_t *step = json_array_get(json_object_get(row, "fill"),
                                (used * (GT_FILL_STEPS - 1) + slab->bytes - 1) / slab->bytes);
  json_integer_set(step, json_integer_value(step) + 1);

  json_t *heap = json_array_get(json_object_get(report, "heaps"), 0);
  increase(heap, "empty_slabs", !used);
  if (slab->shared)
    json_object_set_new(heap, "shared_partitions", json_true());
}
