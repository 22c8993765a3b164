#include "variables.h"

#include "passes/bridge/analysis.h"
#include "passes/tokens/dwarf.h"

enum { SHARED_ADDRESS_SPACE = 3, MOST_QUALIFIERS = 8 };

/* A mangled name starts so, and goes on as Microsoft's C++ compiler would. */
static const char mangled[] = "\1?";
static const char shared_array[] = "@@3PA";

bool gt_dx_is_shared(LLVMValueRef pointer) {
  return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer)) == SHARED_ADDRESS_SPACE;
}

const char *gt_dx_variable_name(LLVMValueRef variable) {
  LLVMMetadataRef described = LLVMIsAAllocaInst(variable) ? gt_debug_variable_at(variable) : NULL;
  size_t length = 0;
  const char *name = described ? gt_variable_name(described, &length) : gt_name_of(variable);
  if (!described) {
    name += g_str_has_prefix(name, mangled) ? strlen(mangled) : 0;
    length = strcspn(name, "@.");
  }
  if (!length)
    return LLVMIsAAllocaInst(variable) ? "(a local array)" : "(a payload or record)";
  g_autofree char *text = g_strndup(name, length);
  return gt_intern(LLVMGetValueContext(variable), text);
}

static bool skip(const char **text, const char *prefix) {
  bool has_it = g_str_has_prefix(*text, prefix);
  *text += has_it ? strlen(prefix) : 0;
  return has_it;
}

/* One digit stands for 1 to 10. Other numbers are hexadecimal, with the digits A to P, up to an @. */
static uint32_t read_number(const char **text) {
  if (g_ascii_isdigit(**text))
    return (uint32_t)(*(*text)++ - '0') + 1;
  uint32_t number = 0;
  while (**text >= 'A' && **text <= 'P')
    number = number * 16 + (uint32_t)(*(*text)++ - 'A');
  return skip(text, "@") ? number : 0;
}

/* The components of "V?$vector@M$03@@" or "V?$matrix@M$03$03@@"; 1 for any other type. */
static uint32_t read_components(const char *text) {
  uint32_t components = 1;
  if (skip(&text, "V?$vector@") || skip(&text, "V?$matrix@"))
    while ((text = strstr(text, "$0")) && skip(&text, "$0"))
      components *= read_number(&text);
  return components;
}

/* As in "\1?grid@@3PAY05$$CAV?$vector@M$01@@A.v.1dim": an array (PA) with one inner length (Y0) of
 * 6, whose vectors became arrays (.v) and which was then flattened (.1dim). */
static gt_dx_flattening read_mangled_name(const char *name) {
  gt_dx_flattening flat = {0};
  const char *type = strstr(name, shared_array);
  const char *suffix = strchr(name, '.');
  if (!suffix || !g_str_has_suffix(suffix, ".1dim"))
    return flat;
  skip(&type, shared_array);
  uint32_t count = skip(&type, "Y") ? read_number(&type) : 0;
  if (count >= GT_DX_MOST_LEVELS)
    return flat;
  while (flat.count < count)
    flat.inner_lengths[flat.count++] = read_number(&type);
  skip(&type, "$$CA");
  if (*type == 'U') /* a struct, whose member may be an array of its own */
    return (gt_dx_flattening){0};
  flat.ends_in_parts = g_str_has_prefix(suffix, ".v.");
  if (flat.ends_in_parts)
    flat.inner_lengths[flat.count++] = read_components(type);
  return flat;
}

/* DXC may have split the array into one for each member or component, and then this is one of those
 * and has a scalar for each element. Or it has kept together the scalars of each vector, or of each
 * member that is itself an array. */
static gt_dx_flattening read_debug_type(LLVMMetadataRef type, uint64_t scalars) {
  gt_dx_flattening flat = {0};
  for (unsigned i = 0; i < MOST_QUALIFIERS && gt_describe(type).tag == DW_TAG_member; i++)
    type = gt_describe(type).base;
  gt_debug_node array = gt_describe(type);
  if (array.tag != DW_TAG_array_type || array.element_count >= GT_DX_MOST_LEVELS)
    return flat;
  uint64_t elements = 1;
  for (unsigned i = 0; i < array.element_count; i++) {
    uint64_t length = gt_debug_subrange_length(gt_debug_element(type, i));
    elements *= length;
    if (i != 0)
      flat.inner_lengths[flat.count++] = (uint32_t)length;
  }
  if (scalars == elements)
    return flat;
  if (elements == 0 || scalars % elements != 0)
    return (gt_dx_flattening){0};
  flat.inner_lengths[flat.count++] = (uint32_t)(scalars / elements);
  flat.ends_in_parts = true;
  return flat;
}

gt_dx_flattening gt_dx_flattening_of(LLVMValueRef variable, uint64_t scalars) {
  const char *name = gt_name_of(variable);
  bool is_mangled = g_str_has_prefix(name, mangled) && strstr(name, shared_array);
  gt_dx_flattening flat = is_mangled ? read_mangled_name(name) : (gt_dx_flattening){0};
  return flat.count ? flat : read_debug_type(gt_debug_type_at(variable), scalars);
}
