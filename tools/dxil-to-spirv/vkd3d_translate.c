/* vkd3d-translate CONTAINER OUT, with vkd3d. A space becomes a set, and bindings.h says which
 * binding a register becomes. */
#include "../shader-runner/bindings.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <vkd3d_shader.h>

enum { RESOURCE_LIMIT = 1024, SIZE_LIMIT = 16 << 20 };

static _Noreturn void fail(const char *problem) {
  fprintf(stderr, "vkd3d-translate: %s\n", problem ? problem : "vkd3d cannot read this");
  exit(1);
}

static void bind(const struct vkd3d_shader_descriptor_info *used,
                 struct vkd3d_shader_interface_info *interface) {
  static const unsigned bases[] = {[VKD3D_SHADER_DESCRIPTOR_TYPE_SRV] = GT_T_REGISTERS,
                                   [VKD3D_SHADER_DESCRIPTOR_TYPE_UAV] = GT_U_REGISTERS,
                                   [VKD3D_SHADER_DESCRIPTOR_TYPE_CBV] = GT_B_REGISTERS,
                                   [VKD3D_SHADER_DESCRIPTOR_TYPE_SAMPLER] = GT_S_REGISTERS};
  static struct vkd3d_shader_resource_binding bindings[RESOURCE_LIMIT];
  static struct vkd3d_shader_uav_counter_binding counters[RESOURCE_LIMIT];
  if (interface->binding_count == RESOURCE_LIMIT || used->register_index > GT_REGISTER_MASK)
    fail("the shader has too many resources, or a register is too high");
  bool is_buffer = used->resource_type == VKD3D_SHADER_RESOURCE_BUFFER;
  interface->bindings = bindings;
  interface->uav_counters = counters;
  bindings[interface->binding_count++] = (struct vkd3d_shader_resource_binding){
      .type = used->type,
      .register_space = used->register_space,
      .register_index = used->register_index,
      .flags = is_buffer ? VKD3D_SHADER_BINDING_FLAG_BUFFER : VKD3D_SHADER_BINDING_FLAG_IMAGE,
      .binding = {used->register_space, bases[used->type] + used->register_index, used->count}};
  if (used->flags & VKD3D_SHADER_DESCRIPTOR_INFO_FLAG_UAV_COUNTER)
    counters[interface->uav_counter_count++] = (struct vkd3d_shader_uav_counter_binding){
        .register_space = used->register_space,
        .register_index = used->register_index,
        .binding = {used->register_space, GT_COUNTER_REGISTERS + used->register_index,
                    used->count}};
}

/* vkd3d reads only a signed container, and Microsoft's validator does not sign all that it is given. */
static struct vkd3d_shader_code sign(struct vkd3d_shader_code container) {
  struct vkd3d_shader_dxbc_desc parts;
  struct vkd3d_shader_code result;
  char *messages = NULL;
  uint32_t flags = VKD3D_SHADER_PARSE_DXBC_IGNORE_CHECKSUM;
  if (vkd3d_shader_parse_dxbc(&container, flags, &parts, &messages) < 0 ||
      vkd3d_shader_serialize_dxbc(parts.section_count, parts.sections, &result, &messages) < 0)
    fail(messages);
  return result;
}

static struct vkd3d_shader_code translate(struct vkd3d_shader_code container) {
  /* UAVs stay texel buffers: as storage buffers, vkd3d 2.1 gets their dimensions wrong. */
  static const struct vkd3d_shader_compile_option options[] = {
      {VKD3D_SHADER_COMPILE_OPTION_FEATURE, VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS |
                                                VKD3D_SHADER_COMPILE_OPTION_FEATURE_INT64 |
                                                VKD3D_SHADER_COMPILE_OPTION_FEATURE_FLOAT64},
      {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F16, VKD3D_SHADER_DENORMAL_MODE_ANY},
      {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F32, VKD3D_SHADER_DENORMAL_MODE_ANY},
      {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F64, VKD3D_SHADER_DENORMAL_MODE_ANY},
      {VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV,
       VKD3D_SHADER_COMPILE_OPTION_TYPED_UAV_READ_FORMAT_UNKNOWN},
  };
  static const enum vkd3d_shader_spirv_extension indexing =
      VKD3D_SHADER_SPIRV_EXTENSION_EXT_DESCRIPTOR_INDEXING;
  struct vkd3d_shader_scan_descriptor_info used = {
      VKD3D_SHADER_STRUCTURE_TYPE_SCAN_DESCRIPTOR_INFO};
  struct vkd3d_shader_interface_info interface = {VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO};
  struct vkd3d_shader_spirv_target_info target = {
      .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
      .next = &interface,
      .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1,
      .extensions = &indexing,
      .extension_count = 1};
  struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
                                           .next = &used,
                                           .source = container,
                                           .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
                                           .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
                                           .options = options,
                                           .option_count = sizeof options / sizeof *options,
                                           .log_level = VKD3D_SHADER_LOG_ERROR};
  struct vkd3d_shader_code spirv;
  char *messages = NULL;
  if (vkd3d_shader_scan(&info, &messages) < 0)
    fail(messages);
  for (unsigned i = 0; i < used.descriptor_count; i++)
    bind(&used.descriptors[i], &interface);
  info.next = &target;
  /* The last option needs an optional feature, so only a shader that fails without it gets it. That
   * is one that reads more than one component from a UAV. */
  info.option_count--;
  if (vkd3d_shader_compile(&info, &spirv, NULL) >= 0)
    return spirv;
  info.option_count++;
  if (vkd3d_shader_compile(&info, &spirv, &messages) < 0)
    fail(messages);
  return spirv;
}

int main(int count, char **arguments) {
  static char container[SIZE_LIMIT];
  FILE *in = count == 3 ? fopen(arguments[1], "rb") : NULL;
  if (!in)
    fail("usage: vkd3d-translate CONTAINER OUT");
  size_t size = fread(container, 1, SIZE_LIMIT, in);
  fclose(in);
  struct vkd3d_shader_code spirv = translate(sign((struct vkd3d_shader_code){container, size}));
  FILE *out = fopen(arguments[2], "wb");
  if (!out || fwrite(spirv.code, 1, spirv.size, out) != spirv.size || fclose(out) != 0)
    fail("cannot write the SPIR-V");
}
