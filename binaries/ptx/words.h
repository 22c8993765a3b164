/* Cuts PTX into words. A dot starts a new word, so "call.uni" is a name and then a directive. */
#ifndef GPUTOKEN_BINARIES_PTX_WORDS_H
#define GPUTOKEN_BINARIES_PTX_WORDS_H

#include "passes/support/diagnostics.h"

#include <stdint.h>

typedef enum gt_ptx_kind {
  GT_PTX_END, /* of the text, or of all that can be read after an error */
  GT_PTX_NAME,
  GT_PTX_DIRECTIVE,
  GT_PTX_NUMBER,
  GT_PTX_STRING,
  GT_PTX_SIGN, /* one character of punctuation */
} gt_ptx_kind;

typedef struct gt_ptx_word {
  gt_ptx_kind kind;
  const char *start, *end;
  unsigned line, column;
} gt_ptx_word;

typedef struct gt_ptx_words {
  gt_ptx_word next;
  const char *taken_end; /* where the word before `next` ends */
  bool failed;

  const char *name, *end, *line_start;
  unsigned line;
  gt_diagnostics *diagnostics;
} gt_ptx_words;

/* `name` is for messages. */
gt_ptx_words gt_ptx_start(const GString *text, const char *name, gt_diagnostics *diagnostics);
gt_ptx_word gt_ptx_take(gt_ptx_words *words);
/* Takes the next word if it is this one. */
bool gt_ptx_accept(gt_ptx_words *words, const char *text);
/* Take the next word, and report it if it is not what is wanted. */
void gt_ptx_expect(gt_ptx_words *words, const char *text);
gt_ptx_word gt_ptx_expect_kind(gt_ptx_words *words, gt_ptx_kind kind, const char *what);
unsigned gt_ptx_expect_number(gt_ptx_words *words, const char *what);
/* Reports the first error only. Every word after it is GT_PTX_END, which ends all loops. */
G_GNUC_PRINTF(3, 4) void gt_ptx_fail(gt_ptx_words *words, gt_ptx_word at, const char *format, ...);

bool gt_ptx_is(gt_ptx_word word, const char *text);
/* For g_free. */
char *gt_ptx_text(gt_ptx_word word);
/* False for a word that is no integer. */
bool gt_ptx_integer(gt_ptx_word word, uint64_t *value);

#endif
