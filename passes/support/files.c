#include "files.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A value takes up to 250 bytes once it is parsed, however short its text. */
enum { MAX_JSON_DEPTH = 64, MAX_JSON_VALUES = 3000000 };

bool gt_can_read(const char *path, gt_diagnostics *diagnostics) {
  bool folder = g_file_test(path, G_FILE_TEST_IS_DIR);
  return (!folder && access(path, R_OK) == 0) ||
         gt_report(diagnostics, (gputoken_diagnostic){.file = path, .rule = "input"},
                   "cannot read it: %s", g_strerror(folder ? EISDIR : errno));
}

GString *gt_read_bytes(const char *path, size_t limit, gt_diagnostics *diagnostics) {
  gputoken_diagnostic where = {.file = path, .rule = "input"};
  FILE *file = fopen(strcmp(path, "-") == 0 ? "/dev/stdin" : path, "rb");
  if (!file) {
    gt_report(diagnostics, where, "cannot read it: %s", g_strerror(errno));
    return NULL;
  }
  g_autoptr(GString) bytes = g_string_new("");
  char block[1 << 16];
  struct stat status;
  bool too_large = fstat(fileno(file), &status) == 0 && (size_t)status.st_size > limit;
  while (!too_large && !feof(file) && !ferror(file)) {
    size_t size = fread(block, 1, sizeof block, file);
    too_large = bytes->len + size > limit;
    g_string_append_len(bytes, block, too_large ? 0 : (gssize)size);
  }
  int error = ferror(file) ? errno : 0;
  fclose(file);

  if (error)
    gt_report(diagnostics, where, "cannot read it: %s", g_strerror(error));
  else if (too_large)
    gt_report(diagnostics, where, "it is larger than the limit of %zu MiB", limit >> 20);
  else
    return g_steal_pointer(&bytes);
  return NULL;
}

GString *gt_read_file(const char *path, size_t limit, gt_diagnostics *diagnostics) {
  g_autoptr(GString) bytes = gt_read_bytes(path, limit, diagnostics);
  if (!bytes)
    return NULL;
  if (g_str_has_prefix(bytes->str, "\xff\xfe") || g_str_has_prefix(bytes->str, "\xfe\xff")) {
    gt_report(diagnostics, (gputoken_diagnostic){.file = path, .rule = "input"},
              "it is in UTF-16; save it as UTF-8");
    return NULL;
  }
  if (g_str_has_prefix(bytes->str, "\xef\xbb\xbf"))
    g_string_erase(bytes, 0, 3);
  return g_steal_pointer(&bytes);
}

static bool write_stream(const char *path, const char *bytes, size_t size) {
  FILE *file = strcmp(path, "-") == 0 ? stdout : fopen(path, "wb");
  if (!file)
    return false;
  bool written = fwrite(bytes, 1, size, file) == size;
  return (file == stdout ? fflush(file) : fclose(file)) == 0 && written;
}

/* An interrupt waits, so that it cannot leave the temporary file behind. */
static bool replace_file(const char *path, const char *bytes, size_t size, GError **error) {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  g_autofree char *target = realpath(path, NULL);
  bool written = g_file_set_contents_full(target ? target : path, bytes, (gssize)size,
                                          G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return written;
}

bool gt_write_file(const char *path, const char *bytes, size_t size, gt_diagnostics *diagnostics) {
  bool stream = strcmp(path, "-") == 0 || (g_file_test(path, G_FILE_TEST_EXISTS) &&
                                           !g_file_test(path, G_FILE_TEST_IS_REGULAR));
  g_autoptr(GError) error = NULL;
  if (stream ? write_stream(path, bytes, size) : replace_file(path, bytes, size, &error))
    return true;
  /* GLib's message names its temporary file before the cause. */
  const char *cause = error ? g_strrstr(error->message, ": ") : NULL;
  return gt_report(diagnostics, (gputoken_diagnostic){.file = path, .rule = "output"},
                   "cannot write it: %s", cause ? cause + 2 : g_strerror(errno));
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *gt_list_folder(const char *folder) {
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
  for (const char *name; directory && (name = g_dir_read_name(directory));)
    g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  g_ptr_array_sort(paths, compare_paths);
  return paths;
}

static bool is_within_limits(const char *text, size_t size, gputoken_diagnostic where,
                             gt_diagnostics *diagnostics) {
  int depth = 0;
  size_t values = 0;
  bool quoted = false;
  where.line = 1;
  for (size_t i = 0; i < size; i++) {
    where.line += text[i] == '\n';
    quoted ^= text[i] == '"';
    if (quoted) {
      i += text[i] == '\\';
      continue;
    }
    bool opens = text[i] == '[' || text[i] == '{';
    depth += opens - (text[i] == ']' || text[i] == '}');
    values += opens || text[i] == ',';
    if (depth > MAX_JSON_DEPTH)
      return gt_report(diagnostics, where, "it nests deeper than the limit of %d", MAX_JSON_DEPTH);
    if (values > MAX_JSON_VALUES)
      return gt_report(diagnostics, where, "it has more values than the limit of %d million",
                       MAX_JSON_VALUES / 1000000);
  }
  return true;
}

json_t *gt_parse_json(const char *text, size_t size, const char *path, const char *rule, int format,
                      gt_diagnostics *diagnostics) {
  gputoken_diagnostic where = {.file = path, .rule = rule};
  if (!is_within_limits(text, size, where, diagnostics))
    return NULL;
  json_error_t error;
  g_autoptr(json_t) root = json_loadb(text, size, JSON_REJECT_DUPLICATES, &error);
  json_int_t its_format = json_integer_value(json_object_get(root, "format"));
  if (!root) {
    where.line = (unsigned)MAX(error.line, 0);
    where.column = (unsigned)MAX(error.column, 0);
    gt_report(diagnostics, where, "this is not JSON: %s", error.text);
  } else if (its_format < 1 && json_object_get(root, "format")) {
    gt_report(diagnostics, where,
              "$.format must be a whole number such as %d, with no point or quotes", format);
  } else if (its_format < 1) {
    gt_report(diagnostics, where, "a %s file is an object with \"format\": %d", rule, format);
  } else if (its_format > format) {
    gt_report(diagnostics, where, "its format is %lld, and this gputoken reads up to %d",
              its_format, format);
  } else {
    return g_steal_pointer(&root);
  }
  return NULL;
}

bool gt_write_json(const char *path, const json_t *root, gt_diagnostics *diagnostics) {
  g_autofree char *text = json_dumps(root, JSON_INDENT(2));
  g_autofree char *line = g_strconcat(text, "\n", NULL);
  return gt_write_file(path, line, strlen(line), diagnostics);
}

json_t *gt_json_text(const char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string(valid);
}
