#include "julia.h"

#include "edits.h"

/* The outer one is first, since its copies add calls of the inner. */
static const char *const wrappers[] = {"gpu_gc_pool_alloc", "gpu_malloc", NULL};

#define GENERATING_MACRO "*/src/interop/base.jl"

/* It has been read before, so it holds no error. */
#define WORDS_OF(text) gt_ptx_start(text, "", &(gt_diagnostics){0})

/* Debug information names labels from outside their function, so a copy needs its own. */
static void add_labels(GHashTable *names, const GString *function) {
  for (gt_ptx_words words = WORDS_OF(function); words.next.kind != GT_PTX_END;) {
    gt_ptx_word word = gt_ptx_take(&words);
    if (word.kind == GT_PTX_NAME && gt_ptx_is(words.next, ":"))
      g_hash_table_add(names, gt_ptx_text(word));
  }
}

/* The words of a span on one line, with a suffix after its labels and after `name`. For g_free. */
static char *copy_span(gt_ptx_span span, const char *name, const char *suffix) {
  g_autoptr(GString) text = g_string_new_len(span.start, span.end - span.start);
  g_autoptr(GHashTable) renamed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_add(renamed, g_strdup(name));
  add_labels(renamed, text);
  GString *copy = g_string_new(" ");
  for (gt_ptx_words words = WORDS_OF(text); words.next.kind != GT_PTX_END;) {
    g_autofree char *word = gt_ptx_text(gt_ptx_take(&words));
    g_string_append_printf(copy, "%s%s%s", word, g_hash_table_contains(renamed, word) ? suffix : "",
                           words.next.start == words.taken_end ? "" : " ");
  }
  return g_string_free(copy, false);
}

/* Other modules may call one that is visible, so no call here could stand for all. */
static const gt_ptx_function *find_wrapper(const gt_ptx_module *module, const char *name) {
  const gt_ptx_function *function = g_hash_table_lookup(module->functions, name);
  g_autofree char *original = g_strndup(name, strcspn(name, "$"));
  return function && !function->is_visible && g_strv_contains(wrappers, original) ? function : NULL;
}

/* The first call keeps the original. */
static void add_copies(GArray *edits, const gt_ptx_module *module, const char *name) {
  const gt_ptx_function *wrapper = find_wrapper(module, name);
  const GArray *calls = g_hash_table_lookup(module->runtime_calls, name);
  for (unsigned i = 1; wrapper && calls && i < calls->len; i++) {
    g_autofree char *suffix = g_strdup_printf("$copy%u", i);
    g_autofree char *head =
        copy_span((gt_ptx_span){wrapper->span.start, wrapper->body}, name, suffix);
    gt_ptx_insert(edits, module->header_end, g_strconcat(head, ";", NULL));
    gt_ptx_insert(edits, wrapper->span.end, copy_span(wrapper->span, name, suffix));
    gt_ptx_insert(edits, g_array_index(calls, gt_ptx_use, i).name.end, g_strdup(suffix));
  }
}

/* The call that leads to this use from outside the wrappers, or else the use itself. */
static gt_ptx_use outermost_call(const gt_ptx_module *module, gt_ptx_use use) {
  for (size_t depth = 0; wrappers[depth]; depth++) {
    const GArray *calls = g_hash_table_lookup(module->runtime_calls, use.frame->function);
    if (find_wrapper(module, use.frame->function) && calls && calls->len == 1)
      use = g_array_index(calls, gt_ptx_use, 0);
  }
  return use;
}

static void place_use(gt_ptx_module *module, gt_ptx_use *use) {
  gt_ptx_use call = outermost_call(module, *use);
  use->frame = call.frame;
  use->name.line = call.name.line;
  if (!use->frame->file || !gt_matches_any(GENERATING_MACRO, use->frame->file))
    return;
  gt_ptx_frame *without_line = g_new(gt_ptx_frame, 1);
  *without_line = (gt_ptx_frame){.function = use->frame->function};
  g_ptr_array_add(module->owned, without_line);
  use->frame = without_line;
}

gt_ptx_module *gt_ptx_reveal_julia_sites(gt_ptx_module *module, GString *text, const char *name,
                                         gt_diagnostics *diagnostics) {
  for (size_t i = 0; module && wrappers[i]; i++) {
    g_autoptr(GArray) edits = gt_ptx_new_edits();
    add_copies(edits, module, wrappers[i]);
    if (!edits->len)
      continue;
    gt_ptx_apply(text, edits);
    gt_ptx_dispose(module);
    module = gt_ptx_read(text, name, diagnostics);
  }
  for (unsigned i = 0; module && i < module->uses->len; i++)
    if (g_array_index(module->uses, gt_ptx_use, i).frame)
      place_use(module, &g_array_index(module->uses, gt_ptx_use, i));
  return module;
}
