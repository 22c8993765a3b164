/* The one parser of options, for the command line, the plugin and the C API. */
#ifndef GPUTOKEN_PASSES_OPTIONS_H
#define GPUTOKEN_PASSES_OPTIONS_H

#include "diagnostics.h"
#include "settings.h"

/* The module flag that records the options, and the function attribute that brings them from
 * `gputoken cc`. */
#define GT_OPTIONS_KEY "gputoken-options"

typedef enum gt_mode { GT_POINTER_SPLIT, GT_TYPE_HASH, GT_RANDOM, GT_INCREMENT } gt_mode;
extern const char *const gt_mode_names[];

typedef enum gt_reuse { GT_REUSE_NEVER, GT_REUSE_WHEN_FULL } gt_reuse;

/* The checks that --checks adds to those of bounds and lifetimes. */
enum { GT_CHECK_RACES = 1, GT_CHECK_UNINITIALIZED = 2, GT_CHECK_NAN = 4 };

struct gputoken_options {
  GHashTable *given; /* from a row of gt_option_rows to its value as text */

  unsigned mode;   /* a gt_mode */
  unsigned reuse;  /* a gt_reuse */
  unsigned checks; /* GT_CHECK_ bits */
  uint64_t max_tokens, fallback, heap_size, private_budget;
  uint64_t check_space, check_register; /* where a checked shader's buffer is bound */
  unsigned token_bits;                  /* the target's, once that is known */
  const char *prefix, *manifest;
  gt_settings *settings;
  bool fast_abi, extended, all_functions, device_only;
  bool layout_in_name;
  bool no_runtime, runtime, attached, relocatable, profile, checked, simulate, strip_debug;
};

typedef enum gt_option_kind {
  GT_FLAG,
  GT_CHOICE,
  GT_CHOICES, /* a bit for each choice; the last choice stands for all */
  GT_NUMBER,
  GT_SIZE,
  GT_TEXT,
  GT_SETTINGS
} gt_option_kind;

typedef struct gt_option {
  const char *name;
  gt_option_kind kind;
  bool unrecorded; /* it does not change the module */
  size_t offset;
  const char *value, *help;
  const char *const *choices;
} gt_option;

/* Ends with a row that has no name. */
extern const gt_option gt_option_rows[];

/* `value` is NULL for a flag. */
bool gt_set_option(gputoken_options *options, const char *name, const char *value,
                   gt_diagnostics *diagnostics);
bool gt_parse_options(gputoken_options *options, const char *text, gt_diagnostics *diagnostics);
bool gt_copy_options(gputoken_options *to, const gputoken_options *from,
                     gt_diagnostics *diagnostics);
bool gt_option_given(const gputoken_options *options, const char *name);
/* Every token is below this. */
uint64_t gt_token_limit(const gputoken_options *options);
/* Reports options that contradict each other, or the width of a token. */
bool gt_check_options(const gputoken_options *options, gputoken_diagnostic where,
                      gt_diagnostics *diagnostics);
/* The given options that change a module, for gt_parse_options. Settings are in it, not named. */
char *gt_write_options(const gputoken_options *options);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gputoken_options, gputoken_options_dispose)

#endif
