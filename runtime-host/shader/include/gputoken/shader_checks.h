/* The host's side of `gputoken dxc --checked`. Checked shaders record what they find in one buffer,
 * the check buffer, and this turns that into a report. It makes no graphics calls;
 * gputoken/vulkan.h and gputoken/d3d12.h do. docs/shader-checks.md is the guide. */
#ifndef GPUTOKEN_SHADER_CHECKS_H
#define GPUTOKEN_SHADER_CHECKS_H

#include "gputoken/shader.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  /* The check buffer is a raw buffer of this size, which starts as zeros. */
  GPUTOKEN_CHECK_BUFFER_BYTES = 14684416,
  /* A snapshot is a copy of this much of its start, made while no shader uses it. */
  GPUTOKEN_CHECK_SNAPSHOT_BYTES = 2097408
};

/* One thread at a time may use it. */
typedef struct gputoken_shader_checks gputoken_shader_checks;

GPUTOKEN_SHADER_API gputoken_shader_checks *gputoken_shader_checks_create(void);
GPUTOKEN_SHADER_API void gputoken_shader_checks_dispose(gputoken_shader_checks *checks);
/* Why the last call that failed did. */
GPUTOKEN_SHADER_API const char *gputoken_shader_checks_error(const gputoken_shader_checks *checks);

/* Each adds a shader, by the path of the compiled shader or by the text of its layout, at any time
 * before its records are read. One that was not checked is listed in the report as such. */
GPUTOKEN_SHADER_API bool gputoken_shader_checks_add_shader(gputoken_shader_checks *checks,
                                                           const char *path);
GPUTOKEN_SHADER_API bool gputoken_shader_checks_add_layout(gputoken_shader_checks *checks,
                                                           const char *text, size_t size);
/* Adds each checked shader of this form, "dxil" or "spirv", whose layout is in the folder or below
 * it. It fails if there is none. */
GPUTOKEN_SHADER_API bool gputoken_shader_checks_add_folder(gputoken_shader_checks *checks,
                                                           const char *path, const char *form);

/* Where the shaders expect the buffer: register(uN, spaceM), or binding N of set M. If no checked
 * shader has been added, it gives false and changes neither. */
GPUTOKEN_SHADER_API bool gputoken_shader_checks_binding(const gputoken_shader_checks *checks,
                                                        uint32_t *space, uint32_t *register_number);

/* A root descriptor of Direct3D 12 has no size. This drops what shaders record about the bounds of
 * the buffer there, whose class is 't' or 'u', and lists it as unchecked. */
GPUTOKEN_SHADER_API void
gputoken_shader_checks_ignore_root_descriptor(gputoken_shader_checks *checks, char register_class,
                                              uint32_t register_number, uint32_t space);

/* Makes the report include this heap's, since a process saves only one. The heap must outlive it. */
GPUTOKEN_SHADER_API void gputoken_shader_checks_include_heap(gputoken_shader_checks *checks,
                                                             const gputoken_shader_heap *heap);

/* Adds a snapshot to the totals. So after each copy, zero the range that was copied. */
GPUTOKEN_SHADER_API bool gputoken_shader_checks_read(gputoken_shader_checks *checks,
                                                     const void *snapshot, size_t size);

/* The errors in the report so far. Warnings do not count. */
GPUTOKEN_SHADER_API size_t gputoken_shader_checks_errors(const gputoken_shader_checks *checks);
/* What shaders have printed since the last call, a line for each printf, for free(). */
GPUTOKEN_SHADER_API char *gputoken_shader_checks_printed(gputoken_shader_checks *checks);

/* The report that HIP programs give. Each is for free(). */
GPUTOKEN_SHADER_API char *gputoken_shader_checks_report_text(const gputoken_shader_checks *checks);
GPUTOKEN_SHADER_API char *gputoken_shader_checks_report_json(const gputoken_shader_checks *checks);
/* Writes the JSON where GPUTOKEN_REPORT says, and gives that path or NULL. A later call replaces
 * that same file. */
GPUTOKEN_SHADER_API char *gputoken_shader_checks_save_report(gputoken_shader_checks *checks);
/* For the end of a frame. It writes the shaders' printf lines to standard output, and saves the report
 * if that has gained an error or a warning, so that it outlives a crash. Gives the errors so far. */
GPUTOKEN_SHADER_API size_t gputoken_shader_checks_flush(gputoken_shader_checks *checks);
/* Writes those lines too, and then does what a HIP program does as it exits: it saves the report, and
 * writes it to standard error unless GPUTOKEN_QUIET is set.
 * Gives the number of errors, and a failure to save counts as one. */
GPUTOKEN_SHADER_API size_t gputoken_shader_checks_publish(gputoken_shader_checks *checks);

#ifdef __cplusplus
}
#endif

#endif
