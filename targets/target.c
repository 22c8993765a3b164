#include "target.h"

#include <fnmatch.h>
#include <stdio.h>

static const gt_target *const devices[] = {&gt_target_amdgpu, &gt_target_nvptx,
                                           &gt_target_spirv_shader, &gt_target_spirv,
                                           &gt_target_directx};

const gt_target *gt_find_target(const char *triple) {
  char architecture[32] = "";
  sscanf(triple, "%31[^-]", architecture);
  for (size_t i = 0; i < sizeof devices / sizeof *devices; i++)
    GT_FOR_ROWS (gt_name, pattern, devices[i]->architectures) {
      if (fnmatch(*pattern, architecture, 0) == 0)
        return devices[i];
    }
  return &gt_target_host;
}

bool gt_holds_here(gt_versions versions) {
  return versions.first <= GPUTOKEN_LLVM_MAJOR &&
         (!versions.last || GPUTOKEN_LLVM_MAJOR <= versions.last);
}
