/* The C API, driven from C, with text in and out. */
#ifndef GPUTOKEN_PASSES_TESTS_SHIM_H
#define GPUTOKEN_PASSES_TESTS_SHIM_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Its strings are for free(). */
typedef struct shim_result {
  bool succeeded, verifies;
  char *ir, *messages;
} shim_result;

/* Runs one of gputoken's passes; with `options` NULL, runs `pass` as LLVM's own pipeline. */
shim_result shim_run(const char *ir, const char *pass, const char *options);

#ifdef __cplusplus
}

#include <cstdlib>
#include <string>

struct Outcome {
  bool succeeded, verifies;
  std::string ir, messages;
};

inline Outcome run(const std::string &ir, const char *pass, const char *options) {
  shim_result result = shim_run(ir.c_str(), pass, options);
  Outcome outcome{result.succeeded, result.verifies, result.ir, result.messages};
  free(result.ir);
  free(result.messages);
  return outcome;
}
#endif

#endif
