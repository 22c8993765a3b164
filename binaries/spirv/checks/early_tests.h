/* A driver tests depth before it runs a fragment shader only if that cannot be seen. A shader that
 * gains a store would lose this: it would be slower, and hidden fragments would report. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_EARLY_TESTS_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_EARLY_TESTS_H

#include "pass.h"

/* Asks for early tests in each fragment shader that has gained a site, if under no state of the
 * pipeline they change what it draws. */
void gt_spirv_keep_early_tests(gt_spirv_pass *pass);

#endif
