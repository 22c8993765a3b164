/* Files as users save them, with errors that say where. */
#ifndef GPUTOKEN_PASSES_FILES_H
#define GPUTOKEN_PASSES_FILES_H

#include "diagnostics.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* For a file that another program is to read. */
bool gt_can_read(const char *path, gt_diagnostics *diagnostics);

/* Reads a whole file, or standard input for "-", unless it has more than `limit` bytes. */
GString *gt_read_bytes(const char *path, size_t limit, gt_diagnostics *diagnostics);
/* The same for a file that may be text: it drops a byte-order mark, and refuses UTF-16. */
GString *gt_read_file(const char *path, size_t limit, gt_diagnostics *diagnostics);

/* Writes a file, or standard output for "-", whole or not at all. */
bool gt_write_file(const char *path, const char *bytes, size_t size, gt_diagnostics *diagnostics);

/* The paths of what is in a folder, sorted; none if it cannot be read. */
GPtrArray *gt_list_folder(const char *folder);

/* An object whose "format" is from 1 to `format`. `rule` also says what kind of file it is. */
json_t *gt_parse_json(const char *text, size_t size, const char *path, const char *rule, int format,
                      gt_diagnostics *diagnostics);
bool gt_write_json(const char *path, const json_t *root, gt_diagnostics *diagnostics);

/* A string from bytes that may not be UTF-8, as names and paths may not. */
json_t *gt_json_text(const char *text);

#endif
