#include "heap_layer.h"

#include "bridge.h"
#include "module.h"

#include <assert.h>

#define PREFIX "gputoken_"

/* In a body $1, $2 and $3 are the parameters, each of which is a
 * uint. An @ starts a name of the function's own. */
#define POINTER "@word = OpAccessChain %word_pointer %heap %zero $1\n"
#define RETURN(instruction) "@result = " instruction "\nOpReturnValue @result"
#define ATOMIC(name) POINTER RETURN("OpAtomic" name " %uint @word %device %zero $2")

static const struct primitive {
  const char *name, *result;
  unsigned parameters;
  const char *body;
  const char *capability, *extension; /* declared only for a shader that calls it */
} primitives[] = {
    {"buffer_size", "uint", 0,
     "@words = OpArrayLength %uint %heap 0\n" RETURN("OpIMul %uint @words %four")},
    {"load_word", "uint", 1, POINTER RETURN("OpLoad %uint @word")},
    {"store_word", "void", 2, POINTER "OpStore @word $2\nOpReturn"},
    {"fetch_add", "uint", 2, ATOMIC("IAdd")},
    {"fetch_and", "uint", 2, ATOMIC("And")},
    {"fetch_or", "uint", 2, ATOMIC("Or")},
    {"compare_exchange", "uint", 3,
     POINTER RETURN("OpAtomicCompareExchange %uint @word %device %zero %zero $3 $2")},
    {"fence", "void", 0, "OpMemoryBarrier %device %order_buffers\nOpReturn"},
    {"lanes_before", "uint", 0,
     "@lanes = OpGroupNonUniformBallot %uint4 %wave %true\n" RETURN(
         "OpGroupNonUniformBallotBitCount %uint %wave ExclusiveScan @lanes"),
     "GroupNonUniformBallot"},
    {"from_first_lane", "uint", 1, RETURN("OpGroupNonUniformBroadcastFirst %uint %wave $1"),
     "GroupNonUniformBallot"},
    {"is_helper_lane", "bool", 0, RETURN("OpIsHelperInvocationEXT %bool"),
     "DemoteToHelperInvocation", "SPV_EXT_demote_to_helper_invocation"},
};

static const char decorations[] = "OpDecorate %words ArrayStride 4\n"
                                  "OpDecorate %block Block\n"
                                  "OpMemberDecorate %block 0 Offset 0\n"
                                  "OpMemberDecorate %block 0 Coherent\n";

static const char globals[] = "%void = OpTypeVoid\n"
                              "%bool = OpTypeBool\n"
                              "%uint = OpTypeInt 32 0\n"
                              "%uint4 = OpTypeVector %uint 4\n"
                              "%words = OpTypeRuntimeArray %uint\n"
                              "%block = OpTypeStruct %words\n"
                              "%block_pointer = OpTypePointer StorageBuffer %block\n"
                              "%word_pointer = OpTypePointer StorageBuffer %uint\n"
                              "%heap = OpVariable %block_pointer StorageBuffer\n"
                              "%true = OpConstantTrue %bool\n"
                              "%zero = OpConstant %uint 0\n"
                              "%four = OpConstant %uint 4\n"
                              "%device = OpConstant %uint 1\n"
                              "%wave = OpConstant %uint 3\n"
                              "%order_buffers = OpConstant %uint 0x48\n";

/* The layer's assembly. A module's sections have a fixed order, which is this one. */
enum { CAPABILITIES, EXTENSIONS, MEMORY_MODEL, NAMES, DECORATIONS, GLOBALS, FUNCTIONS, SECTIONS };

static void add_primitive(GString *const *sections, const struct primitive *primitive) {
  const char *name = primitive->name;
  if (primitive->capability)
    g_string_append_printf(sections[CAPABILITIES], "OpCapability %s\n", primitive->capability);
  if (primitive->extension)
    g_string_append_printf(sections[EXTENSIONS], "OpExtension \"%s\"\n", primitive->extension);
  g_string_append_printf(sections[NAMES], "OpName %%%s \"" PREFIX "%s\"\n", name, name);
  g_string_append_printf(sections[DECORATIONS],
                         "OpDecorate %%%s LinkageAttributes \"" PREFIX "%s\" Export\n", name, name);
  g_string_append_printf(sections[GLOBALS], "%%%s_type = OpTypeFunction %%%s", name,
                         primitive->result);
  g_autoptr(GString) function = g_string_new("");
  g_string_printf(function, "%%%s = OpFunction %%%s None @type\n", name, primitive->result);
  for (unsigned i = 1; i <= primitive->parameters; i++) {
    g_string_append(sections[GLOBALS], " %uint");
    g_string_append_printf(function, "$%u = OpFunctionParameter %%uint\n", i);
  }
  g_string_append_c(sections[GLOBALS], '\n');
  g_string_append_printf(function, "@start = OpLabel\n%s\nOpFunctionEnd\n", primitive->body);
  g_autofree char *own = g_strdup_printf("%%%s_", name);
  g_string_replace(function, "$", own, 0);
  g_string_replace(function, "@", own, 0);
  g_string_append(sections[FUNCTIONS], function->str);
}

static bool is_linkage(const gt_spirv_instruction *at) {
  return at->opcode == SpvOpDecorate && at->words[2] == SpvDecorationLinkageAttributes;
}

/* The primitive that this instruction imports or exports, or NULL. */
static const struct primitive *primitive_linked_by(const gt_spirv_instruction *at) {
  if (!is_linkage(at))
    return NULL;
  const char *symbol = (const char *)(at->words + 3);
  for (size_t i = 0; i < G_N_ELEMENTS(primitives) && g_str_has_prefix(symbol, PREFIX); i++)
    if (strcmp(symbol + strlen(PREFIX), primitives[i].name) == 0)
      return &primitives[i];
  return NULL;
}

/* For g_free; NULL if the module imports no primitive. */
static char *write_layer(const gt_spirv *module, gt_heap_binding heap) {
  GString *sections[SECTIONS] = {[CAPABILITIES] =
                                     g_string_new("OpCapability Shader\nOpCapability Linkage\n"),
                                 [EXTENSIONS] = g_string_new(""),
                                 [MEMORY_MODEL] = g_string_new("OpMemoryModel Logical GLSL450\n"),
                                 [NAMES] = g_string_new("OpName %heap \"" PREFIX "heap\"\n"),
                                 [DECORATIONS] = g_string_new(decorations),
                                 [GLOBALS] = g_string_new(globals),
                                 [FUNCTIONS] = g_string_new("")};
  g_string_append_printf(sections[DECORATIONS],
                         "OpDecorate %%heap DescriptorSet %u\nOpDecorate %%heap Binding %u\n",
                         heap.set, heap.binding);
  GT_FOR_SPIRV (at, module) {
    const struct primitive *imported = primitive_linked_by(at);
    if (imported)
      add_primitive(sections, imported);
  }
  bool is_needed = sections[FUNCTIONS]->len;
  GString *text = g_string_new("");
  for (unsigned i = 0; i < SECTIONS; i++) {
    g_string_append(text, sections[i]->str);
    g_string_free(sections[i], true);
  }
  return g_string_free(text, !is_needed);
}

/* Gives the linker's complaint, for g_free, or NULL. */
static char *link_layer(const gt_spirv *module, const char *text, gt_spirv_words *linked) {
  spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
  spv_binary layer = NULL;
  spvTextToBinary(context, text, strlen(text), &layer, NULL);
  spvContextDestroy(context);
  assert(layer && "the layer's own text assembles");
  layer->code[GT_SPIRV_VERSION_WORD] = module->words[GT_SPIRV_VERSION_WORD];
  char *problem = gt_link_spirv((gt_spirv_words){module->words, module->length},
                                (gt_spirv_words){layer->code, layer->wordCount}, linked);
  spvBinaryDestroy(layer);
  return problem;
}

static void append_words(GString *bytes, const uint32_t *words, size_t count) {
  g_string_append_len(bytes, (const char *)words, (gssize)(count * sizeof *words));
}

/* Vulkan has no linkage, so none stays but for a library's own imports and exports. */
static void write_without_exports(const gt_spirv *module, GString *bytes) {
  bool is_library = false;
  GT_FOR_SPIRV (at, module) {
    is_library |= is_linkage(at) && !primitive_linked_by(at);
  }
  append_words(g_string_truncate(bytes, 0), module->words, GT_SPIRV_HEADER_WORDS);
  GT_FOR_SPIRV (at, module) {
    bool allows_linkage = at->opcode == SpvOpCapability && at->words[1] == SpvCapabilityLinkage;
    if (!primitive_linked_by(at) && (is_library || !allows_linkage))
      append_words(bytes, at->words, at->length);
  }
}

bool gt_link_heap_layer(GString *bytes, gt_heap_binding heap, const char *name,
                        gt_diagnostics *diagnostics) {
  g_autofree char *problem = NULL;
  g_autoptr(gt_spirv) module = gt_parse_spirv(bytes->str, bytes->len, &problem);
  g_autofree char *layer = module ? write_layer(module, heap) : NULL;
  gt_spirv_words linked = {0};
  if (layer && !(problem = link_layer(module, layer, &linked))) {
    g_autoptr(gt_spirv) whole =
        gt_parse_spirv((const char *)linked.words, linked.length * sizeof *linked.words, &problem);
    if (whole)
      write_without_exports(whole, bytes);
    g_free(linked.words);
  }
  return !problem ||
         gt_report(diagnostics, (gputoken_diagnostic){.file = name, .rule = "invalid-spirv"},
                   "cannot add the heap to this shader's SPIR-V: %s", problem);
}
