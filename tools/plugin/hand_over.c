/* The plugin for a Clang that is not ours. It uses nothing of LLVM's, so any Clang can load it. As
 * soon as one has, it hands that compile over to gputoken; see tools/cli/other_clang/step.h. */
#include "hand_over.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char landmark; /* by its address, dladdr finds this library */

/* glibc gives a constructor the arguments of main. */
__attribute__((constructor)) static void hand_over(int count, char **arguments) {
  Dl_info library;
  char *program = NULL;
  char **command = (char **)calloc((size_t)count + 2, sizeof *command);
  if (command && dladdr(&landmark, &library) &&
      asprintf(&program, "%s/../bin/gputoken", dirname(strdupa(library.dli_fname))) > 0) {
    command[0] = GT_STEP_NAME;
    memcpy((void *)(command + 1), (void *)arguments, (size_t)count * sizeof *command);
    execv(program, command);
  }
  perror("gputoken: error: the plugin cannot run the gputoken beside it");
  _exit(EXIT_FAILURE);
}
