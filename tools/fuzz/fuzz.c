/* libFuzzer's entry to each parser that we wrote: fuzz --parser=NAME CORPUS. Beyond not crashing,
 * a parser either refuses its input with an error, or gives something that the next step takes. */
#include "fuzz.h"

#include <stdlib.h>

static const struct {
  const char *name;
  fuzzer *fuzz;
} parsers[] = {
    {"options", fuzz_options},
    {"settings", fuzz_settings},
    {"report", fuzz_report},
    {"profile", fuzz_profile},
    {"dxc-options", fuzz_dxc_options},
    {"container", fuzz_container},
    {"pdb", fuzz_pdb},
    {"spirv", fuzz_spirv},
    {"shader-heap", fuzz_shader_heap},
    {"check-buffer", fuzz_check_buffer},
    {"ptx", fuzz_ptx},
    {"spirv-checks", fuzz_spirv_checks},
};
static fuzzer *chosen;

/* Clang links libFuzzer's C++ library before ASan's, which still comes before the C library. */
__attribute__((visibility("default"))) const char *__asan_default_options(void) {
  return "verify_asan_link_order=0";
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
  for (size_t i = 0; i < G_N_ELEMENTS(parsers) && *count > 1; i++) {
    g_autofree char *option = g_strconcat("--parser=", parsers[i].name, NULL);
    if (strcmp((*arguments)[1], option) == 0)
      chosen = parsers[i].fuzz;
  }
  if (!chosen) {
    fputs("usage: fuzz --parser=NAME [CORPUS...], with a name from tools/fuzz/corpus\n", stderr);
    exit(GT_EXIT_USAGE);
  }
  /* GLib only complains of a bad argument, and that is a fault of ours. */
  g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  g_autofree char *text = g_malloc0(size + 1);
  memcpy(text, bytes, size);
  chosen(text, size);
  return 0;
}
