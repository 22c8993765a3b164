/* Runs nvcc so that it calls gputoken for cicc, and links the host library. */
#include "nvcc.h"

#include "binaries/ptx/module.h"
#include "plan.h"
#include "tools/cli/clang_arguments.h"

#include <errno.h>
#include <unistd.h>

#define FLAGS_VARIABLE "NVCC_APPEND_FLAGS"

/* Our options for nvcc go by the environment. On the command line, a wrapper such as Kokkos's would take
 * those that it does not know for the host compiler's. */
static void add_flag(const char *flag) {
  const char *before = g_getenv(FLAGS_VARIABLE);
  g_autofree char *all = g_strjoin(" ", before ? before : "", flag, NULL);
  g_setenv(FLAGS_VARIABLE, all, true);
}

static void add_folder_flag(const char *option, const char *folder) {
  g_autofree char *flag = g_strdup_printf("%s=\"%s\"", option, folder);
  add_flag(flag);
}

bool gt_is_nvcc(const GPtrArray *command) {
  static const char *const launchers[] = {"ccache", "sccache", "distcc", NULL};
  for (unsigned i = 0; i < command->len; i++) {
    const char *name = basename(command->pdata[i]);
    if (!g_strv_contains(launchers, name))
      return g_regex_match_simple("(^|-)nvcc($|[-_.])", name, G_REGEX_RAW, 0);
  }
  return false;
}

char *gt_describe_nvcc(gt_invocation *invocation, const char *program) {
  g_autoptr(GPtrArray) command = gt_new_arguments();
  gt_add_arguments(command, program, "--version", NULL);
  g_autofree char *said = NULL;
  if (gt_spawn(invocation, command, &said) != 0)
    return NULL;
  g_auto(GStrv) parts =
      g_regex_split_simple("Cuda compilation tools, release ([0-9.]+)", said, G_REGEX_RAW, 0);
  if (g_strv_length(parts) < 2)
    return NULL;
  return g_strdup_printf("CUDA %s: tokens, the heap, profiles and bad frees; no checks of accesses",
                         parts[1]);
}

/* Gives what nvcc said, for g_free, and in `succeeded` whether that is a plan. */
static char *ask_for_plan(const GPtrArray *command, bool *succeeded) {
  g_autoptr(GPtrArray) query = gt_new_arguments();
  for (unsigned i = 0; i < command->len; i++)
    gt_add_arguments(query, command->pdata[i], NULL);
  gt_add_arguments(query, "--dryrun", NULL);
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "CCACHE_DISABLE", "1", true);
  g_autoptr(GError) error = NULL;
  char *said = NULL;
  int status = 0;
  *succeeded = g_spawn_sync(NULL, (char **)query->pdata, environment,
                            G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                            &said, &status, &error) &&
               status == 0;
  return error ? g_strconcat(error->message, "\n", NULL) : said;
}

/* PTX that nvcc is given meets no cicc. */
static bool check_given_ptx(gt_invocation *invocation, const gt_nvcc_plan *plan) {
  g_autoptr(GPtrArray) paths = gt_given_ptx(plan);
  for (unsigned i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];
    g_autoptr(GString) text = gt_read_file(path, G_MAXINT, &invocation->diagnostics);
    g_autoptr(gt_ptx_module) module =
        text ? gt_ptx_read(text, path, &invocation->diagnostics) : NULL;
    if (!module)
      return false;
    if (module->uses->len)
      return GT_SAY(invocation, ERROR,
                    "'%s' calls CUDA's heap, and nvcc only assembles it; give it to 'gputoken "
                    "instrument' first",
                    path);
  }
  return true;
}

/* nvcc starts a plan with the flags that it found in the environment. */
static bool check_flags_arrive(gt_invocation *invocation, const gt_nvcc_plan *plan,
                               const GPtrArray *given, const char *name) {
  return g_hash_table_contains(plan->variables, FLAGS_VARIABLE) ||
         !(plan->steps->len || gt_has_argument(given, GT_SOURCES)) ||
         GT_SAY(invocation, ERROR,
                "'%s' ignores --dryrun or " FLAGS_VARIABLE ", so gputoken cannot come between its "
                "steps; put 'gputoken cc' straight before an nvcc of CUDA 11.5 or later",
                name);
}

static bool check_device_steps(gt_invocation *invocation, const gt_nvcc_plan *plan) {
  if (gt_find_step(plan, "cicc", "-lto -olto"))
    return GT_SAY(invocation, ERROR,
                  "with -dlto or code=lto_*, nvcc keeps device code in a closed format until the "
                  "link, and gputoken edits PTX; build with -rdc=true alone");
  if (gt_find_step(plan, "cicc", "--emit-optix-ir"))
    return GT_SAY(invocation, ERROR,
                  "--optix-ir is a closed format, and gputoken edits PTX; OptiX programs cannot "
                  "allocate, so compile this file with plain nvcc");
  const char *cicc = gt_find_step(plan, "cicc", "*")->pdata[0];
  if (strcmp(cicc, "cicc") != 0 && strcmp(cicc, "$CICC_PATH/cicc") != 0)
    return GT_SAY(invocation, ERROR,
                  "this nvcc runs '%s' by a fixed path, so gputoken cannot come between its steps",
                  cicc);
  return true;
}

static void choose_options(gt_invocation *invocation, const gt_nvcc_plan *plan) {
  gputoken_options *options = invocation->options;
  bool has_host_code = gt_find_step(plan, "cudafe++", "*");
  if (!has_host_code || options->no_runtime)
    return;
  gt_set_option(options, "attached", NULL, &invocation->diagnostics);
  if (gt_find_step(plan, "cicc", "--device-c"))
    gt_set_option(options, "relocatable", NULL, &invocation->diagnostics);
}

static bool write_in(gt_invocation *invocation, const char *folder, const char *name,
                     const char *text) {
  g_autofree char *path = g_build_filename(folder, name, NULL);
  return gt_write_file(path, text, strlen(text), &invocation->diagnostics);
}

/* A cache sees neither our step nor its options. */
static bool tell_cache(gt_invocation *invocation, const char *folder, const char *options) {
  static const char *const own_files[] = {"bin/gputoken", "lib/gputoken-front-end.so",
                                          "share/gputoken/nvcc-stub.h"};
  for (size_t i = 0; i < G_N_ELEMENTS(own_files); i++) {
    g_autofree char *path = gt_own_file(own_files[i]);
    gt_tell_cache_of(path);
  }
  g_autofree char *path = g_build_filename(folder, "options", NULL);
  gt_tell_cache_of(path);
  return write_in(invocation, folder, "options", options);
}

/* nvcc.profile says where cicc is. Under --dont-use-profile the environment says all that the
 * profile did. Before CUDA 12.5 there is no CICC_PATH, and cicc is found on PATH. */
static void replace_profile(const GPtrArray *command, const gt_nvcc_plan *plan,
                            const char *folder) {
  GHashTableIter each;
  g_hash_table_iter_init(&each, plan->variables);
  for (void *name, *value; g_hash_table_iter_next(&each, &name, &value);)
    /* Those are the environment's own, which the plan shows in quotes. */
    if (!gt_matches_any("NVCC_*_FLAGS", name))
      g_setenv(name, value, true);
  g_autofree char *path = g_strjoin(":", folder, g_getenv("PATH"), NULL);
  g_setenv("PATH", path, true);
  g_setenv("CICC_PATH", folder, true);

  const char *libdevice = g_hash_table_lookup(plan->variables, "NVVMIR_LIBRARY_DIR");
  if (libdevice && !gt_has_argument(command, "-ldir* --libdevice-directory*"))
    add_folder_flag("--libdevice-directory", libdevice);
  if (!gt_has_argument(command, "-noprof --dont-use-profile"))
    add_flag("--dont-use-profile");
}

static bool come_between_steps(gt_invocation *invocation, const GPtrArray *command,
                               const gt_nvcc_plan *plan, const char *plan_text) {
  const char *folder = gt_scratch_folder(invocation);
  if (!folder)
    return false;
  g_autofree char *self = gt_own_file("bin/gputoken");
  g_autofree char *link = g_build_filename(folder, "cicc", NULL);
  if (symlink(self, link) != 0)
    return GT_SAY(invocation, ERROR, "cannot make the link '%s': %s", link, g_strerror(errno));

  /* If the user has turned the profile off, only the environment leads to the real cicc. */
  g_autoptr(GString) whole = g_string_new(plan_text);
  static const char *const paths[] = {"CICC_PATH", "PATH"};
  for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
    if (g_getenv(paths[i]) && !g_hash_table_contains(plan->variables, paths[i]))
      g_string_append_printf(whole, GT_PLAN_PREFIX "%s=%s\n", paths[i], g_getenv(paths[i]));

  choose_options(invocation, plan);
  g_autofree char *options = gt_write_options(invocation->options);
  g_setenv("GPUTOKEN_OPTIONS", options, true);
  g_setenv(GT_PLAN_VARIABLE, folder, true);
  replace_profile(command, plan, folder);
  return write_in(invocation, folder, GT_PLAN_FILE, whole->str) &&
         tell_cache(invocation, folder, options);
}

/* A profile finds the line of a cudaMalloc from its stack and the host's line tables. So each call must
 * keep its caller's frame, and must not be merged with another that looks the same. */
static void keep_host_lines(const gt_nvcc_plan *plan) {
  const GPtrArray *compile = gt_find_step(plan, NULL, "-c");
  const GPtrArray *front_end = gt_find_step(plan, "cudafe++", "*");
  if (!compile)
    return;
  /* Under DWARF 5, addr2line 2.40 puts a source's templates in nvcc's temporary file. */
  if (!gt_has_argument(compile, "-gdwarf*"))
    add_flag("-Xcompiler=-gdwarf-4");
  if (!gt_asks_for_lines(compile))
    add_flag("-Xcompiler=-g1");
  if (!front_end || gt_has_argument(front_end, "--pgc* --icc*"))
    return;
  add_flag("-Xcompiler=-fno-optimize-sibling-calls");
  if (!gt_has_argument(front_end, "--clang*"))
    add_flag("-Xcompiler=-fno-crossjumping,-fno-tree-tail-merge,-fno-ipa-icf");
}

/* nvcc has its own spelling for the linker's options, and moves them away from the libraries. */
static void add_libraries(GPtrArray *command, const GPtrArray *libraries) {
  for (unsigned i = 0; i < libraries->len; i++) {
    const char *word = libraries->pdata[i];
    if (!g_str_has_prefix(word, "-Wl,"))
      gt_add_arguments(command, word, NULL);
    else if (!g_pattern_match_simple("-Wl,--*-state*", word))
      gt_add_arguments(command, "-Xlinker", word + strlen("-Wl,"), NULL);
  }
}

int gt_compile_with_nvcc(gt_invocation *invocation, GPtrArray *command,
                         const GPtrArray *libraries) {
  if (strcmp(basename(command->pdata[0]), "sccache") == 0) {
    GT_SAY(invocation, ERROR,
           "sccache runs nvcc's steps itself, and would leave gputoken's out; use ccache");
    return GT_EXIT_USAGE;
  }
  if (g_getenv(GT_PLAN_VARIABLE)) {
    GT_SAY(invocation, ERROR, "'gputoken cc' stands before this nvcc twice; remove one of them");
    return GT_EXIT_USAGE;
  }
  g_autoptr(GPtrArray) given = gt_expand_arguments(command);
  g_autofree char *headers = gt_own_file("include");
  add_folder_flag("--system-include", headers);
  bool is_verbose = gt_has_argument(given, "-v --verbose -dryrun --dryrun");
  bool has_plan = false;
  g_autofree char *plan_text = ask_for_plan(command, &has_plan);
  g_autoptr(gt_nvcc_plan) plan = gt_parse_plan(plan_text);
  if (!has_plan) {
    /* CMake finds CUDA in what -v says of a command that fails. */
    fputs(is_verbose ? plan_text : plan->messages->str, stderr);
    return GT_EXIT_USAGE;
  }

  if (!check_flags_arrive(invocation, plan, given, command->pdata[0]) ||
      !check_given_ptx(invocation, plan))
    return GT_EXIT_USAGE;
  bool has_device_code = gt_find_step(plan, "cicc", "*");
  if (has_device_code && !(check_device_steps(invocation, plan) &&
                           come_between_steps(invocation, command, plan, plan_text)))
    return GT_EXIT_USAGE;
  /* CMake reads the profile's variables there, and nvcc no longer lists them. */
  if (has_device_code && is_verbose)
    fputs(plan->assignments->str, stderr);
  if (invocation->options->profile)
    keep_host_lines(plan);
  const GPtrArray *link = gt_find_step(plan, NULL, "-Wl,--start-group");
  if (link && !gt_has_argument(link, "-r"))
    add_libraries(command, libraries);
  const char *output = gt_argument_value(given, "-o", "-o=");
  return gt_run_build(invocation, command,
                      output ? output
                             : gt_argument_value(given, "--output-file", "--output-file="));
}
