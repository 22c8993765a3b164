/* What `gputoken report --fail-on` holds a report to. */
#ifndef GPUTOKEN_CLI_REPORT_CONDITIONS_H
#define GPUTOKEN_CLI_REPORT_CONDITIONS_H

#include "cli.h"
#include "report/report.h"

typedef struct gt_conditions {
  bool error, warning, exhaustion;
  bool leak[GT_ACCOUNTS], growth[GT_ACCOUNTS];
  double tolerance; /* of growth, in percent */
} gt_conditions;

/* From --fail-on and --tolerance. False after a usage error. */
bool gt_read_conditions(gt_invocation *invocation, gt_conditions *conditions);

/* Reports an error for each breach. `comparison` is from gt_compare_reports. */
void gt_hold_to_conditions(const gt_conditions *conditions, const json_t *report,
                           json_t *comparison, gt_diagnostics *diagnostics);

#endif
