#include "stub.h"

#include "runtime-gpu/abi/described_calls.h"
#include "tools/cli/read_module.h"

static const char *const heap_calls[] = {
#define LAUNCH(name, ...) #name,
#define OTHER(name, ...) #name,
#include "runtime-host/cuda/intercepted.def"
};

static const char *const buffer_calls[] = {
#define GT_CALLS_OF_CUDA
#define GT_ANY_CALL(name, allocates) #name,
#include "runtime-gpu/abi/buffer_calls.def"
};

/* Does for one object what the linker's --wrap does for all. CMake links nvcc's objects with the host's
 * compiler, and takes over our libraries from nvcc's command, but not our options. */
static void redirect(GString *text, const char *const *calls, size_t count) {
  for (size_t i = 0; i < count; i++)
    g_string_append_printf(text, "__asm__(\".set %s, __wrap_%s\");\n", calls[i], calls[i]);
}

/* The arguments of __gputoken_cuda_describe_calls. */
static char *spell_description(const GString *calls) {
  GString *text = g_string_new("");
  size_t size = calls ? calls->len : 0;
  g_string_append_printf(text, "%d, %zu, \"", GT_DESCRIPTION_FORMAT, size);
  for (size_t i = 0; i < size; i++)
    g_string_append_printf(text, "\\%o", (unsigned char)calls->str[i]);
  return g_string_free(g_string_append_c(text, '"'), false);
}

static GString *make_addition(gt_invocation *invocation, const GString *host_calls) {
  g_autofree char *path = gt_own_file("share/gputoken/nvcc-stub.h");
  GString *addition = gt_read_input(path, &invocation->diagnostics);
  if (!addition)
    return NULL;
  g_autofree char *size = g_strdup_printf("%zu", sizeof(gt_descriptor));
  g_autofree char *description = spell_description(host_calls);
  g_string_replace(addition, "GT_DESCRIPTOR_SIZE", size, 0);
  g_string_replace(addition, "GT_HOST_CALLS", description, 0);
  redirect(addition, heap_calls, G_N_ELEMENTS(heap_calls));
  if (invocation->options->profile)
    redirect(addition, buffer_calls, G_N_ELEMENTS(buffer_calls));
  return addition;
}

bool gt_edit_stub(gt_invocation *invocation, const char *path, const GString *host_calls) {
  static const char anchor[] = "#include \"crt/host_runtime.h\"\n";
  g_autoptr(GString) addition = make_addition(invocation, host_calls);
  g_autoptr(GString) stub = addition ? gt_read_input(path, &invocation->diagnostics) : NULL;
  if (!stub)
    return false;
  const char *at = strstr(stub->str, anchor);
  if (!at || !strstr(at, "__nv_save_fatbinhandle_for_managed_rt("))
    return GT_SAY(invocation, ERROR,
                  "this nvcc's host code registers its kernels in a way that gputoken does not "
                  "know, so the heap cannot be attached");
  g_string_insert(stub, at + strlen(anchor) - stub->str, addition->str);
  return gt_write_file(path, stub->str, stub->len, &invocation->diagnostics);
}
