#include "module.h"

#include "slips.h"
#include "validator.h"

static uint32_t word_at(const char *bytes, size_t size, size_t index) {
  uint32_t word = 0;
  if (size >= 4 * (index + 1))
    memcpy(&word, bytes + 4 * index, 4);
  return word;
}

bool gt_is_spirv(const char *bytes, size_t size) {
  return word_at(bytes, size, 0) == SpvMagicNumber;
}

spv_target_env gt_spirv_environment(const char *bytes, size_t size) {
  uint32_t version = word_at(bytes, size, GT_SPIRV_VERSION_WORD);
  if (version < GT_SPIRV_1_4)
    return SPV_ENV_VULKAN_1_1;
  return version <= GT_SPIRV_1_5 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3;
}

static void clear_instruction(void *at) { g_array_unref(((gt_spirv_instruction *)at)->ids); }

void gt_spirv_dispose(gt_spirv *module) {
  g_array_unref(module->instructions);
  g_array_unref(module->resources);
  g_hash_table_unref(module->definitions);
  g_free(module->words);
  g_free(module);
}

const gt_spirv_instruction *gt_spirv_definition(const gt_spirv *module, uint32_t id) {
  size_t place = GPOINTER_TO_UINT(g_hash_table_lookup(module->definitions, GUINT_TO_POINTER(id)));
  return place ? &g_array_index(module->instructions, gt_spirv_instruction, place - 1) : NULL;
}

static spv_result_t add_instruction(void *context, const spv_parsed_instruction_t *parsed) {
  gt_spirv *module = context;
  gt_spirv_instruction at = {parsed->opcode,    parsed->type_id,
                             parsed->result_id, module->words + module->length,
                             parsed->num_words, g_array_new(false, false, sizeof(uint32_t))};
  for (unsigned i = 0; i < parsed->num_operands; i++)
    if (parsed->operands[i].type == SPV_OPERAND_TYPE_ID)
      g_array_append_val(at.ids, at.words[parsed->operands[i].offset]);
  module->length += at.length;
  g_array_append_val(module->instructions, at);
  if (at.result)
    g_hash_table_insert(module->definitions, GUINT_TO_POINTER(at.result),
                        GUINT_TO_POINTER(module->instructions->len));
  if (at.opcode == SpvOpEntryPoint && !module->entry) {
    module->stage = at.words[1];
    module->entry = (const char *)(at.words + 3);
  }
  return SPV_SUCCESS;
}

/* A shader's own format is a promise; without one, any with such texels will do. */
static VkFormat format_of(const gt_spirv *module, const gt_spirv_instruction *image) {
  static const VkFormat formats[] = {[SpvImageFormatRgba32f] = VK_FORMAT_R32G32B32A32_SFLOAT,
                                     [SpvImageFormatRgba32i] = VK_FORMAT_R32G32B32A32_SINT,
                                     [SpvImageFormatRgba32ui] = VK_FORMAT_R32G32B32A32_UINT,
                                     [SpvImageFormatRg32f] = VK_FORMAT_R32G32_SFLOAT,
                                     [SpvImageFormatRg32i] = VK_FORMAT_R32G32_SINT,
                                     [SpvImageFormatRg32ui] = VK_FORMAT_R32G32_UINT};
  if (image->words[8] < G_N_ELEMENTS(formats) && formats[image->words[8]])
    return formats[image->words[8]];
  const gt_spirv_instruction *texel = gt_spirv_definition(module, image->words[2]);
  if (texel->opcode != SpvOpTypeInt)
    return VK_FORMAT_R32_SFLOAT;
  return texel->words[3] ? VK_FORMAT_R32_SINT : VK_FORMAT_R32_UINT;
}

static void describe(const gt_spirv *module, gt_spirv_resource *resource, GHashTable *old_blocks) {
  const gt_spirv_instruction *variable = gt_spirv_definition(module, resource->id);
  const gt_spirv_instruction *type = gt_spirv_definition(module, variable->type);
  type = gt_spirv_definition(module, type->words[3]);
  if (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeRuntimeArray) {
    const gt_spirv_instruction *length =
        type->opcode == SpvOpTypeArray ? gt_spirv_definition(module, type->words[3]) : NULL;
    resource->count = length && length->opcode == SpvOpConstant ? length->words[3] : GT_UNBOUNDED;
    type = gt_spirv_definition(module, type->words[2]);
  }
  if (variable->words[3] == SpvStorageClassStorageBuffer ||
      g_hash_table_contains(old_blocks, GUINT_TO_POINTER(type->result))) {
    resource->type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
  } else if (variable->words[3] == SpvStorageClassUniform) {
    resource->type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
  } else if (type->opcode == SpvOpTypeImage && type->words[3] == SpvDimBuffer) {
    resource->type = type->words[7] == 2 ? VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
                                         : VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER;
    resource->format = format_of(module, type);
  }
}

static void find_resources(gt_spirv *module) {
  g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) sets = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) bindings = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) old_blocks = g_hash_table_new(NULL, NULL);
  GT_FOR_SPIRV (at, module) {
    void *subject = GUINT_TO_POINTER(at->result || at->length < 2 ? at->result : at->words[1]);
    SpvDecoration decoration = at->opcode == SpvOpDecorate ? at->words[2] : SpvDecorationMax;
    if (at->opcode == SpvOpName)
      g_hash_table_insert(names, subject, at->words + 2);
    else if (decoration == SpvDecorationDescriptorSet || decoration == SpvDecorationBinding)
      g_hash_table_insert(decoration == SpvDecorationBinding ? bindings : sets, subject,
                          at->words + 3);
    else if (decoration == SpvDecorationBufferBlock)
      g_hash_table_add(old_blocks, subject);
    if (at->opcode != SpvOpVariable || !g_hash_table_contains(sets, subject) ||
        !g_hash_table_contains(bindings, subject))
      continue;
    const char *name = g_hash_table_lookup(names, subject);
    gt_spirv_resource resource = {name ? name : "",
                                  at->result,
                                  1,
                                  g_hash_table_lookup(sets, subject),
                                  g_hash_table_lookup(bindings, subject),
                                  GT_NOT_A_BUFFER};
    describe(module, &resource, old_blocks);
    g_array_append_val(module->resources, resource);
  }
}

static char *take_problem(spv_diagnostic diagnostic, const char *otherwise) {
  char *problem = g_strchomp(g_strdup(diagnostic ? diagnostic->error : otherwise));
  spvDiagnosticDestroy(diagnostic);
  return problem;
}

static char *complaint_about(const uint32_t *words, size_t length, gt_spirv_rules rules) {
  spv_const_binary_t binary = {words, length};
  spv_context context = spvContextCreate(
      rules == GT_VULKAN_RULES ? gt_spirv_environment((const char *)words, length * sizeof *words)
                               : SPV_ENV_UNIVERSAL_1_6);
  spv_validator_options options = spvValidatorOptionsCreate();
  spvValidatorOptionsSetScalarBlockLayout(options, true); /* as HLSL packs its buffers */
  spvValidatorOptionsSetSkipBlockLayout(options, rules == GT_CORE_RULES);
  spv_diagnostic diagnostic = NULL;
  bool valid = gt_run_spirv_validator(context, options, &binary, &diagnostic) == SPV_SUCCESS;
  spvValidatorOptionsDestroy(options);
  spvContextDestroy(context);
  g_autofree char *problem = take_problem(diagnostic, "the validator cannot make sense of it");
  return valid ? NULL : g_steal_pointer(&problem);
}

/* Vulkan takes no library until it has been linked. */
static bool is_library(const gt_spirv *module) {
  GT_FOR_SPIRV (at, module) {
    if (at->opcode == SpvOpCapability && at->words[1] == SpvCapabilityLinkage)
      return true;
  }
  return false;
}

char *gt_validate_spirv(gt_spirv *module, gt_spirv_rules rules) {
  char *problem = NULL;
  if (rules == GT_VULKAN_RULES && !is_library(module)) {
    problem = complaint_about(module->words, module->length, GT_VULKAN_RULES);
  } else {
    g_autoptr(GArray) words = gt_spirv_without_slips(module);
    problem = complaint_about(&g_array_index(words, uint32_t, 0), words->len, GT_CORE_RULES);
  }
  if (!problem)
    find_resources(module);
  return problem;
}

/* Only debug information may follow the last function. */
static bool ends_a_function(const GArray *instructions) {
  for (unsigned i = instructions->len; i--;) {
    SpvOp opcode = g_array_index(instructions, gt_spirv_instruction, i).opcode;
    if (opcode != SpvOpExtInst && opcode != SpvOpLine && opcode != SpvOpNoLine)
      return opcode == SpvOpFunctionEnd;
  }
  return false;
}

/* What is wrong with a module before its first instruction is read, for g_free; or NULL. */
static char *problem_with_header(const char *bytes, size_t size) {
  uint32_t version = word_at(bytes, size, GT_SPIRV_VERSION_WORD);
  if (size < GT_SPIRV_HEADER_WORDS * sizeof version)
    return g_strdup("it ends too soon");
  if (!gt_is_spirv(bytes, size))
    return g_strdup("it does not start with SPIR-V's magic number");
  if (version > GT_SPIRV_1_6)
    return g_strdup_printf("its version is %u.%u, and the newest that gputoken knows is 1.6",
                           version >> 16, version >> 8 & 0xff);
  if (size % sizeof version)
    return g_strdup("it ends in the middle of a word");
  return NULL;
}

gt_spirv *gt_parse_spirv(const char *bytes, size_t size, char **problem) {
  if ((*problem = problem_with_header(bytes, size)))
    return NULL;
  g_autoptr(gt_spirv) module = g_new(gt_spirv, 1);
  *module = (gt_spirv){g_memdup2(bytes, size), GT_SPIRV_HEADER_WORDS,
                       g_array_new(false, false, sizeof(gt_spirv_instruction)),
                       g_array_new(false, false, sizeof(gt_spirv_resource)),
                       g_hash_table_new(NULL, NULL)};
  g_array_set_clear_func(module->instructions, clear_instruction);
  spv_context context = spvContextCreate(gt_spirv_environment(bytes, size));
  spv_diagnostic diagnostic = NULL;
  bool is_whole = spvBinaryParse(context, module, module->words, size / 4, NULL, add_instruction,
                                 &diagnostic) == SPV_SUCCESS &&
                  ends_a_function(module->instructions);
  spvContextDestroy(context);
  if (is_whole)
    return g_steal_pointer(&module);
  *problem = take_problem(diagnostic, "it ends too soon, or has no function");
  return NULL;
}

gt_spirv *gt_read_spirv(const char *bytes, size_t size, char **problem) {
  g_autoptr(gt_spirv) module = gt_parse_spirv(bytes, size, problem);
  bool is_valid = module && !(*problem = gt_validate_spirv(module, GT_VULKAN_RULES));
  return is_valid ? g_steal_pointer(&module) : NULL;
}

gt_spirv *gt_read_stored_spirv(const char *bytes, size_t size, char **problem) {
  g_autoptr(gt_spirv) module = gt_parse_spirv(bytes, size, problem);
  bool is_valid = module && !(*problem = gt_validate_spirv(module, GT_CORE_RULES));
  return is_valid ? g_steal_pointer(&module) : NULL;
}
