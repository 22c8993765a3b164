// Blocks come and go in one kernel, under seeded schedules. The profile's peak is at least the most
// that the program held, and at most the most that it held or was asking for or giving back.
// RUN: gputoken cc --simulate --profile -- -O2 --offload-arch=gfx1100 %s -o %t
// RUN: for seed in 1 2 3 4 5 6; do GPUTOKEN_SEED=$seed GPUTOKEN_QUIET=1 %t $seed || exit; done
#include "../Inputs/test.h"

#include <gputoken/heap.h>

constexpr unsigned Groups = 24, Turns = 6;

struct Cell {
  char bytes[48];
};

struct Gauge {
  int now, most;

  __device__ void raise() { atomicMax(&most, atomicAdd(&now, 1) + 1); }
  __device__ void lower() { atomicSub(&now, 1); }
};

__device__ Gauge held, in_play;
__device__ Cell *cells[Groups * 32];

__device__ void take(unsigned thread) {
  in_play.raise();
  cells[thread] = new Cell;
  held.raise();
}

__device__ void give(unsigned thread) {
  held.lower();
  delete cells[thread];
  in_play.lower();
}

__global__ void borrow(unsigned seed) {
  unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  for (unsigned turn = 0; turn < Turns; turn++)
    if ((thread * Turns + turn + seed) * 2654435761U >> 31) {
      take(thread);
      give(thread);
    }
}

__global__ void take_all() { take(blockIdx.x * blockDim.x + threadIdx.x); }
__global__ void give_all() { give(blockIdx.x * blockDim.x + threadIdx.x); }

static bool is_peak_right(const char *when) {
  gputoken_usage *usage = gputoken_get_usage();
  int peak = (int)(usage->types[0].peak_bytes / sizeof(Cell));
  int least = read(held).most, most = read(in_play).most;
  printf("%s: %d <= %d <= %d\n", when, least, peak, most);
  bool is_right = usage->live_bytes == 0 && least > 0 && least <= peak && peak <= most;
  free(usage);
  return is_right;
}

int main(int, char **arguments) {
  borrow<<<Groups, 32>>>(atoi(arguments[1]));
  if (!is_peak_right("in one kernel"))
    return 1;
  // With a kernel for each, the two bounds meet.
  take_all<<<Groups, 32>>>();
  give_all<<<Groups, 32>>>();
  return !is_peak_right("in two");
}
