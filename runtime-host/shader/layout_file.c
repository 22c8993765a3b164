#include "layout_file.h"

#include "gputoken/checks/abi.h"
#include "report/string_tools.h"

#include <errno.h>

enum { SIZE_LIMIT = 64 << 20 };

static json_t *refuse_size(char **problem) {
  *problem = gt_format("a layout has at most %d MiB", SIZE_LIMIT >> 20);
  return NULL;
}

json_t *gt_parse_layout(const char *text, size_t size, char **problem) {
  if (size > SIZE_LIMIT)
    return refuse_size(problem);
  size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  json_error_t error;
  json_auto_t *layout = json_loadb(text + mark, size - mark, 0, &error);
  json_int_t format = json_integer_value(json_object_get(layout, "format"));
  if (!layout)
    *problem = gt_format("line %d of the layout: %s", error.line, error.text);
  else if (format < 1 || format > GTC_LAYOUT_FORMAT)
    *problem = gt_format("this is not a layout of format 1 or %d%s", GTC_LAYOUT_FORMAT,
                         format > GTC_LAYOUT_FORMAT ? "; it needs a newer gputoken" : "");
  else
    return json_incref(layout);
  return NULL;
}

json_t *gt_load_layout(const char *path, char **problem) {
  /* One byte more than a layout may have, so that a longer file is refused. */
  GT_AUTOFREE char *text = gt_allocate_array(SIZE_LIMIT + 1, 1);
  FILE *file = fopen(path, "rbe");
  size_t size = file ? fread(text, 1, SIZE_LIMIT + 1, file) : 0;
  bool is_read = file && !ferror(file);
  if (!is_read)
    *problem = gt_format("%s", strerror(errno));
  if (file)
    fclose(file);
  return is_read ? gt_parse_layout(text, size, problem) : NULL;
}
