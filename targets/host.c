#include "target.h"

#define MSVC_NEW(name, parameters, family)                                                         \
  {name, parameters, GT_ALLOCATE, family, .replaceable = true}

static const gt_allocator allocators[] = {
    {"valloc", "s", .operation = GT_ALLOCATE},
    {"pvalloc", "s", .operation = GT_FOREIGN},
    {"reallocf", "bs", .operation = GT_REALLOCATE},
    /* AIX */
    {"vec_malloc", "s", GT_ALLOCATE, .family = "vec_malloc"},
    {"vec_calloc", "ns", GT_ALLOCATE_ZEROED, .family = "vec_malloc"},
    {"vec_realloc", "bs", GT_REALLOCATE, .family = "vec_malloc"},
    /* TCMalloc's, which return a pointer and a size */
    {"__size_returning_new", "s", .operation = GT_FOREIGN},
    {"__size_returning_new_hot_cold", "s-", .operation = GT_FOREIGN},
    {"__size_returning_new_aligned", "sa", .operation = GT_FOREIGN},
    {"__size_returning_new_aligned_hot_cold", "sa-", .operation = GT_FOREIGN},
    /* Microsoft's operator new and new[], for 32 and 64 bits */
    MSVC_NEW("??2@YAPAXI@Z", "s", "??2@YAPAXI@Z"),
    MSVC_NEW("??2@YAPAXIABUnothrow_t@std@@@Z", "s-", "??2@YAPAXI@Z"),
    MSVC_NEW("??2@YAPEAX_K@Z", "s", "??2@YAPAXI@Z"),
    MSVC_NEW("??2@YAPEAX_KAEBUnothrow_t@std@@@Z", "s-", "??2@YAPAXI@Z"),
    MSVC_NEW("??_U@YAPAXI@Z", "s", "??_U@YAPAXI@Z"),
    MSVC_NEW("??_U@YAPAXIABUnothrow_t@std@@@Z", "s-", "??_U@YAPAXI@Z"),
    MSVC_NEW("??_U@YAPEAX_K@Z", "s", "??_U@YAPAXI@Z"),
    MSVC_NEW("??_U@YAPEAX_KAEBUnothrow_t@std@@@Z", "s-", "??_U@YAPAXI@Z"),
};

/* HIP and CUDA name their calls alike, and so does runtime-host/attach/entry_points.c. */
#define OFFLOAD(runtime, driver, kind)                                                             \
  {.prefix = (runtime),                                                                            \
   .driver_prefix = (driver),                                                                      \
   .register_kernel = "__" runtime "RegisterFunction",                                             \
   .register_variable = "__" runtime "RegisterVar",                                                \
   .unregister_code = "__" runtime "UnregisterFatBinary",                                          \
   .find_symbol = runtime "GetSymbolAddress",                                                      \
   .launch = runtime "LaunchKernel",                                                               \
   .entry_kind = (kind),                                                                           \
   .add_code = "__gputoken_" runtime "_add_code",                                                  \
   .remove_code = "__gputoken_" runtime "_remove_code",                                            \
   .before_launch = "__gputoken_" runtime "_before_launch",                                        \
   .before_escape = "__gputoken_" runtime "_before_escape"}

static const gt_offload_abi offloads[] = {OFFLOAD("hip", "hip", 4), OFFLOAD("cuda", "cu", 2)};

static const gt_buffer_call buffer_calls[] = {
#define GT_CALLS_OF_HIP
#define GT_CALLS_OF_CUDA
#define GT_ANY_CALL(name, allocates) {#name, allocates},
#include "runtime-gpu/abi/buffer_calls.def"
};

const gt_target gt_target_host = {
    .name = "host",
    .allocators = GT_SPAN(allocators),
    .offloads = GT_SPAN(offloads),
    .buffer_calls = GT_SPAN(buffer_calls),
};
