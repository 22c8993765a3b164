/* hangs WORKLOAD SEED: one workload of heaps.hip, in small, on the tests' model of warps. It succeeds
 * if every lane ends. */
#include "runtime-gpu/tests/heap_shim.h"
#include "runtime-gpu/tests/warps.h"

#include <stdlib.h>
#include <string.h>

enum { THREADS = 4 * WARP_SIZE, HEAP_SIZE = 16 << 20, TOKEN = 1, TURNS = 8 };
enum { MALLOC_SITE, FREE_SITE };

static uint32_t scramble(uint32_t x) {
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x ^ x >> 16;
}

static char *take(uint32_t words, bool is_fixed) {
  warp_enter(MALLOC_SITE);
  return (is_fixed ? heap_malloc_fixed : heap_malloc)(words * sizeof(uint32_t), TOKEN);
}

static void give(char *block) {
  warp_enter(FREE_SITE);
  heap_free(block);
}

static void fresh_mixed(void) { take(4 + scramble(warp_thread()) % 253, false); }

static void scratch64(void) {
  for (uint32_t turn = 0; turn < TURNS; turn++)
    give(take(16, true));
}

static void scratch_mixed(void) {
  for (uint32_t turn = 0; turn < TURNS; turn++)
    give(take(4 + scramble(warp_thread() * 31 + turn) % 125, false));
}

static void graph(void) {
  char *edges = take(4, false);
  for (uint32_t room = 4; room <= scramble(warp_thread()) % 48; room *= 2) {
    char *longer = take(2 * room, false);
    give(edges);
    edges = longer;
  }
}

static struct workload {
  const char *name;
  void (*kernel)(void);
} workloads[] = {{"fresh-mixed", fresh_mixed},
                 {"scratch64", scratch64},
                 {"scratch-mixed", scratch_mixed},
                 {"graph", graph}};

static void run_lane(void *workload) { ((struct workload *)workload)->kernel(); }

int main(int count, char **arguments) {
  heap_start(HEAP_SIZE);
  for (size_t i = 0; count == 3 && i < sizeof workloads / sizeof *workloads; i++)
    if (!strcmp(arguments[1], workloads[i].name))
      return warp_launch((uint32_t)atoi(arguments[2]), THREADS, run_lane, &workloads[i]) != NULL;
  return 2;
}
