/* What becomes of each part:
 *
 *   DXIL              the checked program, made from ILDB if there is one, since that has lines
 *   PSV0, RDAT, STAT  list the check buffer
 *   RTS0              binds it
 *   SFI0, HASH        follow the program
 *   ILDB, ILDN, SRCI, PDBI   are dropped, or a debugger would show a program that is not running
 *
 * Signatures, private data and all else stay as they are. */
#include "instrument.h"

#include "checks/buffer.h"
#include "checks/checks.h"
#include "container.h"
#include "module.h"
#include "pipeline_state.h"
#include "runtime_data.h"

#include <llvm-c/Analysis.h>

enum { LAST_MAJOR = 6, LAST_MINOR = 8, MINOR_FOR_LINKING = 15 };

typedef struct edit {
  gt_container *container;
  gt_dxil *program, *reflection; /* there may be no reflection */
  gt_shader_checks *checks;
  gputoken_diagnostic where;
  gt_diagnostics *diagnostics;
} edit;

static bool accept(const edit *job, const char *problem) {
  return !problem ||
         gt_report(job->diagnostics, job->where, "the container cannot be checked: %s", problem);
}

static bool is_known(const edit *job) {
  const GString *program = gt_find_part(job->container, "DXIL");
  if (!program)
    return accept(job, job->container->bitcode ? "it has only debug information"
                                               : "it has no DXIL; it may be for shader model 5");
  unsigned major = 0;
  unsigned minor = 0;
  gt_model_of(program, &major, &minor);
  if (minor == MINOR_FOR_LINKING)
    return accept(job, "it is a library for lib_6_x, so link it first");
  return (major == LAST_MAJOR && minor <= LAST_MINOR) ||
         gt_report(job->diagnostics, job->where,
                   "the container is for shader model %u.%u, and gputoken knows only 6.0 to %d.%d",
                   major, minor, LAST_MAJOR, LAST_MINOR);
}

static gt_dxil *read_program(const edit *job, const GString *bitcode) {
  g_autofree char *problem = NULL;
  gt_dxil *program = gt_read_dxil(bitcode, job->where.file, &problem);
  if (!program)
    gt_report(job->diagnostics, job->where, "the container's bitcode is damaged: %s", problem);
  return program;
}

static bool read_programs(edit *job) {
  if (!(job->program = read_program(job, job->container->bitcode)))
    return false;
  const GString *part = gt_find_part(job->container, "STAT");
  g_autoptr(GString) reflection = part ? gt_bitcode_of(part) : NULL;
  if (!reflection)
    return true;
  if (!(job->reflection = read_program(job, reflection)))
    return false;
  gt_copy_resource_names(job->program, job->reflection);
  return true;
}

static bool add_checks(const edit *job) {
  g_autoptr(GArray) roots = g_array_new(false, false, sizeof(gt_check_binding));
  const GString *signature = gt_find_part(job->container, "RTS0");
  const GString *library = gt_find_part(job->container, "RDAT");
  return (!signature || accept(job, gt_list_root_descriptors(signature, roots))) &&
         (!library || accept(job, gt_list_subobjects_descriptors(library, roots))) &&
         gt_add_dxil_checks(job->program->module, job->checks, roots, job->diagnostics);
}

static bool write_program(const edit *job, gt_dxil *program, const char *part) {
  g_autofree char *problem = NULL;
  g_autoptr(GString) bitcode = gt_write_dxil(program, &problem);
  if (!bitcode)
    return gt_report(job->diagnostics, job->where, "the program has %s, which DXIL lacks", problem);
  gt_set_bitcode(gt_find_part(job->container, part), bitcode);
  return true;
}

/* These are the shader flags that checks may add, and the features that they ask of a device. */
static void add_features(GString *part, uint64_t flags) {
  static const struct {
    unsigned flag_bit;
    uint32_t feature;
  } features[] = {
      {15, 0x8},    /* more than 8 UAVs */
      {16, 0x4},    /* UAVs at every stage */
      {19, 0x4000}, /* wave operations */
      {20, 0x8000}, /* 64-bit integers */
  };
  for (size_t i = 0; part->len >= GT_WORD && i < G_N_ELEMENTS(features); i++)
    if (flags >> features[i].flag_bit & 1)
      gt_set_word(part, 0, gt_word_at(part, 0) | features[i].feature);
}

/* A word of flags, of which none says that the source is left out, and then an MD5. */
static void hash_program(GString *part, const GString *program) {
  g_autoptr(GString) bitcode = gt_bitcode_of(program);
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
  g_checksum_update(checksum, (const guchar *)bitcode->str, (gssize)bitcode->len);
  gsize size = g_checksum_type_get_length(G_CHECKSUM_MD5);
  g_string_set_size(part, GT_WORD + size);
  gt_set_word(part, 0, 0);
  g_checksum_get_digest(checksum, (guint8 *)part->str + GT_WORD, &size);
}

static void add_users(GHashTable *names, LLVMValueRef value, bool with_callers) {
  GT_FOR_USES (use, value) {
    LLVMValueRef user = LLVMGetUser(use);
    if (!LLVMIsAInstruction(user))
      continue;
    LLVMValueRef function = gt_function_of(user);
    if (g_hash_table_add(names, (char *)gt_name_of(function)) && with_callers)
      add_users(names, function, with_callers);
  }
}

static const char *update_library(GString *part, const gt_dx_shader *shader,
                                  gt_library_change change) {
  g_autoptr(GHashTable) buffer_users = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) wave_users = g_hash_table_new(g_str_hash, g_str_equal);
  const gt_dx_resource *buffer = gt_dx_find_check_buffer(shader);
  if (buffer && buffer->variable)
    add_users(buffer_users, buffer->variable, false);
  GT_FOR_FUNCTIONS (function, shader->module) {
    /* From its version 1.8, the validator gives a function the features of those that it calls. */
    if (g_str_has_prefix(gt_name_of(function), "dx.op.wave"))
      add_users(wave_users, function, shader->validator >= 108);
  }
  change.buffer_id = buffer ? buffer->id : 0;
  /* Only its version 1.6 takes an annotated handle for something that cannot be linked for less. */
  change.buffer_needs_6_6 = shader->model >= 66 && shader->validator == 106;
  change.buffer_users = buffer_users;
  change.wave_users = wave_users;
  return gt_update_runtime_data(part, &change);
}

static bool reflect_buffer(const edit *job) {
  g_auto(gt_dx_shader) shader = {0};
  if (!gt_dx_read_shader(job->reflection->module, &shader))
    return accept(job, "its part STAT is damaged");
  return gt_dx_add_check_buffer(&shader, job->checks, job->diagnostics) &&
         write_program(job, job->reflection, "STAT");
}

static bool has_check_buffer(const gt_dxil *program) {
  g_auto(gt_dx_shader) shader = {0};
  return gt_dx_read_shader(program->module, &shader) && gt_dx_find_check_buffer(&shader);
}

/* A root signature gains the buffer even if this shader needs none, so that it stays the same as
 * that of the pipeline's other shaders. */
static bool describe_buffer(const edit *job, bool is_new) {
  g_auto(gt_dx_shader) shader = {0};
  gt_dx_read_shader(job->program->module, &shader);
  GString *signature = gt_find_part(job->container, "RTS0");
  GString *pipeline = gt_find_part(job->container, "PSV0");
  GString *library = gt_find_part(job->container, "RDAT");
  gt_library_change change = {job->checks->binding, is_new};
  return (!signature || accept(job, gt_add_root_uav(signature, job->checks->binding))) &&
         (!library || accept(job, update_library(library, &shader, change))) &&
         (!is_new || !pipeline ||
          accept(job, gt_list_uav_for_pipeline(pipeline, job->checks->binding))) &&
         (!is_new || !job->reflection || reflect_buffer(job));
}

static bool verify(const edit *job) {
  char *message = NULL;
  bool is_broken = LLVMVerifyModule(job->program->module, LLVMReturnStatusAction, &message);
  if (is_broken)
    gt_report(job->diagnostics, job->where, "gputoken made invalid IR, which is a bug: %.2000s",
              g_strchomp(message));
  LLVMDisposeMessage(message);
  return !is_broken;
}

static bool edit_parts(edit *job) {
  if (job->container->has_wrong_signature)
    return gt_report(job->diagnostics, job->where,
                     "the container is damaged: it has changed since it was signed");
  /* A root signature may have a file of its own. */
  if (job->container->parts->len == 1 && gt_find_part(job->container, "RTS0"))
    return accept(job, gt_add_root_uav(gt_find_part(job->container, "RTS0"), job->checks->binding));
  if (!is_known(job) || !read_programs(job))
    return false;
  bool had_buffer = has_check_buffer(job->program);
  if (!add_checks(job))
    return false;
  gt_strip_dxil(job->program);
  if (!verify(job) || !describe_buffer(job, !had_buffer && has_check_buffer(job->program)) ||
      !write_program(job, job->program, "DXIL"))
    return false;

  GString *features = gt_find_part(job->container, "SFI0");
  if (features)
    add_features(features, gt_shader_flags_of(job->program));
  GString *hash = gt_find_part(job->container, "HASH");
  if (hash)
    hash_program(hash, gt_find_part(job->container, "DXIL"));
  static const char *const outdated[] = {"ILDB", "ILDN", "SRCI", "PDBI"};
  for (size_t i = 0; i < G_N_ELEMENTS(outdated); i++)
    gt_remove_part(job->container, outdated[i]);
  return true;
}

bool gt_instrument_container(GString *bytes, gt_shader_checks *checks, const char *name,
                             gt_diagnostics *diagnostics) {
  g_autoptr(gt_container) container =
      gt_read_any_container(bytes->str, bytes->len, name, diagnostics);
  edit job = {container, .checks = checks, .where = {.file = name, .rule = "input"},
              .diagnostics = diagnostics};
  bool edited = container && edit_parts(&job);
  g_clear_pointer(&job.program, gt_free_dxil);
  g_clear_pointer(&job.reflection, gt_free_dxil);
  if (edited)
    gt_write_container(container, bytes);
  return edited;
}
