#include "layout.h"

#include "runtime-gpu/hlsl/gputoken/checks/abi.h"

static json_t *values_of(json_t *rows) {
  json_t *list = json_array();
  const char *text = NULL;
  json_t *row = NULL;
  json_object_foreach (rows, text, row)
    json_array_append(list, row);
  return list;
}

static json_t *names_of(unsigned wanted) {
  json_t *names = json_pack("[s]", "bounds");
  if (wanted & GT_CHECK_RACES)
    json_array_append_new(names, json_string("races"));
  if (wanted & GT_CHECK_UNINITIALIZED)
    json_array_append_new(names, json_string("uninitialized"));
  if (wanted & GT_CHECK_NAN)
    json_array_append_new(names, json_string("nan"));
  return names;
}

json_t *gt_layout_with_checks(const gt_shader_checks *checks) {
  json_t *layout = checks->heap_layout
                       ? json_deep_copy(checks->heap_layout)
                       : json_pack("{si so}", "format", 0, "source", gt_json_text(checks->name));
  json_object_set_new(layout, "format", json_integer(GTC_LAYOUT_FORMAT));
  json_object_set_new(
      layout, "checks",
      json_pack("{ss sI sI so sI so so}", "form", checks->binding.register_class ? "dxil" : "spirv",
                "space", (json_int_t)checks->binding.space, "register",
                (json_int_t)checks->binding.number, "kinds", names_of(checks->wanted), "proved",
                (json_int_t)checks->proved, "unchecked", values_of(checks->unchecked), "sites",
                values_of(checks->sites)));
  return layout;
}
