#include "types.h"

#include "names.h"

#include <assert.h>

/* With more paths than this, a call's type counts as unknown. */
enum { MAX_PATHS = 4096 };

/* Calls in the IR, each of the function that has the next, down to an allocation. */
typedef struct path {
  LLVMValueRef call, allocation;
  unsigned column;
  const struct path *inner;
} path;

typedef struct state {
  gt_pass source;
  const GArray *uses;
  GPtrArray *allocations;
  GPtrArray *owned; /* the paths of the use in hand */
} state;

/* The compilers reach one header through different links and folders. */
static bool is_same_file(const char *a, const char *b) {
  return strcmp(basename(a), basename(b)) == 0;
}

static void add_if_at(state *s, GPtrArray *paths, LLVMValueRef call, const path *inner,
                      const gt_ptx_frame *frame) {
  if (LLVMGetDebugLocLine(call) != frame->line ||
      !is_same_file(gt_locate(s->source.module, call, NULL).file, frame->file))
    return;
  path added = {call, inner ? inner->allocation : call, LLVMGetDebugLocColumn(call), inner};
  g_ptr_array_add(s->owned, g_memdup2(&added, sizeof added));
  g_ptr_array_add(paths, s->owned->pdata[s->owned->len - 1]);
}

/* The instances of a template share their lines, and only their names tell them apart. But the
 * compilers name a lambda differently, and so every instance that is made for one. */
static void keep_those_in(GPtrArray *paths, const gt_ptx_frame *frame) {
  g_autofree char *wanted = gt_ptx_function_name(frame->function);
  g_autoptr(GPtrArray) named = g_ptr_array_new();
  for (unsigned i = 0; i < paths->len; i++) {
    const path *each = paths->pdata[i];
    g_autofree char *name = gt_ptx_function_name(gt_name_of(gt_function_of(each->call)));
    if (strcmp(name, wanted) == 0)
      g_ptr_array_add(named, paths->pdata[i]);
  }
  bool has_one_name = strchr(wanted, '<') && !strstr(wanted, "lambda");
  if (named->len || has_one_name) {
    g_ptr_array_set_size(paths, 0);
    g_ptr_array_extend(paths, named, NULL, NULL);
  }
}

static GPtrArray *extend(state *s, const GPtrArray *paths, const gt_ptx_frame *frame) {
  GPtrArray *longer = g_ptr_array_new();
  for (unsigned i = 0; i < paths->len && longer->len <= MAX_PATHS; i++) {
    const path *inner = paths->pdata[i];
    g_autoptr(GPtrArray) calls = gt_calls_to(gt_function_of(inner->call));
    for (unsigned n = 0; n < calls->len; n++)
      add_if_at(s, longer, calls->pdata[n], inner, frame);
  }
  keep_those_in(longer, frame);
  return longer;
}

/* The paths that fit as many of the frames as any does. They fit fewer than all where nvcc has
 * inlined a virtual call, or where a header has code of its own for each compiler. */
static GPtrArray *find_paths(state *s, const gt_ptx_frame *frame, bool *fit_all) {
  GPtrArray *paths = g_ptr_array_new();
  for (unsigned i = 0; i < s->allocations->len; i++)
    add_if_at(s, paths, s->allocations->pdata[i], NULL, frame);
  keep_those_in(paths, frame);
  /* nvcc has inlined an allocator that is only declared in the IR. */
  if (!paths->len && frame->outer && gt_find_allocator(&gt_target_nvptx, frame->function)) {
    g_ptr_array_unref(paths);
    return find_paths(s, frame->outer, fit_all);
  }
  for (; frame->outer; frame = frame->outer) {
    g_autoptr(GPtrArray) longer = extend(s, paths, frame->outer);
    if (!longer->len || longer->len > MAX_PATHS)
      break;
    g_ptr_array_unref(paths);
    paths = g_steal_pointer(&longer);
  }
  *fit_all = !frame->outer;
  return paths;
}

/* The size is the first argument of malloc and of every operator new. */
static bool may_have_size_of(const path *candidate, const gt_ptx_use *use) {
  LLVMValueRef size = LLVMIsAConstantInt(LLVMGetOperand(candidate->allocation, 0));
  return !size || !use->has_size || use->allocator->parameters[0] != 's' ||
         LLVMConstIntGetZExtValue(size) == use->size;
}

static gt_ptx_type type_of(const state *s, const path *candidate) {
  gt_ptx_type type = {0};
  LLVMMetadataRef node =
      gt_attachment(candidate->allocation, gt_metadata_kind(s->source.context, "alloc_token"));
  gt_get_origin(&s->source, candidate->allocation, &type.origin);
  assert(type.origin.type && "every call in `allocations` has an origin");
  if (!*type.origin.type || !node)
    return (gt_ptx_type){0};
  gt_read_pair(node, &(const char *){0}, &(size_t){0}, &type.holds_pointer);
  return type;
}

static gt_ptx_type common_type(const state *s, const GPtrArray *paths) {
  gt_ptx_type common = paths->len ? type_of(s, paths->pdata[0]) : (gt_ptx_type){0};
  for (unsigned i = 1; i < paths->len && common.origin.type; i++) {
    gt_origin other = type_of(s, paths->pdata[i]).origin;
    if (g_strcmp0(other.type, common.origin.type) != 0 ||
        g_strcmp0(other.home, common.origin.home) != 0)
      return (gt_ptx_type){0};
    if (other.line != common.origin.line || g_strcmp0(other.file, common.origin.file) != 0)
      common.origin.file = NULL;
  }
  return common;
}

/* Several statements on one line. nvcc's columns are those of the preprocessed text, so only their
 * order means anything. */

static bool has_same_lines(const gt_ptx_frame *a, const gt_ptx_frame *b) {
  for (; a && b; a = a->outer, b = b->outer)
    if (a->line != b->line || a->file != b->file || strcmp(a->function, b->function) != 0)
      return false;
  return !a && !b;
}

static int compare_numbers(unsigned a, unsigned b) { return (a > b) - (a < b); }

/* Both of these order by the outermost column that differs. */
static int compare_frames(const void *first, const void *second) {
  int order = 0;
  for (const gt_ptx_frame *a = first, *b = second; a; a = a->outer, b = b->outer)
    order = a->column == b->column ? order : compare_numbers(a->column, b->column);
  return order;
}

static int compare_paths(const void *first, const void *second) {
  for (const path *a = first, *b = second; a; a = a->inner, b = b->inner)
    if (a->column != b->column)
      return compare_numbers(a->column, b->column);
  return 0;
}

/* If the line has as many statements in the PTX as it has paths in the IR, they pair off in order.
 * With `by_size`, only the statements with this one's size count. */
static const path *pair_off(const state *s, const gt_ptx_use *use, const GPtrArray *paths,
                            bool by_size) {
  g_autoptr(GSList) statements = NULL;
  unsigned earlier = 0;
  for (unsigned i = 0; i < s->uses->len; i++) {
    const gt_ptx_use *other = &g_array_index(s->uses, gt_ptx_use, i);
    if (other->allocator->operation == GT_RELEASE || !has_same_lines(use->frame, other->frame) ||
        (by_size && other->size != use->size) ||
        g_slist_find_custom(statements, other->frame, compare_frames))
      continue;
    statements = g_slist_prepend(statements, (void *)other->frame);
    earlier += compare_frames(other->frame, use->frame) < 0;
  }

  g_autoptr(GSList) sorted = NULL;
  for (unsigned i = 0; i < paths->len; i++) {
    /* Calls that come from one macro have one column, and so no order. */
    if (g_slist_find_custom(sorted, paths->pdata[i], compare_paths))
      return NULL;
    sorted = g_slist_insert_sorted(sorted, paths->pdata[i], compare_paths);
  }
  const path *twin =
      g_slist_length(statements) == paths->len ? g_slist_nth_data(sorted, earlier) : NULL;
  return twin && may_have_size_of(twin, use) ? twin : NULL;
}

static gt_ptx_type learn_type(state *s, const gt_ptx_use *use) {
  bool fit_all = false;
  g_autoptr(GPtrArray) paths = find_paths(s, use->frame, &fit_all);
  g_autoptr(GPtrArray) sized = g_ptr_array_new();
  for (unsigned i = 0; i < paths->len; i++)
    if (may_have_size_of(paths->pdata[i], use))
      g_ptr_array_add(sized, paths->pdata[i]);

  gt_ptx_type type = common_type(s, sized);
  if (!fit_all)
    type.origin.file = NULL;
  if (type.origin.type || !fit_all)
    return type;
  const path *twin = pair_off(s, use, paths, false);
  if (!twin)
    twin = pair_off(s, use, sized, true);
  return twin ? type_of(s, twin) : type;
}

gt_ptx_type *gt_ptx_learn_types(LLVMModuleRef source, const GArray *uses) {
  g_autoptr(GPtrArray) allocations = g_ptr_array_new();
  g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
  state s = {{.module = source, .context = LLVMGetModuleContext(source)}, uses, allocations, owned};
  GT_FOR_FUNCTIONS (function, source) {
    GT_FOR_CALLS (call, function) {
      gt_origin origin;
      if (gt_get_origin(&s.source, call, &origin) && LLVMGetNumArgOperands(call))
        g_ptr_array_add(allocations, call);
    }
  }

  gt_ptx_type *types = g_new0(gt_ptx_type, uses->len);
  for (unsigned i = 0; i < uses->len; i++) {
    const gt_ptx_use *use = &g_array_index(uses, gt_ptx_use, i);
    if (use->frame && use->frame->file && use->allocator->operation != GT_RELEASE)
      types[i] = learn_type(&s, use);
    g_ptr_array_set_size(owned, 0);
  }
  return types;
}
