/* The file that `gputoken dxc` writes beside a shader. The heap and the checks each read a part. */
#ifndef GPUTOKEN_RUNTIME_SHADER_LAYOUT_FILE_H
#define GPUTOKEN_RUNTIME_SHADER_LAYOUT_FILE_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* A layout of a format that we know; or NULL, with a `problem` for free(). */
json_t *gt_parse_layout(const char *text, size_t size, char **problem);
json_t *gt_load_layout(const char *path, char **problem);

static inline bool gt_is_word(json_int_t value) { return value >= 0 && value <= UINT32_MAX; }

#endif
