#include "checks.h"

#include "accesses.h"
#include "bounds.h"
#include "early_tests.h"

/* A checked module says so with a source extension, which means nothing to a driver. */
#define CHECKED_MARK "GPUTOKEN_checks"

static gputoken_diagnostic about_input(const char *name) {
  return (gputoken_diagnostic){.file = name, .rule = "input"};
}

static bool is_instrumented(const gt_spirv *module) {
  GT_FOR_SPIRV (at, module)
    if (at->opcode == SpvOpSourceExtension &&
        strcmp((const char *)(at->words + 1), CHECKED_MARK) == 0)
      return true;
  return false;
}

static bool is_array_of_words(const gt_spirv_survey *survey, const gt_spirv_resource *resource) {
  const gt_spirv_instruction *block = gt_spirv_pointee(survey, resource->id);
  const gt_spirv_instruction *array = gt_spirv_member_type(survey, block, 0);
  const gt_spirv_instruction *word = gt_spirv_member_type(survey, array, 0);
  return resource->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER && block->opcode == SpvOpTypeStruct &&
         array->opcode == SpvOpTypeRuntimeArray && word->opcode == SpvOpTypeInt &&
         word->words[2] == 32 && !word->words[3];
}

/* Sets `buffer` if our header has declared the check buffer, and moves that to the right binding.
 * False if another resource is there. */
static bool claim_binding(const gt_spirv_survey *survey, gt_spirv_source *source,
                          const gt_shader_checks *checks, uint32_t *buffer,
                          gt_diagnostics *diagnostics) {
  for (unsigned i = 0; i < survey->module->resources->len; i++) {
    const gt_spirv_resource *resource = GT_SPIRV_RESOURCE(survey->module, i);
    if (strcmp(resource->name, GT_CHECK_BUFFER_NAME) == 0 && is_array_of_words(survey, resource)) {
      *buffer = resource->id;
      *resource->set = checks->binding.space;
      *resource->binding = checks->binding.number;
    } else if (*resource->set == checks->binding.space &&
               *resource->binding == checks->binding.number) {
      return gt_report_binding_taken(checks, gt_spirv_variable_name(source, resource->id, 0),
                                     diagnostics);
    }
  }
  return true;
}

static GArray *instrument(const gt_spirv_survey *survey, gt_spirv_source *source,
                          gt_shader_checks *checks, uint32_t buffer) {
  g_autoptr(GArray) entries = gt_spirv_entries(survey);
  g_autoptr(gt_spirv_additions) added = gt_spirv_additions_new(survey);
  g_autoptr(gt_spirv_builder) builder = gt_spirv_builder_new(survey, added);
  gt_spirv_emitter emitter = gt_spirv_emitter_for(survey, added, builder, checks->binding, buffer);
  g_autofree gt_spirv_failures *failures = gt_spirv_failures_new(&emitter, entries);
  g_autoptr(GHashTable) recording = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) paths = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) owned_paths = g_ptr_array_new_with_free_func(gt_spirv_path_free);
  g_autoptr(GHashTable) aliases = g_hash_table_new(NULL, NULL);
  g_autoptr(gt_spirv_model) model = gt_spirv_model_new(survey, entries);
  gt_spirv_pass pass = {survey,   source, entries,   checks, added,       builder, &emitter,
                        failures, 0,      recording, paths,  owned_paths, aliases, model};
  gt_spirv_check_accesses(&pass);
  gt_spirv_finish_failures(failures);
  gt_spirv_keep_early_tests(&pass);
  gt_spirv_add_source_extension(added, CHECKED_MARK);
  GArray *words = gt_spirv_write_declarations(added);
  gt_spirv_write_functions(builder, words);
  return words;
}

/* Sets `kept` to the strictest rules that the module keeps, which the result must keep too. If it
 * keeps none, this gives the complaint, for g_free. */
static char *find_rules(gt_spirv *module, gt_spirv_rules *kept) {
  g_autofree char *problem = gt_validate_spirv(module, GT_VULKAN_RULES);
  *kept = problem ? GT_CORE_RULES : GT_VULKAN_RULES;
  return problem ? gt_validate_spirv(module, GT_CORE_RULES) : NULL;
}

static char *complaint_about(const GArray *words, gt_spirv_rules rules) {
  char *problem = NULL;
  g_autoptr(gt_spirv) checked =
      gt_parse_spirv(words->data, words->len * sizeof(uint32_t), &problem);
  return checked ? gt_validate_spirv(checked, rules) : problem;
}

bool gt_add_spirv_checks(GString *module, gt_shader_checks *checks, const char *name,
                         gt_diagnostics *diagnostics) {
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) original = gt_parse_spirv(module->str, module->len, &problem);
  if (!original)
    return gt_report(diagnostics, about_input(name),
                     "this SPIR-V is truncated, damaged or too new: %s", problem);
  gt_spirv_rules rules = GT_CORE_RULES;
  if ((problem = find_rules(original, &rules)))
    return gt_report(diagnostics, about_input(name), "this SPIR-V is not valid: %s", problem);
  g_autoptr(gt_spirv_survey) survey = gt_survey_spirv(original);
  if (gt_spirv_has_capability(survey, SpvCapabilityKernel) ||
      gt_spirv_has_capability(survey, SpvCapabilityAddresses))
    return gt_report(diagnostics, about_input(name),
                     "this SPIR-V is an OpenCL kernel, and only Vulkan's shaders can be checked");
  if (is_instrumented(original))
    return gt_report(diagnostics, about_input(name),
                     "this shader has its checks already; give the compiler's own output");

  g_autoptr(gt_spirv_source) source = gt_read_spirv_source(survey);
  uint32_t buffer = 0;
  if (!claim_binding(survey, source, checks, &buffer, diagnostics))
    return false;
  g_autoptr(GArray) words = instrument(survey, source, checks, buffer);
  if ((problem = complaint_about(words, rules)))
    return gt_report(diagnostics, (gputoken_diagnostic){.file = name, .rule = "invalid-spirv"},
                     "the validator rejects this shader once it has its checks, which is a fault "
                     "of gputoken's: %s",
                     problem);
  g_string_append_len(g_string_truncate(module, 0), words->data,
                      (gssize)(words->len * sizeof(uint32_t)));
  return true;
}
