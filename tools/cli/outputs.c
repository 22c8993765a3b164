/* Looks in what a compiler wrote for device code that gputoken has not seen. */
#include "clang_arguments.h"
#include "refusals.h"

#include <elf.h>
#include <glib/gstdio.h>
#include <llvm-c/Core.h>
#include <llvm-c/Object.h>

#define GCC_DEVICE_SECTIONS ".gnu.offload_funcs .gnu.offload_lto_*"
#define DEVICE_SECTIONS                                                                            \
  GCC_DEVICE_SECTIONS                                                                              \
  " .nv_fatbin __nv_relfatbin .hip_fatbin .llvm.offloading __CLANG_OFFLOAD_BUNDLE__*"

/* The names of the sections that hold anything; none if the file is no ELF. */
static GPtrArray *sections_of(const char *bytes, size_t size) {
  GPtrArray *names = gt_new_arguments();
  LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(bytes, size, "", false);
  char *error = NULL;
  LLVMBinaryRef binary = LLVMCreateBinary(buffer, NULL, &error);
  LLVMSectionIteratorRef section = binary ? LLVMObjectFileCopySectionIterator(binary) : NULL;
  for (; section && !LLVMObjectFileIsSectionIteratorAtEnd(binary, section);
       LLVMMoveToNextSection(section))
    if (LLVMGetSectionSize(section) && LLVMGetSectionName(section))
      gt_add_arguments(names, LLVMGetSectionName(section), NULL);
  LLVMDisposeSectionIterator(section);
  LLVMDisposeBinary(binary);
  LLVMDisposeMessage(error);
  LLVMDisposeMemoryBuffer(buffer);
  return names;
}

/* The sections that would show that this command compiled device code behind our back. */
static const char *telltale_sections(const gt_compiler *compiler, const GPtrArray *given) {
  if (compiler->version || !gt_has_argument(given, GT_SOURCES))
    return "";
  if (compiler->kind != GT_GCC)
    return DEVICE_SECTIONS;
  return gt_has_argument(given, "-foffload=disable") ? "" : GCC_DEVICE_SECTIONS;
}

static void warn_of_run_time_compiles(gt_invocation *invocation, const char *path,
                                      const char *bytes, size_t size) {
  static const struct {
    const char *call, *route;
  } compilers[] = {
      {"hiprtcCompileProgram", "compile them with 'gputoken cc -- --offload-device-only'"},
      {"nvrtcCompileProgram", "give their PTX to 'gputoken instrument'"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++)
    if (memmem(bytes, size, compilers[i].call, strlen(compilers[i].call) + 1))
      gt_report(&invocation->diagnostics,
                (gputoken_diagnostic){GPUTOKEN_WARNING, "run-time-compile", .file = path},
                "the kernels that this compiles with %s get no tokens and no heap; %s, as "
                "docs/compilers.md shows",
                compilers[i].call, compilers[i].route);
}

static bool check_output(gt_invocation *invocation, const gt_compiler *compiler,
                         const GPtrArray *given, const char *path) {
  g_autoptr(GMappedFile) file =
      g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
  size_t size = file ? g_mapped_file_get_length(file) : 0;
  const char *bytes = file ? g_mapped_file_get_contents(file) : NULL;
  if (size < SELFMAG || memcmp(bytes, ELFMAG, SELFMAG) != 0)
    return true;
  if (gt_job_of(given).links_host)
    warn_of_run_time_compiles(invocation, path, bytes, size);
  g_autoptr(GPtrArray) sections = sections_of(bytes, size);
  if (!gt_has_argument(sections, telltale_sections(compiler, given)))
    return true;
  g_unlink(path);
  gt_report(&invocation->diagnostics, (gputoken_diagnostic){.file = path},
            "'%s' compiled device code into this, and gputoken cannot instrument what it "
            "compiles; " GT_USE_ANOTHER,
            compiler->name);
  if (compiler->kind == GT_GCC)
    GT_SAY(invocation, NOTE, "with -foffload=disable, GCC keeps target regions on the host");
  return false;
}

bool gt_check_outputs(gt_invocation *invocation, const gt_compiler *compiler,
                      const GPtrArray *given) {
  const char *output = gt_argument_value(given, "-o", "-o");
  if (output || gt_job_of(given).links_host)
    return check_output(invocation, compiler, given, output ? output : "a.out");
  bool passed = true;
  for (unsigned i = 0; i < given->len && gt_has_argument(given, "-c"); i++) {
    if (!gt_matches_any(GT_SOURCES, given->pdata[i]))
      continue;
    const char *name = basename(given->pdata[i]);
    g_autofree char *object = g_strdup_printf("%.*s.o", (int)(strrchr(name, '.') - name), name);
    passed &= check_output(invocation, compiler, given, object);
  }
  return passed;
}
