/* The program's own code, which Clang's constructors register, and modules that it loads. */
#include "hip.h"

#include <stdio.h>

typedef struct wrapper {
  uint32_t magic, version;
  const char *image;
} wrapper;

typedef struct managed {
  const char *name;
  void *address;
} managed;

/* Each device has its own copy of the variables, so each loads the code anew. */
typedef struct binary {
  const char *image;
  GArray *managed;
  gt_code *loaded[GT_MAX_DEVICES];
} binary;

typedef struct symbol {
  binary *binary;
  const char *name;
} symbol;

static GHashTable *symbols; /* by the host's stand-in */
static GPtrArray *binaries;

GT_EXPORT binary *__hipRegisterFatBinary(const wrapper *data) {
  GT_LOCK_TABLES();
  if (!binaries) {
    binaries = g_ptr_array_new();
    symbols = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  }
  binary *self = g_new(binary, 1);
  *self = (binary){.image = data->image, .managed = g_array_new(false, false, sizeof(managed))};
  g_ptr_array_add(binaries, self);
  return self;
}

static gboolean belongs_to(void *stand_in, void *entry, void *self) {
  (void)stand_in;
  return ((symbol *)entry)->binary == self;
}

/* Its JIT stays: at exit, LLVM may have shut down already. */
GT_EXPORT void __hipUnregisterFatBinary(binary *self) {
  GT_LOCK_TABLES();
  g_hash_table_foreach_remove(symbols, belongs_to, self);
  g_ptr_array_remove(binaries, self);
}

static void add_symbol(binary *self, void *stand_in, const char *name) {
  GT_LOCK_TABLES();
  if (!g_hash_table_contains(symbols, stand_in))
    g_hash_table_insert(symbols, stand_in, g_memdup2(&(symbol){self, name}, sizeof(symbol)));
}

/* Clang passes more arguments to these, which HIP has no use for either. */
GT_EXPORT void __hipRegisterFunction(binary *self, void *stub, const char *name) {
  add_symbol(self, stub, name);
}
GT_EXPORT void __hipRegisterVar(binary *self, void *shadow, const char *name) {
  add_symbol(self, shadow, name);
}

/* The constructor that Clang's new offload driver writes names these, whatever the program has. */
GT_EXPORT void __hipRegisterSurface(void) {
  gt_fail("gputoken: error: the program has a surface, which the simulator lacks");
}
GT_EXPORT void __hipRegisterTexture(void) {
  gt_fail("gputoken: error: the program has a texture, which the simulator lacks");
}

/* Both sides reach a __managed__ variable through a pointer that the runtime sets. */
GT_EXPORT void __hipRegisterManagedVar(binary *self, void **pointer, const void *initial,
                                       const char *name, size_t size, unsigned alignment) {
  GT_LOCK_TABLES();
  *pointer =
      memcpy(g_aligned_alloc(1, MAX(size, 1), MAX(alignment, sizeof(void *))), initial, size);
  g_array_append_vals(self->managed, &(managed){name, *pointer}, 1);
}

static gt_code *code_of(binary *self, int device) {
  if (self->loaded[device])
    return self->loaded[device];
  char *problem = NULL;
  gt_code *code = self->loaded[device] = gt_load_code(self->image, SIZE_MAX, &problem);
  if (!code)
    gt_fail("gputoken: error: cannot load the program's device code: %s", problem);
  for (unsigned i = 0; i < self->managed->len; i++) {
    managed shared = g_array_index(self->managed, managed, i);
    const gt_variable *pointer = gt_find_variable(code, shared.name);
    if (pointer)
      *(void **)pointer->address = shared.address;
  }
  return code;
}

gt_kernel *gt_kernel_of(const void *stub, int device) {
  GT_LOCK_TABLES();
  const symbol *entry = symbols ? g_hash_table_lookup(symbols, stub) : NULL;
  return entry ? gt_find_kernel(code_of(entry->binary, device), entry->name) : NULL;
}

gt_variable *gt_variable_of(const void *shadow) {
  GT_LOCK_TABLES();
  const symbol *entry = symbols ? g_hash_table_lookup(symbols, shadow) : NULL;
  if (!entry)
    return NULL;
  gt_variable *variable =
      gt_find_variable(code_of(entry->binary, gt_current_device()), entry->name);
  /* ROCm aborts here too. */
  if (!variable)
    gt_fail("gputoken: error: the host registered '%s', which its code object lacks", entry->name);
  return variable;
}

hipError_t hipGetSymbolAddress(void **address, const void *symbol) {
  GT_REQUIRE(address, hipErrorInvalidValue);
  GT_REQUIRE(gt_variable_of(symbol), hipErrorInvalidSymbol);
  *address = gt_variable_of(symbol)->address;
  return hipSuccess;
}

hipError_t hipGetSymbolSize(size_t *size, const void *symbol) {
  GT_REQUIRE(size, hipErrorInvalidValue);
  GT_REQUIRE(gt_variable_of(symbol), hipErrorInvalidSymbol);
  *size = gt_variable_of(symbol)->size;
  return hipSuccess;
}

const gt_contents *gt_program_contents(void) {
  GT_LOCK_TABLES();
  /* A library whose kernels are never launched need not have been built for the simulator. */
  for (unsigned i = 0; binaries && i < binaries->len; i++)
    if (gt_has_ir(((binary *)binaries->pdata[i])->image))
      return &code_of(binaries->pdata[i], 0)->contents;
  return NULL;
}

static hipError_t load_module(hipModule_t *module, const char *image, size_t size,
                              const char *name) {
  GT_REQUIRE(module && image, hipErrorInvalidValue);
  GT_LOCK_TABLES();
  g_autofree char *problem = NULL;
  *module = (hipModule_t)gt_load_code(image, size, &problem);
  if (problem)
    fprintf(stderr, "%s: error: %s\n", name, problem);
  return gt_status(problem ? hipErrorInvalidImage : hipSuccess);
}

hipError_t hipModuleLoad(hipModule_t *module, const char *path) {
  GT_REQUIRE(path, hipErrorInvalidValue);
  g_autofree char *image = NULL;
  size_t size = 0;
  GT_REQUIRE(g_file_get_contents(path, &image, &size, NULL), hipErrorFileNotFound);
  return load_module(module, image, size, path);
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image) {
  return load_module(module, image, SIZE_MAX, "hipModuleLoadData");
}

/* HIP ignores the options. */
hipError_t hipModuleLoadDataEx(hipModule_t *module, const void *image, unsigned count,
                               hipJitOption *options, void **values) {
  (void)count, (void)options, (void)values;
  return hipModuleLoadData(module, image);
}

hipError_t hipModuleUnload(hipModule_t module) {
  GT_REQUIRE(module, hipErrorInvalidHandle);
  gt_wait_for_kernels();
  gt_unload_code((gt_code *)module);
  return hipSuccess;
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name) {
  GT_REQUIRE(function && name, hipErrorInvalidValue);
  GT_REQUIRE(module, hipErrorInvalidHandle);
  GT_LOCK_TABLES();
  *function = (hipFunction_t)gt_find_kernel((gt_code *)module, name);
  return gt_status(*function ? hipSuccess : hipErrorNotFound);
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t *address, size_t *size, hipModule_t module,
                              const char *name) {
  GT_REQUIRE((address || size) && name, hipErrorInvalidValue);
  GT_REQUIRE(module, hipErrorInvalidHandle);
  GT_LOCK_TABLES();
  const gt_variable *variable = gt_find_variable((gt_code *)module, name);
  GT_REQUIRE(variable, hipErrorNotFound);
  if (address)
    *address = variable->address;
  if (size)
    *size = variable->size;
  return hipSuccess;
}
