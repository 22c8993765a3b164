/* Learns the shaders' sites from their layouts. docs/shader-checks.md gives the format. */
#include "../layout_file.h"
#include "checks.h"

#include <errno.h>
#include <fts.h>
#include <unistd.h>

gputoken_shader_checks *gputoken_shader_checks_create(void) {
  gputoken_shader_checks *checks = gt_allocate_array(1, sizeof *checks);
  *checks = (gputoken_shader_checks){json_array(), json_object(), json_object(), json_object()};
  gt_start_writing(&checks->printed);
  return checks;
}

void gputoken_shader_checks_dispose(gputoken_shader_checks *checks) {
  if (!checks)
    return;
  json_decref(checks->layouts);
  json_decref(checks->sites);
  json_decref(checks->failures);
  json_decref(checks->root_descriptors);
  free(gt_finish_writing(&checks->printed));
  free(checks->saved_at);
  free(checks->error);
  free(checks);
}

const char *gputoken_shader_checks_error(const gputoken_shader_checks *checks) {
  return checks->error ? checks->error : "";
}

static char *problem_with_site(json_t *site) {
  json_int_t key = 0;
  json_int_t line = 0;
  json_int_t instruction = 0;
  json_int_t stride = 0;
  json_int_t dimensions = 1;
  json_error_t error;
  if (json_unpack_ex(site, &error, JSON_VALIDATE_ONLY, "{ss}", "kind") != 0 ||
      json_unpack_ex(site, &error, 0, "{sI s?I s?I s?I s?I}", "key", &key, "line", &line,
                     "instruction", &instruction, "stride", &stride, "dimensions",
                     &dimensions) != 0)
    return gt_format("a site in the layout is wrong: %s", error.text);
  if (!key || !gt_is_word(key) || !gt_is_word(line) || !gt_is_word(instruction) ||
      !gt_is_word(stride) || dimensions < 1 || dimensions > GTC_DETAIL_WORDS / 2)
    return gt_format("the site with the key %lld has a number out of range", key);
  return NULL;
}

static char *problem_with_checks(const gputoken_shader_checks *checks, json_t *part) {
  json_int_t space = 0;
  json_int_t number = 0;
  json_error_t error;
  if (json_unpack_ex(part, &error, 0, "{sI sI s[] s[] s[]}", "space", &space, "register", &number,
                     "kinds", "unchecked", "sites") != 0)
    return gt_format("the layout's checks are wrong: %s", error.text);
  if (!gt_is_word(space) || !gt_is_word(number))
    return gt_format("the check buffer's space or register is out of range");
  if (checks->has_binding && (space != checks->space || number != checks->register_number))
    return gt_format("this shader has the check buffer at register %lld of space %lld, and an "
                     "earlier one at register %u of space %u",
                     number, space, checks->register_number, checks->space);
  GT_FOR_REPORT_ROWS (site, part, "sites") {
    char *problem = problem_with_site(site);
    if (problem)
      return problem;
  }
  return NULL;
}

static bool is_known(const gputoken_shader_checks *checks, const json_t *layout) {
  for (size_t i = 0; i < json_array_size(checks->layouts); i++)
    if (json_equal(json_object_get(json_array_get(checks->layouts, i), "source"),
                   json_object_get(layout, "source")) &&
        json_equal(json_array_get(checks->layouts, i), layout))
      return true;
  return false;
}

/* Keys are hashes, so among thousands of shaders two may have the same. The report then says so. */
static void enter_site(gputoken_shader_checks *checks, json_t *site) {
  GT_AUTOFREE char *key = gt_format("%lld", gt_number_at(site, "key"));
  json_int_t shader = (json_int_t)json_array_size(checks->layouts);
  json_t *earlier = json_object_get(checks->sites, key);
  if (earlier) {
    json_object_set_new(earlier, "twin", json_integer(shader));
    return;
  }
  json_t *entered = json_copy(site);
  json_object_del(entered, "twin");
  json_object_set_new(entered, "shader", json_integer(shader));
  json_object_set_new(checks->sites, key, entered);
}

static char *enter_layout(gputoken_shader_checks *checks, json_t *layout) {
  json_t *part = json_object_get(layout, "checks");
  char *problem = part ? problem_with_checks(checks, part) : NULL;
  if (problem || is_known(checks, layout))
    return problem;
  if (part) {
    checks->has_binding = true;
    checks->space = (uint32_t)gt_number_at(part, "space");
    checks->register_number = (uint32_t)gt_number_at(part, "register");
  }
  GT_FOR_REPORT_ROWS (site, part, "sites")
    enter_site(checks, site);
  json_array_append(checks->layouts, layout);
  return NULL;
}

bool gputoken_shader_checks_add_layout(gputoken_shader_checks *checks, const char *text,
                                       size_t size) {
  char *problem = NULL;
  json_auto_t *layout = gt_parse_layout(text, size, &problem);
  if (layout)
    problem = enter_layout(checks, layout);
  return !problem || gt_checks_fail(checks, problem);
}

bool gputoken_shader_checks_add_shader(gputoken_shader_checks *checks, const char *path) {
  GT_AUTOFREE char *beside = gt_format("%s" GPUTOKEN_LAYOUT_SUFFIX, path);
  GT_AUTOFREE char *problem = NULL;
  /* A shader with no heap and no checks has no layout. */
  bool is_plain = access(path, F_OK) == 0 && access(beside, F_OK) != 0;
  json_auto_t *layout = is_plain
                            ? json_pack("{so}", "source", gt_json_from_bytes(path, strlen(path)))
                            : gt_load_layout(beside, &problem);
  if (layout)
    problem = enter_layout(checks, layout);
  return !problem || gt_checks_fail(checks, gt_format("%s: %s", beside, problem));
}

static int compare_names(const FTSENT **a, const FTSENT **b) {
  return strcmp((*a)->fts_name, (*b)->fts_name);
}

static char *enter_if_of_form(gputoken_shader_checks *checks, const FTSENT *file, const char *form,
                              size_t *count) {
  if (file->fts_info == FTS_DNR || file->fts_info == FTS_NS || file->fts_info == FTS_ERR)
    return gt_format("%s", strerror(file->fts_errno));
  if (file->fts_info != FTS_F || !gt_ends_with(file->fts_name, GPUTOKEN_LAYOUT_SUFFIX))
    return NULL;
  char *problem = NULL;
  json_auto_t *layout = gt_load_layout(file->fts_path, &problem);
  if (strcmp(gt_text_at(json_object_get(layout, "checks"), "form"), form) != 0)
    return problem;
  ++*count;
  return enter_layout(checks, layout);
}

bool gputoken_shader_checks_add_folder(gputoken_shader_checks *checks, const char *path,
                                       const char *form) {
  FTS *tree = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL | FTS_NOCHDIR, compare_names);
  if (!tree)
    return gt_checks_fail(checks, gt_format("%s: %s", path, strerror(errno)));
  size_t count = 0;
  bool is_read = true;
  for (const FTSENT *file = NULL; is_read && (file = fts_read(tree));) {
    GT_AUTOFREE char *problem = enter_if_of_form(checks, file, form, &count);
    is_read = !problem || gt_checks_fail(checks, gt_format("%s: %s", file->fts_path, problem));
  }
  fts_close(tree);
  if (is_read && !count)
    return gt_checks_fail(
        checks, gt_format("%s: no shader there was built with --checked, as %s", path, form));
  return is_read;
}

bool gputoken_shader_checks_binding(const gputoken_shader_checks *checks, uint32_t *space,
                                    uint32_t *register_number) {
  if (checks->has_binding) {
    *space = checks->space;
    *register_number = checks->register_number;
  }
  return checks->has_binding;
}

void gputoken_shader_checks_ignore_root_descriptor(gputoken_shader_checks *checks,
                                                   char register_class, uint32_t register_number,
                                                   uint32_t space) {
  GT_AUTOFREE char *spelled = gt_format("%c%u, space%u", register_class, register_number, space);
  json_object_set_new(checks->root_descriptors, spelled, json_true());
}

void gputoken_shader_checks_include_heap(gputoken_shader_checks *checks,
                                         const gputoken_shader_heap *heap) {
  checks->heap = heap;
}
