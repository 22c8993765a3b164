#include "options.h"

#include "runtime-gpu/abi.h"

#include <inttypes.h>

const char *const gt_mode_names[] = {"typehashpointersplit", "typehash", "random", "increment",
                                     NULL};

static const char *const reuse_names[] = {"never", "when-full", NULL};
static const char *const check_names[] = {"races", "uninitialized", "nan", "all", NULL};

#define FIELD(name) .offset = offsetof(gputoken_options, name)

const gt_option gt_option_rows[] = {
    {"mode", GT_CHOICE, FIELD(mode), "MODE",
     "typehashpointersplit (default), typehash, random or increment", gt_mode_names},
    {"max-tokens", GT_NUMBER, FIELD(max_tokens), "N", .help = "keep tokens below N"},
    {"fallback", GT_NUMBER, FIELD(fallback), "N", .help = "the token of untyped sites (default 0)"},
    {"prefix", GT_TEXT, FIELD(prefix), "TEXT",
     .help = "start entry points with TEXT (default __alloc_token_)"},
    {"fast-abi", GT_FLAG, FIELD(fast_abi), .help = "put the token in the entry point's name"},
    {"extended", GT_FLAG, FIELD(extended), .help = "give a token to every typed call"},
    {"all-functions", GT_FLAG, FIELD(all_functions),
     .help = "instrument unmarked functions, with types from debug information"},
    {"device-only", GT_FLAG, FIELD(device_only), .help = "leave the host's allocations alone"},
    {"settings", GT_SETTINGS, FIELD(settings), "FILE.json",
     .help = "read a project's own allocators, wrappers and uniform calls"},
    {"manifest", GT_TEXT, .unrecorded = true, FIELD(manifest), "FILE",
     .help = "write each token with its types and sites"},
    {"no-runtime", GT_FLAG, FIELD(no_runtime), .help = "leave the entry points undefined"},
    {"runtime", GT_FLAG, FIELD(runtime), .help = "on the host too, define the entry points"},
    {"heap-size", GT_SIZE, FIELD(heap_size), "SIZE",
     .help = "the device heap's size (default 64M)"},
    {"reuse", GT_CHOICE, FIELD(reuse), "WHEN",
     "let empty slabs change type: never (default) or when-full", reuse_names},
    {"private-budget", GT_NUMBER, FIELD(private_budget), "BYTES",
     .help = "how much a function may move from the heap to private memory (default 256)"},
    {"attached", GT_FLAG, FIELD(attached),
     .help = "a loader will attach the heap, so reserve no region"},
    {"relocatable", GT_FLAG, FIELD(relocatable),
     .help = "more device code will be linked in, and that may allocate"},
    {"layout-in-name", GT_FLAG, FIELD(layout_in_name),
     .help = "name the heap's descriptor so that an older release's code can be linked in"},
    {"profile", GT_FLAG, FIELD(profile), .help = "count memory by type and source line"},
    {"checked", GT_FLAG, FIELD(checked), .help = "find overflows, stale accesses and bad frees"},
    {"checks", GT_CHOICES, FIELD(checks), "LIST",
     "with --checked, also find any of races, uninitialized and nan, or all", check_names},
    {"check-space", GT_NUMBER, FIELD(check_space), "N",
     .help = "the register space (default 7001) or set (default 7) of a shader's check buffer"},
    {"check-register", GT_NUMBER, FIELD(check_register), "N",
     .help = "its register or binding (default 0)"},
    {"simulate", GT_FLAG, FIELD(simulate), .help = "build for the simulator, even with a GPU here"},
    {"strip-debug", GT_FLAG, FIELD(strip_debug),
     .help = "use debug information for messages, and then drop it"},
    {0},
};

static const gputoken_diagnostic bad_option = {.rule = "option"};

gputoken_options *gputoken_options_create(void) {
  gputoken_options *options = g_new(gputoken_options, 1);
  *options = (gputoken_options){.given = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                .token_bits = 64,
                                .prefix = "__alloc_token_",
                                .heap_size = GT_DEFAULT_HEAP_SIZE,
                                .private_budget = 256};
  return options;
}

void gputoken_options_dispose(gputoken_options *options) {
  if (!options)
    return;
  g_hash_table_unref(options->given);
  gt_settings_dispose(options->settings);
  g_free(options);
}

static const gt_option *find_row(const char *name) {
  for (const gt_option *row = gt_option_rows; row->name; row++)
    if (g_ascii_strcasecmp(row->name, name) == 0)
      return row;
  return NULL;
}

bool gt_option_given(const gputoken_options *options, const char *name) {
  return g_hash_table_contains(options->given, find_row(name));
}

/* Each reader stores the value and returns it in its usual spelling, or reports it. */

static char *read_choice(const gt_option *row, const char *value, unsigned *field,
                         gt_diagnostics *diagnostics) {
  for (unsigned i = 0; row->choices[i]; i++)
    if (g_ascii_strcasecmp(row->choices[i], value) == 0) {
      *field = i;
      return g_strdup(row->choices[i]);
    }
  g_autofree char *choices = g_strjoinv(", ", (char **)row->choices);
  gt_report(diagnostics, bad_option, "unknown %s '%s'; it is one of %s", row->name, value, choices);
  return NULL;
}

/* An option that is given twice adds to its list. */
static char *read_choices(const gt_option *row, const char *value, unsigned *field,
                          gt_diagnostics *diagnostics) {
  g_auto(GStrv) words = g_strsplit(value, ",", -1);
  for (char **word = words; *word; word++) {
    unsigned choice = 0;
    g_autofree char *name = read_choice(row, g_strstrip(*word), &choice, diagnostics);
    if (!name)
      return NULL;
    *field |= row->choices[choice + 1] ? 1U << choice : (1U << choice) - 1;
  }
  GString *list = g_string_new("");
  for (unsigned i = 0; row->choices[i]; i++)
    if (*field & 1U << i)
      g_string_append_printf(list, "%s%s", list->len ? "," : "", row->choices[i]);
  return g_string_free(list, false);
}

static char *read_number(const gt_option *row, const char *value, uint64_t *field,
                         gt_diagnostics *diagnostics) {
  bool hex = g_ascii_strncasecmp(value, "0x", 2) == 0;
  if (g_ascii_string_to_unsigned(hex ? value + 2 : value, hex ? 16 : 10, 0, UINT64_MAX, field,
                                 NULL))
    return g_strdup_printf("%" PRIu64, *field);
  gt_report(diagnostics, bad_option, "--%s takes a whole number below 2^64, not '%s'", row->name,
            value);
  return NULL;
}

static char *read_size(const gt_option *row, const char *value, uint64_t *field,
                       gt_diagnostics *diagnostics) {
  static const char units[] = "kmgt";
  g_auto(GStrv) parts = g_regex_split_simple("^(\\d+(?:\\.\\d+)?) *(?:([kmgt])(?:i?b)?|b)?$", value,
                                             G_REGEX_CASELESS | G_REGEX_RAW, 0);
  if (g_strv_length(parts) < 3) {
    gt_report(diagnostics, bad_option, "--%s takes a size such as 512K, 64M or 1.5G, not '%s'",
              row->name, value);
    return NULL;
  }
  double size = g_ascii_strtod(parts[1], NULL);
  if (*parts[2])
    size *= (double)(UINT64_C(1024) << 10 * (strchr(units, g_ascii_tolower(*parts[2])) - units));
  if (size < (double)GT_MIN_HEAP_SIZE || size > (double)GT_MAX_HEAP_SIZE) {
    gt_report(diagnostics, bad_option, "--%s must be from %" PRIu64 "K to %" PRIu64 "G, not '%s'",
              row->name, GT_MIN_HEAP_SIZE >> 10, GT_MAX_HEAP_SIZE >> 30, value);
    return NULL;
  }
  *field = (uint64_t)size;
  return g_strdup_printf("%" PRIu64, *field);
}

static char *read_settings(const char *value, gt_settings **field, gt_diagnostics *diagnostics) {
  gt_settings *settings = gt_read_settings(value, diagnostics);
  if (!settings)
    return NULL;
  gt_settings_dispose(*field);
  *field = settings;
  return gt_write_settings(settings);
}

static char *read_value(const gt_option *row, const char *value, void *field,
                        gt_diagnostics *diagnostics) {
  switch (row->kind) {
  case GT_FLAG:
    *(bool *)field = true;
    return g_strdup("");
  case GT_CHOICE:
    return read_choice(row, value, field, diagnostics);
  case GT_CHOICES:
    return read_choices(row, value, field, diagnostics);
  case GT_NUMBER:
    return read_number(row, value, field, diagnostics);
  case GT_SIZE:
    return read_size(row, value, field, diagnostics);
  case GT_TEXT:
    return *(char **)field = g_strdup(value);
  case GT_SETTINGS:
    return read_settings(value, field, diagnostics);
  }
  return NULL;
}

bool gt_set_option(gputoken_options *options, const char *name, const char *value,
                   gt_diagnostics *diagnostics) {
  const gt_option *row = find_row(name);
  if (!row) {
    gt_suggestion suggestion = {.typed = name};
    for (row = gt_option_rows; row->name; row++)
      gt_consider(&suggestion, row->name);
    g_autofree char *hint = gt_suggest(&suggestion, "");
    return gt_report(diagnostics, bad_option, "unknown option '%s'%s", name, hint);
  }
  if (row->kind == GT_FLAG && value)
    return gt_report(diagnostics, bad_option, "--%s takes no value", row->name);
  if (row->kind != GT_FLAG && (!value || !*value))
    return gt_report(diagnostics, bad_option, "--%s needs a value: --%s=%s", row->name, row->name,
                     row->value);

  char *text = read_value(row, value, (char *)options + row->offset, diagnostics);
  if (text)
    g_hash_table_insert(options->given, (void *)row, text);
  options->checked |= options->checks != 0;
  /* The checks keep their records in the profile. */
  options->profile |= options->checked;
  return text;
}

/* Between semicolons a value may have %XX escapes, so that it can hold any character. */
bool gt_parse_options(gputoken_options *options, const char *text, gt_diagnostics *diagnostics) {
  bool dashed = text[strspn(text, " \t\r\n")] == '-';
  g_auto(GStrv) words = NULL;
  g_autoptr(GError) error = NULL;
  if (!dashed)
    words = g_strsplit(text, ";", -1);
  else if (!g_shell_parse_argv(text, NULL, &words, &error))
    return gt_report(diagnostics, bad_option, "cannot read the options: %s", error->message);

  for (char **word = words; *word; word++) {
    g_auto(GStrv) pair = g_strsplit(g_strstrip(*word) + strspn(*word, "-"), "=", 2);
    if (!pair[0])
      continue;
    g_autofree char *plain =
        pair[1] && !dashed ? g_uri_unescape_string(g_strstrip(pair[1]), NULL) : NULL;
    if (!gt_set_option(options, g_strstrip(pair[0]), plain ? plain : pair[1], diagnostics))
      return false;
  }
  return true;
}

bool gt_copy_options(gputoken_options *to, const gputoken_options *from,
                     gt_diagnostics *diagnostics) {
  for (const gt_option *row = gt_option_rows; row->name; row++) {
    const char *value = g_hash_table_lookup(from->given, row);
    if (value && !gt_set_option(to, row->name, *value ? value : NULL, diagnostics))
      return false;
  }
  return true;
}

static uint64_t widest_token(const gputoken_options *options) {
  return UINT64_MAX >> (64 - options->token_bits);
}

uint64_t gt_token_limit(const gputoken_options *options) {
  return options->max_tokens ? options->max_tokens : widest_token(options);
}

bool gt_check_options(const gputoken_options *options, gputoken_diagnostic where,
                      gt_diagnostics *diagnostics) {
  static const char *const need_runtime[] = {"runtime", "profile", "checked",
                                             "checks",  "reuse",   "attached"};
  where.rule = bad_option.rule;
  if (options->max_tokens > widest_token(options))
    return gt_report(diagnostics, where,
                     "the maximum, %" PRIu64 ", is too wide for this target's %u-bit tokens",
                     options->max_tokens, options->token_bits);
  if (options->fallback >= gt_token_limit(options))
    return gt_report(diagnostics, where,
                     "the fallback token, %" PRIu64 ", must be below the maximum, %" PRIu64,
                     options->fallback, gt_token_limit(options));
  for (size_t i = 0; options->no_runtime && i < G_N_ELEMENTS(need_runtime); i++)
    if (gt_option_given(options, need_runtime[i]))
      return gt_report(diagnostics, where, "--%s contradicts --no-runtime; drop one of them",
                       need_runtime[i]);
  if (options->check_space > INT32_MAX || options->check_register > INT32_MAX)
    return gt_report(diagnostics, where, "--check-space and --check-register must be below 2^31");
  if (g_str_has_prefix(options->prefix, "llvm."))
    return gt_report(diagnostics, where, "the prefix '%s' would name intrinsics", options->prefix);
  return true;
}

char *gt_write_options(const gputoken_options *options) {
  GString *text = g_string_new("");
  for (const gt_option *row = gt_option_rows; row->name; row++) {
    const char *value = g_hash_table_lookup(options->given, row);
    if (!value || row->unrecorded)
      continue;
    g_string_append_printf(text, "%s%s%s", text->len ? ";" : "", row->name, *value ? "=" : "");
    g_string_append_uri_escaped(text, value, NULL, false);
  }
  return g_string_free(text, false);
}
