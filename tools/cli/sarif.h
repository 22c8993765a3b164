/* SARIF 2.1.0, which code hosts and editors read. */
#ifndef GPUTOKEN_CLI_SARIF_H
#define GPUTOKEN_CLI_SARIF_H

#include "passes/support/files.h"

/* `rules` leads from each rule's name to its summary. A finding has one of those as its "rule", a
 * "severity", a "message" and a list of "notes". It and each note may have a "file", a "line", a
 * "column" and a "function"; a finding's "input" stands in for a missing file. `notices` are like
 * findings, but are about the run itself, which has failed if one of them is an error. */
json_t *gt_sarif_document(json_t *rules, const json_t *findings, const json_t *notices);

#endif
