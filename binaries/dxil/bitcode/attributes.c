/* The attributes at one place of a function, such as a parameter, form a *group*. A function or a
 * call has a *list* of groups. Both are numbered from 1. */
#include "writer.h"

enum { LIST = 2, GROUP = 3 };
enum { FLAG = 0, WITH_NUMBER = 1, KEY = 3, KEY_WITH_TEXT = 4 };
enum { NO_CAPTURE = 11, READ_NONE = 20, READ_ONLY = 21, ARGUMENT_MEMORY_ONLY = 45 };

/* Any other attribute is a hint that LLVM 3.7 lacks. */
static const struct {
  const char *name;
  unsigned code;
  bool has_number;
} known[] = {
    {"align", 1, true},
    {"alwaysinline", 2},
    {"byval", 3},
    {"inlinehint", 4},
    {"inreg", 5},
    {"noalias", 9},
    {"noduplicate", 12},
    {"noinline", 14},
    {"noreturn", 17},
    {"nounwind", 18},
    {"readnone", READ_NONE},
    {"readonly", READ_ONLY},
    {"returned", 22},
    {"signext", 24},
    {"sret", 29},
    {"zeroext", 34},
    {"optnone", 37},
    {"nonnull", 39},
    {"dereferenceable", 41, true},
    {"convergent", 43},
};

static void add_text_attribute(gt_record *group, LLVMAttributeRef attribute) {
  unsigned key_length = 0;
  unsigned text_length = 0;
  const char *key = LLVMGetStringAttributeKind(attribute, &key_length);
  const char *text = LLVMGetStringAttributeValue(attribute, &text_length);
  gt_add_field(group, text_length ? KEY_WITH_TEXT : KEY);
  gt_add_characters(group, key, key_length);
  gt_add_field(group, 0);
  if (text_length) {
    gt_add_characters(group, text, text_length);
    gt_add_field(group, 0);
  }
}

static void add_flag_if(gt_record *group, bool condition, unsigned code) {
  if (condition)
    GT_ADD_FIELDS(group, FLAG, code);
}

static void add_attribute(gt_record *group, LLVMAttributeRef attribute) {
  if (LLVMIsStringAttribute(attribute)) {
    add_text_attribute(group, attribute);
    return;
  }
  unsigned kind = LLVMGetEnumAttributeKind(attribute);
  if (kind == gt_attribute_kind("memory")) {
    gt_old_memory_effects effects = gt_as_old_memory_effects(LLVMGetEnumAttributeValue(attribute));
    add_flag_if(group, effects.reads_nothing, READ_NONE);
    add_flag_if(group, effects.only_reads, READ_ONLY);
    add_flag_if(group, effects.only_through_arguments, ARGUMENT_MEMORY_ONLY);
  } else if (kind == gt_attribute_kind("captures")) {
    add_flag_if(group, LLVMGetEnumAttributeValue(attribute) == 0, NO_CAPTURE);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(known); i++) {
    if (kind != gt_attribute_kind(known[i].name))
      continue;
    GT_ADD_FIELDS(group, known[i].has_number ? WITH_NUMBER : FLAG, known[i].code);
    if (known[i].has_number)
      gt_add_field(group, LLVMGetEnumAttributeValue(attribute));
  }
}

static gt_key contents_of(const gt_record *record) {
  return (gt_key){record->data, record->len * sizeof(uint64_t)};
}

/* 0 if the place has no attributes. */
static unsigned number_of_group(gt_writer *writer, LLVMValueRef holder, LLVMAttributeIndex place) {
  bool is_call = LLVMIsACallInst(holder);
  unsigned count = is_call ? LLVMGetCallSiteAttributeCount(holder, place)
                           : LLVMGetAttributeCountAtIndex(holder, place);
  if (!count)
    return 0;
  g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count);
  (is_call ? LLVMGetCallSiteAttributes : LLVMGetAttributesAtIndex)(holder, place, attributes);
  g_autoptr(GArray) fields = g_array_new(false, false, sizeof(uint64_t));
  gt_add_field(fields, place);
  for (unsigned i = 0; i < count; i++)
    add_attribute(fields, attributes[i]);
  if (fields->len == 1)
    return 0;

  unsigned number = 0;
  if (gt_find_number(&writer->attribute_groups, contents_of(fields), &number))
    return number + 1;
  gt_record *group = gt_new_record(GROUP);
  gt_add_field(group, writer->attribute_groups.count + 1);
  g_array_append_vals(group, fields->data, fields->len);
  return gt_give_number(&writer->attribute_groups, contents_of(fields), group) + 1;
}

static void add_group(gt_writer *writer, gt_record *list, LLVMValueRef holder,
                      LLVMAttributeIndex place) {
  unsigned group = number_of_group(writer, holder, place);
  if (group)
    gt_add_field(list, group);
}

unsigned gt_number_of_attributes(gt_writer *writer, LLVMValueRef holder) {
  g_autoptr(GArray) list = gt_new_record(LIST);
  unsigned parameters =
      LLVMIsACallInst(holder) ? LLVMGetNumArgOperands(holder) : LLVMCountParams(holder);
  for (LLVMAttributeIndex place = LLVMAttributeReturnIndex; place <= parameters; place++)
    add_group(writer, list, holder, place);
  add_group(writer, list, holder, GT_FUNCTION_INDEX);
  if (list->len == 1)
    return 0;
  unsigned number = 0;
  if (!gt_find_number(&writer->attribute_lists, contents_of(list), &number))
    number = gt_give_number(&writer->attribute_lists, contents_of(list), g_array_ref(list));
  return number + 1;
}
