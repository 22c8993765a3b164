#include "report.h"
#include "schema.h"

static bool is_count(const json_t *value) {
  return json_is_integer(value) && json_integer_value(value) >= 0;
}

static bool is_fill(const json_t *value) {
  for (size_t i = 0; i < GT_FILL_STEPS; i++)
    if (!is_count(json_array_get(value, i)))
      return false;
  return json_array_size(value) == GT_FILL_STEPS;
}

static bool is_place(const json_t *value) {
  return json_is_string(json_object_get(value, "file")) && is_count(json_object_get(value, "line"));
}

static bool is_chain(const json_t *value) {
  for (size_t i = 0; i < json_array_size(value); i++)
    if (!is_place(json_array_get(value, i)) ||
        !json_is_string(json_object_get(json_array_get(value, i), "function")))
      return false;
  return json_is_array(value);
}

/* What the value should have been, or NULL if it is that. */
static const char *expectation(gt_field_kind kind, const json_t *value) {
  switch (kind) {
  case GT_FIELD_TEXT:
  case GT_FIELD_EXAMPLE_TEXT:
    return json_is_string(value) ? NULL : "a string";
  case GT_FIELD_FLAG:
    return json_is_boolean(value) ? NULL : "true or false";
  case GT_FIELD_NUMBER:
  case GT_FIELD_COUNT:
  case GT_FIELD_EXAMPLE_SIZE:
    return is_count(value) ? NULL : "a whole number, 0 or more";
  case GT_FIELD_EXAMPLE_OFFSET:
    return json_is_integer(value) ? NULL : "a whole number";
  case GT_FIELD_PLACE:
    return is_place(value) ? NULL : "an object with a \"file\" and a \"line\"";
  case GT_FIELD_CHAIN:
    return is_chain(value) ? NULL : "a list of places, each with a \"function\"";
  case GT_FIELD_FILL:
    return is_fill(value) ? NULL : "a list of five whole numbers";
  }
  return NULL;
}

static char *list_problem(const json_t *report, const gt_report_list *list) {
  const json_t *rows = json_object_get(report, list->name);
  if ((rows || list->required) && !json_is_array(rows))
    return gt_format("$.%s must be a list", list->name);
  for (size_t index = 0; index < json_array_size(rows); index++)
    for (const gt_field *field = list->fields; field->name; field++) {
      const json_t *value = json_object_get(json_array_get(rows, index), field->name);
      const char *expected = value || field->required ? expectation(field->kind, value) : NULL;
      if (expected)
        return gt_format("$.%s[%zu].%s must be %s", list->name, index, field->name, expected);
    }
  return NULL;
}

char *gt_report_problem(const json_t *report) {
  const json_t *checked = json_object_get(report, "checked");
  char *problem =
      checked && !json_is_boolean(checked) ? gt_format("$.checked must be true or false") : NULL;
  for (size_t i = 0; i < GT_REPORT_LISTS && !problem; i++)
    problem = list_problem(report, &gt_report_lists[i]);
  return problem;
}
