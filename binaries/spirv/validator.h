/* The validator of SPIRV-Tools, which on some modules throws an exception that C cannot catch. */
#ifndef GPUTOKEN_BINARIES_SPIRV_VALIDATOR_H
#define GPUTOKEN_BINARIES_SPIRV_VALIDATOR_H

#include <spirv-tools/libspirv.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As spvValidateWithOptions, but an exception becomes SPV_ERROR_INTERNAL. */
spv_result_t gt_run_spirv_validator(spv_const_context context, spv_const_validator_options options,
                                    spv_const_binary binary, spv_diagnostic *diagnostic);

#ifdef __cplusplus
}
#endif

#endif
