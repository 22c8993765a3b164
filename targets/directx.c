#include "target.h"

static const gt_name architectures[] = {"dxil"};

const gt_target gt_target_directx = {
    .name = "directx",
    .architectures = GT_SPAN(architectures),
    .is_device = true,
    .token_bits = 32,
    .lacks_weak_linkage = true,
};
