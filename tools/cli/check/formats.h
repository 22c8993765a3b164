/* What `check` prints for other programs. docs/check.md gives the formats. */
#ifndef GPUTOKEN_CLI_CHECK_FORMATS_H
#define GPUTOKEN_CLI_CHECK_FORMATS_H

#include "passes/support/files.h"

/* A finding has a list "notes", for the caller to fill. */
json_t *gt_finding_as_json(const gputoken_diagnostic *finding, const char *input);
json_t *gt_note_as_json(const gputoken_diagnostic *note);

/* Each takes two lists of findings: of the rules, and of files that could not be checked. */
json_t *gt_json_document(json_t *findings, json_t *failures);
json_t *gt_check_as_sarif(json_t *findings, json_t *failures);

#endif
