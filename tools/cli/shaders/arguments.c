/* DXC's command line, as far as it must be understood. */
#include "compile.h"
#include "targets/patterns.h"
#include "tools/cli/clang_arguments.h"

/* DXC's options that take values, from its HLSLOptions.td, and a few of Clang's. The values are the
 * words that follow, but one of a joinable option may also be the rest of its word. */
static const struct {
  const char *names;
  unsigned values;
  bool is_joinable;
} kinds[] = {
    {"D E Fc Fd Fe Fh Fi Fo I MF T U Vn denorm force-rootsig-ver force_rootsig_ver getprivate "
     "import-binding-table setprivate setrootsignature verifyrootsignature",
     1, .is_joinable = true},
    {"Fre Frs Fsh HV auto-binding-space binding-table-define default-linkage encoding exports "
     "external external-fn fspv-max-id ignore-semdef memdep-block-scan-limit opt-disable "
     "opt-enable override-semdef precise-output print-after print-before rootsig-define "
     "select-validator validator-version Xclang include mllvm",
     1},
    {"fvk-b-shift fvk-s-shift fvk-t-shift fvk-u-shift fvk-bind-counter-heap fvk-bind-globals "
     "fvk-bind-resource-heap fvk-bind-sampler-heap opt-select",
     2},
    {"fvk-bind-register vkbr", 4},
};

static void clear_option(void *element) {
  gt_dxc_option *option = element;
  g_free(option->name);
  g_strfreev(option->values);
  g_strfreev(option->words);
}

static GArray *new_options(void) {
  GArray *options = g_array_new(false, false, sizeof(gt_dxc_option));
  g_array_set_clear_func(options, clear_option);
  return options;
}

static void add_copy(GArray *options, gt_dxc_option option) {
  gt_dxc_option copy = {g_strdup(option.name), g_strdupv(option.values), g_strdupv(option.words)};
  g_array_append_val(options, copy);
}

void gt_add_dxc_option(GArray *options, const char *name, const char *value) {
  g_autofree char *dashed = g_strconcat("-", name, NULL);
  char *words[] = {dashed, (char *)value, NULL};
  add_copy(options, (gt_dxc_option){(char *)name, words + 1, *name ? words : words + 1});
}

void gt_add_dxc_define(GArray *options, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *definition = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  gt_add_dxc_option(options, "D", definition);
}

/* An option may start with a slash, and so may a path. */
static bool is_option(const char *word) {
  if (*word != '/')
    return *word == '-' && word[1];
  bool names_output = word[1] == 'F' && word[2] && strchr("cdehio", word[2]);
  return !g_file_test(word, G_FILE_TEST_EXISTS) &&
         (names_output ||
          !g_regex_match_simple("\\.hlsl$", word, G_REGEX_CASELESS | G_REGEX_RAW, 0));
}

/* How many words after this one are its values. Sets the length of its name. */
static unsigned look_up(const char *word, size_t *name_length) {
  *name_length = strlen(word);
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
    g_auto(GStrv) names = g_strsplit(kinds[i].names, " ", -1);
    for (char **name = names; *name; name++) {
      if (strcmp(word, *name) == 0)
        return kinds[i].values;
      if (kinds[i].is_joinable && g_str_has_prefix(word, *name))
        *name_length = strlen(*name);
    }
  }
  return 0;
}

/* Gives the number of words that it took, or 0 after an error. */
static unsigned parse_option(gt_invocation *invocation, char **words, unsigned count,
                             GArray *options) {
  size_t length = 0;
  unsigned values = look_up(words[0] + 1, &length);
  if (values >= count && values == 1)
    return GT_SAY(invocation, ERROR, "%s needs a value", words[0]);
  if (values >= count)
    return GT_SAY(invocation, ERROR, "%s needs %u values", words[0], values);
  g_autofree char *name = g_strndup(words[0] + 1, length);
  g_autofree char **own = g_new0(char *, values + 2);
  memcpy((void *)own, (void *)words, (values + 1) * sizeof *words);
  char *joined[] = {words[0] + 1 + length, NULL};
  add_copy(options, (gt_dxc_option){name, *joined[0] ? joined : own + 1, own});
  return values + 1;
}

/* In "-P FILE", the older spelling of "-P -Fi FILE", the file looks like a second source. */
static void find_preprocessed_file(GArray *options) {
  unsigned sources = 0;
  gt_dxc_option *file = NULL;
  for (unsigned i = 0; i < options->len; i++) {
    gt_dxc_option *option = &g_array_index(options, gt_dxc_option, i);
    sources += !*option->name;
    if (i && !*option->name && (!strcmp(option[-1].name, "P") || !strcmp(option[-1].name, "Po")))
      file = option;
  }
  if (file && sources > 1 && !gt_dxc_value(options, "Fi")) {
    g_free(file->name);
    file->name = g_strdup("Fi");
  }
}

GArray *gt_parse_dxc_options(gt_invocation *invocation, const GPtrArray *words) {
  g_autoptr(GPtrArray) all = gt_expand_arguments(words);
  g_autoptr(GArray) options = new_options();
  for (unsigned i = 0, taken = 1; i < all->len; i += taken) {
    const char *word = all->pdata[i];
    if (*word == '@') {
      GT_SAY(invocation, ERROR, "cannot read the response file '%s'", word + 1);
      return NULL;
    }
    taken = 1;
    if (!is_option(word))
      gt_add_dxc_option(options, "", word);
    else if (!(taken = parse_option(invocation, (char **)all->pdata + i, all->len - i, options)))
      return NULL;
  }
  find_preprocessed_file(options);
  return g_steal_pointer(&options);
}

const char *gt_dxc_value(const GArray *options, const char *name) {
  const char *value = NULL;
  GT_FOR_DXC_OPTIONS(option, options) {
    if (strcmp(option->name, name) == 0)
      value = *option->values ? *option->values : "";
  }
  return value;
}

GArray *gt_dxc_options_without(const GArray *options, const char *names) {
  GArray *rest = new_options();
  GT_FOR_DXC_OPTIONS(option, options) {
    if (!gt_matches_any(names, option->name))
      add_copy(rest, *option);
  }
  return rest;
}

bool gt_has_dxc_prefix(const GArray *options, const char *prefix) {
  GT_FOR_DXC_OPTIONS(option, options) {
    if (g_str_has_prefix(option->name, prefix))
      return true;
  }
  return false;
}

void gt_add_dxc_profile(GArray *options) {
  if (!gt_dxc_value(options, "T"))
    gt_add_dxc_option(options, "T", "lib_6_5");
}
