// What the C from ptx_to_c.py includes.
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define WEAK __attribute__((weak))

typedef void function(void *result, void **arguments);

// A register's low bits as a value of a type, and the reverse, which extends a sign.
#define AS(type, register_)                                                                        \
  ((union {                                                                                        \
    uint64_t all;                                                                                  \
    type low;                                                                                      \
  }){register_})                                                                                   \
      .low
static inline uint64_t of_integer(uint64_t value) { return value; }
static inline uint64_t of_float(float value) { return __builtin_bit_cast(uint32_t, value); }
static inline uint64_t of_double(double value) { return __builtin_bit_cast(uint64_t, value); }
#define BITS(value) _Generic(value, float: of_float, double: of_double, default: of_integer)(value)

typedef struct triple {
  unsigned x, y, z;
} triple;

WEAK triple special_tid, special_ntid, special_ctaid, special_nctaid;
#define special_laneid (special_tid.x % 32)
#define special_lanemask_eq (1U << special_laneid)
#define special_lanemask_lt (special_lanemask_eq - 1)

static inline uint32_t permute(uint64_t low, uint64_t high, uint32_t selectors) {
  uint32_t result = 0;
  for (int i = 0; i < 4; i++, selectors >>= 4) {
    int8_t byte = (int8_t)((high << 32 | low) >> 8 * (selectors & 7));
    result |= (uint32_t)(uint8_t)(selectors & 8 ? byte >> 7 : byte) << 8 * i;
  }
  return result;
}

// The stand-in for the driver calls this. The tests' launches have one dimension.
WEAK void run_kernel(function *kernel, unsigned blocks, unsigned threads, void **arguments) {
  special_nctaid = (triple){blocks, 1, 1};
  special_ntid = (triple){threads, 1, 1};
  for (special_ctaid.x = 0; special_ctaid.x < blocks; special_ctaid.x++)
    for (special_tid.x = 0; special_tid.x < threads; special_tid.x++)
      kernel(NULL, arguments);
}
