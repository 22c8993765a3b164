/* Under --profile, each call tells the heap its type and its place in the source. */
#include "profile_sites.h"

#include "passes.h"
#include "runtime-gpu/abi/site_text.h"

#include <inttypes.h>

static gt_origin origin_of(const gt_pass *pass, LLVMValueRef call) {
  gt_origin origin;
  if (gt_get_origin(pass, call, &origin))
    return origin;
  LLVMMetadataRef node = gt_attachment(call, gt_metadata_kind(pass->context, "alloc_token"));
  const char *type = NULL;
  if (node)
    gt_read_pair(node, &type, &(size_t){0}, &(bool){false});
  return gt_origin_at(pass, call, type, NULL);
}

static uint64_t hash_of(const GString *bytes) { return gt_sip_hash(bytes->str, bytes->len); }

LLVMValueRef gt_add_site(const gt_pass *pass, gt_origin origin, gt_site_sort sort, uint64_t size) {
  g_autofree char *identity = g_strconcat(origin.type, *origin.home ? "\n" : "", origin.home, NULL);
  gt_site site = {.type_id = gt_sip_hash(identity, strlen(identity)),
                  .size = size,
                  .line = origin.line,
                  .sort = sort};

  g_autoptr(GString) bytes = g_string_new_len((const char *)&site, sizeof site);
  g_string_append_printf(bytes, "%s%c%s%c", origin.type, 0, origin.file, 0);
  if (*origin.home)
    g_string_append_printf(bytes, "%c%s%c", GT_TEXT_HOME, origin.home, 0);
  /* A line has one set of counters for a type, and so an exact peak, however many chains it has. */
  site.id = hash_of(bytes);
  if (*origin.chain)
    g_string_append_printf(bytes, "%c%s%c", GT_TEXT_CHAIN, origin.chain, 0);
  site.text_size = (uint32_t)(bytes->len - sizeof site);
  memcpy(bytes->str, &site, sizeof site);

  g_autofree char *name = g_strdup_printf("__gputoken_site.%016" PRIx64, hash_of(bytes));
  LLVMValueRef global = LLVMGetNamedGlobal(pass->module, name);
  if (global)
    return global;
  return gt_add_bytes(pass->module, name, bytes->str, bytes->len, pass->target->global_space);
}

static gt_site_sort sort_of(const gt_pass *pass, const gt_allocator *allocator) {
  if (!pass->options->checked || allocator->beneath_malloc || gt_is_stand_in(pass->module))
    return GT_SORT_UNKNOWN;
  if (gt_matches_any("_Znw* _Zdl*", allocator->name))
    return GT_SORT_NEW;
  return gt_matches_any("_Zna* _Zda*", allocator->name) ? GT_SORT_NEW_ARRAY : GT_SORT_MALLOC;
}

LLVMValueRef gt_profile_site(const gt_pass *pass, LLVMValueRef call,
                             const gt_allocator *allocator) {
  gt_site_sort sort = sort_of(pass, allocator);
  bool names_size = sort == GT_SORT_NEW && g_str_has_prefix(allocator->name, "_ZdlPvm") &&
                    LLVMIsAConstantInt(LLVMGetOperand(call, 1));
  return gt_add_site(pass, origin_of(pass, call), sort,
                     names_size ? LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1)) : 0);
}
