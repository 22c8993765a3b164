#include "words.h"

#include <limits.h>

void gt_ptx_fail(gt_ptx_words *words, gt_ptx_word at, const char *format, ...) {
  if (words->failed)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  gputoken_diagnostic where = {
      .rule = "ptx", .file = words->name, .line = at.line, .column = at.column};
  gt_report(words->diagnostics, where, "%s", message);
  words->failed = true;
  words->next.kind = GT_PTX_END;
}

static gt_ptx_word word_at(const gt_ptx_words *words, const char *at) {
  return (gt_ptx_word){GT_PTX_END, at, at, words->line, (unsigned)(at - words->line_start) + 1};
}

static bool starts_with(const gt_ptx_words *words, const char *at, const char *prefix) {
  return (size_t)(words->end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

static const char *pass_to(gt_ptx_words *words, const char *at, const char *end) {
  for (; at < end; at++)
    if (*at == '\n') {
      words->line++;
      words->line_start = at + 1;
    }
  return end;
}

/* Gives the end of the space or comment at `at`, or `at` if there is none. */
static const char *end_of_blank(gt_ptx_words *words, const char *at) {
  size_t left = (size_t)(words->end - at);
  if (g_ascii_isspace(*at))
    return at + 1;
  /* NVRTC counts a final zero as part of the PTX, and people save it. */
  if (!*at && left == 1)
    return words->end;
  if (starts_with(words, at, "//") || *at == '#') {
    const char *end = memchr(at, '\n', left);
    return end ? end : words->end;
  }
  if (!starts_with(words, at, "/*"))
    return at;
  const char *end = memmem(at + 2, left - 2, "*/", 2);
  if (!end)
    gt_ptx_fail(words, word_at(words, at), "this comment does not end");
  return end ? end + 2 : words->end;
}

static bool is_in_name(char c) { return g_ascii_isalnum(c) || c == '_' || c == '$'; }

/* A directive may have parts, as .shared::cta does, and a number may have a point. */
static const char *end_of_name(const gt_ptx_words *words, const char *at, gt_ptx_kind kind) {
  for (at++; at < words->end; at++) {
    if (kind == GT_PTX_DIRECTIVE && starts_with(words, at, "::"))
      at++;
    else if (!is_in_name(*at) && !(kind == GT_PTX_NUMBER && *at == '.'))
      break;
  }
  return at;
}

static const char *end_of_string(gt_ptx_words *words, const char *start) {
  for (const char *at = start + 1; at < words->end && *at && *at != '\n'; at++) {
    if (*at == '"')
      return at + 1;
    if (starts_with(words, at, "\\\"") || starts_with(words, at, "\\\\"))
      at++;
  }
  gt_ptx_fail(words, word_at(words, start), "this string does not end");
  return words->end;
}

static gt_ptx_kind kind_of(char first) {
  if (g_ascii_isdigit(first))
    return GT_PTX_NUMBER;
  if (is_in_name(first) || first == '%')
    return GT_PTX_NAME;
  if (first == '.')
    return GT_PTX_DIRECTIVE;
  return first == '"' ? GT_PTX_STRING : GT_PTX_SIGN;
}

static void read_next(gt_ptx_words *words, const char *at) {
  for (const char *end; at < words->end && (end = end_of_blank(words, at)) != at;)
    at = pass_to(words, at, end);
  gt_ptx_word word = word_at(words, at);
  if (at < words->end) {
    word.kind = kind_of(*at);
    if (!g_ascii_isgraph(*at))
      gt_ptx_fail(words, word, "the byte 0x%02x cannot be part of PTX", (unsigned char)*at);
    if (word.kind == GT_PTX_STRING)
      word.end = end_of_string(words, at);
    else
      word.end = word.kind == GT_PTX_SIGN ? at + 1 : end_of_name(words, at, word.kind);
  }
  words->next = words->failed ? word_at(words, at) : word;
}

gt_ptx_words gt_ptx_start(const GString *text, const char *name, gt_diagnostics *diagnostics) {
  gt_ptx_words words = {.taken_end = text->str,
                        .name = name,
                        .end = text->str + text->len,
                        .line_start = text->str,
                        .line = 1,
                        .diagnostics = diagnostics};
  read_next(&words, text->str);
  return words;
}

gt_ptx_word gt_ptx_take(gt_ptx_words *words) {
  gt_ptx_word word = words->next;
  if (word.kind != GT_PTX_END) {
    words->taken_end = word.end;
    read_next(words, word.end);
  }
  return word;
}

bool gt_ptx_is(gt_ptx_word word, const char *text) {
  size_t length = (size_t)(word.end - word.start);
  return word.kind != GT_PTX_END && *word.start == *text && strlen(text) == length &&
         memcmp(word.start, text, length) == 0;
}

bool gt_ptx_accept(gt_ptx_words *words, const char *text) {
  return gt_ptx_is(words->next, text) && gt_ptx_take(words).kind != GT_PTX_END;
}

void gt_ptx_expect(gt_ptx_words *words, const char *text) {
  if (!gt_ptx_accept(words, text))
    gt_ptx_fail(words, words->next, "expected '%s'", text);
}

gt_ptx_word gt_ptx_expect_kind(gt_ptx_words *words, gt_ptx_kind kind, const char *what) {
  if (words->next.kind != kind)
    gt_ptx_fail(words, words->next, "expected %s", what);
  return gt_ptx_take(words);
}

unsigned gt_ptx_expect_number(gt_ptx_words *words, const char *what) {
  uint64_t value = 0;
  if (!gt_ptx_integer(words->next, &value) || value > UINT_MAX)
    gt_ptx_fail(words, words->next, "expected %s", what);
  gt_ptx_take(words);
  return (unsigned)value;
}

char *gt_ptx_text(gt_ptx_word word) {
  return g_strndup(word.start, (size_t)(word.end - word.start));
}

bool gt_ptx_integer(gt_ptx_word word, uint64_t *value) {
  if (word.kind != GT_PTX_NUMBER)
    return false;
  char *end = NULL;
  *value = g_ascii_strtoull(word.start, &end, 0);
  return end + (*end == 'U') == word.end;
}
