/* gputoken-alloc-token: gives each allocation site its token.
 *
 * Sites get their tokens in program order, since two modes count them. Those with no clear type
 * may be inside wrappers, so they wait until each wrapper has been copied for the tokens that
 * reach it. */
#include "buffer_calls.h"
#include "charge_callers.h"
#include "debug_types.h"
#include "opt_in.h"
#include "origins.h"
#include "passes.h"
#include "sites.h"
#include "wrappers.h"

#include <assert.h>

typedef struct state {
  gt_pass *pass;
  gt_tokens tokens;
  gt_callees callees;
  gt_wrappers wrappers;
  GArray *sites;
  GHashTable *entry_bodies;
  GHashTable *copies; /* of wrappers, by what they were made for */
  GHashTable *copied; /* the wrappers that have copies */
  json_t *manifest;
  bool remarks, changed;
} state;

/* A copy of a wrapper, with the calls in it that take the token from outside. */
typedef struct carrier {
  gt_allocation from;
  GHashTable *calls;
} carrier;

static bool leave(state *s, const gt_allocation *site, gt_reason_left reason) {
  if (s->remarks && !s->pass->repeat)
    gt_remark_left(site, reason);
  return false;
}

/* A call that got its token in an earlier run still belongs in the manifest. */
static void list_again(state *s, const gt_allocation *site) {
  if (!s->manifest || s->pass->repeat)
    return;
  unsigned count = LLVMGetNumArgOperands(site->call);
  LLVMValueRef last = count ? LLVMIsAConstantInt(LLVMGetOperand(site->call, count - 1)) : NULL;
  if (site->callee->entry.form == GT_TOKEN_IN_NAME)
    json_array_append_new(s->manifest, gt_manifest_site(s->pass, site, site->callee->entry.token));
  else if (last && LLVMTypeOf(last) == s->pass->token_type)
    json_array_append_new(s->manifest,
                          gt_manifest_site(s->pass, site, LLVMConstIntGetZExtValue(last)));
}

/* Decides whether a call is a site, and finds its type. */
static bool examine(state *s, gt_allocation *site, bool opted_in, bool in_entry) {
  const gputoken_options *options = s->pass->options;
  gt_callee_info *callee = site->callee;
  if (callee->role == GT_INTRINSIC)
    return false;
  site->type =
      gt_type_from(&s->tokens, gt_attachment(site->call, s->callees.type_kind), site->call);
  if (callee->role == GT_ENTRY_POINT) {
    list_again(s, site);
    return false;
  }

  bool known = callee->role == GT_LIBRARY || gt_is_named(callee->role);
  if (!site->type && opted_in && (options->all_functions || gt_is_named(callee->role)) &&
      (known || gt_wraps(&s->wrappers, callee->function)))
    site->type = gt_type_from(&s->tokens, gt_type_from_debug_info(site->call), site->call);
  if (!known && !site->type)
    return callee->role == GT_REPLACED && leave(s, site, GT_LEFT_REPLACED);
  if (s->pass->has_run && gt_attachment(site->call, s->callees.plain_kind))
    return false;
  if (in_entry) {
    gt_keep_plain(site->call);
    s->changed = true;
    return leave(s, site, GT_LEFT_IN_ENTRY_POINT);
  }
  if (!opted_in)
    return leave(s, site, GT_LEFT_OPTED_OUT);
  if (callee->role == GT_INDIRECT)
    return leave(s, site, GT_LEFT_INDIRECT);
  if (!callee->fits)
    return leave(s, site, GT_LEFT_MISMATCHED);
  if (callee->role == GT_LIBRARY)
    return !(callee->entry.allocator->after_optimizer && s->pass->optimizer_follows);

  site->to_wrapper = callee->role == GT_NAMED_WRAPPER;
  if (known || (options->extended && callee->role == GT_OTHER &&
                gt_attachment(site->call, s->callees.type_kind)))
    return true;
  site->to_wrapper = gt_wraps(&s->wrappers, callee->function);
  return site->to_wrapper ||
         leave(s, site, callee->role == GT_REPLACED ? GT_LEFT_REPLACED : GT_LEFT_UNKNOWN);
}

/* One that only returns a block of a size that it chose itself is the user's own code. */
static bool is_sized_wrapper(state *s, LLVMValueRef function) {
  gt_flow flow = gt_wrapper_flow(&s->wrappers, function);
  return gt_gives_block(flow) && flow.sizes;
}

/* In a wrapper, a missing type is not for the user to supply. */
static void remark(state *s, const gt_allocation *site) {
  LLVMValueRef function = gt_function_of(site->call);
  bool copied = g_hash_table_contains(s->copied, function);
  if (!site->type && gt_mode_hashes(s->pass) && (copied || is_sized_wrapper(s, function)))
    gt_remark_wrapped(site, copied);
  else
    gt_remark_token(s->pass, site);
}

static void tell_user(state *s, const gt_allocation *site) {
  if (s->remarks && !site->carried)
    remark(s, site);
  if (s->manifest && !site->carried)
    json_array_append_new(s->manifest,
                          gt_manifest_site(s->pass, site, LLVMConstIntGetZExtValue(site->token)));
}

static void fold_token_id(state *s, const gt_allocation *site) {
  LLVMTypeRef type = LLVMTypeOf(site->call);
  uint64_t token = LLVMConstIntGetZExtValue(site->token);
  unsigned bits = LLVMGetIntTypeWidth(type);
  if (bits < 64 && token >> bits)
    GT_ERROR(s->pass, site->call, "narrow-token",
             "this token does not fit in %u bits; ask for a wider one, or set --max-tokens", bits);
  else
    gt_replace_call(site->call, LLVMConstInt(type, token, false));
}

static void rewrite(state *s, const gt_allocation *site) {
  gt_pass *pass = s->pass;
  assert(site->token && site->to_wrapper == (site->copy != NULL));
  tell_user(s, site);
  s->changed = true;
  if (site->callee->role == GT_TOKEN_ID) {
    fold_token_id(s, site);
  } else if (site->to_wrapper) {
    LLVMSetMetadata(site->call, s->callees.type_kind, NULL);
    LLVMTypeRef type = LLVMGlobalGetValueType(site->copy);
    if (LLVMIsAConstant(site->token))
      gt_retarget_call(site->call, type, site->copy, NULL);
    else
      gt_append_token(pass, site->call, type, site->copy, site->token);
  } else {
    if (pass->options->profile)
      gt_set_origin(
          pass, site->call,
          gt_origin_at(pass, site->call, site->type ? site->type->name : NULL, site->home));
    if (site->type && (site->carried || pass->options->all_functions))
      LLVMSetMetadata(site->call, s->callees.type_kind,
                      LLVMMetadataAsValue(pass->context, site->type->node));
    gt_call_token_form(&s->callees, site->call, site->token);
  }
}

/* A site that no wrapper's copy will want changes at once, while it is in the cache. */
static void add_site(state *s, gt_allocation *site) {
  site->token = gt_next_token(&s->tokens, site->type);
  if (s->pass->options->profile && s->wrappers.hints && site->type)
    site->home = gt_hinted_home(s->wrappers.hints, gt_function_of(site->call), site->type->name);
  if (site->to_wrapper || gt_is_vague(site->type))
    g_array_append_val(s->sites, *site);
  else
    rewrite(s, site);
}

static void add_carried(state *s, gt_allocation *site, const gt_allocation *from) {
  gt_role role = site->callee->role;
  site->token = from->token;
  site->type = from->type;
  site->home = from->home;
  site->carried = true;
  site->to_wrapper = role == GT_NAMED_WRAPPER || role == GT_OTHER || role == GT_REPLACED;
  g_array_append_val(s->sites, *site);
}

static void collect(state *s, LLVMValueRef function, const carrier *copy) {
  bool in_entry = g_hash_table_contains(s->entry_bodies, function);
  /* The code that counts is elsewhere, or is not ours to add to. */
  bool untouchable =
      LLVMGetLinkage(function) == LLVMAvailableExternallyLinkage ||
      LLVMGetEnumAttributeAtIndex(function, GT_FUNCTION_INDEX, s->callees.naked_kind);
  bool opted_in = gt_opts_in(&s->callees, function) && !untouchable;

  g_autoptr(GPtrArray) token_ids = NULL;
  GT_FOR_CALLS (call, function) {
    gt_allocation site = {.call = call, .callee = gt_callee_of(&s->callees, call)};
    if (site.callee->role == GT_TOKEN_ID && !untouchable)
      g_ptr_array_add(token_ids ? token_ids : (token_ids = g_ptr_array_new()), call);
    else if (copy && g_hash_table_contains(copy->calls, call))
      add_carried(s, &site, &copy->from);
    else if (examine(s, &site, opted_in, in_entry))
      add_site(s, &site);
  }
  /* LLVM counts these after the function's allocations. */
  for (unsigned i = 0; token_ids && i < token_ids->len; i++) {
    LLVMValueRef call = token_ids->pdata[i];
    add_site(s, &(gt_allocation){.call = call,
                                 .callee = gt_callee_of(&s->callees, call),
                                 .type = gt_type_from(&s->tokens, gt_token_id_type(call), call)});
  }
}

/* With a constant token the copy has the wrapper's own prototype; otherwise it takes the token. */
static LLVMValueRef copy_wrapper(state *s, LLVMValueRef wrapper, bool named, gt_allocation from) {
  bool constant = from.token && LLVMIsAConstant(from.token);
  const void *identity[] = {wrapper, constant ? from.token : NULL, from.home, from.type};
  GBytes *key = g_bytes_new(identity, sizeof identity);
  LLVMValueRef copy = g_hash_table_lookup(s->copies, key);
  if (!copy) {
    copy = gt_clone_function(wrapper, constant ? NULL : s->pass->token_type);
    g_autofree char *name = g_strconcat(gt_name_of(wrapper), ".token", NULL);
    gt_rename(copy, name);
    g_hash_table_add(s->copied, wrapper);
    if (!constant)
      from.token = LLVMGetLastParam(copy);
    g_autoptr(GHashTable) calls = gt_wrapped_calls(&s->wrappers, copy, named);
    collect(s, copy, &(carrier){from, calls});
  }
  g_hash_table_insert(s->copies, key, copy);
  return copy;
}

/* Other modules call a named wrapper by its token form. */
static void export_token_form(state *s, LLVMValueRef wrapper) {
  gt_pass *pass = s->pass;
  g_autofree char *name = g_strconcat(pass->options->prefix, gt_name_of(wrapper), NULL);
  LLVMValueRef existing = gt_find_symbol(pass->module, name);
  if (existing && !(LLVMIsAFunction(existing) && LLVMIsDeclaration(existing)))
    return;
  LLVMValueRef form = copy_wrapper(s, wrapper, true, (gt_allocation){0});
  if (existing) {
    LLVMReplaceAllUsesWith(existing, form);
    gt_rename(existing, "");
  }
  gt_rename(form, name);
  LLVMSetLinkage(form, LLVMGetLinkage(wrapper) == LLVMExternalLinkage ? LLVMExternalLinkage
                                                                      : LLVMWeakAnyLinkage);
  LLVMSetVisibility(form, LLVMGetVisibility(wrapper));
  s->changed = true;
}

static void copy_wrappers(state *s) {
  GT_FOR_FUNCTIONS (function, s->pass->module) {
    if (s->pass->options->settings && gt_has_exact_body(function) && !gt_is_local(function) &&
        !gt_is_spared(s->pass) &&
        gt_settings_list(s->pass->options->settings, "wrappers", gt_name_of(function)))
      export_token_form(s, function);
  }
  /* A copy adds its own sites to the list. */
  for (unsigned i = 0; i < s->sites->len; i++) {
    gt_allocation site = g_array_index(s->sites, gt_allocation, i);
    if (site.to_wrapper) {
      LLVMValueRef copy =
          copy_wrapper(s, site.callee->function, site.callee->role == GT_NAMED_WRAPPER, site);
      g_array_index(s->sites, gt_allocation, i).copy = copy;
    }
  }
}

/* Calls to wrappers change first, to show which plain wrappers nobody calls any more. Their
 * untyped sites are no news to the user. */
static void rewrite_all(state *s) {
  for (unsigned i = 0; i < s->sites->len; i++) {
    const gt_allocation *site = &g_array_index(s->sites, gt_allocation, i);
    if (site->to_wrapper)
      rewrite(s, site);
  }
  for (unsigned i = 0; i < s->sites->len && !s->pass->diagnostics->errors; i++) {
    gt_allocation *site = &g_array_index(s->sites, gt_allocation, i);
    if (site->to_wrapper)
      continue;
    LLVMValueRef function = site->type ? NULL : gt_function_of(site->call);
    site->carried |= function && g_hash_table_contains(s->copied, function) &&
                     gt_is_local(function) && !LLVMGetFirstUse(function);
    rewrite(s, site);
  }
}

/* Every wrapper and every copy. They must be found before the allocations in them are rewritten. */
static GHashTable *all_wrappers(state *s) {
  GHashTable *wrappers = g_hash_table_new(NULL, NULL);
  GT_FOR_FUNCTIONS (function, s->pass->module) {
    if (is_sized_wrapper(s, function))
      g_hash_table_add(wrappers, function);
  }
  g_autoptr(GList) copies = g_hash_table_get_values(s->copies);
  for (const GList *copy = copies; copy; copy = copy->next)
    g_hash_table_add(wrappers, copy->data);
  return wrappers;
}

static gt_flow flow_of_token_form(LLVMValueRef call, void *unused) {
  (void)unused;
  return gt_flow_of_unknown(call);
}

static void rewrite_waiting_sites(state *s) {
  copy_wrappers(s);
  /* Remarks ask for the flows, which can be found only while the untyped sites are as they were. */
  if (s->remarks && s->sites->len)
    gt_find_wrappers(&s->wrappers);
  bool charges = s->pass->options->profile && (s->changed || s->sites->len);
  g_autoptr(GHashTable) wrappers = charges ? all_wrappers(s) : NULL;
  rewrite_all(s);
  if (charges && !s->pass->diagnostics->errors)
    gt_charge_callers(s->pass, wrappers, flow_of_token_form, NULL);
}

bool gt_alloc_token(gt_pass *pass) {
  bool wants_manifest = pass->options->manifest && !gt_is_spared(pass);
  g_autoptr(GArray) sites = g_array_new(false, false, sizeof(gt_allocation));
  g_autoptr(GHashTable) entry_bodies = gt_entry_point_bodies(pass);
  g_autoptr(GHashTable) copies =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  g_autoptr(GHashTable) copied = g_hash_table_new(NULL, NULL);
  g_autoptr(gt_hints) hints = gt_take_hints(pass);
  g_autoptr(json_t) manifest = wants_manifest ? json_array() : NULL;
  state s = {.pass = pass,
             .tokens = gt_tokens_start(pass),
             .sites = sites,
             .entry_bodies = entry_bodies,
             .copies = copies,
             .copied = copied,
             .manifest = manifest,
             .remarks = gt_wants_remarks(pass->context, GT_TOKEN_PASS) && !gt_is_spared(pass)};
  s.callees = gt_callees_start(&s.tokens);
  g_autoptr(GHashTable) buffer_wrappers = gt_type_buffer_calls(&s.tokens, hints);
  s.wrappers = gt_wrappers_start(&s.callees, gt_is_spared(pass) ? NULL : hints);

  GT_FOR_FUNCTIONS (function, pass->module) {
    collect(&s, function, NULL);
  }
  if (!pass->diagnostics->errors)
    rewrite_waiting_sites(&s);
  if (buffer_wrappers && !pass->diagnostics->errors)
    gt_redirect_buffer_calls(&s.tokens, buffer_wrappers);
  if (manifest && !pass->diagnostics->errors)
    (pass->repeat ? gt_extend_manifest : gt_write_manifest)(manifest, pass->options->manifest,
                                                            pass->diagnostics);

  gt_wrappers_finish(&s.wrappers);
  gt_callees_finish(&s.callees);
  gt_tokens_finish(&s.tokens);
  return s.changed || hints || buffer_wrappers;
}
