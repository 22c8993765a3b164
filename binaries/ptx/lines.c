#include "lines.h"

/* Deeper inlining than any compiler's. The frames beyond it are dropped. */
enum { MAX_DEPTH = 256 };

typedef struct position {
  unsigned file, line, column;
} position;

/* One .loc. */
typedef struct location {
  position at;
  gt_ptx_word directive;
  gt_ptx_word label; /* with `offset`, where an inlined function's name is in .debug_str */
  unsigned offset;
  const struct location *outer;
} location;

typedef struct unnamed_frame {
  gt_ptx_frame *frame;
  location from;
} unnamed_frame;

struct gt_ptx_lines {
  gt_ptx_words *words;
  gt_ptx_module *module;
  GHashTable *files;  /* their paths, by number */
  GString *strings;   /* .debug_str */
  GHashTable *labels; /* their offsets in it */
  GArray *unnamed;

  /* Of the function that is being read: */
  gt_ptx_word function;
  GPtrArray *locations;
  GHashTable *latest; /* the last location at each position */
};

static guint hash_position(const void *key) {
  const position *at = key;
  return (at->file * 65599 + at->line) * 257 + at->column;
}

static gboolean is_same_position(const void *a, const void *b) {
  return memcmp(a, b, sizeof(position)) == 0;
}

static void *own(gt_ptx_lines *lines, void *memory) {
  g_ptr_array_add(lines->module->owned, memory);
  return memory;
}

gt_ptx_lines *gt_ptx_start_lines(gt_ptx_words *words, gt_ptx_module *module) {
  gt_ptx_lines lines = {.words = words,
                        .module = module,
                        .files = g_hash_table_new(NULL, NULL),
                        .strings = g_string_new(""),
                        .labels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                        .unnamed = g_array_new(false, false, sizeof(unnamed_frame)),
                        .locations = g_ptr_array_new_with_free_func(g_free),
                        .latest = g_hash_table_new(hash_position, is_same_position)};
  return g_memdup2(&lines, sizeof lines);
}

static position read_position(gt_ptx_words *words) {
  position at;
  at.file = gt_ptx_expect_number(words, "a file's number");
  at.line = gt_ptx_expect_number(words, "a line");
  at.column = gt_ptx_expect_number(words, "a column");
  return at;
}

static void read_loc(gt_ptx_lines *lines, gt_ptx_word directive) {
  gt_ptx_words *words = lines->words;
  location *read = g_new(location, 1);
  *read = (location){read_position(words), directive};
  if (gt_ptx_accept(words, ",")) {
    gt_ptx_expect(words, "function_name");
    read->label = gt_ptx_take(words);
    if (gt_ptx_accept(words, "+"))
      read->offset = gt_ptx_expect_number(words, "an offset");
    gt_ptx_expect(words, ",");
    gt_ptx_expect(words, "inlined_at");
    position caller = read_position(words);
    read->outer = g_hash_table_lookup(lines->latest, &caller);
  }
  g_ptr_array_add(lines->locations, read);
  g_hash_table_replace(lines->latest, &read->at, read);
}

static char *read_string(gt_ptx_words *words) {
  gt_ptx_word word = gt_ptx_expect_kind(words, GT_PTX_STRING, "a file's name in quotes");
  if (word.kind != GT_PTX_STRING)
    return g_strdup("");
  g_autofree char *escaped = g_strndup(word.start + 1, (size_t)(word.end - word.start) - 2);
  return g_strcompress(escaped);
}

/* LLVM may give a folder and a name apart, and old compilers add a time and a size. */
static void read_file(gt_ptx_lines *lines) {
  gt_ptx_words *words = lines->words;
  unsigned number = gt_ptx_expect_number(words, "a file's number");
  char *path = own(lines, read_string(words));
  if (words->next.kind == GT_PTX_STRING) {
    char *name = own(lines, read_string(words));
    path = g_path_is_absolute(name) ? name : own(lines, g_build_filename(path, name, NULL));
  }
  while (gt_ptx_accept(words, ","))
    gt_ptx_expect_kind(words, GT_PTX_NUMBER, "a number");
  g_hash_table_insert(lines->files, GUINT_TO_POINTER(number), path);
}

static void read_section(gt_ptx_lines *lines, gt_ptx_word directive) {
  gt_ptx_words *words = lines->words;
  bool has_names = gt_ptx_is(gt_ptx_take(words), ".debug_str");
  gt_ptx_expect(words, "{");
  while (!words->failed && !gt_ptx_accept(words, "}")) {
    gt_ptx_word word = gt_ptx_take(words);
    uint64_t byte = 0;
    if (word.kind == GT_PTX_END)
      gt_ptx_fail(words, directive, "the file ends within this section");
    else if (has_names && gt_ptx_accept(words, ":"))
      g_hash_table_insert(lines->labels, gt_ptx_text(word), GSIZE_TO_POINTER(lines->strings->len));
    else if (has_names && gt_ptx_integer(word, &byte))
      g_string_append_c(lines->strings, (char)byte);
  }
}

bool gt_ptx_accept_line_info(gt_ptx_lines *lines) {
  gt_ptx_word first = lines->words->next;
  if (gt_ptx_accept(lines->words, ".loc"))
    read_loc(lines, first);
  else if (gt_ptx_accept(lines->words, ".file"))
    read_file(lines);
  else if (gt_ptx_accept(lines->words, ".section"))
    read_section(lines, first);
  else
    return false;
  g_array_append_vals(lines->module->line_info,
                      &(gt_ptx_span){first.start, lines->words->taken_end}, 1);
  return true;
}

void gt_ptx_enter_function(gt_ptx_lines *lines, gt_ptx_word name) {
  lines->function = name;
  g_hash_table_remove_all(lines->latest);
  g_ptr_array_set_size(lines->locations, 0);
}

const gt_ptx_frame *gt_ptx_current_frame(gt_ptx_lines *lines) {
  const char *function = own(lines, gt_ptx_text(lines->function));
  gt_ptx_frame *innermost = own(lines, g_new0(gt_ptx_frame, 1));
  innermost->function = function;
  unsigned count = lines->locations->len;
  const location *from = count ? lines->locations->pdata[count - 1] : NULL;
  gt_ptx_frame *frame = innermost;
  for (unsigned depth = 1; from; depth++) {
    *frame = (gt_ptx_frame){.function = function, .line = from->at.line, .column = from->at.column};
    g_array_append_vals(lines->unnamed, &(unnamed_frame){frame, *from}, 1);
    from = depth < MAX_DEPTH ? from->outer : NULL;
    if (from) {
      gt_ptx_frame *outer = own(lines, g_new0(gt_ptx_frame, 1));
      frame->outer = outer;
      frame = outer;
    }
  }
  return innermost;
}

static void name_frame(gt_ptx_lines *lines, gt_ptx_frame *frame, const location *from) {
  frame->file = g_hash_table_lookup(lines->files, GUINT_TO_POINTER(from->at.file));
  if (!frame->file)
    gt_ptx_fail(lines->words, from->directive, "no .file has the number %u", from->at.file);
  if (from->label.kind == GT_PTX_END)
    return;
  g_autofree char *label = gt_ptx_text(from->label);
  void *start = NULL;
  bool is_known = g_hash_table_lookup_extended(lines->labels, label, NULL, &start) ||
                  gt_ptx_is(from->label, ".debug_str");
  size_t offset = GPOINTER_TO_SIZE(start) + from->offset;
  if (is_known && offset < lines->strings->len)
    frame->function = own(lines, g_strdup(lines->strings->str + offset));
  else
    gt_ptx_fail(lines->words, from->label, "the section .debug_str has no name at '%s'", label);
}

void gt_ptx_finish_lines(gt_ptx_lines *lines) {
  for (unsigned i = 0; i < lines->unnamed->len; i++) {
    const unnamed_frame *each = &g_array_index(lines->unnamed, unnamed_frame, i);
    name_frame(lines, each->frame, &each->from);
  }
  g_hash_table_unref(lines->files);
  g_string_free(lines->strings, true);
  g_hash_table_unref(lines->labels);
  g_array_unref(lines->unnamed);
  g_ptr_array_unref(lines->locations);
  g_hash_table_unref(lines->latest);
  g_free(lines);
}
