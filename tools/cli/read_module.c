#include "read_module.h"

#include "passes/tokens/tokens.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Support.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define SIZE_LIMIT ((size_t)2 << 30)

/* LLVM's readers trust their input: damaged bitcode or very deep nesting makes them crash. */
static char *last_words;

static void on_crash(int signal) {
  (void)signal;
  (void)!write(STDERR_FILENO, last_words, strlen(last_words));
  _exit(GT_EXIT_USAGE);
}

static void on_fatal_error(const char *reason) {
  (void)reason;
  on_crash(0);
}

void gt_guard_reader(const char *path) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGFPE};
  static char stack[64 << 10];
  g_free(last_words);
  last_words =
      path ? g_strdup_printf(
                 "%s: error: LLVM cannot read this; it is damaged or nested too deeply [input]\n",
                 path)
           : NULL;
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
    sigaction(signals[i],
              &(struct sigaction){.sa_handler = path ? on_crash : SIG_DFL, .sa_flags = SA_ONSTACK},
              NULL);
  if (path)
    LLVMInstallFatalErrorHandler(on_fatal_error);
  else
    LLVMResetFatalErrorHandler();
}

/* LLVM's parser stops at the first word that it does not know, so the error says where one is. */
static const char *word_at(const GString *text, gt_parse_error error) {
  const char *line = text->str;
  for (unsigned n = 1; line && n < error.line; n++)
    line = (line = strchr(line, '\n')) ? line + 1 : NULL;
  return line && error.line && error.column && error.column <= strcspn(line, "\n")
             ? line + error.column - 1
             : "";
}

/* An attribute had another name for part of LLVM 20's development. */
static void rename_attributes(GString *text) {
  if (!strstr(text->str, "sanitize_realtime_unsafe"))
    return;
  g_autoptr(GRegex) outside_strings = g_regex_new(
      "(?:\"[^\"]*\"|;[^\n]*)(*SKIP)(*FAIL)|(?<![-\\w.$%@!])sanitize_realtime_unsafe(?![-\\w.$:])",
      G_REGEX_RAW, 0, NULL);
  g_autofree char *renamed = g_regex_replace_literal(outside_strings, text->str, -1, 0,
                                                     "sanitize_realtime_blocking", 0, NULL);
  if (renamed)
    g_string_assign(text, renamed);
}

static LLVMModuleRef parse(LLVMContextRef context, const char *name, GString *text,
                           const char *triple, gt_diagnostics *diagnostics) {
  gputoken_diagnostic where = {.file = name, .rule = "input"};
  g_autofree char *producer = gt_bitcode_producer(text->str, text->len);
  if (producer && g_str_has_prefix(producer, "LLVM") &&
      g_ascii_strtoull(producer + strlen("LLVM"), NULL, 10) > GPUTOKEN_LLVM_MAJOR) {
    gt_report(diagnostics, where,
              "this bitcode is from LLVM %s, and gputoken is built on LLVM " GPUTOKEN_LLVM_VERSION
              ", which cannot read newer bitcode",
              producer + strlen("LLVM"));
    return NULL;
  }
  if (!producer)
    rename_attributes(text);

  gt_parse_error error = {0};
  LLVMModuleRef module = gt_parse_module(context, name, text->str, text->len, triple, &error);
  g_autofree char *message = error.message;
  where.line = error.line;
  where.column = error.column;
  if (!module && g_str_has_prefix(word_at(text, error), "nosanitize_realtime"))
    gt_report(diagnostics, where,
              "LLVM no longer has 'nosanitize_realtime'; use the scoped disabler "
              "__rtsan::ScopedDisabler, on a device gputoken::ScopedDisabler, or call "
              "__rtsan_disable and __rtsan_enable");
  else if (!module)
    gt_report(diagnostics, where, "%s", message);
  return module;
}

/* The verifier takes a DirectX handle for a token, and those faults are ours to repair. Each of its
 * complaints starts a line with a capital. */
static bool has_only_handle_faults(LLVMModuleRef module) {
  char *message = NULL;
  bool only =
      gt_find_target(LLVMGetTarget(module))->resources &&
      LLVMVerifyModule(module, LLVMReturnStatusAction, &message) &&
      !g_regex_match_simple("^[A-Z](?!.* token)", message, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
  LLVMDisposeMessage(message);
  return only;
}

void gt_start_llvm(GPtrArray *options) {
  g_autoptr(GPtrArray) words = gt_new_arguments();
  /* Or the readers would verify any module that has debug information, and abort on a fault. */
  gt_add_arguments(words, "gputoken", "-disable-auto-upgrade-debug-info", NULL);
  for (unsigned i = 0; options && i < options->len; i++)
    gt_add_arguments(words, options->pdata[i], NULL);
  LLVMParseCommandLineOptions((int)words->len, (const char *const *)words->pdata, "");
  LLVMInitializeAllTargetInfos();
  LLVMInitializeAllTargets();
  LLVMInitializeAllTargetMCs();
}

LLVMModuleRef gt_parse_guarded(LLVMContextRef context, const char *name, GString *bytes,
                               gt_diagnostics *diagnostics) {
  gt_guard_reader(name);
  LLVMModuleRef module = parse(context, name, bytes, NULL, diagnostics);
  gt_guard_reader(NULL);
  return module;
}

GString *gt_read_input(const char *path, gt_diagnostics *diagnostics) {
  return gt_read_file(path, SIZE_LIMIT, diagnostics);
}

/* As llc does: the code can be compiled without it. */
static void drop_invalid_debug_info(LLVMModuleRef module, gputoken_diagnostic warning,
                                    gt_diagnostics *diagnostics) {
  if (LLVMGetModuleDebugMetadataVersion(module) != LLVMDebugMetadataVersion()) {
    if (LLVMStripModuleDebugInfo(module))
      gt_report(diagnostics, warning,
                "ignoring debug information that has no valid \"Debug Info Version\"");
    return;
  }
  g_autofree char *fault = gt_debug_info_fault(module);
  if (fault && LLVMStripModuleDebugInfo(module))
    gt_report(diagnostics, warning, "ignoring invalid debug information: %.*s",
              (int)strcspn(fault, "\n"), fault);
}

LLVMModuleRef gt_parse_input(LLVMContextRef context, const char *path, GString *text,
                             const char *triple, gt_diagnostics *diagnostics) {
  const char *name = strcmp(path, "-") == 0 ? "<stdin>" : path;
  gt_guard_reader(name);
  LLVMModuleRef module = parse(context, name, text, triple, diagnostics);
  if (module && !gt_check_types(module, diagnostics))
    g_clear_pointer(&module, LLVMDisposeModule);
  if (module)
    drop_invalid_debug_info(module, (gputoken_diagnostic){GPUTOKEN_WARNING, "input", .file = name},
                            diagnostics);
  if (module && !has_only_handle_faults(module) &&
      !gt_verify_module(module, "this IR is not valid", diagnostics))
    g_clear_pointer(&module, LLVMDisposeModule);
  gt_guard_reader(NULL);
  return module;
}

bool gt_verify_module(LLVMModuleRef module, const char *complaint, gt_diagnostics *diagnostics) {
  char *message = NULL;
  bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &message);
  if (broken) {
    gputoken_diagnostic where = gt_locate(module, NULL, NULL);
    GT_FOR_FUNCTIONS (function, module) {
      if (!where.function && !LLVMIsDeclaration(function) &&
          LLVMVerifyFunction(function, LLVMReturnStatusAction))
        where.function = gt_name_of(function);
    }
    gt_report(diagnostics, where, "%s: %.2000s", complaint, g_strchomp(message));
  }
  LLVMDisposeMessage(message);
  return !broken;
}

bool gt_check_triple(LLVMModuleRef module, const char *wanted, gputoken_severity severity,
                     gt_diagnostics *diagnostics) {
  gputoken_diagnostic where = gt_as(severity, gt_locate(module, NULL, "target"));
  const char *triple = LLVMGetTarget(module);
  if (wanted && gt_find_target(wanted) != gt_find_target(triple))
    return gt_report(diagnostics, where, "this module is for %s, which contradicts --target=%s",
                     triple, wanted);
  GT_FOR_FUNCTIONS (function, module) {
    if (!*triple && gt_is_kernel(function))
      return gt_report(diagnostics, where,
                       "'%s' is a kernel, but the module has no triple; "
                       "add one, or pass --target=amdgcn-amd-amdhsa or the like",
                       gt_name_of(function));
  }
  return true;
}
