#include "handles.h"

/* A pointer that a loop keeps stepping would have shapes without end. */
enum { MAX_DEPTH = 12 };

static const gt_indexed_call *indexed_call(const gt_target *target, LLVMValueRef model) {
  GT_FOR_ROWS (gt_indexed_call, row, target->resources->indexed_calls) {
    if (gt_is_call(model) && g_str_has_prefix(gt_name_of(LLVMGetCalledValue(model)), row->name))
      return row;
  }
  return NULL;
}

static bool is_hole(const gt_target *target, LLVMValueRef model, unsigned operand) {
  if ((operand == 0 && gt_derived_from(target, model)) ||
      gt_is_token(LLVMGetOperand(model, operand)))
    return false;
  if (!LLVMIsAConstant(LLVMGetOperand(model, operand)))
    return true;
  const gt_indexed_call *row = indexed_call(target, model);
  if (!row || row->index != operand)
    return false;
  LLVMValueRef count = row->count ? LLVMIsAConstantInt(LLVMGetOperand(model, row->count)) : NULL;
  return !count || LLVMConstIntGetZExtValue(count) != 1;
}

/* A global or a local variable is the same everywhere, and need not be made again. */
static bool is_fixed(LLVMValueRef value) {
  return LLVMIsAConstant(value) ||
         (LLVMIsAAllocaInst(value) &&
          LLVMGetInstructionParent(value) == LLVMGetEntryBasicBlock(gt_function_of(value)));
}

/* A table whose keys are lists of pointers and numbers. */
static GHashTable *new_table(GDestroyNotify free_value) {
  return g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref,
                               free_value);
}

/* A texture's has several coordinates. */
static bool is_index(LLVMTypeRef type) {
  return gt_is_integer(LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type)
                                                                   : type);
}

/* All that tells one shape from another. */
static GBytes *key_of(gt_shapes *shapes, const gt_shape *parent, LLVMValueRef model) {
  g_autoptr(GPtrArray) parts = g_ptr_array_new();
  g_ptr_array_add(parts, (void *)parent);
  g_ptr_array_add(parts, is_fixed(model) ? (void *)model : (void *)LLVMTypeOf(model));
  g_ptr_array_add(parts,
                  LLVMIsAGetElementPtrInst(model) ? LLVMGetGEPSourceElementType(model) : NULL);
  for (unsigned i = parent != NULL; !is_fixed(model) && i < (unsigned)LLVMGetNumOperands(model);
       i++) {
    LLVMValueRef operand = LLVMGetOperand(model, i);
    if (gt_is_token(operand))
      continue;
    bool varies = is_hole(shapes->pass->target, model, i);
    g_ptr_array_add(parts, varies ? (void *)LLVMTypeOf(operand) : (void *)operand);
    shapes->known &= !varies || is_index(LLVMTypeOf(operand));
  }
  return g_bytes_new(parts->pdata, parts->len * sizeof *parts->pdata);
}

static const gt_shape *intern(gt_shapes *shapes, const gt_shape *parent, LLVMValueRef model) {
  g_autoptr(GBytes) key = key_of(shapes, parent, model);
  gt_shape *shape = g_hash_table_lookup(shapes->interned, key);
  if (!shape) {
    shape = g_memdup2(&(gt_shape){parent, model, g_hash_table_size(shapes->interned),
                                  parent ? parent->depth + 1 : 0},
                      sizeof *shape);
    g_hash_table_insert(shapes->interned, g_steal_pointer(&key), shape);
  }
  shapes->known &= shape->depth < MAX_DEPTH;
  return shape;
}

const GPtrArray *gt_shapes_of(const gt_shapes *shapes, LLVMValueRef value) {
  return g_hash_table_lookup(shapes->of_value, value);
}

static bool has_shape(const gt_shapes *shapes, LLVMValueRef value, const gt_shape *shape) {
  return g_ptr_array_find((GPtrArray *)gt_shapes_of(shapes, value), shape, NULL);
}

static LLVMValueRef source_of(const gt_shapes *shapes, LLVMValueRef value) {
  return is_fixed(value) ? NULL : gt_derived_from(shapes->pass->target, value);
}

static void enlist(gt_shapes *shapes, GPtrArray *values, LLVMValueRef value) {
  if (gt_shapes_of(shapes, value))
    return;
  g_hash_table_insert(shapes->of_value, value, g_ptr_array_new());
  g_ptr_array_add(values, value);
}

/* The choices, what is derived from them, and last what they are made from. */
static GPtrArray *list_values(gt_shapes *shapes, const GPtrArray *choices) {
  GPtrArray *values = g_ptr_array_new();
  for (unsigned i = 0; i < choices->len; i++)
    enlist(shapes, values, choices->pdata[i]);
  for (unsigned i = 0; i < values->len; i++)
    GT_FOR_USES (use, values->pdata[i]) {
      if (source_of(shapes, LLVMGetUser(use)) == values->pdata[i])
        enlist(shapes, values, LLVMGetUser(use));
    }
  g_ptr_array_extend(shapes->chosen, values, NULL, NULL);
  for (unsigned i = 0; i < values->len; i++) {
    LLVMValueRef value = values->pdata[i];
    if (source_of(shapes, value))
      enlist(shapes, values, source_of(shapes, value));
    for (int n = LLVMIsASelectInst(value) != NULL;
         gt_is_choice(value) && n < LLVMGetNumOperands(value); n++)
      enlist(shapes, values, LLVMGetOperand(value, (unsigned)n));
  }
  return values;
}

static void give(gt_shapes *shapes, GQueue *news, LLVMValueRef value, const gt_shape *shape) {
  if (has_shape(shapes, value, shape))
    return;
  g_ptr_array_add(g_hash_table_lookup(shapes->of_value, value), (void *)shape);
  g_queue_push_tail(news, value);
  g_queue_push_tail(news, (void *)shape);
}

/* Each shape flows forward from where it starts. Poison has none. */
gt_shapes gt_find_shapes(gt_pass *pass, const GPtrArray *choices) {
  gt_shapes shapes = {
      pass,
      .interned = new_table(g_free),
      .of_value = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
      .carried = new_table(NULL),
      .frozen = g_hash_table_new(NULL, NULL),
      .chosen = g_ptr_array_new(),
      .known = true};
  g_autoptr(GPtrArray) values = list_values(&shapes, choices);
  g_autoptr(GQueue) news = g_queue_new();
  for (unsigned i = 0; i < values->len; i++) {
    LLVMValueRef value = values->pdata[i];
    if (gt_is_choice(value) || source_of(&shapes, value) || LLVMIsUndef(value) || LLVMIsNull(value))
      continue;
    shapes.known &= is_fixed(value) ||
                    (gt_is_intrinsic_call(value) && gt_is_handle(pass->target, LLVMTypeOf(value)));
    if (shapes.known)
      give(&shapes, news, value, intern(&shapes, NULL, value));
  }
  while (shapes.known && news->length) {
    LLVMValueRef value = g_queue_pop_head(news);
    const gt_shape *shape = g_queue_pop_head(news);
    GT_FOR_USES (use, value) {
      LLVMValueRef user = LLVMGetUser(use);
      if (gt_shapes_of(&shapes, user) && (gt_is_choice(user) || source_of(&shapes, user) == value))
        give(&shapes, news, user, gt_is_choice(user) ? shape : intern(&shapes, shape, user));
    }
  }
  return shapes;
}

void gt_clear_shapes(gt_shapes *shapes) {
  g_hash_table_unref(shapes->interned);
  g_hash_table_unref(shapes->of_value);
  g_hash_table_unref(shapes->carried);
  g_hash_table_unref(shapes->frozen);
  g_ptr_array_unref(shapes->chosen);
}

/* An integer that follows a value through its choices: its selector if there is no `shape`, or
 * else what it has in a hole of `step`, given that it has that shape. */
typedef struct cargo {
  const gt_shape *shape, *step;
  unsigned operand;
} cargo;

static LLVMValueRef carry(gt_shapes *shapes, LLVMValueRef value, cargo what);

static LLVMValueRef number_of(const gt_shapes *shapes, const gt_shape *shape) {
  return LLVMConstInt(LLVMInt32TypeInContext(shapes->pass->context), shape->number, false);
}

static bool has_cargo(const gt_shapes *shapes, LLVMValueRef value, cargo what) {
  return what.shape ? has_shape(shapes, value, what.shape) : gt_shapes_of(shapes, value)->len;
}

/* One frozen condition serves all that a select carries, so that they agree. */
static LLVMValueRef carry_through_select(gt_shapes *shapes, LLVMValueRef select, cargo what) {
  LLVMValueRef arms[2];
  for (unsigned i = 0; i < 2; i++)
    arms[i] = has_cargo(shapes, LLVMGetOperand(select, i + 1), what)
                  ? carry(shapes, LLVMGetOperand(select, i + 1), what)
                  : NULL;
  if (!arms[0] || !arms[1] || arms[0] == arms[1])
    return arms[0] ? arms[0] : arms[1];
  gt_build_before(shapes->pass->builder, select);
  if (!g_hash_table_contains(shapes->frozen, select))
    g_hash_table_insert(shapes->frozen, select,
                        LLVMBuildFreeze(shapes->pass->builder, LLVMGetOperand(select, 0), ""));
  return LLVMBuildSelect(shapes->pass->builder, g_hash_table_lookup(shapes->frozen, select),
                         arms[0], arms[1], "");
}

static LLVMValueRef renumber(gt_shapes *shapes, LLVMValueRef derived) {
  const GPtrArray *own = gt_shapes_of(shapes, derived);
  LLVMValueRef before = gt_selector(shapes, source_of(shapes, derived));
  LLVMValueRef after = number_of(shapes, own->pdata[0]);
  LLVMBuilderRef builder = shapes->pass->builder;
  gt_build_before(builder, derived);
  for (unsigned i = 1; i < own->len; i++) {
    const gt_shape *shape = own->pdata[i];
    after = LLVMBuildSelect(
        builder, LLVMBuildICmp(builder, LLVMIntEQ, before, number_of(shapes, shape->parent), ""),
        number_of(shapes, shape), after, "");
  }
  return after;
}

static LLVMValueRef carry(gt_shapes *shapes, LLVMValueRef value, cargo what) {
  assert(has_cargo(shapes, value, what));
  if (!what.shape && gt_shapes_of(shapes, value)->len == 1)
    return number_of(shapes, gt_shapes_of(shapes, value)->pdata[0]);
  if (what.shape && !gt_is_choice(value))
    return what.shape == what.step ? LLVMGetOperand(value, what.operand)
                                   : carry(shapes, source_of(shapes, value),
                                           (cargo){what.shape->parent, what.step, what.operand});

  const void *parts[] = {value, what.shape, what.step, GUINT_TO_POINTER(what.operand)};
  g_autoptr(GBytes) key = g_bytes_new(parts, sizeof parts);
  LLVMValueRef result = g_hash_table_lookup(shapes->carried, key);
  if (result)
    return result;
  if (!LLVMIsAPHINode(value)) {
    result =
        gt_is_choice(value) ? carry_through_select(shapes, value, what) : renumber(shapes, value);
    /* An index may be the result of an access, which will be replaced. A freeze of it will not. */
    if (LLVMIsAInstruction(result) && !gt_is_choice(result) && !LLVMIsAFreezeInst(result)) {
      gt_build_before(shapes->pass->builder, value);
      result = LLVMBuildFreeze(shapes->pass->builder, result, "");
    }
    g_hash_table_insert(shapes->carried, g_steal_pointer(&key), result);
    return result;
  }

  LLVMTypeRef type = what.shape ? LLVMTypeOf(LLVMGetOperand(what.step->model, what.operand))
                                : LLVMInt32TypeInContext(shapes->pass->context);
  gt_build_before(shapes->pass->builder, value);
  result = LLVMBuildPhi(shapes->pass->builder, type, "");
  g_hash_table_insert(shapes->carried, g_steal_pointer(&key), result);
  for (unsigned i = 0; i < LLVMCountIncoming(value); i++) {
    LLVMValueRef from = LLVMGetIncomingValue(value, i);
    LLVMAddIncoming(result,
                    &(LLVMValueRef){has_cargo(shapes, from, what) ? carry(shapes, from, what)
                                                                  : LLVMConstNull(type)},
                    &(LLVMBasicBlockRef){LLVMGetIncomingBlock(value, i)}, 1);
  }
  return result;
}

LLVMValueRef gt_selector(gt_shapes *shapes, LLVMValueRef value) {
  return carry(shapes, value, (cargo){0});
}

/* Lanes may choose different elements of an array of resources. */
static LLVMValueRef mark_non_uniform(const gt_pass *pass, LLVMValueRef index, LLVMValueRef before) {
  if (LLVMIsAConstant(index))
    return index;
  gt_build_before(pass->builder, before);
  return gt_build_call(pass->builder, pass->target->resources->non_uniform_index, LLVMTypeOf(index),
                       &index, 1);
}

static LLVMValueRef remake_step(gt_shapes *shapes, LLVMValueRef value, cargo what,
                                LLVMValueRef has_it, LLVMValueRef before) {
  const gt_shape *step = what.step;
  if (is_fixed(step->model))
    return step->model;
  LLVMValueRef made = gt_insert_clone(shapes->pass, step->model, before);
  /* The model's promises were for its own index. */
  gt_drop_poison_promises(made);
  if (step->parent)
    LLVMSetOperand(made, 0,
                   remake_step(shapes, value, (cargo){what.shape, step->parent, 0}, has_it, made));
  for (what.operand = 0; what.operand < (unsigned)LLVMGetNumOperands(made); what.operand++) {
    if (!is_hole(shapes->pass->target, step->model, what.operand))
      continue;
    LLVMValueRef filling = carry(shapes, value, what);
    if (has_it && !LLVMIsAConstant(filling)) {
      gt_build_before(shapes->pass->builder, made);
      filling = LLVMBuildSelect(shapes->pass->builder, has_it, filling,
                                LLVMConstNull(LLVMTypeOf(filling)), "");
    }
    LLVMSetOperand(made, what.operand,
                   step->parent ? filling : mark_non_uniform(shapes->pass, filling, made));
  }
  return made;
}

LLVMValueRef gt_remake(gt_shapes *shapes, LLVMValueRef value, const gt_shape *shape,
                       LLVMValueRef has_it, LLVMValueRef before) {
  assert(shapes->known && has_shape(shapes, value, shape));
  return remake_step(shapes, value, (cargo){shape, shape, 0}, has_it, before);
}
