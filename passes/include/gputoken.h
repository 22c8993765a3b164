/* gputoken's passes as a C library, over LLVM-C.
 *
 *   gputoken_options *options = gputoken_options_create();
 *   if (gputoken_options_parse(options, "mode=typehash;profile", print, NULL))
 *     ok = gputoken_run(module, "gputoken", options, print, NULL);
 *   gputoken_options_dispose(options);
 *
 * The library never prints and never exits. Threads may use it at once on modules of different
 * contexts, and may share options that none of them changes. */
#ifndef GPUTOKEN_H
#define GPUTOKEN_H

#include <llvm-c/Types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GPUTOKEN_API __attribute__((visibility("default")))

typedef enum gputoken_severity {
  GPUTOKEN_ERROR,
  GPUTOKEN_WARNING,
  GPUTOKEN_NOTE /* says more about the diagnostic before it */
} gputoken_severity;

/* Its strings last until the handler returns. */
typedef struct gputoken_diagnostic {
  gputoken_severity severity;
  const char *rule; /* a stable name for this kind of problem */
  const char *message;
  const char *file;      /* the source, else the module or settings file; NULL for an option */
  unsigned line, column; /* 0 if unknown */
  const char *function;  /* may be NULL */
} gputoken_diagnostic;

/* A NULL handler drops the diagnostics. */
typedef void gputoken_handler(const gputoken_diagnostic *diagnostic, void *context);

typedef struct gputoken_options gputoken_options;

GPUTOKEN_API const char *gputoken_version(void);

GPUTOKEN_API gputoken_options *gputoken_options_create(void);
GPUTOKEN_API void gputoken_options_dispose(gputoken_options *options);

/* Adds options, written as for a pass ("mode=increment;fast-abi") or as on the command line
 * ("--mode=increment --fast-abi"). Returns false after reporting an error. */
GPUTOKEN_API bool gputoken_options_parse(gputoken_options *options, const char *text,
                                         gputoken_handler *handler, void *context);

/* Runs a pass by the name that it has in `opt`; "gputoken" is all of them. `options` may be NULL.
 * Returns false after reporting an error, and the module may then be partly changed. Remarks go
 * to the module's LLVMContext, as those of LLVM's own passes do. */
GPUTOKEN_API bool gputoken_run(LLVMModuleRef module, const char *pass,
                               const gputoken_options *options, gputoken_handler *handler,
                               void *context);

#ifdef __cplusplus
}
#endif

#endif
