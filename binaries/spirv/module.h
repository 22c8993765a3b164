/* A SPIR-V module, as SPIRV-Tools parses it. */
#ifndef GPUTOKEN_BINARIES_SPIRV_MODULE_H
#define GPUTOKEN_BINARIES_SPIRV_MODULE_H

/* An old libspirv.h defines this, which in C each file would export. */
#ifdef GT_LIBSPIRV_EXPORTS_A_CONSTANT
#pragma weak kDefaultMaxIdBound
#endif

#include <glib.h>
#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.h>
#include <stdbool.h>
#include <vulkan/vulkan.h>

enum { GT_SPIRV_VERSION_WORD = 1, GT_SPIRV_BOUND_WORD = 3, GT_SPIRV_HEADER_WORDS = 5 };
enum {
  GT_SPIRV_1_3 = 0x10300,
  GT_SPIRV_1_4 = 0x10400,
  GT_SPIRV_1_5 = 0x10500,
  GT_SPIRV_1_6 = 0x10600
};

typedef struct gt_spirv_instruction {
  SpvOp opcode;
  uint32_t type, result;
  uint32_t *words; /* the first has the opcode */
  unsigned length;
  GArray *ids; /* the operands that are ids, but for its type and result */
} gt_spirv_instruction;

/* A variable that a descriptor must back. */
typedef struct gt_spirv_resource {
  const char *name;
  uint32_t id, count;      /* of descriptors */
  uint32_t *set, *binding; /* in the module's words */
  VkDescriptorType type;   /* GT_NOT_A_BUFFER for a texture or a sampler */
  VkFormat format;         /* of a texel buffer */
} gt_spirv_resource;
/* The count for an array of no fixed length, as vkd3d makes of every array. */
enum { GT_UNBOUNDED = 8 };
#define GT_NOT_A_BUFFER VK_DESCRIPTOR_TYPE_MAX_ENUM

typedef struct gt_spirv {
  uint32_t *words;
  size_t length;
  GArray *instructions, *resources;
  GHashTable *definitions; /* from an id to the index of its instruction, plus 1 */
  const char *entry;       /* the first entry point, or NULL */
  SpvExecutionModel stage;
} gt_spirv;

#define GT_FOR_SPIRV(at, module)                                                                   \
  for (const gt_spirv_instruction *(at) = (const void *)(module)->instructions->data;              \
       (at) <                                                                                      \
       (const gt_spirv_instruction *)(module)->instructions->data + (module)->instructions->len;   \
       (at)++)
#define GT_SPIRV_RESOURCE(module, index)                                                           \
  (&g_array_index((module)->resources, gt_spirv_resource, index))

/* Vulkan's rules have grown stricter than its drivers, so that many a module that was valid when it
 * was compiled, and still runs, now keeps only those of SPIR-V itself. The core rules also forgive
 * what slips.h describes. */
typedef enum gt_spirv_rules { GT_CORE_RULES, GT_VULKAN_RULES } gt_spirv_rules;

bool gt_is_spirv(const char *bytes, size_t size);
/* The rules that a module of this version is held to. */
spv_target_env gt_spirv_environment(const char *bytes, size_t size);
/* NULL, with `problem` set for g_free, for bytes that are not a whole module. */
gt_spirv *gt_parse_spirv(const char *bytes, size_t size, char **problem);
/* Runs the validator, and lists the module's resources if it is satisfied. Otherwise it gives the
 * complaint, for g_free. */
char *gt_validate_spirv(gt_spirv *module, gt_spirv_rules rules);
/* Parses a module that was just compiled, and holds it to Vulkan's rules. */
gt_spirv *gt_read_spirv(const char *bytes, size_t size, char **problem);
/* Parses a module that a user brings, and holds it to the core rules. */
gt_spirv *gt_read_stored_spirv(const char *bytes, size_t size, char **problem);
void gt_spirv_dispose(gt_spirv *module);
const gt_spirv_instruction *gt_spirv_definition(const gt_spirv *module, uint32_t id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gt_spirv, gt_spirv_dispose)

#endif
