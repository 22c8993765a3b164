/* The check buffer in a module, and the gt_code through which the shared checks reach it. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_EMITTER_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_EMITTER_H

#include "binaries/checks/code.h"
#include "binaries/checks/sites.h"
#include "builder.h"

/* What is 0 here is declared when it is first needed. */
typedef struct gt_spirv_emitter {
  gt_code code;
  const gt_spirv_survey *survey;
  gt_spirv_additions *added;
  gt_spirv_builder *builder;
  gt_check_binding binding;

  uint32_t buffer; /* the check buffer's variable */
  SpvStorageClass buffer_storage;
  bool is_buffer_listed; /* in every entry point's interface */
  uint32_t words_block;
  uint32_t variables[GT_VARIABLES];

  /* A pointer to the shared scalar that gt_code's `share` may borrow, and that scalar's type. */
  uint32_t borrowed;
  const gt_spirv_instruction *borrowed_type;
} gt_spirv_emitter;

/* `buffer` is the check buffer if the module declares it, and else 0. */
gt_spirv_emitter gt_spirv_emitter_for(const gt_spirv_survey *survey, gt_spirv_additions *added,
                                      gt_spirv_builder *builder, gt_check_binding binding,
                                      uint32_t buffer);

/* Declares a storage buffer that is an array of words, or an array of such buffers with the length
 * of the type `like` if that is not NULL. */
uint32_t gt_spirv_add_word_buffer(gt_spirv_emitter *emitter, gt_check_binding binding,
                                  const gt_spirv_instruction *like);
/* The storage class of such a buffer, which depends on the module's version. */
SpvStorageClass gt_spirv_buffer_storage(const gt_spirv_emitter *emitter);

#endif
