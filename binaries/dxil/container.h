/* The file that holds a DXIL program. It is a list of *parts*, each with a name of four letters:
 *
 *   "DXBC" | digest | version | size | number of parts | offset of each | name, size, bytes | ...
 */
#ifndef GPUTOKEN_BINARIES_DXIL_CONTAINER_H
#define GPUTOKEN_BINARIES_DXIL_CONTAINER_H

#include "passes/support/diagnostics.h"
#include "words.h"

typedef struct gt_part {
  uint32_t name;
  GString *bytes;
} gt_part;

typedef struct gt_container {
  GArray *parts;    /* of gt_part */
  GString *bitcode; /* as it was read, with debug information if there is any */
  bool has_wrong_signature;
} gt_container;

/* Looks only at the first bytes. */
bool gt_is_container(const char *bytes, size_t size);
/* NULL after an error, in which `name` stands for the container. It must have a program. */
gt_container *gt_read_container(const char *bytes, size_t size, const char *name,
                                gt_diagnostics *diagnostics);
/* Likewise, but it may have none, as when it holds only a root signature. */
gt_container *gt_read_any_container(const char *bytes, size_t size, const char *name,
                                    gt_diagnostics *diagnostics);
/* Replaces the file's bytes, and signs them. */
void gt_write_container(const gt_container *container, GString *file);
void gt_free_container(gt_container *container);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_container, gt_free_container)

/* The part's bytes, which may be changed; NULL if there is no such part. */
GString *gt_find_part(const gt_container *container, const char *name);
/* It takes a copy of the bytes. */
void gt_add_part(gt_container *container, const char *name, const GString *bytes);
void gt_remove_part(gt_container *container, const char *name);
/* Appends the part with its name and size, if there is such a part. */
void gt_append_part_of(GString *bytes, const gt_container *container, const char *name);
/* A file that holds only this part; NULL if there is none. */
GString *gt_write_part_as_container(const gt_container *container, const char *name);

/* The parts DXIL, ILDB and STAT are *programs*: a header, and then bitcode. */

/* NULL if the part is no program. */
GString *gt_bitcode_of(const GString *program);
void gt_set_bitcode(GString *program, const GString *bitcode);
/* The shader model. */
void gt_model_of(const GString *program, unsigned *major, unsigned *minor);

/* A list of tagged pieces, as a container and its part RDAT both are. The number of them is at
 * `count_at`, and their offsets follow. NULL if one lies past the end. */
GArray *gt_read_parts(const GString *bytes, size_t count_at);
/* Appends the number, the offsets and the pieces. */
void gt_append_parts(GString *bytes, const GArray *parts);

#endif
