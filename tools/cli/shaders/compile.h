/* Compiling HLSL from DXC's command line, with either compiler. */
#ifndef GPUTOKEN_CLI_SHADERS_COMPILE_H
#define GPUTOKEN_CLI_SHADERS_COMPILE_H

#include "shaders.h"

#define GT_SHADER_SIZE_LIMIT ((size_t)256 << 20)

/* arguments.c */

/* "/Foa.dxil" has the name "Fo" and the value "a.dxil". A source has the name "". */
typedef struct gt_dxc_option {
  char *name;
  GStrv values;
  GStrv words; /* as the user typed them, since DXC's hash may cover those */
} gt_dxc_option;

/* An array of gt_dxc_option, or NULL after an error. Response files are read in. */
GArray *gt_parse_dxc_options(gt_invocation *invocation, const GPtrArray *words);
/* The last value under this name, "" for a flag; NULL if there is none. */
const char *gt_dxc_value(const GArray *options, const char *name);
void gt_add_dxc_option(GArray *options, const char *name, const char *value);
G_GNUC_PRINTF(2, 3) void gt_add_dxc_define(GArray *options, const char *format, ...);
/* A copy without those whose names match one of these patterns, which spaces separate. */
GArray *gt_dxc_options_without(const GArray *options, const char *names);
/* Adds a profile if there is none, as when the user only preprocesses. */
void gt_add_dxc_profile(GArray *options);
bool gt_has_dxc_prefix(const GArray *options, const char *prefix);

/* The options that ask for a file, or for other output than a shader. */
#define GT_OUTPUT_OPTIONS "Fo Fc Fd Fe Fh Fi Fre Frs Fsh Vn P Po M MD MF getprivate"

#define GT_FOR_DXC_OPTIONS(option, options)                                                        \
  for (const gt_dxc_option *(option) = (const void *)(options)->data;                              \
       (option) && (option) < (const gt_dxc_option *)(options)->data + (options)->len; (option)++)

/* programs.c */

/* On PATH, or else among what was obtained or installed with us. For g_free; or NULL. */
char *gt_find_shader_tool(const char *name);
/* Until they are taken, what we and our children write to standard error is held back. */
void gt_hold_messages(void);
char *gt_take_messages(void);
/* For g_free. The scratch folder must have been made. */
char *gt_scratch_file(gt_invocation *invocation, const char *name);

/* for_clang.c */

bool gt_wants_clang(const gt_invocation *invocation);
void gt_prepare_clang(gt_invocation *invocation, const GArray *options);
/* The more that it needs for a shader with types. */
void gt_prepare_clang_for_heap(gt_invocation *invocation, GArray *options);
GPtrArray *gt_clang_command(gt_invocation *invocation, const GArray *options);

/* job.c. Each int is one of our exit statuses. */

typedef struct gt_shader_job {
  gt_invocation *invocation;
  const char *dxc; /* NULL for Clang */
  GArray *options;
} gt_shader_job;

/* Runs the compiler once, with our own streams. */
int gt_pass_to_compiler(const gt_shader_job *job, const GArray *options);
/* Likewise, but replaces `messages` with its own, for g_free. */
int gt_run_compiler(const gt_shader_job *job, const GArray *options, char **messages);
/* What it prints, whether or not it fails, for g_free. */
char *gt_ask_compiler(const gt_shader_job *job, const GArray *options);
/* The shader alone, or NULL after a failure. It writes none of the job's outputs. */
GString *gt_compile_in_memory(const gt_shader_job *job, int *status, char **messages);

/* back_end_failure.c */

/* If the messages are of a crash, or have no line, reports a located error and empties them. */
void gt_explain_clang_failure(const gt_shader_job *job, char *messages);
void gt_report_invalid_spirv(const gt_shader_job *job, const char *problem);

/* check_shader.c */

/* False after reporting that the validator rejects the container. If there is none, it says so. */
bool gt_validate_dxil(gt_invocation *invocation, const char *path, const GString *bytes,
                      gt_diagnostics *findings);

/* depfile.c */

bool gt_wants_dependencies(const GArray *options);
/* The compiler's list of the files that the source includes, for g_free; NULL if it gave none. */
char *gt_list_includes(const gt_shader_job *job, int *status, char **messages);
int gt_write_dependencies(const gt_shader_job *job, const char *includes);

/* types.c */

/* What gputoken.hlsli needs to be told before it can list a shader's types. */
bool gt_define_heap_options(gt_shader_job *job);
/* The compiler's syntax tree of the shader's types, for g_free. DXC's is of the whole shader. */
char *gt_dump_syntax_tree(const gt_shader_job *job);
/* The layout of the types in such a tree; NULL if it has none. */
json_t *gt_layout_from_tree(const gt_shader_job *job, const char *tree);
void gt_define_tokens(gt_shader_job *job, const json_t *layout);

/* outputs.c */

/* False after reporting that the shader binds the heap in a way that cannot work. */
bool gt_binds_heap_well(const gt_shader_job *job, const GString *shader, const json_t *layout);
/* As gt_compile_in_memory, with what Clang's output needs afterwards. `layout` may be NULL. */
GString *gt_compile_with_clang(const gt_shader_job *job, const json_t *layout, int *status,
                               char **messages);
/* Each compiles, and writes nothing that its checks refuse. `layout` may be NULL. */
int gt_write_with_clang(const gt_shader_job *job, const json_t *layout, char **messages);
int gt_write_with_dxc(const gt_shader_job *job, const json_t *layout, bool has_root_signature,
                      char **messages);

/* compile.c */

int gt_compile_shader(gt_invocation *invocation, const GArray *options);

/* translate.c. Makes SPIR-V of a container, with vkd3d. */

bool gt_can_translate(void);
GString *gt_translate_dxil(gt_invocation *invocation, const char *name, const GString *container);

#endif
