/* A container and its parts are made of little-endian words, at any alignment. */
#ifndef GPUTOKEN_BINARIES_DXIL_WORDS_H
#define GPUTOKEN_BINARIES_DXIL_WORDS_H

#include <assert.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { GT_WORD = sizeof(uint32_t) };

/* Whether `size` bytes at `offset` lie within the bytes. */
static inline bool gt_holds(const GString *bytes, uint64_t offset, uint64_t size) {
  return offset <= bytes->len && size <= bytes->len - offset;
}

/* 0 past the end. */
static inline uint32_t gt_word_at(const GString *bytes, uint64_t offset) {
  uint32_t word = 0;
  if (gt_holds(bytes, offset, GT_WORD))
    memcpy(&word, bytes->str + offset, GT_WORD);
  return GUINT32_FROM_LE(word);
}

static inline void gt_set_word(GString *bytes, uint64_t offset, uint32_t word) {
  assert(gt_holds(bytes, offset, GT_WORD));
  word = GUINT32_TO_LE(word);
  memcpy(bytes->str + offset, &word, GT_WORD);
}

static inline void gt_insert_words(GString *bytes, size_t offset, const uint32_t *words,
                                   size_t count) {
  g_string_insert_len(bytes, (gssize)offset, (const char *)words, (gssize)(count * GT_WORD));
  for (size_t i = 0; i < count; i++)
    gt_set_word(bytes, offset + i * GT_WORD, words[i]);
}

static inline void gt_append_word(GString *bytes, uint32_t word) {
  gt_insert_words(bytes, bytes->len, &word, 1);
}

static inline void gt_pad_to_word(GString *bytes) {
  while (bytes->len % GT_WORD)
    g_string_append_c(bytes, 0);
}

/* A copy of some of the bytes, or NULL if they do not hold that range. */
static inline GString *gt_slice(const GString *bytes, uint64_t offset, uint64_t size) {
  return gt_holds(bytes, offset, size) ? g_string_new_len(bytes->str + offset, (gssize)size) : NULL;
}

#endif
