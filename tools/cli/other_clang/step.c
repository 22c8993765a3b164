#include "step.h"

#include "commands.h"
#include "copy_types.h"
#include "cpu_features.h"
#include "passes/support/pass.h"
#include "tools/cli/clang_arguments.h"
#include "tools/cli/read_module.h"
#include "tools/plugin/hand_over.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/DebugInfo.h>

typedef struct step {
  gt_invocation *invocation;
  gt_cc1 *cc1;
  const char *scratch;
  const char *source; /* the input, or a copy if that is standard input */
  LLVMContextRef context;
  unsigned its_major; /* the other Clang's version */
} step;

/* Takes the command. */
static bool run(const step *s, GPtrArray *command) {
  int status = gt_spawn(s->invocation, command, NULL);
  g_ptr_array_unref(command);
  return status == 0;
}

static LLVMModuleRef read_bitcode(step *s, const char *path) {
  g_autoptr(GString) bytes = gt_read_input(path, &s->invocation->diagnostics);
  if (!bytes)
    return NULL;
  g_autofree char *producer = gt_bitcode_producer(bytes->str, bytes->len);
  if (producer && !s->its_major)
    s->its_major = (unsigned)strtoul(producer + strcspn(producer, "0123456789"), NULL, 10);
  return gt_parse_guarded(s->context, path, bytes, &s->invocation->diagnostics);
}

static void warn_of_failed_parse(const step *s, const char *clangs_messages) {
  gt_diagnostics *diagnostics = &s->invocation->diagnostics;
  gt_report(diagnostics, (gputoken_diagnostic){GPUTOKEN_WARNING, "untyped", .file = s->cc1->input},
            "Clang %d cannot parse this source to learn its types, so its allocations are untyped, "
            "except for those that -g tells of",
            GPUTOKEN_LLVM_MAJOR);
  gt_note_first_error(clangs_messages, diagnostics);
}

/* NULL, after a warning, if our Clang refuses the source. */
static LLVMModuleRef parse_for_types(step *s) {
  g_autofree char *path = g_build_filename(s->scratch, "types.bc", NULL);
  g_autoptr(GPtrArray) command = gt_types_command(s->cc1, s->source, s->its_major, path);
  bool parsed = false;
  g_autofree char *messages = gt_messages_of(command, &parsed);
  if (parsed)
    return read_bitcode(s, path);
  warn_of_failed_parse(s, messages);
  /* With this option, the passes look for types in debug information. */
  g_autofree char *options = g_strconcat("all-functions;", g_getenv("GPUTOKEN_OPTIONS"), NULL);
  g_setenv("GPUTOKEN_OPTIONS", options, true);
  return NULL;
}

/* Most sources allocate nothing, and are spared the second parse. */
static bool needs_types(const gputoken_options *options, LLVMModuleRef module) {
  const gt_target *target = gt_find_target(LLVMGetTarget(module));
  GT_FOR_ROWS (gt_buffer_call, row, target->buffer_calls) {
    if (options->profile && row->allocates && LLVMGetNamedFunction(module, row->name))
      return true;
  }
  if (options->device_only && !target->is_device)
    return false;
  return options->settings || options->extended || gt_allocates(module);
}

static void add_types(step *s, LLVMModuleRef module) {
  const gputoken_options *options = s->invocation->options;
  LLVMModuleRef typed = needs_types(options, module) ? parse_for_types(s) : NULL;
  g_autoptr(GPtrArray) strangers = gt_copy_types(module, typed);
  if (options->device_only && !gt_is_device_compile(s->cc1->options))
    return;
  for (unsigned i = 0; i < strangers->len; i++)
    gt_report(&s->invocation->diagnostics,
              gt_as(GPUTOKEN_WARNING, gt_locate(module, strangers->pdata[i], "untyped")),
              "Clang %d reads this source differently and does not see this allocation, so it is "
              "untyped",
              GPUTOKEN_LLVM_MAJOR);
}

static void remove_lines(LLVMModuleRef module) {
  LLVMStripModuleDebugInfo(module);
  gt_remove_module_flag(module, "Debug Info Version");
}

/* Both front ends must read it, so it goes into a file, which becomes standard input again. */
static bool keep_standard_input(const step *s, const char *path) {
  gt_diagnostics *diagnostics = &s->invocation->diagnostics;
  g_autoptr(GString) text = gt_read_input("-", diagnostics);
  return text && gt_write_file(path, text->str, text->len, diagnostics) &&
         (freopen(path, "r", stdin) || GT_SAY(s->invocation, ERROR, "cannot read '%s'", path));
}

static bool compile_source(step *s) {
  g_autofree char *path = g_build_filename(s->scratch, GT_STEP_BITCODE, NULL);
  if (!run(s, gt_front_end_command(s->cc1, path)))
    return false;
  LLVMModuleRef module = read_bitcode(s, path);
  if (!module)
    return false;
  add_types(s, module);
  gt_drop_unknown_features(s->cc1, module);
  if (!gt_has_lines(s->cc1))
    remove_lines(module);
  if (s->invocation->diagnostics.errors ||
      !gt_verify_module(module, "the compiler's IR is not valid for LLVM " GPUTOKEN_LLVM_VERSION,
                        &s->invocation->diagnostics))
    return false;
  if (LLVMWriteBitcodeToFile(module, path) != 0)
    return GT_SAY(s->invocation, ERROR, "cannot write '%s'", path);
  return run(s, gt_back_end_command(s->cc1, path));
}

static bool read_options(const step *s) {
  const char *text = gt_argument_value(s->cc1->options, "", GT_OPTIONS_KEY "=");
  return !text || gt_parse_options(s->invocation->options, text, &s->invocation->diagnostics);
}

static bool compile(step *s) {
  if (!gt_generates_code(s->cc1))
    return run(s, gt_unchanged_command(s->cc1));
  gt_find_unknown_options(s->invocation, s->cc1);
  if (g_str_equal(s->cc1->language, "ir")) {
    gt_drop_unknown_features(s->cc1, NULL);
    return run(s, gt_back_end_command(s->cc1, s->cc1->input));
  }
  s->scratch = gt_scratch_folder(s->invocation);
  if (!s->scratch || !read_options(s))
    return false;
  g_autofree char *copy = g_build_filename(s->scratch, "input", NULL);
  s->source = g_str_equal(s->cc1->input, "-") ? copy : s->cc1->input;
  if (s->source == copy && !keep_standard_input(s, copy))
    return false;
  gt_start_llvm(NULL);
  s->context = LLVMContextCreate();
  bool compiled = compile_source(s);
  LLVMContextDispose(s->context);
  return compiled;
}

int gt_run_as_cc1(gt_invocation *invocation, char **command) {
  g_autoptr(gt_cc1) cc1 = gt_read_cc1(command);
  if (!cc1) {
    GT_SAY(invocation, ERROR,
           "gputoken does not know the form of this compiler's own commands, and cannot instrument "
           "its code");
    return GT_EXIT_FAILED;
  }
  return compile(&(step){.invocation = invocation, .cc1 = cc1}) ? GT_EXIT_OK : GT_EXIT_FAILED;
}
