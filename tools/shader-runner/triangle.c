/* Writes a vertex shader to suit a pixel shader, in SPIR-V's assembly language. */
#include "reflection.h"

/* Each type's name is a letter for its numbers and then its length, as in %f2. */
static const char letters[] = {
    [GT_FLOATS] = 'f', [GT_SIGNED_INTEGERS] = 'i', [GT_UNSIGNED_INTEGERS] = 'u'};

static const char shader[] = "OpCapability Shader\n"
                             "OpMemoryModel Logical GLSL450\n"
                             "OpEntryPoint Vertex %main \"main\" %index %position INTERFACE\n"
                             "OpDecorate %index BuiltIn VertexIndex\n"
                             "OpDecorate %position BuiltIn Position\n"
                             "DECORATIONS\n"
                             "%void = OpTypeVoid\n"
                             "%procedure = OpTypeFunction %void\n"
                             "%f1 = OpTypeFloat 32\n"
                             "%i1 = OpTypeInt 32 1\n"
                             "%u1 = OpTypeInt 32 0\n"
                             "VECTORS\n"
                             "%zero = OpConstant %f1 0\n"
                             "%one = OpConstant %f1 1\n"
                             "%two = OpConstant %f1 2\n"
                             "%bit0 = OpConstant %u1 1\n"
                             "%bit1 = OpConstant %u1 2\n"
                             "%in_u1 = OpTypePointer Input %u1\n"
                             "%out_f4 = OpTypePointer Output %f4\n"
                             "%index = OpVariable %in_u1 Input\n"
                             "%position = OpVariable %out_f4 Output\n"
                             "VARIABLES\n"
                             "%main = OpFunction %void None %procedure\n"
                             "%start = OpLabel\n"
                             "; The corners are at (u, v) = (0, 0), (2, 0) and (0, 2).\n"
                             "%corner = OpLoad %u1 %index\n"
                             "%is_right = OpBitwiseAnd %u1 %corner %bit0\n"
                             "%whole_u = OpIAdd %u1 %is_right %is_right\n"
                             "%whole_v = OpBitwiseAnd %u1 %corner %bit1\n"
                             "%u = OpConvertUToF %f1 %whole_u\n"
                             "%v = OpConvertUToF %f1 %whole_v\n"
                             "%twice_u = OpFMul %f1 %u %two\n"
                             "%twice_v = OpFMul %f1 %v %two\n"
                             "%x = OpFSub %f1 %twice_u %one\n"
                             "%y = OpFSub %f1 %twice_v %one\n"
                             "%place = OpCompositeConstruct %f4 %x %y %zero %one\n"
                             "OpStore %position %place\n"
                             "STORES\n"
                             "OpReturn\n"
                             "OpFunctionEnd\n";

/* Puts text before one of the shader's words in capitals. */
G_GNUC_PRINTF(3, 4) static void add(GString *text, const char *mark, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *added = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_string_insert(text, strstr(text->str, mark) - text->str, added);
}

static void add_output(GString *text, unsigned n, gt_varying to) {
  static const char *const values[] = {[1] = "OpCopyObject %f1 %u",
                                       [2] = "OpCompositeConstruct %f2 %u %v",
                                       [3] = "OpCompositeConstruct %f3 %u %v %zero",
                                       [4] = "OpCompositeConstruct %f4 %u %v %zero %one"};
  if (to.bits != 32 || to.length >= G_N_ELEMENTS(values))
    gt_runner_fail("the pixel shader's input at location %u has %u components of %u bits, and the "
                   "triangle can give it only up to 4 of 32",
                   to.location, to.length, to.bits);
  g_autofree char *type = g_strdup_printf("%%%c%u", letters[to.numbers], to.length);
  add(text, "INTERFACE", "%%out%u ", n);
  add(text, "DECORATIONS", "OpDecorate %%out%u Location %u\nOpDecorate %%out%u Component %u\n", n,
      to.location, n, to.component);
  add(text, "VARIABLES", "%%to%u = OpTypePointer Output %s\n%%out%u = OpVariable %%to%u Output\n",
      n, type, n, n);
  if (to.numbers == GT_FLOATS)
    add(text, "STORES", "%%value%u = %s\n", n, values[to.length]);
  else
    add(text, "VARIABLES", "%%value%u = OpConstantNull %s\n", n, type);
  add(text, "STORES", "OpStore %%out%u %%value%u\n", n, n);
}

static gt_spirv *assemble(const GString *text) {
  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_1);
  spv_binary binary = NULL;
  spv_diagnostic diagnostic = NULL;
  if (spvTextToBinary(context, text->str, text->len, &binary, &diagnostic) != SPV_SUCCESS)
    gt_runner_fail("the triangle's vertex shader is wrong: %s", diagnostic->error);
  g_autofree char *problem = NULL;
  gt_spirv *module = gt_read_spirv((const char *)binary->code, binary->wordCount * 4, &problem);
  if (!module)
    gt_runner_fail("no vertex shader can give the pixel shader its inputs: %s", problem);
  spvBinaryDestroy(binary);
  spvContextDestroy(context);
  return module;
}

gt_spirv *gt_full_screen_triangle(const gt_spirv *pixel) {
  static const char *const marks[] = {"INTERFACE", "DECORATIONS", "VECTORS", "VARIABLES", "STORES"};
  g_autoptr(GString) text = g_string_new(shader);
  for (size_t i = 0; i < sizeof letters; i++)
    for (unsigned length = 2; length <= 4; length++)
      add(text, "VECTORS", "%%%c%u = OpTypeVector %%%c1 %u\n", letters[i], length, letters[i],
          length);
  g_autoptr(GArray) inputs = gt_list_varyings(pixel, SpvStorageClassInput);
  for (unsigned i = 0; i < inputs->len; i++)
    add_output(text, i, g_array_index(inputs, gt_varying, i));
  for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
    g_string_replace(text, marks[i], "", 1);
  return assemble(text);
}
