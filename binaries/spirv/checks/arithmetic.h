/* The terms of the instructions whose results follow from their operands. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_ARITHMETIC_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_ARITHMETIC_H

#include "binaries/checks/terms.h"
#include "entries.h"

enum { GT_MOST_COMPONENTS = 4 };

/* A term for each component of a scalar or a vector. */
typedef struct gt_spirv_terms {
  gt_term *of[GT_MOST_COMPONENTS];
} gt_spirv_terms;

typedef struct gt_spirv_arithmetic {
  const gt_spirv_survey *survey;
  const GArray *entries;
  gt_terms terms;
  GHashTable *of_values; /* from an id to its gt_spirv_terms, if any of them is known */
} gt_spirv_arithmetic;

gt_spirv_arithmetic gt_spirv_start_arithmetic(const gt_spirv_survey *survey, const GArray *entries);
void gt_spirv_clear_arithmetic(gt_spirv_arithmetic *known);

/* 0 unless it is a type of 32-bit integers or of conditions, which are all that terms stand for. */
unsigned gt_spirv_term_count(const gt_spirv_survey *survey, const gt_spirv_instruction *type);
gt_spirv_terms gt_spirv_terms_of(const gt_spirv_arithmetic *known, uint32_t value);
void gt_spirv_set_terms(gt_spirv_arithmetic *known, uint32_t value, gt_spirv_terms terms);
/* Sets the terms of an instruction's result from those of its operands, or from the built-in that it
 * loads. */
void gt_spirv_follow_arithmetic(gt_spirv_arithmetic *known, const gt_spirv_instruction *at);

/* The variable that a pointer is, or of which it is one constant component. */
typedef struct gt_spirv_part {
  const gt_spirv_instruction *variable; /* NULL for any other pointer */
  uint32_t first;                       /* component */
} gt_spirv_part;
gt_spirv_part gt_spirv_part_at(const gt_spirv_survey *survey, uint32_t pointer);

#endif
