#ifndef GPUTOKEN_CLI_CUDA_FOLDER_H
#define GPUTOKEN_CLI_CUDA_FOLDER_H

#include <glib.h>

/* A file or folder of the CUDA that Clang finds with these arguments, for g_free; NULL if there is
 * no such thing. */
char *gt_cuda_file(const GPtrArray *arguments, const char *path);

#endif
