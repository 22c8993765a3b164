#include <hip/hip_runtime.h>

extern "C" __global__ void release(int **blocks) { delete blocks[threadIdx.x]; }

void release_elsewhere(int **blocks) { release<<<1, 64>>>(blocks); }
