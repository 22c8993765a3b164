/* Gives each element of shared memory a cell of the shadow that binaries/checks/shadow.h describes.
 *
 * A variable's elements are its parts at the greatest depth that any access goes to. So an array of
 * vectors that are only accessed whole has a cell for each vector. Specialization may change an
 * array's length, so numbers of cells are constants of the module, and are given as ids. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_CELLS_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_CELLS_H

#include "pass.h"

typedef struct gt_spirv_cells gt_spirv_cells;

/* Lays out the variables whose every access can be followed, and lists the others as unchecked. */
gt_spirv_cells *gt_spirv_lay_out_cells(gt_spirv_pass *pass);
void gt_spirv_cells_free(gt_spirv_cells *cells);

bool gt_spirv_has_cells(const gt_spirv_cells *cells, uint32_t variable);
/* The number of instructions that access those variables. */
uint32_t gt_spirv_count_accesses(const gt_spirv_cells *cells);
/* The number of all the cells. After specialization it may be more than a shadow has. */
uint32_t gt_spirv_count_cells(const gt_spirv_cells *cells);

/* The cells of what a pointer points to. All but `is_single` are ids of words. */
typedef struct gt_spirv_span {
  uint32_t first, count;
  uint32_t index, length; /* in the variable's outermost arrays, taken as one */
  bool is_single;
} gt_spirv_span;

/* Emits the code that finds them. With a `member` other than GT_NO_MEMBER, they are that member's. */
gt_spirv_span gt_spirv_span_of(gt_spirv_cells *cells, const gt_spirv_path *path, uint32_t member);
/* Whether the members of what the path points to have cells of their own. */
bool gt_spirv_is_divided(const gt_spirv_cells *cells, const gt_spirv_path *path);

#endif
