/* Writes a module's functions again, in order. The caller hands over each old instruction, and emits
 * its own between them. Where those split a block, the builder keeps control flow structured. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_BUILDER_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_BUILDER_H

#include "additions.h"

typedef struct gt_spirv_builder gt_spirv_builder;

gt_spirv_builder *gt_spirv_builder_new(const gt_spirv_survey *survey, gt_spirv_additions *added);
void gt_spirv_builder_free(gt_spirv_builder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_spirv_builder, gt_spirv_builder_free)
/* Appends all the functions to an array of words. */
void gt_spirv_write_functions(const gt_spirv_builder *builder, GArray *words);

/* Emits an old instruction. Each, from the first OpFunction on, comes here or is replaced. */
void gt_spirv_keep(gt_spirv_builder *builder, const gt_spirv_instruction *at);
/* Gives the result. An instruction without one has a `type` of 0. */
uint32_t gt_spirv_emit(gt_spirv_builder *builder, SpvOp opcode, uint32_t type,
                       gt_spirv_operands operands);
#define GT_EMIT(builder, opcode, type, ...)                                                        \
  gt_spirv_emit(builder, opcode, type, GT_OPERANDS(__VA_ARGS__))
/* Emits an instruction that takes the result, and the type, of an old one. */
void gt_spirv_replace(gt_spirv_builder *builder, const gt_spirv_instruction *old, SpvOp opcode,
                      gt_spirv_operands operands);

/* An operation that gives a word, and one that gives a condition. */
uint32_t gt_spirv_compute(gt_spirv_builder *builder, SpvOp opcode, uint32_t left, uint32_t right);
uint32_t gt_spirv_test(gt_spirv_builder *builder, SpvOp opcode, uint32_t left, uint32_t right);
uint32_t gt_spirv_select(gt_spirv_builder *builder, uint32_t condition, uint32_t if_true,
                         uint32_t if_false);
uint32_t gt_spirv_not(gt_spirv_builder *builder, uint32_t condition);
/* Stands for a condition that always holds. */
enum { GT_ALWAYS = 0 };
/* Either condition may be GT_ALWAYS. */
uint32_t gt_spirv_both(gt_spirv_builder *builder, uint32_t left, uint32_t right);
/* A scalar integer of any type as a word, with its sign extended or its high bits dropped. */
uint32_t gt_spirv_as_word(gt_spirv_builder *builder, uint32_t value,
                          const gt_spirv_instruction *type);

/* Gives the block that branches. */
uint32_t gt_spirv_begin_if(gt_spirv_builder *builder, uint32_t condition);
/* Gives the last block of the branch. */
uint32_t gt_spirv_end_if(gt_spirv_builder *builder);
/* for (i = first; i < end; i += step). Gives i. Only a helper may have a loop. */
uint32_t gt_spirv_begin_loop(gt_spirv_builder *builder, uint32_t first, uint32_t end,
                             uint32_t step);
void gt_spirv_end_loop(gt_spirv_builder *builder);

/* A value that is computed once in the present function; 0 if it has not been. `key` is any id that
 * stands for it. */
uint32_t gt_spirv_hoisted(const gt_spirv_builder *builder, uint32_t key);
/* Between these, code goes to the start of one of the function's old blocks. It must not branch. */
void gt_spirv_begin_hoisting(gt_spirv_builder *builder, uint32_t block);
uint32_t gt_spirv_end_hoisting(gt_spirv_builder *builder, uint32_t key, uint32_t value);

/* Between these, code goes to a helper, which is a new function with no result. `function` is a new
 * id for it. `parameters` has their types, and is overwritten with their ids. */
void gt_spirv_begin_helper(gt_spirv_builder *builder, uint32_t function, const char *name,
                           uint32_t *parameters, size_t count);
void gt_spirv_end_helper(gt_spirv_builder *builder);
void gt_spirv_call(gt_spirv_builder *builder, uint32_t helper, gt_spirv_operands arguments);

#endif
