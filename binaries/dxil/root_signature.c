/* A header gives the offset of the parameters. Each of those gives the offset of its payload, and a
 * table's payload gives the offset of its ranges. All offsets count from the start. */
#include "root_signature.h"

#include "container.h"

enum { VERSION_AT = 0, COUNT_AT = 4, PARAMETERS_AT = 8, SAMPLER_COUNT_AT = 12, SAMPLERS_AT = 16 };
enum { FLAGS_AT = 20, HEADER_SIZE = 24 };
enum { VERSION_1_0 = 1, VERSION_1_2 = 3 };
/* One flag for each stage but compute. */
enum { DENY_ROOT_ACCESS = 0x33e };
enum { IS_LOCAL = 0x80 };

enum { PAYLOAD_AT = 8, PARAMETER_SIZE = 12 };
enum { TABLE, CONSTANTS, ROOT_CBV, ROOT_SRV, ROOT_UAV };
enum { ALL_STAGES = 0, DATA_VOLATILE = 2 };
/* In the payloads of a table, of constants and of a root descriptor. */
enum { RANGES_AT = 4, CONSTANT_COUNT_AT = 8, SPACE_AT = 4 };
enum { RANGE_LENGTH_AT = 4, RANGE_FIRST_AT = 8, RANGE_SPACE_AT = 12, UAV_RANGE = 1 };
/* In words of root arguments. */
enum { MOST_COST = 64, TABLE_COST = 1, DESCRIPTOR_COST = 2 };

typedef struct parameter {
  size_t at, payload;
  uint32_t type;
} parameter;

static parameter parameter_at(const GString *signature, size_t index) {
  size_t at = gt_word_at(signature, PARAMETERS_AT) + index * PARAMETER_SIZE;
  return (parameter){at, gt_word_at(signature, at + PAYLOAD_AT), gt_word_at(signature, at)};
}

/* From 1.1 a range has flags. */
static size_t range_size(const GString *signature) {
  return gt_word_at(signature, VERSION_AT) == VERSION_1_0 ? 20 : 24;
}

/* Static samplers come last. */
static size_t end_of_payloads(const GString *signature) {
  return gt_word_at(signature, SAMPLER_COUNT_AT) ? gt_word_at(signature, SAMPLERS_AT)
                                                 : signature->len;
}

static const char *check(const GString *signature) {
  static const char damaged[] = "its root signature is damaged";
  uint32_t version = gt_word_at(signature, VERSION_AT);
  if (version > VERSION_1_2)
    return "its root signature is newer than version 1.2, the last that gputoken knows";
  uint64_t count = gt_word_at(signature, COUNT_AT);
  uint64_t first = gt_word_at(signature, PARAMETERS_AT);
  if (!version || signature->len < HEADER_SIZE || count > MOST_COST ||
      (count && (first < HEADER_SIZE || !gt_holds(signature, first, count * PARAMETER_SIZE))))
    return damaged;
  uint64_t payloads_at = count ? first + count * PARAMETER_SIZE : HEADER_SIZE;
  const GString payloads = {signature->str, end_of_payloads(signature)};
  if (payloads.len < payloads_at || payloads.len > signature->len)
    return damaged;
  for (size_t i = 0; i < count; i++) {
    parameter it = parameter_at(signature, i);
    if (it.type > ROOT_UAV || it.payload < payloads_at ||
        !gt_holds(&payloads, it.payload, 2 * sizeof(uint32_t)))
      return damaged;
    uint64_t ranges_at = gt_word_at(signature, it.payload + RANGES_AT);
    uint64_t ranges_size = gt_word_at(signature, it.payload) * range_size(signature);
    if (it.type == TABLE && ranges_size &&
        (ranges_at < payloads_at || !gt_holds(&payloads, ranges_at, ranges_size)))
      return damaged;
  }
  return NULL;
}

static gt_check_binding binding_of(const GString *signature, parameter descriptor) {
  return (gt_check_binding){descriptor.type == ROOT_UAV ? 'u' : 't',
                            gt_word_at(signature, descriptor.payload + SPACE_AT),
                            gt_word_at(signature, descriptor.payload)};
}

const char *gt_list_root_descriptors(const GString *signature, GArray *bindings) {
  const char *problem = check(signature);
  for (size_t i = 0; !problem && i < gt_word_at(signature, COUNT_AT); i++) {
    parameter it = parameter_at(signature, i);
    gt_check_binding binding = binding_of(signature, it);
    if (it.type == ROOT_SRV || it.type == ROOT_UAV)
      g_array_append_val(bindings, binding);
  }
  return problem;
}

static bool binds(const GString *signature, parameter it, gt_check_binding uav) {
  if (it.type == ROOT_UAV)
    return binding_of(signature, it).space == uav.space &&
           binding_of(signature, it).number == uav.number;
  for (size_t i = 0; it.type == TABLE && i < gt_word_at(signature, it.payload); i++) {
    size_t range = gt_word_at(signature, it.payload + RANGES_AT) + i * range_size(signature);
    uint32_t first = gt_word_at(signature, range + RANGE_FIRST_AT);
    if (gt_word_at(signature, range) == UAV_RANGE &&
        gt_word_at(signature, range + RANGE_SPACE_AT) == uav.space && uav.number >= first &&
        uav.number - first < gt_word_at(signature, range + RANGE_LENGTH_AT))
      return true;
  }
  return false;
}

static uint64_t cost_of(const GString *signature, parameter it) {
  if (it.type == CONSTANTS)
    return gt_word_at(signature, it.payload + CONSTANT_COUNT_AT);
  return it.type == TABLE ? TABLE_COST : DESCRIPTOR_COST;
}

/* Payloads, ranges and samplers follow the parameters, so one more of those moves them all. The
 * order is that of Microsoft's serializer, so a signature that the host extends has the same bytes. */
static void append_parameter(GString *signature, gt_check_binding uav) {
  g_autoptr(GString) old = gt_slice(signature, 0, signature->len);
  uint32_t count = gt_word_at(old, COUNT_AT);
  for (size_t i = 0; i < count; i++) {
    parameter it = parameter_at(old, i);
    gt_set_word(signature, it.at + PAYLOAD_AT, (uint32_t)it.payload + PARAMETER_SIZE);
    if (it.type == TABLE)
      gt_set_word(signature, it.payload + RANGES_AT,
                  gt_word_at(old, it.payload + RANGES_AT) + PARAMETER_SIZE);
  }
  gt_set_word(signature, COUNT_AT, count + 1);
  if (!count)
    gt_set_word(signature, PARAMETERS_AT, HEADER_SIZE);

  uint32_t payload_at = (uint32_t)end_of_payloads(old) + PARAMETER_SIZE;
  uint32_t added[] = {ROOT_UAV, ALL_STAGES, payload_at};
  gt_insert_words(signature, parameter_at(signature, count).at, added, G_N_ELEMENTS(added));
  uint32_t payload[] = {uav.number, uav.space, DATA_VOLATILE};
  uint32_t words = gt_word_at(old, VERSION_AT) == VERSION_1_0 ? 2 : 3; /* 1.0 has no flags */
  gt_insert_words(signature, payload_at, payload, words);
  gt_set_word(signature, SAMPLERS_AT, payload_at + words * GT_WORD);
}

const char *gt_add_root_uav(GString *signature, gt_check_binding uav) {
  const char *problem = check(signature);
  if (problem || gt_word_at(signature, FLAGS_AT) & IS_LOCAL)
    return problem;
  gt_set_word(signature, FLAGS_AT, gt_word_at(signature, FLAGS_AT) & ~(uint32_t)DENY_ROOT_ACCESS);
  uint64_t cost = DESCRIPTOR_COST;
  for (size_t i = 0; i < gt_word_at(signature, COUNT_AT); i++) {
    if (binds(signature, parameter_at(signature, i), uav))
      return NULL;
    cost += cost_of(signature, parameter_at(signature, i));
  }
  if (cost > MOST_COST)
    return "its root signature has no room for the check buffer, which takes 2 of the 64 words; "
           "add the buffer's register to one of its descriptor tables";
  append_parameter(signature, uav);
  return NULL;
}

bool gt_is_root_uav(const char *bytes, size_t size, uint32_t register_number, uint32_t space) {
  g_autoptr(gt_container) container = gt_read_container(bytes, size, "", &(gt_diagnostics){0});
  const GString *signature = container ? gt_find_part(container, "RTS0") : NULL;
  if (!signature || check(signature))
    return false;
  for (size_t i = 0; i < gt_word_at(signature, COUNT_AT); i++) {
    parameter it = parameter_at(signature, i);
    if (it.type == ROOT_UAV &&
        binds(signature, it, (gt_check_binding){'u', space, register_number}))
      return true;
  }
  return false;
}
