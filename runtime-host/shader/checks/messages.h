#ifndef GPUTOKEN_RUNTIME_SHADER_CHECKS_MESSAGES_H
#define GPUTOKEN_RUNTIME_SHADER_CHECKS_MESSAGES_H

#include <stdint.h>
#include <stdio.h>

/* Writes one printf of a shader as a line. `words` are its arguments, as the log has them. Those
 * that the format leaves over follow it. */
void gt_write_message(FILE *line, const char *format, const uint32_t *words, size_t count);

#endif
