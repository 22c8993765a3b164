/* Running Clang with the plugin, for `cc`, `run` and `dxc`. */
#include "clang_arguments.h"
#include "cli.h"
#include "passes/tokens/manifest.h"

#include <glib/gstdio.h>
#include <inttypes.h>
#include <unistd.h>

#define ADD_TO_FRONT_END(command, ...)                                                             \
  (gt_add_arguments(command, "-Xclang", NULL), gt_add_formatted(command, __VA_ARGS__))

/* ccache does not know that a pass plugin shapes the output, and would outlive an upgrade of it. */
void gt_tell_cache_of(const char *file) {
  const char *before = g_getenv("CCACHE_EXTRAFILES");
  g_autofree char *files = g_strjoin(":", file, before && *before ? before : NULL, NULL);
  g_setenv("CCACHE_EXTRAFILES", files, true);
}

void gt_add_front_end_plugin(const gputoken_options *options, GPtrArray *command) {
  g_autofree char *plugin = gt_own_file("lib/gputoken-front-end.so");
  gt_tell_cache_of(plugin);
  gt_add_formatted(command, "-fplugin=%s", plugin);
  /* A profile has the types of the host's buffers too. */
  if (!options->device_only || (options->profile && options->attached))
    gt_add_arguments(command, "-fplugin-arg-gputoken-host", NULL);
}

/* The options go on the command line, where a compiler cache sees them. */
static void add_options(const gputoken_options *options, GPtrArray *command) {
  g_autofree char *text = gt_write_options(options);
  /* An input that is IR already does not meet the front end. */
  g_setenv("GPUTOKEN_OPTIONS", text, true);
  if (gt_shows_progress() && gt_has_colour(stderr))
    ADD_TO_FRONT_END(command, "%s", "-fcolor-diagnostics");
  ADD_TO_FRONT_END(command, "%s", "-default-function-attr");
  ADD_TO_FRONT_END(command, GT_OPTIONS_KEY "=%s", text);
}

void gt_add_hand_over(gt_invocation *invocation, GPtrArray *command) {
  static const char *const used[] = {"bin/gputoken", "lib/gputoken-plugin.so",
                                     "lib/gputoken-front-end.so"};
  for (size_t i = 0; i < G_N_ELEMENTS(used); i++) {
    g_autofree char *path = gt_own_file(used[i]);
    gt_tell_cache_of(path);
  }
  add_options(invocation->options, command);
  g_autofree char *plugin = gt_own_file("lib/" GT_HAND_OVER_PLUGIN);
  gt_add_formatted(command, "-fplugin=%s", plugin);
  /* Or the driver itself would be the process that is handed over. */
  gt_add_arguments(command, "-fno-integrated-cc1", NULL);
}

/* Through -Xclang, since the driver drops -fsanitize=alloc-token for a GPU. */
void gt_add_plugin(gt_invocation *invocation, GPtrArray *command) {
  const gputoken_options *options = invocation->options;
  g_autofree char *plugin = gt_own_file("lib/gputoken-plugin.so");
  gt_tell_cache_of(plugin);
  add_options(options, command);
  ADD_TO_FRONT_END(command, "-fpass-plugin=%s", plugin);
  ADD_TO_FRONT_END(command, "%s", "-fsanitize=alloc-token");
  /* __builtin_infer_alloc_token must agree with the pass. */
  if (gt_option_given(options, "mode"))
    ADD_TO_FRONT_END(command, "-falloc-token-mode=%s", gt_mode_names[options->mode]);
  if (options->max_tokens)
    ADD_TO_FRONT_END(command, "-falloc-token-max=%" PRIu64, options->max_tokens);
}

/* Without the word "error", which makes an IDE take the build for a failure. */
void gt_note_first_error(const char *messages, gt_diagnostics *diagnostics) {
  g_auto(GStrv) parts = g_regex_split_simple("^(?:(.*?): )?(?:fatal )?error: (.*)$", messages,
                                             G_REGEX_RAW | G_REGEX_MULTILINE, 0);
  if (g_strv_length(parts) > 2)
    gt_report(diagnostics,
              (gputoken_diagnostic){.severity = GPUTOKEN_NOTE, .file = *parts[1] ? parts[1] : NULL},
              "%s", parts[2]);
}

/* Clang's status is 1 for everything. If its driver alone fails too, the command was at fault. */
static bool is_bad_usage(gt_invocation *invocation, GPtrArray *command) {
  g_autoptr(GPtrArray) question = gt_new_arguments();
  gt_add_arguments(question, "-###", NULL);
  gt_add_options(command, question);
  g_autofree char *output = NULL;
  return gt_spawn(invocation, command, &output) != 0;
}

/* An interrupted Clang leaves its temporary files, so they go where we will remove them. A server
 * that sccache starts would outlive that folder. */
static int run_in(gt_invocation *invocation, GPtrArray *command, const char *scratch) {
  g_autofree char *before = g_strdup(g_getenv("TMPDIR"));
  if (!gt_has_argument(command, "*sccache"))
    g_setenv("TMPDIR", scratch, true);
  int result = gt_spawn(invocation, command, NULL);
  if (before)
    g_setenv("TMPDIR", before, true);
  else
    g_unsetenv("TMPDIR");
  return result;
}

/* On a full disk Clang leaves STEM-XXXXXXXX.EXTENSION.tmp beside its output. */
static void remove_drafts(const char *output) {
  g_autofree char *folder = g_path_get_dirname(output);
  g_autofree char *name = g_path_get_basename(output);
  const char *dot = strrchr(name, '.');
  int stem = (int)(dot ? (size_t)(dot - name) : strlen(name));
  g_autofree char *pattern = g_strdup_printf("%.*s-????????%s.tmp", stem, name, name + stem);
  g_autoptr(GPtrArray) paths = gt_list_folder(folder);
  for (unsigned i = 0; i < paths->len; i++)
    if (g_pattern_match_simple(pattern, basename(paths->pdata[i])))
      g_unlink(paths->pdata[i]);
}

/* A compile that fails would take the last good output with it, or leave half of a new one. */
static int run_keeping_output(gt_invocation *invocation, GPtrArray *command, const char *output,
                              const char *scratch, const gt_output_check *check) {
  GStatBuf status;
  bool is_file = output && strcmp(output, "-") != 0;
  bool is_new = is_file && g_lstat(output, &status) != 0;
  g_autofree char *aside = NULL;
  if (is_file && !is_new && S_ISREG(status.st_mode))
    aside = g_strdup_printf("%s.%d.old", output, getpid());
  if (aside && g_rename(output, aside) != 0)
    g_clear_pointer(&aside, g_free);

  int result = run_in(invocation, command, scratch) || (check && !check->accepts(check->data));
  if (aside && (result || !g_file_test(output, G_FILE_TEST_EXISTS)))
    g_rename(aside, output);
  else if (aside)
    g_remove(aside);
  else if (result && is_new)
    g_unlink(output);
  if (result && is_file)
    remove_drafts(output);
  return result ? GT_EXIT_FAILED : GT_EXIT_OK;
}

/* Each of Clang's compiles writes a manifest of its own, and then they become one. */
static char *collect_manifests(const char *scratch) {
  char *folder = g_build_filename(scratch, "manifests", NULL);
  g_autofree char *escaped = g_uri_escape_string(folder, NULL, false);
  g_autofree char *option =
      g_strconcat("manifest=", escaped, ";", g_getenv("GPUTOKEN_OPTIONS"), NULL);
  g_mkdir(folder, 0700);
  g_setenv("GPUTOKEN_OPTIONS", option, true);
  /* A cached or a remote compile would write none. */
  g_setenv("CCACHE_DISABLE", "1", true);
  g_setenv("DISTCC_HOSTS", "localhost", true);
  return folder;
}

/* What the next run of the same compile has in common with this one: its output or, if that is
 * thrown away or not named, its input files. */
static char *name_compile(const GPtrArray *command, const char *output, const char *scratch) {
  if (output && g_file_test(output, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(output, scratch))
    return g_canonicalize_filename(output, NULL);
  GString *name = g_string_new("");
  for (unsigned i = 1; i < command->len; i++) {
    const char *word = command->pdata[i];
    const char *before = command->pdata[i - 1];
    if (!g_file_test(word, G_FILE_TEST_IS_REGULAR) || strcmp(before, "-include") == 0 ||
        g_str_has_prefix(word, scratch))
      continue;
    g_autofree char *path = g_canonicalize_filename(word, NULL);
    g_string_append_printf(name, "%s%s", name->len ? " " : "", path);
  }
  return g_string_free(name, false);
}

static int run_build(gt_invocation *invocation, GPtrArray *command, const char *output,
                     const gt_output_check *check) {
  const char *manifest = invocation->options->manifest;
  const char *scratch = gt_scratch_folder(invocation);
  if (!scratch)
    return GT_EXIT_FAILED;
  g_autofree char *manifests = manifest ? collect_manifests(scratch) : NULL;
  int status = run_keeping_output(invocation, command, output, scratch, check);
  if (status || !manifest)
    return status;
  g_autoptr(json_t) sites = gt_read_manifests(manifests);
  g_autofree char *compile = name_compile(command, output, scratch);
  return gt_update_manifest(sites, compile, manifest, &invocation->diagnostics) ? GT_EXIT_OK
                                                                                : GT_EXIT_USAGE;
}

int gt_run_build(gt_invocation *invocation, GPtrArray *command, const char *output) {
  return run_build(invocation, command, output, NULL);
}

int gt_run_clang(gt_invocation *invocation, GPtrArray *command, const char *output,
                 const gt_output_check *check) {
  int status = run_build(invocation, command, output, check);
  return status == GT_EXIT_FAILED && is_bad_usage(invocation, command) ? GT_EXIT_USAGE : status;
}
