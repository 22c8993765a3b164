// Stands in for libcuda.so.1, with one device. As there, each context has its own memory and its own
// copy of each code object, a reset takes both away, a kernel's fault makes every later call fail,
// and a child that is forked after the first call can make none.
#define _GNU_SOURCE
#include "runtime-gpu/abi.h"
#include "runtime-gpu/heap/shortage.h"
#include "stand-in.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct context {
  bool is_made;
  int error;
} context;

typedef struct allocation {
  char *start;
  size_t size;
  context *owner; // NULL once it is freed
  bool is_hosts;
  const void *image; // if it is a code object's copy
} allocation;

typedef struct code {
  gt_descriptor descriptor;
  gt_tally tally;
} code;

gt_descriptor __gputoken_heap; // of the kernel that is running, for the heap's own shortage.c
static context primary;
static _Thread_local context *current;
static allocation allocations[256];
static size_t count;
static pid_t starter;

static allocation *allocation_with(const void *address) {
  for (allocation *each = allocations; each < allocations + count; each++)
    if (each->owner && (size_t)((const char *)address - each->start) < each->size)
      return each;
  return NULL;
}

// A function or variable of the library that run_ptx.py has made, or NULL.
static void *translated(const char *prefix, const char *name) {
  char symbol[1000];
  snprintf(symbol, sizeof symbol, "%s%s", prefix, name);
  return getenv("STAND_IN_CODE") ? dlsym(dlopen(getenv("STAND_IN_CODE"), RTLD_NOW), symbol) : NULL;
}

static bool is_translated(const void *memory) {
  Dl_info found;
  return getenv("STAND_IN_CODE") && dladdr(memory, &found) &&
         strcmp(found.dli_fname, getenv("STAND_IN_CODE")) == 0;
}

static int check(const void *memory) {
  if (is_translated(memory))
    return 0;
  return allocation_with(memory) && allocation_with(memory)->owner == current ? 0 : INVALID_VALUE;
}

static int enter(void) {
  starter = starter ? starter : getpid();
  if (starter != getpid())
    return NOT_INITIALIZED;
  current = current ? current : &primary;
  current->is_made = true;
  return current->error;
}

static int keep(allocation added) {
  allocations[count++] = added;
  return 0;
}

static int allocate(void **memory, size_t size) {
  *memory =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return keep((allocation){*memory, size, current});
}

static int pin(void *memory, size_t size) {
  return keep((allocation){memory, size, current, true});
}

static int release(void *memory) {
  allocation *found = allocation_with(memory);
  if (found && !found->is_hosts)
    munmap(found->start, found->size);
  if (found)
    found->owner = NULL;
  return found || !memory ? 0 : INVALID_VALUE;
}

static int destroy(context *doomed) {
  for (allocation *each = allocations; each < allocations + count; each++)
    if (each->owner == doomed)
      release(each->start);
  *doomed = (context){0};
  return 0;
}

static int reset(void) { return destroy(&primary); }

// STAND_IN_PROFILE says that the code was built with --profile.
static int find_descriptor(void **address, const void *image) {
  for (allocation *each = allocations; each < allocations + count; each++)
    if (each->owner == current && each->image == image)
      return *address = each->start, 0;
  const struct {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
  } *header = image;
  if (!memmem(header + 1, header->size, GT_DESCRIPTOR_NAME, sizeof GT_DESCRIPTOR_NAME))
    return INVALID_VALUE;
  if ((*address = translated("ptx_", GT_DESCRIPTOR_NAME)))
    return keep((allocation){*address, sizeof(gt_descriptor), current, true, image});
  allocate(address, sizeof(code));
  allocations[count - 1].image = image;
  code *loaded = *address;
  loaded->descriptor =
      (gt_descriptor){.layout = GT_HEAP_LAYOUT,
                      .needs = GT_NEEDS_HEAP | (getenv("STAND_IN_PROFILE") ? GT_NEEDS_PROFILE : 0),
                      .heap_size = GT_DEFAULT_HEAP_SIZE,
                      .format = GT_DESCRIPTOR_FORMAT,
                      .tally = (uintptr_t)&loaded->tally};
  return 0;
}

// Each kernel asks for a block, and stores the start of the heap's data or null in *argument. One
// whose name has "greedy" asks for too much, and one whose name has "wild" then faults.
static int play(const kernel *launched, void *argument) {
  void *descriptor = NULL;
  if (enter() || find_descriptor(&descriptor, launched->image))
    return INVALID_VALUE;
  __gputoken_heap = *(gt_descriptor *)descriptor;
  gt_region region = __gputoken_heap.region;
  if ((region.data_bytes && check((void *)region.book)) || check((void *)__gputoken_heap.tally) ||
      (__gputoken_heap.notice && check((void *)__gputoken_heap.notice)))
    return current->error = ILLEGAL_ADDRESS, 0;
  bool fits = region.data_bytes && !strstr(launched->name, "greedy");
  if (!fits)
    gt_note_shortage(100 << 20, 16, 1);
  *(uint64_t *)argument = fits ? region.data : 0;
  if (strstr(launched->name, "wild"))
    current->error = ILLEGAL_ADDRESS;
  return 0;
}

static int run(const kernel *launched, unsigned blocks, unsigned threads, void **arguments) {
  void (*run_kernel)(void *, unsigned, unsigned, void **) = translated("", "run_kernel");
  if (!run_kernel)
    return play(launched, *(void **)arguments[0]);
  run_kernel(translated("ptx_", launched->name), blocks, threads, arguments);
  return 0;
}

const driver_table stand_in_table = {enter, reset, allocate,        release,
                                     pin,   check, find_descriptor, run};

int cuCtxGetCurrent(context **result) {
  *result = current;
  return starter == getpid() ? 0 : NOT_INITIALIZED;
}
int cuCtxSetCurrent(context *wanted) { return current = wanted, 0; }
int cuCtxGetApiVersion(context *asked, unsigned *version) {
  *version = 3020;
  return asked->is_made ? 0 : NO_CONTEXT;
}
int cuCtxCreate_v2(context **result) {
  return *result = current = calloc(1, sizeof *current), enter();
}
int cuCtxDestroy_v2(context *doomed) { return current = &primary, destroy(doomed); }
int cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *active) {
  *active = primary.is_made;
  return starter != getpid() ? NOT_INITIALIZED : device ? INVALID_VALUE : 0;
}
int cuDevicePrimaryCtxReset_v2(void) { return reset(); }

int cuPointerGetAttribute(uint64_t *number, int attribute, const void *address) {
  if (current && current->error)
    return current->error;
  if (attribute != 7 || !allocation_with(address))
    return INVALID_VALUE;
  return *number = (uint64_t)(allocation_with(address) - allocations), 0;
}

int cuLaunchKernel(const kernel *launched, unsigned x, unsigned y, unsigned z, unsigned width,
                   unsigned height, unsigned depth, unsigned shared, void *stream,
                   void **arguments) {
  return run(launched, x, width, arguments);
}
int cuGraphLaunch(const graph *launched) { return play(launched->kernel, launched->argument); }

// These need run_ptx.py, which has translated the module's PTX already.
int cuModuleLoadData(const char **module, const char *ptx) { return *module = ptx, enter(); }
int cuModuleGetFunction(kernel **function, const char *module, const char *name) {
  *function = malloc(sizeof **function);
  **function = (kernel){module, name};
  return 0;
}
int cuModuleGetGlobal_v2(void **address, size_t *size, const char *module, const char *name) {
  return strstr(module, name) && (*address = translated("ptx_", name)) ? 0 : INVALID_VALUE;
}
