#include "checks.h"

#include "addresses.h"
#include "buffer.h"
#include "divisions.h"
#include "early_depth.h"
#include "failures.h"
#include "markers.h"
#include "nans.h"
#include "prepare.h"
#include "ranges.h"
#include "resources.h"
#include "shared.h"
#include "variables.h"

/* An access past a variable could do anything, so it is not made. */
static void survey_variable(gt_dx_pass *pass, gt_dx_shared *shared, LLVMValueRef access) {
  LLVMValueRef address = gt_dx_address_of(access);
  LLVMValueRef variable = gt_dx_variable_at(address);
  gt_check_site site = {.access = gt_dx_access_of(access),
                        .memory = gt_dx_is_shared(variable) ? GT_MEMORY_SHARED : GT_MEMORY_LOCAL,
                        .name = gt_dx_variable_name(variable)};
  gt_dx_emit_before(pass->emitter, access);
  if (LLVMIsAPHINode(variable) || LLVMIsASelectInst(variable))
    gt_note_unchecked(pass->checks, "an access to an array", "its address is a choice of several",
                      gt_dx_place_of(pass, access));
  gt_dx_bounds bounds = {0};
  if (!gt_dx_indices_of(pass, address, &bounds))
    gt_dx_note_unchecked(pass, "it has too many dimensions", "the last indices into '%s'",
                         site.name);
  LLVMValueRef is_outside = bounds.count ? gt_dx_check_bounds(pass, access, site, &bounds) : NULL;
  if (is_outside)
    gt_dx_skip_if(pass, access, is_outside);
  if (shared && site.memory == GT_MEMORY_SHARED)
    gt_dx_survey_shared(shared, access, &bounds, is_outside);
  /* A driver may refuse a constant address outside a variable, even where nothing runs it. The access
   * must stay, because PSV0 and RDAT count the shared memory that is used. */
  if (gt_dx_constant(is_outside) == 1)
    gt_dx_access_first_element(pass, access);
}

static void note_unchecked_signature(const gt_dx_pass *pass, LLVMValueRef instruction) {
  static const struct {
    gt_dx_opcode opcode;
    unsigned row, vertex; /* the arguments that are indices; 0 for one that it lacks */
  } operations[] = {
      {GT_DX_LOAD_INPUT, 2, 4},
      {GT_DX_LOAD_CONTROL_POINT, 2, 4},
      {GT_DX_LOAD_PATCH_CONSTANT, 2},
      {GT_DX_STORE_OUTPUT, 2},
      {GT_DX_STORE_PATCH_CONSTANT, 2},
      {GT_DX_STORE_VERTEX_OUTPUT, 2, 5},
      {GT_DX_STORE_PRIMITIVE_OUTPUT, 2, 5},
      {GT_DX_EMIT_INDICES, 0, 1},
  };
  gt_dx_opcode opcode = gt_dx_opcode_of(instruction);
  for (size_t i = 0; i < G_N_ELEMENTS(operations); i++)
    if (operations[i].opcode == opcode &&
        (!LLVMIsAConstant(LLVMGetOperand(instruction, operations[i].row)) ||
         !LLVMIsAConstant(LLVMGetOperand(instruction, operations[i].vertex))))
      gt_dx_note_unchecked(pass, "in DXIL they are not memory",
                           "indices into the arrays of a stage's inputs and outputs");
}

/* The survey adds instructions and moves some, so it goes by a list. */
static GPtrArray *own_instructions(const gt_dx_pass *pass, LLVMValueRef function) {
  GPtrArray *instructions = g_ptr_array_new();
  GT_FOR_BLOCKS (block, function) {
    GT_FOR_INSTRUCTIONS (instruction, block)
      if (gt_dx_is_own(pass, instruction))
        g_ptr_array_add(instructions, instruction);
  }
  return instructions;
}

/* NULL for a function that is none. */
static LLVMValueRef entry_point_of(const gt_dx_shader *shader, LLVMValueRef function) {
  for (unsigned i = 0; i < shader->entry_points->len; i++)
    if (gt_dx_field(shader->entry_points->pdata[i], GT_DX_FUNCTION) == function)
      return shader->entry_points->pdata[i];
  return NULL;
}

static void survey_function(gt_dx_pass *pass, gt_dx_shared *shared, const GArray *root_descriptors,
                            LLVMValueRef function) {
  LLVMValueRef entry_point = entry_point_of(pass->shader, function);
  gt_dx_mark_thread_ranges(function, entry_point);
  pass->evolution = gt_evolution_create(function);
  pass->model = gt_dx_model_new(&pass->terms, pass->evolution, function, entry_point);
  g_auto(gt_dx_resource_survey) resources = gt_dx_start_resource_survey(pass, root_descriptors);
  g_autoptr(GPtrArray) instructions = own_instructions(pass, function);
  for (unsigned i = 0; i < instructions->len; i++) {
    LLVMValueRef instruction = instructions->pdata[i];
    gt_dx_survey_resource(&resources, instruction);
    note_unchecked_signature(pass, instruction);
    if (gt_dx_address_of(instruction) && !gt_dx_view_of(pass->shader, instruction).resource)
      survey_variable(pass, shared, instruction);
    if (pass->checks->wanted & GT_CHECK_NAN)
      gt_dx_survey_nans(pass, instruction);
    pass->stretch += gt_dx_may_end_thread(instruction) || LLVMIsATerminatorInst(instruction);
  }
  gt_dx_model_free(g_steal_pointer(&pass->model));
  gt_evolution_dispose(g_steal_pointer(&pass->evolution));
  gt_dx_unmark_thread_ranges(function);
}

static LLVMValueRef first_definition(LLVMModuleRef module) {
  GT_FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function))
      return function;
  return NULL;
}

static bool refuse(const gt_shader_checks *checks, gt_diagnostics *diagnostics, const char *why) {
  return gt_report(diagnostics, (gputoken_diagnostic){.file = checks->name}, "%s", why);
}

bool gt_add_dxil_checks(LLVMModuleRef module, gt_shader_checks *checks,
                        const GArray *root_descriptors, gt_diagnostics *diagnostics) {
  g_auto(gt_dx_shader) shader = {0};
  if (!gt_dx_read_shader(module, &shader))
    return refuse(checks, diagnostics, "the program lacks DXIL's metadata");
  if (!first_definition(module))
    return true; /* a library of subobjects alone */
  bool had_buffer = gt_dx_find_check_buffer(&shader) != NULL;
  const gt_dx_resource *buffer = gt_dx_add_check_buffer(&shader, checks, diagnostics);
  if (!buffer)
    return false;

  g_auto(gt_dx_emitter) emitter = gt_dx_start_emitter(&shader, buffer);
  g_auto(gt_dx_pass) pass = gt_dx_start_pass(&emitter, checks);
  if (gt_dx_lower_markers(&pass) == 0 && had_buffer)
    return refuse(checks, diagnostics,
                  "the shader already has checks; instrument the compiler's own output");
  GT_FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function))
      gt_dx_prepare_function(function);
  gt_dx_keep_early_depth(&shader);

  g_autoptr(GPtrArray) divisions = gt_dx_spell_out_divisions(&pass);
  g_autoptr(gt_dx_shared) shared = gt_dx_shared_create(&pass);
  GT_FOR_FUNCTIONS (function, module)
    if (!LLVMIsDeclaration(function))
      survey_function(&pass, shared, root_descriptors, function);
  if (shared)
    gt_dx_write_shadow(shared);
  gt_dx_write_records(&pass);
  gt_dx_write_skips(&pass);
  gt_dx_restore_divisions(divisions);

  /* The validator wants a library to use each of its resources. */
  if (buffer->variable && !LLVMGetFirstUse(buffer->variable))
    gt_dx_buffer_handle(&emitter, first_definition(module));
  gt_dx_erase_unused_operations(module);
  return true;
}
