/* What nvcc will do for a command, as --dryrun lists it. nvcc's options are many, have several
 * spellings, and may come from files and the environment; its plan is the result of them all. */
#ifndef GPUTOKEN_CLI_NVCC_PLAN_H
#define GPUTOKEN_CLI_NVCC_PLAN_H

#include <glib.h>

/* Names the folder that nvcc.c shares with cicc.c, which has the plan in GT_PLAN_FILE. */
#define GT_PLAN_VARIABLE "GPUTOKEN_NVCC_FOLDER"
#define GT_PLAN_FILE "plan"
/* Each line of a plan starts with this. */
#define GT_PLAN_PREFIX "#$ "

typedef struct gt_nvcc_plan {
  GHashTable *variables; /* those that nvcc.profile sets for the steps */
  GString *assignments;  /* the lines that list those */
  GPtrArray *steps;      /* each is a GPtrArray of a program and its arguments */
  GString *messages;     /* whatever else nvcc said */
} gt_nvcc_plan;

gt_nvcc_plan *gt_parse_plan(const char *text);
void gt_dispose_plan(gt_nvcc_plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_nvcc_plan, gt_dispose_plan)

/* The first step that has a word which matches one of these patterns, as gt_has_argument takes
 * them; or NULL. With `program`, only the steps that run it count. */
const GPtrArray *gt_find_step(const gt_nvcc_plan *plan, const char *program, const char *patterns);

/* The PTX files that the steps take and that none of them writes. The paths belong to the plan. */
GPtrArray *gt_given_ptx(const gt_nvcc_plan *plan);

#endif
