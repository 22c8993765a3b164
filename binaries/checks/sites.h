/* What the checks of DXIL and of SPIR-V share: the options, and the table of one shader's sites.
 *
 *   checks = gt_shader_checks_create(options, GPUTOKEN_DXIL, name, bytes, size);
 *   key = gt_add_check_site(checks, &site);    for each check, as the instrumenter adds it
 *   layout = gt_layout_with_checks(checks);    in layout.h
 *
 * gputoken/checks/abi.h says how a shader records under a site's key. */
#ifndef GPUTOKEN_BINARIES_CHECKS_SITES_H
#define GPUTOKEN_BINARIES_CHECKS_SITES_H

#include "binaries/include/gputoken/binaries.h"
#include "passes/support/files.h"
#include "passes/support/options.h"
#include "runtime-gpu/hlsl/gputoken/checks/abi.h"

/* The resources of our own headers. Accesses to them are not checked. A shader that declares the
 * check buffer already has it at the right binding. */
#define GT_CHECK_BUFFER_NAME "gputoken_checks"
#define GT_HEAP_BUFFER_NAME "gputoken_heap"

typedef enum gt_check_kind {
  GT_SITE_OVERFLOW,
  GT_SITE_RACE,
  GT_SITE_UNINITIALIZED,
  GT_SITE_NAN,
  GT_SITE_ASSERT,
  GT_SITE_PRINT,
} gt_check_kind;

/* GT_ACCESS_INDEX picks an element of a resource array, or a texture's mip level or sample. */
typedef enum gt_check_access {
  GT_ACCESS_NONE,
  GT_ACCESS_READ,
  GT_ACCESS_WRITE,
  GT_ACCESS_ATOMIC,
  GT_ACCESS_APPEND,
  GT_ACCESS_INDEX,
} gt_check_access;

typedef enum gt_check_memory {
  GT_MEMORY_NONE,
  GT_MEMORY_BUFFER,
  GT_MEMORY_ELEMENT, /* an array in one element of a structured buffer */
  GT_MEMORY_TEXTURE,
  GT_MEMORY_CONSTANTS, /* an array in a constant buffer */
  GT_MEMORY_RESOURCE_ARRAY,
  GT_MEMORY_SHARED,
  GT_MEMORY_LOCAL,
  GT_MEMORY_OUTPUT, /* of a stage, such as a render target */
  GT_MEMORY_HEAP,
} gt_check_memory;

/* A place in the user's source. It is the innermost inlined call that is not in one of our headers.
 * With no debug information `file` is NULL, and the instruction's number from 1 stands for it. */
typedef struct gt_check_place {
  const char *file;
  uint32_t line, column, instruction;
} gt_check_place;

/* As in register(u2, space1). In SPIR-V the class is 0, and these are the set and the binding. */
typedef struct gt_check_binding {
  char register_class;
  uint32_t space, number;
} gt_check_binding;

/* The table copies all of this. */
typedef struct gt_check_site {
  gt_check_kind kind;
  gt_check_access access;
  gt_check_memory memory;
  const char *name; /* of the resource or the array; its token comes from this */
  gt_check_place place;
  uint32_t dimensions; /* the pairs of index and size in its details; 0 counts as 1 */
  uint32_t stride;     /* the bytes in a unit of those; 0 to report them as elements or texels */
  uint32_t tag;        /* for a race: the number by which another site's details name this one */
  const gt_check_binding *binding; /* of a buffer, if it may be a root descriptor; else NULL */
} gt_check_site;

typedef struct gt_shader_checks {
  const gputoken_options *options;
  unsigned wanted;          /* GT_CHECK_ bits */
  gt_check_binding binding; /* of the check buffer */
  uint32_t first_key;       /* the sites' keys count up from this */
  /* The caller sets these, which it keeps alive, if it compiled the shader and so knows them. */
  const json_t *heap_layout; /* with the names of the types that markers give by token */
  const json_t *texts;       /* of each assert and printf, under its number in decimal */

  /* For layout.c. */
  char *name;
  json_t *sites, *unchecked;
  unsigned proved;
} gt_shader_checks;

gt_check_binding gt_check_buffer_binding(const gputoken_options *options,
                                         gputoken_binary_format format);

/* `name` stands for the shader in reports where it has no lines. `bytes` are hashed for its keys. */
gt_shader_checks *gt_shader_checks_create(const gputoken_options *options,
                                          gputoken_binary_format format, const char *name,
                                          const void *bytes, size_t size);
void gt_shader_checks_free(gt_shader_checks *checks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_shader_checks, gt_shader_checks_free)

/* Returns the site's key, which is never 0. Equal sites, as in an unrolled loop, share a key. */
uint32_t gt_add_check_site(gt_shader_checks *checks, const gt_check_site *site);

/* Whether a compare-and-swap at this constant word of the check buffer is a marker. */
bool gt_is_marker(uint32_t word);
/* The key that takes the place of such a marker's result. */
uint32_t gt_add_marked_site(gt_shader_checks *checks, uint32_t word, uint32_t number,
                            gt_check_place place);

/* False if the settings silence the reads past this resource's edge, which then need no code. It
 * lists such a resource as unchecked. */
bool gt_wants_read_warnings(gt_shader_checks *checks, const char *resource);

/* Says what gets no check, and why: ("accesses to 'Lights'", "it is a root descriptor"). `place` may
 * be all zeros. Repeats are dropped. */
void gt_note_unchecked(gt_shader_checks *checks, const char *what, const char *why,
                       gt_check_place place);
/* Counts an access that needs no check, since it is proved to be in range. */
void gt_note_proved(gt_shader_checks *checks);

/* Whether a file that debug information names is one of gputoken's headers. */
bool gt_is_our_header(const char *file);

/* Reports that a resource of the shader has the check buffer's binding. Returns false. */
bool gt_report_binding_taken(const gt_shader_checks *checks, const char *resource,
                             gt_diagnostics *diagnostics);

#endif
