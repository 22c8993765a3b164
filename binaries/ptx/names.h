#ifndef GPUTOKEN_BINARIES_PTX_NAMES_H
#define GPUTOKEN_BINARIES_PTX_NAMES_H

/* A function as its source names it, such as "make<Node>", whether the symbol is nvcc's or Clang's.
 * For g_free. */
char *gt_ptx_function_name(const char *symbol);

#endif
