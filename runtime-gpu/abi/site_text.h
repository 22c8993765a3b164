/* The text that follows a gt_site. The compiler writes it, the device copies it into the profile
 * without reading it, and the host reads it there.
 *
 *   | type \0 | file \0 | GT_TEXT_HOME home \0 | GT_TEXT_CHAIN chain \0 |
 *
 * Either of the last two may be missing. The profile packs one site's text against the next, so each
 * starts with a byte that starts no type's name.
 *
 * A home tells apart types that have one name: it is the function that declares the type, or the
 * source file whose anonymous namespace does.
 *
 * A chain leads from the site's line, through wrappers and containers, to the allocation itself. Each
 * of its steps is "FUNCTION\tLINE\tFILE\n". */
#ifndef GPUTOKEN_RUNTIME_ABI_SITE_TEXT_H
#define GPUTOKEN_RUNTIME_ABI_SITE_TEXT_H

enum { GT_TEXT_HOME = 1, GT_TEXT_CHAIN = 2 };
/* The profile has room for only so much text. */
enum { GT_MAX_CHAIN_STEPS = 8, GT_MAX_CHAIN_NAME = 100 };

/* The headers of compilers, of the GPU's runtime and of system libraries, to which nothing is charged.
 * A star also matches slashes. */
#define GT_LIBRARY_FILES                                                                           \
  "/usr/include/*", "*/lib/clang/*", "*/include/c++/*", "*/include/hip/*", "*/include/crt/*",      \
      "*/include/thrust/*", "*/include/cub/*", "*/include/cuda/*", "*/include/rocprim/*",          \
      "*/include/hipcub/*", "*/cuda/include/*", "*/cuda/targets/*", "*/cuda-1?.?/*",               \
      "*/cuda_*/include/*", "*/include/cccl/*", "*/targets/*-linux/include/*",                     \
      "*/include/cuda_runtime.h"

#endif
