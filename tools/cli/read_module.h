/* IR as users have it: text or bitcode, from LLVM 14 on, perhaps broken. */
#ifndef GPUTOKEN_CLI_READ_MODULE_H
#define GPUTOKEN_CLI_READ_MODULE_H

#include "cli.h"

/* Once, before any reading, with any options of LLVM's own. */
void gt_start_llvm(GPtrArray *options);

/* Until it is called with NULL, a crash is reported as damage to this file, and ends the process. */
void gt_guard_reader(const char *path);

/* Each of these gives NULL after an error. */
GString *gt_read_input(const char *path, gt_diagnostics *diagnostics);
/* A module that is valid but for its resource handles. */
LLVMModuleRef gt_parse_input(LLVMContextRef context, const char *path, GString *text,
                             const char *triple, gt_diagnostics *diagnostics);
/* Only parses: the module may not be valid. */
LLVMModuleRef gt_parse_guarded(LLVMContextRef context, const char *name, GString *bytes,
                               gt_diagnostics *diagnostics);

bool gt_verify_module(LLVMModuleRef module, const char *complaint, gt_diagnostics *diagnostics);
/* Reports a kernel with no triple, and a triple that contradicts `wanted`, which may be NULL. */
bool gt_check_triple(LLVMModuleRef module, const char *wanted, gputoken_severity severity,
                     gt_diagnostics *diagnostics);

#endif
