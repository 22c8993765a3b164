/* What a site's details mean, for each kind of site. */
#include "errors.h"

static bool is(const json_t *site, const char *key, const char *value) {
  return strcmp(gt_text_at(site, key), value) == 0;
}

static uint32_t detail_of(const json_t *failure, size_t index) {
  return (uint32_t)json_integer_value(json_array_get(json_object_get(failure, "details"), index));
}

/* An index with its top bit set has nearly always been stepped below zero. */
static json_int_t index_of(const json_t *failure, size_t dimension) {
  return (int32_t)detail_of(failure, 2 * dimension);
}

static json_int_t size_of(const json_t *failure, size_t dimension) {
  return detail_of(failure, 2 * dimension + 1);
}

static const json_t *layout_of(const gputoken_shader_checks *checks, const json_t *site,
                               const char *key) {
  return json_array_get(checks->layouts, (size_t)gt_number_at(site, key));
}

static json_t *place_of(const gputoken_shader_checks *checks, const json_t *site) {
  const char *file = *gt_text_at(site, "file")
                         ? gt_text_at(site, "file")
                         : gt_text_at(layout_of(checks, site, "shader"), "source");
  json_t *place = json_pack("{ss sI sO*}", "file", file, "line", gt_number_at(site, "line"),
                            "instruction", json_object_get(site, "instruction"));
  if (*gt_text_at(site, "access") && !is(site, "access", "index"))
    json_object_set_new(place, "access",
                        json_string(is(site, "access", "read") ? "read" : "write"));
  return place;
}

/* Takes `clause`. */
static void add_detail(json_t *row, char *clause) {
  const char *before = gt_text_at(row, "detail");
  json_object_set_new(row, "detail", json_sprintf("%s%s%s", before, *before ? "; " : "", clause));
  free(clause);
}

static void set_index(json_t *row, const json_t *site, const json_t *failure) {
  json_int_t stride = gt_number_at(site, "stride");
  json_object_set_new(row, "offset", json_integer(index_of(failure, 0) * (stride ? stride : 1)));
  if (!stride)
    json_object_set_new(row, "unit",
                        json_string(is(site, "memory", "texture") ? "texel" : "element"));
}

static void set_size(json_t *row, const json_t *site, const json_t *failure) {
  uint64_t stride = gt_number_at(site, "stride") ? (uint64_t)gt_number_at(site, "stride") : 1;
  uint64_t size = (uint64_t)size_of(failure, 0) * stride;
  json_object_set_new(row, "object_size",
                      json_integer(size < INT64_MAX ? (json_int_t)size : INT64_MAX));
}

static char *describe_coordinates(const json_t *site, const json_t *failure) {
  size_t dimensions = (size_t)gt_number_at(site, "dimensions");
  gt_writer text;
  gt_start_writing(&text);
  for (size_t i = 0; i < dimensions; i++)
    fprintf(text.stream, i ? ", %lld" : "the first was at (%lld", index_of(failure, i));
  for (size_t i = 0; i < dimensions; i++)
    fprintf(text.stream, i ? " x %lld" : "), and the size is %lld", size_of(failure, i));
  return gt_finish_writing(&text);
}

static void describe_overflow(json_t *row, const json_t *site, const json_t *failure) {
  if (is(site, "memory", "heap")) {
    add_detail(row, gt_format("the reference is null, so the store was dropped"));
  } else if (gt_number_at(site, "dimensions") > 1) {
    add_detail(row, describe_coordinates(site, failure));
  } else if (is(site, "access", "index") && is(site, "memory", "texture")) {
    add_detail(row, gt_format("it asks for mip level or sample %lld, and the texture has %lld",
                              index_of(failure, 0), size_of(failure, 0)));
  } else if (is(site, "memory", "element")) {
    add_detail(row, gt_format("an index into a member leads to byte %lld of an element of %lld",
                              index_of(failure, 0), size_of(failure, 0)));
  } else {
    set_index(row, site, failure);
    set_size(row, site, failure);
  }
  if (is(site, "access", "append"))
    add_detail(row, gt_format("the index came from the buffer's counter"));
}

static void describe_nan(json_t *row, const json_t *site, const json_t *failure) {
  enum { SINGLE_INFINITY = 0x7f800000, HALF_INFINITY = 0x7c00, DOUBLE_INFINITY = 0x7ff00000 };
  uint32_t bits = detail_of(failure, 1);
  if (!is(site, "memory", "output") && !is(site, "memory", "texture"))
    set_index(row, site, failure);
  if ((bits & INT32_MAX) == SINGLE_INFINITY || (bits & INT32_MAX) == DOUBLE_INFINITY ||
      (bits & ~0x8000U) == HALF_INFINITY)
    add_detail(row, gt_format("the value is an infinity"));
}

/* The other site of a race is in the same shader. */
static const json_t *site_with_tag(const gputoken_shader_checks *checks, const json_t *site,
                                   uint32_t tag) {
  const json_t *part = json_object_get(layout_of(checks, site, "shader"), "checks");
  GT_FOR_REPORT_ROWS (other, part, "sites") {
    if (!is(other, "kind", "race") || gt_number_at(other, "tag") != tag)
      continue;
    GT_AUTOFREE char *key = gt_format("%lld", gt_number_at(other, "key"));
    return json_object_get(checks->sites, key);
  }
  return NULL;
}

static bool comes_later(const json_t *site, const json_t *than) {
  static const char *const keys[] = {"line", "instruction", "key"};
  for (size_t i = 0; i < GT_LENGTH_OF(keys); i++)
    if (gt_number_at(site, keys[i]) != gt_number_at(than, keys[i]))
      return gt_number_at(site, keys[i]) > gt_number_at(than, keys[i]);
  return false;
}

static const char *memory_of(const json_t *site) {
  if (is(site, "memory", "shared") || is(site, "memory", "local") || is(site, "memory", "heap"))
    return gt_text_at(site, "memory");
  return *gt_text_at(site, "memory") ? "resource" : NULL;
}

json_t *gt_error_at_site(const gputoken_shader_checks *checks, const json_t *site,
                         const json_t *failure) {
  const json_t *other =
      is(site, "kind", "race") ? site_with_tag(checks, site, detail_of(failure, 1)) : NULL;
  /* Both sites of a race may record it. It stands at the later one, so that their rows merge. */
  bool swaps = other && comes_later(other, site);
  json_t *row = place_of(checks, swaps ? other : site);
  if (other)
    json_object_set_new(row, "other", place_of(checks, swaps ? site : other));
  json_object_update_new(row, json_pack("{ss ss ss* ss* sI}", "kind", gt_text_at(site, "kind"),
                                        "type", gt_text_at(site, "name"), "severity",
                                        gt_is_warning(site) ? "warning" : NULL, "memory",
                                        memory_of(site), "count", gt_number_at(failure, "count")));

  if (is(site, "kind", "overflow"))
    describe_overflow(row, site, failure);
  else if (is(site, "kind", "nan"))
    describe_nan(row, site, failure);
  else if (is(site, "memory", "shared"))
    set_index(row, site, failure);
  else if (*gt_text_at(site, "text"))
    add_detail(row, gt_format("the condition is '%s'", gt_text_at(site, "text")));
  if (json_object_get(site, "twin"))
    add_detail(row, gt_format("it may instead be in '%s', where a check has the same key",
                              gt_text_at(layout_of(checks, site, "twin"), "source")));
  return row;
}
