#ifndef GPUTOKEN_D3D12_CHECKS_H
#define GPUTOKEN_D3D12_CHECKS_H

#include "buffer.h"
#include "root_signature.h"

struct gputoken_d3d12_checks {
  gputoken_shader_checks *checks;
  ID3D12Device *device;
  ID3D12Resource *buffer, *zeros, *snapshot;
  gt_root_parameters extended; /* of the last root signature */
  ID3D12CommandQueue *queue;   /* only for checks_on_queue.c */
};

#endif
