/* The lists of a report and the fields of their rows, for validating and merging. */
#ifndef GPUTOKEN_RUNTIME_REPORT_SCHEMA_H
#define GPUTOKEN_RUNTIME_REPORT_SCHEMA_H

#include <stdbool.h>

enum { GT_FILL_STEPS = 5, GT_REPORT_LISTS = 9 };

typedef enum gt_field_kind {
  /* These tell one row from another. */
  GT_FIELD_TEXT,
  GT_FIELD_NUMBER,
  GT_FIELD_PLACE,
  GT_FIELD_FLAG,
  /* These add up. */
  GT_FIELD_COUNT,
  GT_FIELD_FILL,
  /* These give one example of what a row counts. A sum has those of the first such row. */
  GT_FIELD_CHAIN,
  GT_FIELD_EXAMPLE_TEXT,
  GT_FIELD_EXAMPLE_SIZE,
  GT_FIELD_EXAMPLE_OFFSET, /* may be negative */
} gt_field_kind;

typedef struct gt_field {
  const char *name;
  gt_field_kind kind;
  bool required;
} gt_field;

typedef struct gt_report_list {
  const char *name;
  const gt_field *fields; /* ends with one that has no name */
  bool required;
  bool keeps_rows_apart;
} gt_report_list;

extern const gt_report_list gt_report_lists[GT_REPORT_LISTS];

#endif
