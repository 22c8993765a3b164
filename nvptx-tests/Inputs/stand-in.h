// What the stand-ins for CUDA's driver and its runtime share. A kernel is played by driver.c, which
// goes by its name. Under run_ptx.py the program's own device code runs instead.
#include <stddef.h>
#include <stdint.h>

enum { INVALID_VALUE = 1, NOT_INITIALIZED = 3, NO_CONTEXT = 201, ILLEGAL_ADDRESS = 700 };

typedef struct kernel {
  const void *image; // its fat binary
  const char *name;
} kernel;

typedef struct graph {
  const kernel *kernel;
  void *argument;
} graph;

// The calls that the real runtime makes through a private table.
typedef struct driver_table {
  int (*enter)(void); // gives the thread the primary context if it has none, and any lasting error
  int (*reset)(void);
  int (*allocate)(void **memory, size_t size);
  int (*release)(void *memory);
  int (*pin)(void *memory, size_t size);
  int (*check)(const void *memory); // whether the current context may use it
  int (*find_descriptor)(void **address, const void *image);
  int (*run)(const kernel *kernel, unsigned blocks, unsigned threads, void **arguments);
} driver_table;
