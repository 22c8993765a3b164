/* Compiled shaders, from any compiler: DXIL containers and SPIR-V modules.
 *
 *   if (gputoken_identify_binary(bytes, size) != GPUTOKEN_NOT_A_BINARY)
 *     ok = gputoken_check_binary(bytes, size, "blur.dxil", print, NULL);
 *
 * Link with gputoken::gputoken-binaries. The library never prints and never exits, and threads may
 * use it at once. LLVM reads DXIL for it, and LLVM's readers may crash on damaged input, so read a
 * container that you do not trust in a process of its own. */
#ifndef GPUTOKEN_BINARIES_H
#define GPUTOKEN_BINARIES_H

#include <gputoken.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gputoken_binary_format {
  GPUTOKEN_NOT_A_BINARY,
  GPUTOKEN_DXIL,
  GPUTOKEN_SPIRV
} gputoken_binary_format;

/* Looks only at the first bytes. */
GPUTOKEN_API gputoken_binary_format gputoken_identify_binary(const void *bytes, size_t size);

/* Applies the rules of `gputoken check`, except invalid-dxil, whose validator is a program. `name`
 * stands for the shader in the diagnostics. Returns false after reporting an error. */
GPUTOKEN_API bool gputoken_check_binary(const void *bytes, size_t size, const char *name,
                                        gputoken_handler *handler, void *context);

/* Does what `gputoken instrument --checked` does, for an engine that compiles its shaders as it runs.
 * `options` may be NULL. Returns the checked shader of `*checked_size` bytes, and its `layout` as text for
 * gputoken_shader_checks_add_layout; each is for free(). Returns NULL after reporting an error. */
GPUTOKEN_API void *gputoken_add_checks_to_binary(const void *bytes, size_t size, const char *name,
                                                 const gputoken_options *options,
                                                 size_t *checked_size, char **layout,
                                                 gputoken_handler *handler, void *context);

/* Clang's SPIR-V for a shader that uses gputoken.hlsli imports the heap's primitive operations.
 * This defines them, on a heap at the given set and binding. Returns a valid module of
 * `*linked_size` bytes, for free(); or NULL after reporting an error. */
GPUTOKEN_API void *gputoken_link_spirv_heap(const void *bytes, size_t size, const char *name,
                                            uint32_t set, uint32_t binding, size_t *linked_size,
                                            gputoken_handler *handler, void *context);

#ifdef __cplusplus
}
#endif

#endif
