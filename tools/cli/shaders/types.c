/* Tokens for the types that a shader declares. gputoken/shader/types.hlsli is the other half. */
#include "compile.h"
#include "passes/tokens/sites.h"
#include "report/report.h"
#include "runtime-host/shader/heap.h"

/* A typedef's line in a syntax tree ends with the type, with every argument spelled out. */
#define NUMBER "(\\d+)U?, "
#define RECORD                                                                                     \
  "TypedefDecl .* gputoken_type_\\d+ .*'(?:struct )?gputoken_type_record<" NUMBER NUMBER NUMBER    \
      NUMBER NUMBER NUMBER "(.*?) ?>'\r?$"
enum { PLACE = 1, SIZE, ID, REGISTER, SPACE, CHECKED, NAME };

static uint32_t source_number(const gt_shader_job *job) {
  g_autofree char *name = g_path_get_basename(gt_dxc_value(job->options, ""));
  return 1 + g_str_hash(name) % (UINT32_MAX >> GTS_LINE_BITS);
}

bool gt_define_heap_options(gt_shader_job *job) {
  const gputoken_options *options = job->invocation->options;
  if (options->max_tokens > UINT32_MAX)
    return GT_SAY(job->invocation, ERROR,
                  "a shader's tokens have 32 bits, so --max-tokens is at most 4294967295");
  g_autofree char *include = gt_own_file("include");
  gt_add_dxc_option(job->options, "I", include);
  gt_add_dxc_define(job->options, "GPUTOKEN_SOURCE=%uU", source_number(job));
  if (options->checked)
    gt_add_dxc_define(job->options, "GPUTOKEN_CHECKED=1");
  if (options->profile)
    gt_add_dxc_define(job->options, "GPUTOKEN_PROFILE=1");
  return true;
}

static json_int_t number_in(const GMatchInfo *match, int group) {
  g_autofree char *digits = g_match_info_fetch(match, group);
  return g_ascii_strtoll(digits, NULL, 10);
}

/* As Clang spells it for HIP. DXC writes "> >", and has another name for a 64-bit integer. */
static char *name_in(const GMatchInfo *match) {
  g_autofree char *given = g_match_info_fetch(match, NAME);
  GString *name = g_string_new(given);
  g_string_replace(name, " >", ">", 0);
  g_string_replace(name, "long long", "long", 0);
  return g_string_free(name, false);
}

/* No type of HLSL holds a pointer. */
static uint64_t token_of(const gputoken_options *options, const char *name) {
  uint64_t limit = options->max_tokens ? options->max_tokens : UINT32_MAX;
  return gt_hash_token(options->mode, limit, name, strlen(name), false);
}

static void check_type(const gt_shader_job *job, const json_t *types, const char *name,
                       const char *token, bool is_hashed) {
  const gputoken_options *options = job->invocation->options;
  gputoken_diagnostic where = {.file = gt_dxc_value(job->options, ""), .rule = "token"};
  if (is_hashed && options->mode != GT_TYPE_HASH && options->mode != GT_POINTER_SPLIT)
    gt_report(&job->invocation->diagnostics, where,
              "shaders share a heap, so the token of '%s' cannot come from --mode=%s", name,
              gt_mode_names[options->mode]);
  bool may_share = is_hashed && options->max_tokens && options->max_tokens < UINT32_MAX;
  for (size_t i = 0; i < json_array_size(types) && !may_share; i++) {
    const json_t *other = json_array_get(types, i);
    if (strcmp(gt_text_at(other, "token"), token) == 0 &&
        strcmp(gt_text_at(other, "name"), name) != 0)
      gt_report(&job->invocation->diagnostics, where,
                "'%s' and '%s' both have the token %s; give one another with GPUTOKEN_TYPE_ID",
                gt_text_at(other, "name"), name, token);
  }
}

static void add_type(const gt_shader_job *job, json_t *layout, const GMatchInfo *match) {
  json_t *types = json_object_get(layout, "types");
  g_autofree char *name = name_in(match);
  bool is_hashed = number_in(match, ID) == UINT32_MAX;
  g_autofree char *token =
      g_strdup_printf("%lld", is_hashed ? (json_int_t)token_of(job->invocation->options, name)
                                        : number_in(match, ID));
  check_type(job, types, name, token, is_hashed);
  size_t earlier = json_is_true(json_object_get(layout, "counters")) ? json_array_size(types) : 0;
  json_array_append_new(types, json_pack("{so ss sI sI sI}", "name", gt_json_text(name), "token",
                                         token, "size", number_in(match, SIZE), "register",
                                         number_in(match, REGISTER) + (json_int_t)earlier, "place",
                                         number_in(match, PLACE)));
}

/* DXC crashes if it is asked both for the tree and for SPIR-V with debug information. */
char *gt_dump_syntax_tree(const gt_shader_job *job) {
  const char *unwanted = GT_OUTPUT_OPTIONS " WX";
  if (gt_dxc_value(job->options, "spirv"))
    unwanted = GT_OUTPUT_OPTIONS " WX Zi fspv-debug=*";
  g_autoptr(GArray) options = gt_dxc_options_without(job->options, unwanted);
  gt_add_dxc_define(options, "GPUTOKEN_LIST_TYPES");
  gt_add_dxc_profile(options);
  if (job->dxc) {
    gt_add_dxc_option(options, "ast-dump", NULL);
  } else {
    gt_add_dxc_option(options, "Xclang", "-ast-dump");
    gt_add_dxc_option(options, "Xclang", "-ast-dump-filter=gputoken_type_");
    gt_add_dxc_option(options, "Vd", NULL);
  }
  return gt_ask_compiler(job, options);
}

json_t *gt_layout_from_tree(const gt_shader_job *job, const char *tree) {
  g_autoptr(GRegex) record = g_regex_new(RECORD, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(record, tree, 0, &match))
    return NULL;
  bool counters = !job->dxc && !gt_dxc_value(job->options, "spirv");
  json_t *layout = json_pack("{si so si sI sb sb s[]}", "format", GT_LAYOUT_FORMAT, "source",
                             gt_json_text(gt_dxc_value(job->options, "")), "source_number",
                             source_number(job), "space", number_in(match, SPACE), "counters",
                             counters, "checked", number_in(match, CHECKED) != 0, "types");
  do
    add_type(job, layout, match);
  while (g_match_info_next(match, NULL));
  return layout;
}

void gt_define_tokens(gt_shader_job *job, const json_t *layout) {
  gt_add_dxc_define(job->options, "GPUTOKEN_TOKENS");
  GT_FOR_REPORT_ROWS (type, layout, "types") {
    json_int_t place = gt_number_at(type, "place");
    gt_add_dxc_define(job->options, "GPUTOKEN_TOKEN_%lld=%sU", place, gt_text_at(type, "token"));
    gt_add_dxc_define(job->options, "GPUTOKEN_REGISTER_%lld=%lld", place,
                      gt_number_at(type, "register"));
    json_object_del(type, "place");
  }
}
