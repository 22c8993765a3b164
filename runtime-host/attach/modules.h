/* A module is the executable or one of its shared libraries. None of these needs the library's lock. */
#ifndef GPUTOKEN_ATTACH_MODULES_H
#define GPUTOKEN_ATTACH_MODULES_H

#include <stdbool.h>
#include <stdint.h>

struct json_t;

/* The path of the module that holds an address, for free(), or "" if none does. */
char *gt_module_at(uintptr_t address, uintptr_t *offset);
/* Its last part, as a JSON string. */
struct json_t *gt_module_name(const void *address);
bool gt_is_in_executable(const void *address);

/* The names of the loaded modules that have device code, whatever compiled it. */
struct json_t *gt_modules_with_device_code(void);
/* Whether the executable itself is linked with the GPU's runtime. */
bool gt_executable_uses_runtime(void);

#endif
