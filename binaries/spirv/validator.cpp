#include "validator.h"

#include <exception>

spv_result_t gt_run_spirv_validator(spv_const_context context, spv_const_validator_options options,
                                    spv_const_binary binary, spv_diagnostic *diagnostic) {
  try {
    return spvValidateWithOptions(context, options, binary, diagnostic);
  } catch (const std::exception &) {
    return SPV_ERROR_INTERNAL;
  }
}
