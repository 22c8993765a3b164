/* The allocators of C, C++ and OpenMP, which every target has. As in LLVM, strdup is not one. */
#include "target.h"

#include <string.h>

#define OPERATOR(name, parameters, operation, family)                                              \
  {name, parameters, operation, family, .replaceable = true}

/* `stem` is operator new or new[] for one width of size_t. */
#define NEW(stem)                                                                                  \
  OPERATOR(stem, "s", GT_ALLOCATE, stem),                                                          \
      OPERATOR(stem "RKSt9nothrow_t", "s-", GT_ALLOCATE, stem),                                    \
      OPERATOR(stem "St11align_val_t", "sa", GT_ALLOCATE, stem "St11align_val_t"),                 \
      OPERATOR(stem "St11align_val_tRKSt9nothrow_t", "sa-", GT_ALLOCATE, stem "St11align_val_t")

#define HINTED_NEW(stem)                                                                           \
  OPERATOR(stem "12__hot_cold_t", "s-", GT_ALLOCATE, stem),                                        \
      OPERATOR(stem "RKSt9nothrow_t12__hot_cold_t", "s--", GT_ALLOCATE, stem),                     \
      OPERATOR(stem "St11align_val_t12__hot_cold_t", "sa-", GT_ALLOCATE, stem "St11align_val_t"),  \
      OPERATOR(stem "St11align_val_tRKSt9nothrow_t12__hot_cold_t", "sa--", GT_ALLOCATE,            \
               stem "St11align_val_t")

#define DELETE(stem)                                                                               \
  OPERATOR(stem, "b", GT_RELEASE, NULL), OPERATOR(stem "m", "b-", GT_RELEASE, NULL),               \
      OPERATOR(stem "RKSt9nothrow_t", "b-", GT_RELEASE, NULL),                                     \
      OPERATOR(stem "St11align_val_t", "b-", GT_RELEASE, NULL),                                    \
      OPERATOR(stem "mSt11align_val_t", "b--", GT_RELEASE, NULL),                                  \
      OPERATOR(stem "St11align_val_tRKSt9nothrow_t", "b--", GT_RELEASE, NULL)

static const gt_allocator standard[] = {
    {"malloc", "s", .operation = GT_ALLOCATE},
    {"calloc", "ns", .operation = GT_ALLOCATE_ZEROED},
    {"realloc", "bs", .operation = GT_REALLOCATE},
    {"reallocarray", "bns", .operation = GT_REALLOCATE},
    {"aligned_alloc", "as", .operation = GT_ALLOCATE},
    {"memalign", "as", .operation = GT_ALLOCATE},
    {"posix_memalign", "oas", .operation = GT_ALLOCATE_INTO},
    {"free", "b", .operation = GT_RELEASE},
    NEW("_Znwm"),
    NEW("_Znam"),
    NEW("_Znwj"),
    NEW("_Znaj"),
    HINTED_NEW("_Znwm"),
    HINTED_NEW("_Znam"),
    DELETE("_ZdlPv"),
    DELETE("_ZdaPv"),
    {"__kmpc_alloc_shared", "s", GT_FOREIGN, .after_optimizer = true},
};

const gt_allocator *gt_find_allocator(const gt_target *target, const char *name) {
  for (size_t i = 0; i < sizeof standard / sizeof *standard; i++)
    if (strcmp(standard[i].name, name) == 0)
      return &standard[i];
  GT_FOR_ROWS (gt_allocator, allocator, target->allocators) {
    if (strcmp(allocator->name, name) == 0)
      return allocator;
  }
  return NULL;
}
