/* Defines __gputoken_heap, through which the heap's code finds its memory. It starts out pointing
 * at a zeroed region in the code object, so kernels can allocate under a loader that knows
 * nothing of it. Under --attached that region is a few bytes: a heap with no slabs. */
#include "heap_module.h"
#include "host_code.h"

#include <llvm-c/Comdat.h>

enum { WORDS = sizeof(gt_descriptor) / sizeof(uint64_t), EMPTY_REGION = 2 * GT_GRANULE };

static LLVMValueRef add_zeroes(gt_pass *pass, const char *name, uint64_t size,
                               LLVMComdatRef comdat) {
  LLVMTypeRef type = LLVMArrayType2(LLVMInt8TypeInContext(pass->context), size);
  LLVMValueRef region =
      LLVMAddGlobalInAddressSpace(pass->module, type, name, pass->target->global_space);
  LLVMSetInitializer(region, LLVMConstNull(type));
  LLVMSetLinkage(region, LLVMInternalLinkage);
  LLVMSetAlignment(region, size <= EMPTY_REGION ? GT_GRANULE : GT_REGION_ALIGNMENT);
  LLVMSetComdat(region, comdat);
  return region;
}

static void relocate(LLVMValueRef *words, size_t field, LLVMValueRef region) {
  LLVMValueRef *word = &words[field / sizeof(uint64_t)];
  LLVMTypeRef byte = LLVMInt8TypeInContext(LLVMGetValueContext(region));
  *word = LLVMConstPtrToInt(LLVMConstGEP2(byte, region, word, 1), LLVMTypeOf(*word));
}

static LLVMValueRef initializer(gt_pass *pass, bool needs_heap, LLVMComdatRef comdat) {
  const gputoken_options *options = pass->options;
  gt_descriptor descriptor = {.layout = GT_HEAP_LAYOUT,
                              .format = GT_DESCRIPTOR_FORMAT,
                              .needs = gt_needs_of(pass) | (needs_heap ? GT_NEEDS_HEAP : 0),
                              .heap_size = options->heap_size};
  uint64_t size = EMPTY_REGION;
  if (!options->attached) {
    size = gt_region_size(options->heap_size, descriptor.needs) / GT_GRANULE * GT_GRANULE;
    descriptor.region = gt_lay_out_region_for(0, size, descriptor.needs);
  }
  if (!options->attached && options->profile) {
    descriptor.region.profile = size;
    size += gt_profile_size(&descriptor.region, descriptor.needs);
  }

  uint64_t numbers[WORDS];
  memcpy(numbers, &descriptor, sizeof descriptor);
  LLVMValueRef words[WORDS];
  for (size_t i = 0; i < WORDS; i++)
    words[i] = LLVMConstInt(LLVMInt64TypeInContext(pass->context), numbers[i], false);
  LLVMValueRef region = add_zeroes(pass, "__gputoken_region", size, comdat);
  relocate(words, offsetof(gt_descriptor, tally),
           add_zeroes(pass, "__gputoken_tally", sizeof(gt_tally), comdat));
  relocate(words, offsetof(gt_descriptor, region.book), region);
  relocate(words, offsetof(gt_descriptor, region.data), region);
  if (descriptor.region.profile)
    relocate(words, offsetof(gt_descriptor, region.profile), region);
  if (!options->attached && options->profile)
    relocate(words, offsetof(gt_descriptor, errors),
             add_zeroes(pass, "__gputoken_errors", sizeof(gt_errors), comdat));
  return LLVMConstStructInContext(pass->context, words, WORDS, false);
}

static LLVMValueRef add_descriptor(gt_pass *pass, const char *name) {
  LLVMComdatRef comdat =
      pass->target->lacks_comdat ? NULL : LLVMGetOrInsertComdat(pass->module, name);
  LLVMValueRef value = initializer(pass, pass->calls_heap || pass->options->relocatable, comdat);
  LLVMValueRef descriptor = LLVMAddGlobalInAddressSpace(pass->module, LLVMTypeOf(value), "",
                                                        pass->target->constant_space);
  LLVMSetInitializer(descriptor, value);
  LLVMSetExternallyInitialized(descriptor, true);
  LLVMSetLinkage(descriptor, LLVMWeakAnyLinkage);
  LLVMSetVisibility(descriptor, LLVMProtectedVisibility);
  LLVMSetAlignment(descriptor, GT_GRANULE);
  LLVMSetComdat(descriptor, comdat);
  gt_keep_global(descriptor);
  return descriptor;
}

bool gt_define_descriptor(gt_pass *pass) {
  if (!gt_uses_heap(pass))
    return false;
  /* The heap's code always declares it under the plain name. */
  LLVMValueRef used = LLVMGetNamedGlobal(pass->module, GT_DESCRIPTOR_NAME);
  if (used && !LLVMIsDeclaration(used))
    return false;
  const char *name = gt_descriptor_name(pass->options);
  LLVMValueRef descriptor = LLVMGetNamedGlobal(pass->module, name);
  /* Host code looks the descriptor up in every code object, and HIP aborts if one lacks it. */
  if (!used && (descriptor || !pass->options->attached))
    return false;

  if (!descriptor || descriptor == used)
    descriptor = add_descriptor(pass, name);
  if (used) {
    LLVMReplaceAllUsesWith(used, LLVMConstPointerCast(descriptor, LLVMTypeOf(used)));
    LLVMDeleteGlobal(used);
  }
  gt_rename(descriptor, name);
  return true;
}
