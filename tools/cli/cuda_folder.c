#include "cuda_folder.h"

#include "clang_arguments.h"

#include <stdlib.h>

static char *file_in(const char *folder, const char *path) {
  g_autofree char *file = g_build_filename(folder, path, NULL);
  return g_file_test(file, G_FILE_TEST_EXISTS) ? g_steal_pointer(&file) : NULL;
}

/* In Clang's order: the one that is named, that of the ptxas on PATH, and the usual place. */
static char *cuda_folder(const GPtrArray *arguments) {
  const char *named = gt_argument_value(arguments, "--cuda-path", "--cuda-path=");
  if (named)
    return g_strdup(named);
  g_autofree char *link = g_find_program_in_path("ptxas");
  g_autofree char *ptxas = link ? realpath(link, NULL) : NULL;
  g_autofree char *folder = ptxas ? g_canonicalize_filename("../..", ptxas) : NULL;
  g_autofree char *header = folder ? file_in(folder, "include/cuda.h") : NULL;
  return g_strdup(header ? folder : "/usr/local/cuda");
}

char *gt_cuda_file(const GPtrArray *arguments, const char *path) {
  g_autofree char *folder = cuda_folder(arguments);
  return file_in(folder, path);
}
