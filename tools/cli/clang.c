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

/* Through -Xclang, since the driver drops -fsanitize=alloc-token for a GPU. The options go on the
 * command line, where a compiler cache sees them. */
void gt_add_plugin(gt_invocation *invocation, GPtrArray *command) {
  const gputoken_options *options = invocation->options;
  g_autofree char *plugin = gt_own_file("lib/gputoken-plugin.so");
  g_autofree char *text = gt_write_options(options);
  gt_tell_cache_of(plugin);
  /* An input that is IR already does not meet the front end. */
  g_setenv("GPUTOKEN_OPTIONS", text, true);
  if (gt_shows_progress() && gt_has_colour(stderr))
    ADD_TO_FRONT_END(command, "%s", "-fcolor-diagnostics");
  ADD_TO_FRONT_END(command, "-fpass-plugin=%s", plugin);
  ADD_TO_FRONT_END(command, "%s", "-fsanitize=alloc-token");
  ADD_TO_FRONT_END(command, "%s", "-default-function-attr");
  ADD_TO_FRONT_END(command, GT_OPTIONS_KEY "=%s", text);
  /* __builtin_infer_alloc_token must agree with the pass. */
  if (gt_option_given(options, "mode"))
    ADD_TO_FRONT_END(command, "-falloc-token-mode=%s", gt_mode_names[options->mode]);
  if (options->max_tokens)
    ADD_TO_FRONT_END(command, "-falloc-token-max=%" PRIu64, options->max_tokens);
}

/* Clang's status is 1 for everything. If its driver alone fails too, the command was at fault. */
static int explain_failure(gt_invocation *invocation, GPtrArray *command) {
  g_autofree char *output = NULL;
  unsigned at = command->len;
  g_ptr_array_find_with_equal_func(command, "--", g_str_equal, &at);
  g_ptr_array_insert(command, (int)at, g_strdup("-###"));
  bool bad_usage = gt_spawn(invocation, command, &output) != 0;

  g_autofree char *version = NULL;
  g_autoptr(GPtrArray) query = gt_new_arguments();
  gt_add_arguments(query, command->pdata[0], "--version", NULL);
  if (gt_has_argument(command, "-fpass-plugin=*") && gt_spawn(invocation, query, &version) == 0 &&
      !strstr(version, "cache") && !strstr(version, "distcc") &&
      !strstr(version, "clang version " G_STRINGIFY(GPUTOKEN_LLVM_MAJOR) "."))
    GT_SAY(invocation, NOTE,
           "'%s' is not Clang %d, and only that can load gputoken's plugin; "
           "docs/install.md has a route through bitcode",
           (char *)command->pdata[0], GPUTOKEN_LLVM_MAJOR);
  return bad_usage ? GT_EXIT_USAGE : GT_EXIT_FAILED;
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
                              const char *scratch) {
  GStatBuf status;
  bool is_file = output && strcmp(output, "-") != 0;
  bool is_new = is_file && g_lstat(output, &status) != 0;
  g_autofree char *aside = NULL;
  if (is_file && !is_new && S_ISREG(status.st_mode))
    aside = g_strdup_printf("%s.%d.old", output, getpid());
  if (aside && g_rename(output, aside) != 0)
    g_clear_pointer(&aside, g_free);

  int result = run_in(invocation, command, scratch);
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

int gt_run_build(gt_invocation *invocation, GPtrArray *command, const char *output) {
  const char *manifest = invocation->options->manifest;
  const char *scratch = gt_scratch_folder(invocation);
  if (!scratch)
    return GT_EXIT_FAILED;
  g_autofree char *manifests = manifest ? collect_manifests(scratch) : NULL;
  int status = run_keeping_output(invocation, command, output, scratch);
  if (status || !manifest)
    return status;
  g_autoptr(json_t) sites = gt_read_manifests(manifests);
  g_autofree char *compile = name_compile(command, output, scratch);
  return gt_update_manifest(sites, compile, manifest, &invocation->diagnostics) ? GT_EXIT_OK
                                                                                : GT_EXIT_USAGE;
}

int gt_run_clang(gt_invocation *invocation, GPtrArray *command, const char *output) {
  int status = gt_run_build(invocation, command, output);
  return status == GT_EXIT_FAILED ? explain_failure(invocation, command) : status;
}
