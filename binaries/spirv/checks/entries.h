/* A module's entry points. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_ENTRIES_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_ENTRIES_H

#include "survey.h"

typedef struct gt_spirv_entry {
  const gt_spirv_instruction *declaration; /* its OpEntryPoint */
  SpvExecutionModel stage;
  uint32_t function;
  GHashTable *reached; /* the functions and global variables that it uses, through any calls */

  /* For each dimension of a group, its size: a number, or 0 and a specialization constant. */
  struct {
    uint32_t number, constant;
  } group[3];
  uint32_t patch_vertices; /* that a tessellation control shader writes; 0 if it does not say */
} gt_spirv_entry;

/* A list of gt_spirv_entry. */
GArray *gt_spirv_entries(const gt_spirv_survey *survey);

#define GT_FOR_SPIRV_ENTRIES(entry, entries)                                                       \
  for (const gt_spirv_entry *(entry) = (const void *)(entries)->data;                              \
       (entry) && (entry) < (const gt_spirv_entry *)(entries)->data + (entries)->len; (entry)++)

bool gt_spirv_reaches(const gt_spirv_entry *entry, uint32_t id);
/* False if its function is another entry point too. */
bool gt_spirv_has_own_function(const GArray *entries, const gt_spirv_entry *entry);
/* Whether its threads run in groups that share memory. */
bool gt_spirv_has_groups(const gt_spirv_entry *entry);
/* The variable in its interface that is this built-in, or 0. */
uint32_t gt_spirv_builtin_of(const gt_spirv_survey *survey, const gt_spirv_entry *entry,
                             SpvBuiltIn builtin, SpvStorageClass storage);

#endif
