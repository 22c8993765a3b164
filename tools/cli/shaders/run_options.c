/* The options of `gputoken run` that have the form --NAME=REGISTER=VALUE. */
#include "run_resources.h"

#include <math.h>

enum { MOST_SIDE = 16384, MOST_TOTAL_GIB = 2 };

typedef struct setting {
  const char *value;
  gt_diagnostics *diagnostics; /* for a file that cannot be read */
} setting;

/* Each of these applies a value. It gives what is wrong with that, for g_free, or NULL. */
typedef char *reader(gt_run_resource *to, setting given);

static bool is_sampler(const gt_run_resource *resource) {
  return resource->is.has_sampler && !gt_is_texture(resource);
}

static char *read_format(gt_run_resource *to, setting given) {
  if (!gt_is_texture(to) && !(to->declared && to->declared->format))
    return g_strdup("only a texture or a typed buffer has a format");
  VkFormat *field = gt_is_texture(to) ? &to->is.texture.format : &to->declared->format;
  const gt_texel_format *old = gt_format_of(*field);
  bool is_fixed = to->is.declares_format || to->is.compares;
  g_autoptr(GString) choices = g_string_new("its format must be one of:");
  for (const gt_texel_format *format = gt_texel_formats; format->name; format++) {
    if (is_fixed ? format != old : format->numbers != old->numbers)
      continue;
    if (g_ascii_strcasecmp(format->name, given.value) == 0) {
      *field = format->vulkan;
      return NULL;
    }
    g_string_append_printf(choices, " %s", format->name);
  }
  return g_strdup(choices->str);
}

static char *read_sides(gt_texture_plan *plan, const char *value) {
  static const char *const forms[] = {[VK_IMAGE_VIEW_TYPE_1D] = "WIDTH",
                                      [VK_IMAGE_VIEW_TYPE_1D_ARRAY] = "WIDTHxLAYERS",
                                      [VK_IMAGE_VIEW_TYPE_2D] = "WIDTHxHEIGHT",
                                      [VK_IMAGE_VIEW_TYPE_2D_ARRAY] = "WIDTHxHEIGHTxLAYERS",
                                      [VK_IMAGE_VIEW_TYPE_CUBE] = "SIDE",
                                      [VK_IMAGE_VIEW_TYPE_CUBE_ARRAY] = "SIDExCUBES",
                                      [VK_IMAGE_VIEW_TYPE_3D] = "WIDTHxHEIGHTxDEPTH"};
  uint32_t sides[3] = {0};
  if (gt_read_counts(value, MOST_SIDE, sides) != gt_count_sides(plan))
    return g_strdup_printf("this texture's size is %s, each from 1 to %d", forms[plan->shape],
                           MOST_SIDE);
  gt_set_sides(plan, sides);
  return NULL;
}

static char *read_bytes(uint64_t *size, const char *value) {
  g_auto(GStrv) parts = g_regex_split_simple("^(\\d{1,10}) *(?:([km])(?:i?b)?|b)?$", value,
                                             G_REGEX_CASELESS | G_REGEX_RAW, 0);
  *size = g_strv_length(parts) < 3 ? 0 : g_ascii_strtoull(parts[1], NULL, 10);
  if (*size && *parts[2])
    *size <<= g_ascii_tolower(*parts[2]) == 'k' ? 10 : 20;
  if (*size && *size % 4 == 0 && *size <= GT_MOST_BUFFER_BYTES)
    return NULL;
  return g_strdup_printf("a buffer's size is in bytes, such as 256 or 64K, and is a multiple of 4 "
                         "up to %dM",
                         GT_MOST_BUFFER_BYTES >> 20);
}

static char *read_size(gt_run_resource *to, setting given) {
  if (to->role == GT_RENDER_TARGET)
    return g_strdup("--pixels gives the size of all render targets");
  if (to->role == GT_PUSH_CONSTANTS || is_sampler(to))
    return g_strdup("only a buffer or a texture has a size");
  to->has_given_size = true;
  return gt_is_texture(to) ? read_sides(&to->is.texture, given.value)
                           : read_bytes(&to->size, given.value);
}

static char *problem_with_bytes(const gt_run_resource *of) {
  if (is_sampler(of) || of->is.texture.is_multisampled)
    return g_strdup("a sampler or a multisampled texture has no bytes that can be copied");
  return NULL;
}

static char *problem_with_filling(const gt_run_resource *to) {
  return to->contents ? g_strdup("it has been given its contents already") : problem_with_bytes(to);
}

/* A buffer is as large as its file, unless --size says otherwise. */
static char *read_input(gt_run_resource *to, setting given) {
  char *problem = problem_with_filling(to);
  if (!problem)
    to->contents = gt_read_bytes(given.value, GT_MOST_BUFFER_BYTES, given.diagnostics);
  if (problem || !to->contents || to->role == GT_PUSH_CONSTANTS)
    return problem;
  if (!gt_is_texture(to) && !to->has_given_size)
    to->size = MAX((to->contents->len + 3) / 4 * 4, 4);
  if (gt_is_texture(to) && to->contents->len != gt_texture_bytes(&to->is.texture))
    return g_strdup_printf("the file has %zu bytes, and the texture has %" G_GUINT64_FORMAT
                           " as %s; give it a --size and a --format",
                           to->contents->len, gt_texture_bytes(&to->is.texture),
                           gt_format_of(to->is.texture.format)->name);
  return NULL;
}

static bool read_word(const char *text, uint32_t *word) {
  bool is_hex = g_ascii_strncasecmp(text, "0x", 2) == 0;
  gint64 whole = 0;
  if (g_ascii_string_to_signed(text + (is_hex ? 2 : 0), is_hex ? 16 : 10, INT32_MIN, UINT32_MAX,
                               &whole, NULL)) {
    *word = (uint32_t)whole;
    return true;
  }
  char *end = NULL;
  float real = (float)g_ascii_strtod(text, &end);
  memcpy(word, &real, sizeof real);
  bool is_whole = is_hex || (!strpbrk(text, ".eE") && isfinite(real));
  return !is_whole && end != text && (!*end || g_ascii_strcasecmp(end, "f") == 0);
}

static char *read_values(gt_run_resource *to, setting given) {
  char *problem = problem_with_filling(to);
  if (problem)
    return problem;
  to->contents = g_string_new("");
  g_auto(GStrv) numbers = g_strsplit(given.value, ",", -1);
  for (char **number = numbers; *number; number++) {
    uint32_t word = 0;
    if (!read_word(g_strstrip(*number), &word))
      return g_strdup_printf("'%s' is neither an integer of 32 bits nor a float such as 1.0",
                             *number);
    g_string_append_len(to->contents, (const char *)&word, sizeof word);
  }
  return NULL;
}

static char *read_sampler(gt_run_resource *to, setting given) {
  static const char *const filters[] = {
      [VK_FILTER_NEAREST] = "point", [VK_FILTER_LINEAR] = "linear", NULL};
  static const char *const edges[] = {[VK_SAMPLER_ADDRESS_MODE_REPEAT] = "wrap",
                                      [VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT] = "mirror",
                                      [VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE] = "clamp",
                                      [VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER] = "border",
                                      NULL};
  if (!to->is.has_sampler)
    return g_strdup("that is not a sampler");
  g_autofree char *lower = g_ascii_strdown(given.value, -1);
  g_auto(GStrv) words = g_strsplit(lower, ",", -1);
  for (char **word = words; *word; word++) {
    if (!g_strv_contains(filters, g_strstrip(*word)) && !g_strv_contains(edges, *word))
      return g_strdup("a sampler is point or linear, and wrap, mirror, clamp or border");
    for (unsigned i = 0; filters[i]; i++)
      to->filter = strcmp(filters[i], *word) == 0 ? i : to->filter;
    for (unsigned i = 0; edges[i]; i++)
      to->edge = strcmp(edges[i], *word) == 0 ? i : to->edge;
  }
  return NULL;
}

static char *read_output(gt_run_resource *to, setting given) {
  to->output = given.value;
  return problem_with_bytes(to);
}

/* An array's elements count up from its register, and so may have another resource's label. */
static gt_run_resource *find(gt_run_resources *resources, const char *name) {
  /* Vulkan's bindings have no letter, but the user may think of them by their registers. */
  bool has_letter = g_ascii_isalpha(name[0]) && g_ascii_isdigit(name[1]);
  const char *label = name + (has_letter && !resources->from_dxil);
  gt_run_resource *found = NULL;
  GT_FOR_RUN_RESOURCES (each, resources)
    if (g_ascii_strcasecmp(each->label, label) == 0 && (!found || each->element < found->element))
      found = each;
  return found;
}

static bool apply(gt_run_resources *resources, const char *option, reader *read,
                  const char *given) {
  gt_invocation *invocation = resources->invocation;
  const char *equals = strchr(given, '=');
  g_autofree char *name = equals ? g_strndup(given, (size_t)(equals - given)) : NULL;
  gt_run_resource *resource = name && equals[1] ? find(resources, g_strstrip(name)) : NULL;
  if (!resource) {
    g_autoptr(GString) labels = g_string_new("");
    GT_FOR_RUN_RESOURCES (each, resources)
      g_string_append_printf(labels, " %s", each->label);
    return GT_SAY(invocation, ERROR,
                  "--%s=%s must have a register, '=' and a value; these are the ones that the "
                  "shader uses:%s",
                  option, given, labels->len ? labels->str : " none");
  }
  g_autofree char *problem = read(resource, (setting){equals + 1, &invocation->diagnostics});
  if (problem)
    GT_SAY(invocation, ERROR, "--%s=%s: %s", option, given, problem);
  return !invocation->diagnostics.errors;
}

static bool settle_sizes(gt_run_resources *resources) {
  gt_invocation *invocation = resources->invocation;
  uint64_t textures = 0;
  GT_FOR_RUN_RESOURCES (each, resources) {
    if (gt_is_texture(each))
      textures += each->size = gt_texture_bytes(&each->is.texture);
    if (each->contents && each->contents->len > each->size)
      return GT_SAY(invocation, ERROR, "%s has %" G_GUINT64_FORMAT " bytes, and was given %zu",
                    each->label, each->size, each->contents->len);
    VkFormat typed = each->declared ? each->declared->format : VK_FORMAT_UNDEFINED;
    if (typed && each->size < gt_format_of(typed)->bytes)
      return GT_SAY(invocation, ERROR, "%s is too small for one element of %s", each->label,
                    gt_format_of(typed)->name);
  }
  return textures <= (uint64_t)MOST_TOTAL_GIB << 30 ||
         GT_SAY(invocation, ERROR, "the shader's textures would take more than %d GiB",
                MOST_TOTAL_GIB);
}

bool gt_apply_resource_options(gt_run_resources *resources) {
  /* Each may depend on those before it. */
  static const struct {
    const char *name;
    reader *read;
  } options[] = {{"format", read_format}, {"size", read_size},       {"input", read_input},
                 {"values", read_values}, {"sampler", read_sampler}, {"output", read_output}};
  for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
    g_autoptr(GPtrArray) given = gt_switch_values(resources->invocation, options[i].name);
    for (unsigned n = 0; n < given->len; n++)
      if (!apply(resources, options[i].name, options[i].read, given->pdata[n]))
        return false;
  }
  return settle_sizes(resources);
}

unsigned gt_read_counts(const char *text, uint32_t most, uint32_t counts[3]) {
  g_auto(GStrv) words = g_strsplit_set(text, ",xX", 3);
  for (unsigned i = 0; words[i]; i++) {
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(g_strstrip(words[i]), 10, 1, most, &count, NULL))
      return 0;
    counts[i] = (uint32_t)count;
  }
  return g_strv_length(words);
}
