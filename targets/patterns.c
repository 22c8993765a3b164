#include "patterns.h"

#include <assert.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

bool gt_matches_any(const char *patterns, const char *name) {
  char pattern[128];
  for (int length = 0; sscanf(patterns, "%127s%n", pattern, &length) == 1; patterns += length) {
    assert(strlen(pattern) < sizeof pattern - 1);
    if (fnmatch(pattern, name, 0) == 0)
      return true;
  }
  return false;
}
