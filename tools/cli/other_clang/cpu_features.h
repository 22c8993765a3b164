/* -march=native turns off each feature that the CPU lacks. Our LLVM has forgotten some that an older
 * one knew, and would complain of each of them several times, though it generates no code for them. */
#ifndef GPUTOKEN_CLI_OTHER_CLANG_CPU_FEATURES_H
#define GPUTOKEN_CLI_OTHER_CLANG_CPU_FEATURES_H

#include "commands.h"

#include <llvm-c/Types.h>

/* Drops those from a host compile's options, and from its module if that is not NULL. An unknown
 * feature that is turned on stays, since the complaint is then true. */
void gt_drop_unknown_features(gt_cc1 *cc1, LLVMModuleRef module);

#endif
