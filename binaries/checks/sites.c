#include "sites.h"

#include "passes/tokens/tokens.h"
#include "report/report.h"

#include <assert.h>

/* A key has this bit, so it is never 0, and starts without the next, so it cannot wrap. */
#define KEY_BIT (UINT32_C(1) << 31)
#define HASH_BITS ((UINT32_C(1) << 30) - 1)

static const char *const kind_names[] = {
    [GT_SITE_OVERFLOW] = "overflow", [GT_SITE_RACE] = "race",
    [GT_SITE_NAN] = "nan",           [GT_SITE_UNINITIALIZED] = "uninitialized",
    [GT_SITE_ASSERT] = "assert",     [GT_SITE_PRINT] = "printf"};

static const char *const access_names[] = {[GT_ACCESS_READ] = "read",
                                           [GT_ACCESS_WRITE] = "write",
                                           [GT_ACCESS_ATOMIC] = "atomic",
                                           [GT_ACCESS_APPEND] = "append",
                                           [GT_ACCESS_INDEX] = "index"};

static const char *const memory_names[] = {
    [GT_MEMORY_BUFFER] = "buffer",       [GT_MEMORY_TEXTURE] = "texture",
    [GT_MEMORY_CONSTANTS] = "constants", [GT_MEMORY_RESOURCE_ARRAY] = "resources",
    [GT_MEMORY_SHARED] = "shared",       [GT_MEMORY_LOCAL] = "local",
    [GT_MEMORY_OUTPUT] = "output",       [GT_MEMORY_HEAP] = "heap",
    [GT_MEMORY_ELEMENT] = "element"};

/* The options count too, since they change which sites there are. */
static uint32_t first_key_of(const gputoken_options *options, const char *name, const void *bytes,
                             size_t size) {
  g_autofree char *spelled = gt_write_options(options);
  g_autofree char *base_name = g_path_get_basename(name);
  uint64_t hash = gt_hash_token(GT_TYPE_HASH, UINT64_MAX, bytes, size, false) ^
                  g_str_hash(spelled) ^ (uint64_t)g_str_hash(base_name) * GTC_SCATTER;
  return KEY_BIT | (hash & HASH_BITS);
}

gt_check_binding gt_check_buffer_binding(const gputoken_options *options,
                                         gputoken_binary_format format) {
  bool is_dxil = format == GPUTOKEN_DXIL;
  uint32_t space = is_dxil ? GTC_DEFAULT_SPACE : GTC_DEFAULT_SET;
  if (gt_option_given(options, "check-space"))
    space = (uint32_t)options->check_space;
  return (gt_check_binding){is_dxil ? 'u' : 0, space, (uint32_t)options->check_register};
}

gt_shader_checks *gt_shader_checks_create(const gputoken_options *options,
                                          gputoken_binary_format format, const char *name,
                                          const void *bytes, size_t size) {
  gt_shader_checks *checks = g_new(gt_shader_checks, 1);
  *checks = (gt_shader_checks){.options = options,
                               .wanted = options->checks,
                               .binding = gt_check_buffer_binding(options, format),
                               .first_key = first_key_of(options, name, bytes, size),
                               .name = g_strdup(name),
                               .sites = json_object(),
                               .unchecked = json_object()};
  return checks;
}

void gt_shader_checks_free(gt_shader_checks *checks) {
  if (!checks)
    return;
  g_free(checks->name);
  json_decref(checks->sites);
  json_decref(checks->unchecked);
  g_free(checks);
}

static void set_text(json_t *row, const char *key, const char *text) {
  if (text && *text)
    json_object_set_new(row, key, gt_json_text(text));
}

static void set_number(json_t *row, const char *key, uint32_t number) {
  if (number)
    json_object_set_new(row, key, json_integer(number));
}

/* DXC puts "./" before an include. Under Wine, it sees the root folder as the drive Z. */
static const char *as_the_user_named(const char *file) {
  return file + (g_str_has_prefix(file, "./") || g_str_has_prefix(file, "Z:/") ? 2 : 0);
}

static void set_place(json_t *row, gt_check_place place) {
  if (!place.file || !place.line) {
    set_number(row, "instruction", place.instruction);
    return;
  }
  set_text(row, "file", as_the_user_named(place.file));
  set_number(row, "line", place.line);
  set_number(row, "column", place.column);
}

/* `rows` has each row under its own text, in the order of their coming. Takes `row`, and returns the
 * one that is kept. */
static json_t *intern(json_t *rows, json_t *row) {
  GT_AUTOFREE char *text = json_dumps(row, JSON_COMPACT);
  if (json_object_get(rows, text))
    json_decref(row);
  else
    json_object_set_new(rows, text, row);
  return json_object_get(rows, text);
}

static uint32_t enter_site(gt_shader_checks *checks, json_t *row) {
  json_t *kept = intern(checks->sites, row);
  if (!json_object_get(kept, "key"))
    set_number(kept, "key", checks->first_key + (uint32_t)json_object_size(checks->sites) - 1);
  return (uint32_t)gt_number_at(kept, "key");
}

/* Direct3D 12 defines a read past a resource's edge as zero, and many shaders count on that. */
static bool is_warning(const gt_check_site *site) {
  bool is_resource = site->memory == GT_MEMORY_BUFFER || site->memory == GT_MEMORY_TEXTURE ||
                     site->memory == GT_MEMORY_CONSTANTS || site->memory == GT_MEMORY_ELEMENT;
  bool reads = site->access == GT_ACCESS_READ || site->access == GT_ACCESS_INDEX;
  return site->kind == GT_SITE_OVERFLOW && is_resource && reads;
}

static json_t *row_of(const gt_shader_checks *checks, const gt_check_site *site) {
  assert(2 * site->dimensions <= GTC_DETAIL_WORDS);
  json_t *row = json_pack("{ss}", "kind", kind_names[site->kind]);
  set_text(row, "severity", is_warning(site) ? "warning" : NULL);
  set_text(row, "access", access_names[site->access]);
  set_text(row, "memory", memory_names[site->memory]);
  if (site->name) {
    uint64_t limit = MIN(gt_token_limit(checks->options), UINT32_MAX);
    gt_mode mode = checks->options->mode == GT_TYPE_HASH ? GT_TYPE_HASH : GT_POINTER_SPLIT;
    g_autofree char *token = g_strdup_printf(
        "%u", (uint32_t)gt_hash_token(mode, limit, site->name, strlen(site->name), false));
    set_text(row, "name", site->name);
    set_text(row, "token", token);
  }
  set_place(row, site->place);
  set_number(row, "dimensions", site->dimensions > 1 ? site->dimensions : 0);
  set_number(row, "stride", site->stride);
  set_number(row, "tag", site->tag);
  if (site->binding && site->binding->register_class)
    json_object_set_new(row, "register",
                        json_sprintf("%c%u, space%u", site->binding->register_class,
                                     site->binding->number, site->binding->space));
  return row;
}

uint32_t gt_add_check_site(gt_shader_checks *checks, const gt_check_site *site) {
  return enter_site(checks, row_of(checks, site));
}

bool gt_is_marker(uint32_t word) {
  return word >= GTC_MARKERS && word < GTC_MARKERS + GTC_MARKER_KINDS;
}

static const char *type_with_token(const gt_shader_checks *checks, const char *token) {
  GT_FOR_REPORT_ROWS (type, checks->heap_layout, "types")
    if (strcmp(gt_text_at(type, "token"), token) == 0)
      return gt_text_at(type, "name");
  return NULL;
}

uint32_t gt_add_marked_site(gt_shader_checks *checks, uint32_t word, uint32_t number,
                            gt_check_place place) {
  static const gt_check_site marked[GTC_MARKER_KINDS] = {
      [GTC_MARK_ASSERT] = {GT_SITE_ASSERT},
      [GTC_MARK_PRINT] = {GT_SITE_PRINT},
      [GTC_MARK_UNWRITTEN] = {GT_SITE_UNINITIALIZED, GT_ACCESS_READ, GT_MEMORY_HEAP},
      [GTC_MARK_NULL] = {GT_SITE_OVERFLOW, GT_ACCESS_WRITE, GT_MEMORY_HEAP}};
  assert(gt_is_marker(word));
  gt_check_site site = marked[word - GTC_MARKERS];
  site.place = place;
  json_t *row = row_of(checks, &site);
  g_autofree char *decimal = g_strdup_printf("%u", number);
  if (site.memory == GT_MEMORY_HEAP) {
    set_text(row, "name", type_with_token(checks, decimal));
    set_text(row, "token", decimal);
  } else {
    set_text(row, "text", gt_text_at(checks->texts, decimal));
  }
  return enter_site(checks, row);
}

bool gt_wants_read_warnings(gt_shader_checks *checks, const char *resource) {
  if (!gt_settings_silence_reads(checks->options->settings, resource))
    return true;
  g_autofree char *what = g_strdup_printf("reads of '%s'", resource);
  gt_note_unchecked(checks, what, "the settings silence them", (gt_check_place){0});
  return false;
}

void gt_note_unchecked(gt_shader_checks *checks, const char *what, const char *why,
                       gt_check_place place) {
  json_t *row = json_object();
  set_text(row, "what", what);
  set_text(row, "why", why);
  set_place(row, place);
  intern(checks->unchecked, row);
}

void gt_note_proved(gt_shader_checks *checks) { checks->proved++; }

bool gt_is_our_header(const char *file) {
  return g_regex_match_simple(
      "(^|[/\\\\])gputoken(\\.hlsli|[/\\\\](debug\\.hlsli|(shader|checks)[/\\\\]\\w+\\.h(lsli)?))$",
      file, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool gt_report_binding_taken(const gt_shader_checks *checks, const char *resource,
                             gt_diagnostics *diagnostics) {
  gt_check_binding at = checks->binding;
  g_autofree char *where = at.register_class
                               ? g_strdup_printf("register(u%u, space%u)", at.number, at.space)
                               : g_strdup_printf("binding %u of set %u", at.number, at.space);
  return gt_report(diagnostics,
                   (gputoken_diagnostic){.file = checks->name, .rule = "register-clash"},
                   "'%s' has %s, which the check buffer needs; move that with --check-space or "
                   "--check-register",
                   resource, where);
}
