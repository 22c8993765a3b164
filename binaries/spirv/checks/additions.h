/* What is added to a module outside its functions. The module that was read does not change: each
 * addition goes to the end of its section when the module is written again. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_ADDITIONS_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_ADDITIONS_H

#include "survey.h"

typedef struct gt_spirv_operands {
  const uint32_t *words;
  size_t count;
} gt_spirv_operands;

#define GT_OPERANDS(...)                                                                           \
  ((gt_spirv_operands){(const uint32_t[]){__VA_ARGS__},                                            \
                       sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)})
#define GT_NO_OPERANDS ((gt_spirv_operands){0})

/* What follows an instruction's type and result. */
gt_spirv_operands gt_spirv_operands_of(const gt_spirv_instruction *at);
/* Appends an instruction to an array of words. Its type or its result is 0 if it has none. */
void gt_spirv_append(GArray *words, SpvOp opcode, uint32_t type, uint32_t result,
                     gt_spirv_operands operands);

typedef struct gt_spirv_additions gt_spirv_additions;

gt_spirv_additions *gt_spirv_additions_new(const gt_spirv_survey *survey);
void gt_spirv_additions_free(gt_spirv_additions *added);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_spirv_additions, gt_spirv_additions_free)
/* The words of the new module, up to its first function. */
GArray *gt_spirv_write_declarations(const gt_spirv_additions *added);

uint32_t gt_spirv_new_id(gt_spirv_additions *added);
/* A type or a constant, which is declared only if the module has none like it. A type has a `type`
 * of 0. */
uint32_t gt_spirv_declare(gt_spirv_additions *added, SpvOp opcode, uint32_t type,
                          gt_spirv_operands operands);
/* A declaration of its own, which may be decorated. */
uint32_t gt_spirv_declare_anew(gt_spirv_additions *added, SpvOp opcode, uint32_t type,
                               gt_spirv_operands operands);
uint32_t gt_spirv_bool_type(gt_spirv_additions *added);
/* A word is an unsigned integer of 32 bits. */
uint32_t gt_spirv_word_type(gt_spirv_additions *added);
/* Of 1 component, it is the scalar. */
uint32_t gt_spirv_vector_type(gt_spirv_additions *added, uint32_t scalar, uint32_t components);
uint32_t gt_spirv_pointer_type(gt_spirv_additions *added, SpvStorageClass storage,
                               uint32_t pointee);
uint32_t gt_spirv_word(gt_spirv_additions *added, uint32_t value);
/* Whether an id is one that gt_spirv_word gave. */
bool gt_spirv_is_word(const gt_spirv_additions *added, uint32_t id);

/* A global variable. `initializer` may be 0. */
uint32_t gt_spirv_add_variable(gt_spirv_additions *added, SpvStorageClass storage, uint32_t pointee,
                               uint32_t initializer);
/* Lists a variable in the interface of an OpEntryPoint, if the version asks for that. With NULL
 * it is listed in all of them. */
void gt_spirv_add_to_interface(gt_spirv_additions *added, const gt_spirv_instruction *entry,
                               uint32_t variable, SpvStorageClass storage);
void gt_spirv_add_capability(gt_spirv_additions *added, SpvCapability capability);
void gt_spirv_add_mode(gt_spirv_additions *added, uint32_t function, SpvExecutionMode mode);
void gt_spirv_add_name(gt_spirv_additions *added, uint32_t id, const char *name);
void gt_spirv_add_source_extension(gt_spirv_additions *added, const char *name);
/* An OpDecorate or an OpMemberDecorate. */
void gt_spirv_annotate(gt_spirv_additions *added, SpvOp opcode, gt_spirv_operands operands);
void gt_spirv_mark_divergent(gt_spirv_additions *added, uint32_t value);

#endif
