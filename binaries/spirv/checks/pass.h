/* What all the checks of one module share, and what they know of each pointer. */
#ifndef GPUTOKEN_BINARIES_SPIRV_CHECKS_PASS_H
#define GPUTOKEN_BINARIES_SPIRV_CHECKS_PASS_H

#include "entries.h"
#include "failures.h"
#include "model.h"
#include "source.h"

/* An index, or an image's coordinates, that could not be proved to be in range. It is tested where
 * the address is made, and recorded where that is used. */
typedef struct gt_spirv_bound {
  gt_check_site site; /* its place is the use's, and so is its access unless it has one here */
  uint32_t fails;     /* a condition; it is false if an earlier bound of the path has failed */
  uint32_t details[GTC_DETAIL_WORDS];
} gt_spirv_bound;

/* How a pointer leads from its root. An image or a sampler has the path that it was loaded by. */
typedef struct gt_spirv_path {
  const gt_spirv_instruction *root; /* a variable, a parameter, or whatever else made the pointer */
  SpvStorageClass storage;
  gt_check_memory memory; /* GT_MEMORY_NONE if it is not checked */
  const char *name;
  GArray *indices;      /* from the root, each an old value, or a word in its place */
  GArray *bounds;       /* of gt_spirv_bound */
  uint32_t in_range;    /* the condition that none of those fails; GT_ALWAYS if there are none */
  uint32_t in_resource; /* the part of that which keeps it inside a buffer that is bound */
  bool is_divergent;    /* it is decorated as NonUniform */
} gt_spirv_path;

typedef struct gt_spirv_pass {
  const gt_spirv_survey *survey;
  gt_spirv_source *source;
  const GArray *entries;
  gt_shader_checks *checks;
  gt_spirv_additions *added;
  gt_spirv_builder *builder;
  gt_spirv_emitter *emitter;
  gt_spirv_failures *failures;

  uint32_t function;     /* that is being written */
  GHashTable *recording; /* the functions that have gained a site */
  GHashTable *paths;     /* from a pointer or a handle */
  GPtrArray *owned_paths;
  GHashTable *aliases; /* from a storage buffer to the variable by which its size is asked */
  gt_spirv_model *model;
} gt_spirv_pass;

#endif
