/* What a valid module says of each of its ids, gathered so that it can be looked up. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_SURVEY_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_SURVEY_H

#include "binaries/spirv/module.h"

typedef struct gt_spirv_survey {
  const gt_spirv *module;
  GHashTable *annotations; /* from an id to the instructions that name or decorate it */
  GHashTable *users;       /* from an id to the instructions in functions that compute with it */
  uint32_t *blocks;        /* for each instruction, the label of its block; 0 outside any */
} gt_spirv_survey;

/* Stands for the id itself where a function takes the number of a struct's member. */
#define GT_NO_MEMBER UINT32_MAX

#define GT_FOR_SPIRV_LIST(at, list)                                                                \
  for (const gt_spirv_instruction *const *at##_next = (list), *(at);                               \
       at##_next && ((at) = *at##_next); at##_next++)

gt_spirv_survey *gt_survey_spirv(const gt_spirv *module);
void gt_spirv_survey_free(gt_spirv_survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_spirv_survey, gt_spirv_survey_free)

/* The instruction that defines an id. For one that the module lacks it is an OpNop of zeros. */
const gt_spirv_instruction *gt_spirv_find(const gt_spirv_survey *survey, uint32_t id);
/* An instruction's id operand, counted from 0 after its type and result; 0 if it has too few. */
uint32_t gt_spirv_operand(const gt_spirv_instruction *at, unsigned index);
/* An instruction's position in the module, from 0. */
uint32_t gt_spirv_position(const gt_spirv_survey *survey, const gt_spirv_instruction *at);
uint32_t gt_spirv_block_of(const gt_spirv_survey *survey, const gt_spirv_instruction *at);

/* A list for GT_FOR_SPIRV_LIST. Debug information is no user. */
const gt_spirv_instruction *const *gt_spirv_users(const gt_spirv_survey *survey, uint32_t id);
/* NULL unless there is exactly one. */
const gt_spirv_instruction *gt_spirv_only_user(const gt_spirv_survey *survey, uint32_t id);

/* NULL if it has no name, or an empty one. */
const char *gt_spirv_name(const gt_spirv_survey *survey, uint32_t id, uint32_t member);
/* The decoration's first operand, or where that would be; NULL if it is not so decorated. */
const uint32_t *gt_spirv_decoration(const gt_spirv_survey *survey, uint32_t id, uint32_t member,
                                    SpvDecoration decoration);
bool gt_spirv_is_builtin(const gt_spirv_survey *survey, uint32_t id, SpvBuiltIn builtin);
bool gt_spirv_has_capability(const gt_spirv_survey *survey, SpvCapability capability);
/* Whether it is an OpExtInst of a set whose name starts so. */
bool gt_spirv_is_from_set(const gt_spirv_survey *survey, const gt_spirv_instruction *at,
                          const char *prefix);

/* Whether the id is an integer constant that fits a word, and that no specialization changes. */
bool gt_spirv_constant(const gt_spirv_survey *survey, uint32_t id, uint32_t *value);
const gt_spirv_instruction *gt_spirv_type_of(const gt_spirv_survey *survey, uint32_t value);
/* The type that a pointer value points to. */
const gt_spirv_instruction *gt_spirv_pointee(const gt_spirv_survey *survey, uint32_t pointer);
/* The type of a composite type's member. Only a struct minds which. */
const gt_spirv_instruction *gt_spirv_member_type(const gt_spirv_survey *survey,
                                                 const gt_spirv_instruction *type, uint32_t member);
/* A vector type's component, or else the type itself. */
const gt_spirv_instruction *gt_spirv_scalar_type(const gt_spirv_survey *survey,
                                                 const gt_spirv_instruction *type);
/* The number of a composite type's members; 0 for a scalar, and where it is not a constant. */
uint32_t gt_spirv_member_count(const gt_spirv_survey *survey, const gt_spirv_instruction *type);
/* Whether the module may only load, store and convert this narrow scalar, vector or matrix. */
bool gt_spirv_is_only_for_storage(const gt_spirv_survey *survey, const gt_spirv_instruction *type);

bool gt_spirv_is_access_chain(const gt_spirv_instruction *at);
/* The first operand of an atomic is its pointer. */
bool gt_spirv_is_atomic(const gt_spirv_instruction *at);

#endif
