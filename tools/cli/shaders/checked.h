/* --checked, for a shader that has been compiled. */
#ifndef GPUTOKEN_CLI_SHADERS_CHECKED_H
#define GPUTOKEN_CLI_SHADERS_CHECKED_H

#include "compile.h"

/* What is known of a shader apart from its bytes. */
typedef struct gt_shader_origin {
  const char *name;                  /* for errors, and for reports where there are no lines */
  const json_t *heap_layout, *texts; /* as in gt_shader_checks; each may be NULL */
} gt_shader_origin;

/* checked.c */

/* Adds the checks to a DXIL container or a SPIR-V module. Gives its layout, or NULL after an error. */
json_t *gt_add_shader_checks(gt_invocation *invocation, GString *shader, gt_shader_origin origin);
/* Leaves `layout` as it is if the shader has none. False after an error. */
bool gt_read_layout_beside(gt_invocation *invocation, const char *shader, json_t **layout);
/* Writes a layout beside a shader, or for NULL removes the one that is there. */
bool gt_write_layout_beside(gt_invocation *invocation, const char *shader, const json_t *layout);

/* manifest.c */

/* Writes the manifest, if one is wanted. Each type stands as one site, since its calls are not known,
 * and so does each check of a resource or an array. `output` and `layout` may be NULL. */
bool gt_write_shader_manifest(gt_invocation *invocation, const char *output, const json_t *layout);

/* pdb.c */

/* If a container's debug information is in a PDB, puts it into the container. The PDB is `given`, or
 * in that folder, or for NULL beside the shader at `path`. False after an error. */
bool gt_take_lines_from_pdb(gt_invocation *invocation, GString *shader, const char *path,
                            const char *given);

/* checked_compile.c */

/* Compiles with lines, adds the checks, and writes each output that the job asks for. It gives one of
 * our exit statuses, and on success the `layout`. */
int gt_write_checked(const gt_shader_job *job, gt_shader_origin origin, json_t **layout,
                     char **messages);

#endif
