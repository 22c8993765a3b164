/* The functions of the device heap that compiled code calls. The heap's prototypes, and what
 * passes/heap/link_heap.c knows of them, both come from this one list.
 *
 * A parameter's name says what the compiler passes in it:
 *
 *   size, count, alignment   as the source gave them; a count is 1 and an alignment is GT_GRANULE
 *                            where it gave none
 *   block                    what is to be freed or resized
 *   result                   where the new block's address goes
 *   token                    the token of the block's type
 *   fixed                    whether every number before this parameter is a constant
 *   site                     the call's type and source line under --profile, and otherwise null */
#ifndef GPUTOKEN_RUNTIME_ABI_ENTRY_POINTS_H
#define GPUTOKEN_RUNTIME_ABI_ENTRY_POINTS_H

/* Every symbol that gputoken adds to a program starts with this. */
#define GT_SYMBOL_PREFIX "__gputoken_"
/* The variable, a gt_config, that the compiler defines when it links the heap. */
#define GT_CONFIG_NAME GT_SYMBOL_PREFIX "config"

/* ENTRY is given a result's type, a name that follows GT_SYMBOL_PREFIX, and the parameters. P is
 * given a parameter's type and name. */
// clang-format off
#define GT_ENTRY_POINTS(ENTRY, P)                                                                  \
  ENTRY(GT_GLOBAL void *, allocate,                                                                \
        P(uint64_t, size), P(uint64_t, alignment), P(uint64_t, token), P(bool, fixed),             \
        P(gt_site_ref, site))                                                                      \
  ENTRY(GT_GLOBAL void *, allocate_zeroed,                                                         \
        P(uint64_t, count), P(uint64_t, size), P(uint64_t, token), P(bool, fixed),                 \
        P(gt_site_ref, site))                                                                      \
  /* Returns what posix_memalign does. */                                                          \
  ENTRY(int, allocate_into,                                                                        \
        P(void **, result), P(uint64_t, size), P(uint64_t, alignment), P(uint64_t, token),         \
        P(bool, fixed), P(gt_site_ref, site))                                                      \
  ENTRY(GT_GLOBAL void *, reallocate,                                                              \
        P(void *, block), P(uint64_t, count), P(uint64_t, size), P(uint64_t, token),               \
        P(gt_site_ref, site))                                                                      \
  ENTRY(void, release,                                                                             \
        P(void *, block), P(gt_site_ref, site))

/* What passes/checks/ calls under --checked, with arguments of its own. abi/checks.h defines anchors,
 * tags, shapes, slots and events, and lists the words that some of these return. */
#define GT_CHECK_ENTRY_POINTS(ENTRY, P)                                                            \
  ENTRY(gt_words, map, void)                                                                       \
  ENTRY(gt_words, bounds, P(uintptr_t, anchor), P(uint64_t, tag))                                  \
  ENTRY(gt_words, buffer_bounds, P(uintptr_t, anchor), P(uintptr_t, recent))                       \
  ENTRY(gt_words, block_bounds, P(uintptr_t, anchor), P(uint64_t, room))                           \
  ENTRY(uint64_t, block_room,                                                                      \
        P(uintptr_t, anchor), P(uintptr_t, data), P(uint64_t, last_offset),                        \
        P(GT_GLOBAL uint64_t *, notes))                                                            \
  ENTRY(uint64_t, dynamic_size, P(uintptr_t, anchor))                                              \
  /* Returns the address to use, which for a bad access is a harmless one. */                      \
  ENTRY(uintptr_t, check,                                                                          \
        P(uintptr_t, anchor), P(uint64_t, tag), P(uintptr_t, address), P(uint32_t, shape),         \
        P(gt_site_ref, site))                                                                      \
  /* These two return how many of the bytes may be touched. */                                     \
  ENTRY(uint64_t, check_fill,                                                                      \
        P(uintptr_t, anchor), P(uint64_t, tag), P(uintptr_t, address), P(uint64_t, size),          \
        P(gt_site_ref, site))                                                                      \
  ENTRY(uint64_t, check_copy,                                                                      \
        P(uintptr_t, anchor), P(uint64_t, tag), P(uintptr_t, address), P(uintptr_t, from_anchor),  \
        P(uint64_t, from_tag), P(uintptr_t, from), P(uint64_t, size), P(gt_site_ref, site))        \
  /* Reports an access to a variable that the caller has found to be outside it. */                \
  ENTRY(void, refuse,                                                                              \
        P(uint64_t, tag), P(uint64_t, offset), P(uint32_t, shape), P(gt_site_ref, site))           \
  ENTRY(void, let_through, P(gt_site_ref, site))                                                   \
  /* A store and a load of a pointer, at an address that may have a slot. */                       \
  ENTRY(void, remember,                                                                            \
        P(uintptr_t, anchor), P(uint64_t, tag), P(uintptr_t, address), P(uintptr_t, pointer),      \
        P(uintptr_t, its_anchor), P(uint64_t, its_tag))                                            \
  ENTRY(gt_words, recall,                                                                          \
        P(uintptr_t, anchor), P(uint64_t, tag), P(uintptr_t, address), P(uintptr_t, pointer))      \
  ENTRY(void, enter_kernel, void)                                                                  \
  ENTRY(void, leave_kernel, void)                                                                  \
  ENTRY(void, note_event, P(uint32_t, event))
// clang-format on

/* The heap declares them with GT_ENTRY_POINTS(GT_PROTOTYPE, GT_PARAMETER). */
#define GT_PROTOTYPE(result, name, ...) result __gputoken_##name(__VA_ARGS__);
#define GT_PARAMETER(type, name) type name

#endif
