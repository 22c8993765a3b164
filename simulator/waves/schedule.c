#include "schedule.h"

#include <stdio.h>
#include <stdlib.h>

void gt_fail(const char *format, ...) {
  fflush(stdout);
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  exit(1);
}

static uint64_t number_from(const char *variable) {
  const char *text = g_getenv(variable);
  uint64_t number = 0;
  if (text && *text && !g_ascii_string_to_unsigned(text, 10, 1, UINT32_MAX, &number, NULL))
    gt_fail("gputoken: error: %s must be a whole number from 1 to %u, not '%s'", variable,
            UINT32_MAX, text);
  return number;
}

static bool names_model(void) {
  const char *name = g_getenv("GPUTOKEN_MODEL");
  if (name && *name && g_ascii_strcasecmp(name, "h100") != 0)
    gt_fail("gputoken: error: GPUTOKEN_MODEL must be 'h100', not '%s'", name);
  return name && *name;
}

static bool counts_only_instructions(void) {
  const char *text = g_getenv("GPUTOKEN_COUNT");
  bool only = text && g_ascii_strcasecmp(text, "instructions") == 0;
  if (text && *text && !only && !g_ascii_isdigit(*text))
    gt_fail("gputoken: error: GPUTOKEN_COUNT must be 1 or 'instructions', not '%s'", text);
  return only;
}

gt_schedule gt_read_schedule(void) {
  gt_schedule schedule = {.seed = (uint32_t)number_from("GPUTOKEN_SEED"),
                          .max_steps = number_from("GPUTOKEN_MAX_STEPS"),
                          .counting = !counts_only_instructions() && number_from("GPUTOKEN_COUNT"),
                          .timed = names_model(),
                          .compiles_quickly = number_from("GPUTOKEN_SIMULATOR_QUICK_START"),
                          .max_microseconds = number_from("GPUTOKEN_MAX_MICROSECONDS")};
  schedule.counting_instructions = schedule.counting || counts_only_instructions();
  schedule.interleaved = schedule.seed || schedule.max_steps || schedule.counting || schedule.timed;
  return schedule;
}
