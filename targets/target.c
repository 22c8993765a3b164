#include "target.h"

#include <string.h>

/* Shaders go before kernels, or "spirv" would pass for a version of "spir". */
static const gt_target *const devices[] = {&gt_target_amdgpu, &gt_target_nvptx,
                                           &gt_target_spirv_shader, &gt_target_spirv,
                                           &gt_target_directx};

/* An architecture may be followed by its version: dxilv1.5, spirv1.6, spirv64v1.4. */
static bool has_architecture(const char *triple, const char *architecture) {
  size_t length = strlen(architecture);
  if (strncmp(triple, architecture, length) != 0)
    return false;
  const char *rest = triple + length;
  return !*rest || *rest == '-' || *rest == 'v' || rest[1] == '.';
}

const gt_target *gt_find_target(const char *triple) {
  for (size_t i = 0; i < sizeof devices / sizeof *devices; i++)
    GT_FOR_ROWS (gt_name, architecture, devices[i]->architectures) {
      if (has_architecture(triple, *architecture))
        return devices[i];
    }
  return &gt_target_host;
}
