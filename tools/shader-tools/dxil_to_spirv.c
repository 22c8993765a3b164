/* dxil-to-spirv < SIGNED-CONTAINER > SPIR-V, with vkd3d. Register uN becomes binding N. */
#include <stdio.h>
#include <vkd3d_shader.h>

enum { BUFFERS = 8, LIMIT = 16 << 20 };

int main(void) {
  static char container[LIMIT];
  struct vkd3d_shader_resource_binding bindings[BUFFERS];
  for (unsigned i = 0; i < BUFFERS; i++)
    bindings[i] = (struct vkd3d_shader_resource_binding){.type = VKD3D_SHADER_DESCRIPTOR_TYPE_UAV,
                                                         .register_index = i,
                                                         .flags = VKD3D_SHADER_BINDING_FLAG_BUFFER,
                                                         .binding = {.binding = i, .count = 1}};
  struct vkd3d_shader_interface_info interface = {.type =
                                                      VKD3D_SHADER_STRUCTURE_TYPE_INTERFACE_INFO,
                                                  .bindings = bindings,
                                                  .binding_count = BUFFERS};
  struct vkd3d_shader_spirv_target_info target = {
      .type = VKD3D_SHADER_STRUCTURE_TYPE_SPIRV_TARGET_INFO,
      .next = &interface,
      .environment = VKD3D_SHADER_SPIRV_ENVIRONMENT_VULKAN_1_1};
  const struct vkd3d_shader_compile_option options[] = {
      {VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV,
       VKD3D_SHADER_COMPILE_OPTION_BUFFER_UAV_STORAGE_BUFFER},
      {VKD3D_SHADER_COMPILE_OPTION_FEATURE, VKD3D_SHADER_COMPILE_OPTION_FEATURE_WAVE_OPS},
      {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F16, VKD3D_SHADER_DENORMAL_MODE_ANY},
      {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F32, VKD3D_SHADER_DENORMAL_MODE_ANY},
      {VKD3D_SHADER_COMPILE_OPTION_DENORMAL_MODE_F64, VKD3D_SHADER_DENORMAL_MODE_ANY},
  };
  struct vkd3d_shader_compile_info info = {.type = VKD3D_SHADER_STRUCTURE_TYPE_COMPILE_INFO,
                                           .next = &target,
                                           .source = {container, fread(container, 1, LIMIT, stdin)},
                                           .source_type = VKD3D_SHADER_SOURCE_DXBC_DXIL,
                                           .target_type = VKD3D_SHADER_TARGET_SPIRV_BINARY,
                                           .options = options,
                                           .option_count = sizeof options / sizeof *options,
                                           .log_level = VKD3D_SHADER_LOG_ERROR};
  struct vkd3d_shader_code spirv;
  char *messages = NULL;
  if (vkd3d_shader_compile(&info, &spirv, &messages) < 0) {
    fprintf(stderr, "dxil-to-spirv: %s\n", messages ? messages : "vkd3d cannot read this");
    return 1;
  }
  return fwrite(spirv.code, 1, spirv.size, stdout) != spirv.size;
}
