/* A project's settings file. docs/reference.md gives its format. */
#ifndef GPUTOKEN_PASSES_SETTINGS_H
#define GPUTOKEN_PASSES_SETTINGS_H

#include "diagnostics.h"

typedef struct gt_settings gt_settings;

/* `source` is a path, or the JSON itself if it starts with a brace. */
gt_settings *gt_read_settings(const char *source, gt_diagnostics *diagnostics);
char *gt_write_settings(const gt_settings *settings);
void gt_settings_dispose(gt_settings *settings);

/* Whether a list of functions, such as "wrappers", has this symbol. `settings` may be NULL. */
bool gt_settings_list(const gt_settings *settings, const char *list, const char *symbol);
/* The name that the settings give to an allocator's token form, or NULL. */
const char *gt_settings_token_form(const gt_settings *settings, const char *symbol);
bool gt_settings_is_token_form(const gt_settings *settings, const char *symbol);
/* `function` may be NULL. */
bool gt_settings_silence(const gt_settings *settings, const char *rule, const char *function);
/* Whether a shader reads past the edge of this resource on purpose. */
bool gt_settings_silence_reads(const gt_settings *settings, const char *resource);

#endif
