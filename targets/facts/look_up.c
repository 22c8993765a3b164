#include "targets/target.h"

#include <fnmatch.h>
#include <string.h>

const gt_intrinsics *gt_find_intrinsic(const gt_facts *facts, const char *name) {
  size_t length = strlen(facts->intrinsic_prefix);
  if (strncmp(name, facts->intrinsic_prefix, length) != 0)
    return NULL;
  GT_FOR_ROWS (gt_intrinsics, row, facts->intrinsics) {
    if (gt_holds_here(row->llvm) && gt_matches_any(row->names, name + length))
      return row;
  }
  return NULL;
}

const gt_shuffle *gt_find_shuffle(const gt_facts *facts, const char *name) {
  size_t length = strlen(facts->intrinsic_prefix);
  if (strncmp(name, facts->intrinsic_prefix, length) != 0)
    return NULL;
  GT_FOR_ROWS (gt_shuffle, row, facts->shuffles) {
    if (gt_matches_any(row->names, name + length))
      return row;
  }
  return NULL;
}

bool gt_is_host_call(const gt_facts *facts, const char *name) {
  GT_FOR_ROWS (gt_name, pattern, facts->host_calls) {
    if (fnmatch(*pattern, name, 0) == 0)
      return true;
  }
  return false;
}
