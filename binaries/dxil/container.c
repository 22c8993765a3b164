#include "container.h"

#include "signature.h"

enum { VERSION_AT = 20, SIZE_AT = 24, COUNT_AT = 28, HEADER_SIZE = 32, PART_HEADER_SIZE = 8 };
/* In a program. The bitcode's offset counts from the magic word. */
enum { WORDS_AT = 4, MAGIC_AT = 8, BITCODE_OFFSET_AT = 16, BITCODE_SIZE_AT = 20, BITCODE_AT = 24 };
enum { VERSION = 1 };

bool gt_is_container(const char *bytes, size_t size) {
  return size >= 4 && memcmp(bytes, "DXBC", 4) == 0;
}

static void clear_part(void *part) { g_string_free(((gt_part *)part)->bytes, true); }

GArray *gt_read_parts(const GString *bytes, size_t count_at) {
  g_autoptr(GArray) parts = g_array_new(false, false, sizeof(gt_part));
  g_array_set_clear_func(parts, clear_part);
  uint64_t count = gt_word_at(bytes, count_at);
  /* Parts that overlapped could add up to any size. */
  uint64_t taken = count_at + GT_WORD + count * GT_WORD;
  for (uint64_t i = 1; i <= count && taken <= bytes->len; i++) {
    uint64_t at = gt_word_at(bytes, count_at + i * GT_WORD);
    gt_part part = {gt_word_at(bytes, at),
                    gt_slice(bytes, at + PART_HEADER_SIZE, gt_word_at(bytes, at + GT_WORD))};
    if (!part.bytes)
      return NULL;
    g_array_append_val(parts, part);
    taken += PART_HEADER_SIZE + part.bytes->len;
  }
  return taken <= bytes->len ? g_steal_pointer(&parts) : NULL;
}

static void append_part(GString *bytes, const gt_part *part) {
  gt_append_word(bytes, part->name);
  gt_append_word(bytes, (uint32_t)part->bytes->len);
  g_string_append_len(bytes, part->bytes->str, (gssize)part->bytes->len);
}

void gt_append_parts(GString *bytes, const GArray *parts) {
  gt_append_word(bytes, parts->len);
  size_t offsets_at = bytes->len;
  g_string_set_size(bytes, offsets_at + (size_t)parts->len * GT_WORD);
  for (size_t i = 0; i < parts->len; i++) {
    gt_set_word(bytes, offsets_at + i * GT_WORD, (uint32_t)bytes->len);
    append_part(bytes, &g_array_index(parts, gt_part, i));
  }
}

static uint32_t as_word(const char *name) {
  return gt_word_at(&(GString){(char *)name, GT_WORD}, 0);
}

/* The number of parts if there is none. */
static unsigned place_of_part(const gt_container *container, const char *name) {
  uint32_t wanted = as_word(name);
  unsigned at = 0;
  while (at < container->parts->len && g_array_index(container->parts, gt_part, at).name != wanted)
    at++;
  return at;
}

GString *gt_find_part(const gt_container *container, const char *name) {
  unsigned at = place_of_part(container, name);
  return at < container->parts->len ? g_array_index(container->parts, gt_part, at).bytes : NULL;
}

void gt_add_part(gt_container *container, const char *name, const GString *bytes) {
  gt_part part = {as_word(name), gt_slice(bytes, 0, bytes->len)};
  g_array_append_val(container->parts, part);
}

void gt_remove_part(gt_container *container, const char *name) {
  if (gt_find_part(container, name))
    g_array_remove_index(container->parts, place_of_part(container, name));
}

void gt_append_part_of(GString *bytes, const gt_container *container, const char *name) {
  if (gt_find_part(container, name))
    append_part(bytes, &g_array_index(container->parts, gt_part, place_of_part(container, name)));
}

GString *gt_write_part_as_container(const gt_container *container, const char *name) {
  if (!gt_find_part(container, name))
    return NULL;
  g_autoptr(GArray) only = g_array_new(false, false, sizeof(gt_part));
  g_array_append_val(only,
                     g_array_index(container->parts, gt_part, place_of_part(container, name)));
  GString *file = g_string_new("");
  gt_write_container(&(gt_container){only}, file);
  return file;
}

GString *gt_bitcode_of(const GString *program) {
  if (program->len < BITCODE_AT || memcmp(program->str + MAGIC_AT, "DXIL", 4) != 0)
    return NULL;
  return gt_slice(program, MAGIC_AT + (uint64_t)gt_word_at(program, BITCODE_OFFSET_AT),
                  gt_word_at(program, BITCODE_SIZE_AT));
}

void gt_set_bitcode(GString *program, const GString *bitcode) {
  assert(program->len >= BITCODE_AT && bitcode->len % GT_WORD == 0);
  g_string_truncate(program, BITCODE_AT);
  g_string_append_len(program, bitcode->str, (gssize)bitcode->len);
  gt_set_word(program, WORDS_AT, (uint32_t)(program->len / GT_WORD));
  gt_set_word(program, BITCODE_OFFSET_AT, BITCODE_AT - MAGIC_AT);
  gt_set_word(program, BITCODE_SIZE_AT, (uint32_t)bitcode->len);
}

void gt_model_of(const GString *program, unsigned *major, unsigned *minor) {
  *major = gt_word_at(program, 0) >> 4 & 0xf;
  *minor = gt_word_at(program, 0) & 0xf;
}

static bool read_contents(gt_container *container, const GString *file, gputoken_diagnostic where,
                          gt_diagnostics *diagnostics) {
  if (!gt_is_container(file->str, file->len))
    return gt_report(diagnostics, where, "this is not a DXIL container");
  size_t claimed = MAX(gt_word_at(file, SIZE_AT), HEADER_SIZE);
  if (file->len < claimed)
    return gt_report(diagnostics, where, "the container is truncated: it has %zu of its %zu bytes",
                     file->len, claimed);
  const GString whole = {file->str, claimed};
  uint32_t version = gt_word_at(&whole, VERSION_AT);
  if (version != VERSION)
    return gt_report(diagnostics, where,
                     "the container has version %u.%u, and gputoken knows only 1.0",
                     version & 0xffff, version >> 16);
  if (!(container->parts = gt_read_parts(&whole, COUNT_AT)))
    return gt_report(diagnostics, where, "the container is damaged: a part lies past its end");
  container->has_wrong_signature = gt_has_wrong_signature(&whole);

  const GString *programs[] = {gt_find_part(container, "DXIL"), gt_find_part(container, "ILDB")};
  for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
    if (!programs[i])
      continue;
    if (container->bitcode)
      g_string_free(container->bitcode, true);
    if (!(container->bitcode = gt_bitcode_of(programs[i])))
      return gt_report(diagnostics, where,
                       "the container is damaged: its program does not fit its part");
  }
  return true;
}

gt_container *gt_read_any_container(const char *bytes, size_t size, const char *name,
                                    gt_diagnostics *diagnostics) {
  g_autoptr(gt_container) container = g_new0(gt_container, 1);
  return read_contents(container, &(GString){(char *)bytes, size},
                       (gputoken_diagnostic){.file = name, .rule = "input"}, diagnostics)
             ? g_steal_pointer(&container)
             : NULL;
}

gt_container *gt_read_container(const char *bytes, size_t size, const char *name,
                                gt_diagnostics *diagnostics) {
  g_autoptr(gt_container) container = gt_read_any_container(bytes, size, name, diagnostics);
  if (!container || container->bitcode)
    return g_steal_pointer(&container);
  gt_report(diagnostics, (gputoken_diagnostic){.file = name, .rule = "input"},
            "the container has no DXIL; it may be for shader model 5");
  return NULL;
}

void gt_write_container(const gt_container *container, GString *file) {
  g_string_assign(file, "DXBC");
  while (file->len < COUNT_AT)
    gt_append_word(file, 0);
  gt_append_parts(file, container->parts);
  gt_set_word(file, VERSION_AT, VERSION);
  gt_set_word(file, SIZE_AT, (uint32_t)file->len);
  gt_sign_container(file);
}

void gt_free_container(gt_container *container) {
  if (container->parts)
    g_array_unref(container->parts);
  if (container->bitcode)
    g_string_free(container->bitcode, true);
  g_free(container);
}
