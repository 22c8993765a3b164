/* gputoken cc: a compiler, with our plugins and whatever else the user did not give. All that it adds
 * goes last, so the command may itself start with a launcher such as ccache. */
#include "clang_arguments.h"
#include "cli.h"
#include "cuda_folder.h"
#include "nvcc/nvcc.h"
#include "openmp.h"
#include "other_clang/link_tools.h"
#include "refusals.h"
#include "runtime-gpu/abi.h"

static const char *const hip_calls[] = {
#define LAUNCH(name, ...) #name,
#define LOAD(name, ...) #name,
#define OTHER(name) #name,
#include "runtime-host/hip/intercepted.def"
};

static const char *const cuda_calls[] = {
#define LAUNCH(name, ...) #name,
#define OTHER(name, ...) #name,
#include "runtime-host/cuda/intercepted.def"
};

static const char *const hip_buffer_calls[] = {
#define GT_CALLS_OF_HIP
#define GT_ANY_CALL(name, allocates) #name,
#include "runtime-gpu/abi/buffer_calls.def"
};

static const char *const cuda_buffer_calls[] = {
#define GT_CALLS_OF_CUDA
#define GT_ANY_CALL(name, allocates) #name,
#include "runtime-gpu/abi/buffer_calls.def"
};

typedef struct build {
  gt_invocation *invocation;
  GPtrArray *command; /* what is added to it */
  const GPtrArray *given;
  gt_job job;
  const gt_compiler *compiler;
  char *rocm, *hip_library;
  bool finds_rocm; /* the compiler does, with no word from us */
} build;

static void set_flag(build *b, const char *name) {
  gt_set_option(b->invocation->options, name, NULL, &b->invocation->diagnostics);
}

static void choose_options(build *b) {
  const gputoken_options *options = b->invocation->options;
  if (b->job.hip && !b->hip_library && !b->job.textual)
    set_flag(b, "simulate");
  if (!(b->job.hip || b->job.cuda) || b->job.device_only || options->no_runtime)
    return;
  set_flag(b, "attached");
  if (!b->job.relocatable)
    return;
  set_flag(b, "relocatable");
  if (b->job.hip)
    set_flag(b, "layout-in-name");
}

/* Clang 22 writes code objects of version 6, which ROCm loads only from 6.3 on. */
static void choose_code_object_version(build *b) {
  g_autofree char *version = gt_hip_version(b->rocm);
  if (version && strverscmp(version, "6.3") < 0 &&
      !gt_has_argument(b->given, "-mcode-object-version=*"))
    gt_add_arguments(b->command, "-mcode-object-version=5", NULL);
}

static void add_hip(build *b) {
  /* Clang would search ROCm after the system, which may have an older HIP. */
  if (strcmp(b->rocm, "/usr") != 0 && !gt_has_argument(b->given, "--hip-path=*"))
    gt_add_formatted(b->command, "-isystem%s/include", b->rocm);
  if (gt_has_argument(b->given, "-mwavefrontsize64") &&
      !gt_has_argument(b->given, "*__AMDGCN_WAVEFRONT_SIZE*"))
    gt_add_arguments(b->command, "-D__AMDGCN_WAVEFRONT_SIZE=64", NULL);
  g_autofree char *macros = gt_own_file("include/gputoken/wavefront_size.h");
  gt_add_arguments(b->command, "-imacros", macros, NULL);
}

static void add_cuda(build *b) {
  g_autofree char *prelude = gt_own_file("include/gputoken/cuda_prelude.h");
  gt_add_arguments(b->command, "-include", prelude, NULL);
  /* CUDA 13 keeps libcu++, CUB and Thrust here, where only nvcc looks. */
  g_autofree char *cccl = gt_cuda_file(b->given, "include/cccl");
  if (cccl)
    gt_add_arguments(b->command, "-isystem", cccl, NULL);
}

/* Kernels that launch kernels need this, and Clang gives the device's linker no -l. */
static void add_cuda_device_runtime(build *b) {
  g_autofree char *library = gt_cuda_file(b->given, "lib64/libcudadevrt.a");
  if (!library)
    library = gt_cuda_file(b->given, "lib/libcudadevrt.a");
  if (library)
    gt_add_arguments(b->command, "-Xoffload-linker-nvptx64-nvidia-cuda", library, NULL);
}

static void add_run_path(build *b, const char *folder) {
  gt_add_arguments(b->command, "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
}

static void wrap(build *b, const char *const *calls, size_t count) {
  for (size_t i = 0; i < count && !b->invocation->options->no_runtime; i++)
    gt_add_formatted(b->command, "-Wl,--wrap=%s", calls[i]);
}

/* If all of a program's calls go through our library, GNU ld has passed the runtime by. */
static void repeat_cuda_runtime(build *b) {
  for (unsigned i = 0; i < b->given->len; i++)
    if (g_regex_match_simple("^-lcudart(_static)?$|^([^-].*/)?libcudart[^/]*\\.(a|so)[.0-9]*$",
                             b->given->pdata[i], G_REGEX_RAW, 0))
      gt_add_arguments(b->command, "-Xlinker", b->given->pdata[i], NULL);
}

/* `cc --` runs Clang as a C compiler, which leaves this out. Ours comes before the driver's own, and
 * so must be the same one. nvcc always links as a C++ compiler. */
static void add_cxx_library(build *b) {
  if (!b->compiler || gt_plans(b->compiler, "-lc++"))
    return;
  bool is_static = gt_has_argument(b->given, "-static-libstdc++");
  gt_add_arguments(b->command, is_static ? "-l:libstdc++.a" : "-lstdc++", NULL);
}

/* Objects do not say whose runtime they call, so a link is offered all that it may need. Our host
 * libraries are archives, and the shared ones are taken only as needed. */
static void add_libraries(build *b) {
  bool cuda = b->job.cuda || gt_has_argument(b->given, "-lcudart* *libcudart*");
  bool hip = !cuda || b->job.hip || gt_has_argument(b->given, "*amdhip64* -lgputoken-hip");
  g_autofree char *own = gt_own_file("lib");
  /* A wrapper of nvcc may not know that -L can take the next word. */
  gt_add_formatted(b->command, "-L%s", own);
  gt_add_arguments(b->command, "-Wl,--push-state,--as-needed", NULL);
  if (gt_has_argument(b->given, "-lgputoken*"))
    add_run_path(b, own);
  if (cuda) {
    wrap(b, cuda_calls, G_N_ELEMENTS(cuda_calls));
    if (b->invocation->options->profile)
      wrap(b, cuda_buffer_calls, G_N_ELEMENTS(cuda_buffer_calls));
    gt_add_arguments(b->command, "-lgputoken-cuda", NULL);
    repeat_cuda_runtime(b);
  }
  bool simulated = b->invocation->options->simulate || !b->hip_library;
  if (hip) {
    g_autofree char *folder =
        simulated ? gt_own_file("lib/gputoken/simulator") : g_strdup(b->hip_library);
    wrap(b, hip_calls, G_N_ELEMENTS(hip_calls));
    if (b->invocation->options->profile)
      wrap(b, hip_buffer_calls, G_N_ELEMENTS(hip_buffer_calls));
    gt_add_arguments(b->command, "-L", folder, "-l:gputoken-hip-weak.o", "-lgputoken-hip-static",
                     NULL);
    /* A static program can have no shared library, and does not start if it has a run path. */
    if (!gt_has_argument(b->given, "-static --static -static-pie")) {
      add_run_path(b, folder);
      gt_add_arguments(b->command, "-l:libamdhip64.so", NULL);
    }
  }
  add_cxx_library(b);
  gt_add_arguments(b->command, "-lm", "-ldl", "-lpthread", "-lrt", "-Wl,--pop-state", NULL);
  /* An archive's device code is linked even if nothing needs its host code, which attaches it. */
  if (b->job.relocatable || gt_has_argument(b->given, "--hip-link --offload-link"))
    gt_add_arguments(b->command, "-Wl,--undefined=" GT_ANCHOR_NAME, NULL);
  /* A library that is loaded later may have been linked without us. */
  gt_add_arguments(b->command, "-Wl,--export-dynamic-symbol=__gputoken_*", NULL);
  /* GNU ld checks the simulator against the libraries that it uses. With a sysroot it cannot see them.
   * Otherwise it spends most of the link on reading libLLVM, which is of use only if there is also a
   * library of the user's to check. */
  bool has_sysroot =
      gt_clang_has_sysroot() || (b->compiler && gt_plans(b->compiler, "--sysroot=*"));
  bool has_libraries = gt_has_argument(b->given, "-l* -Wl,* -Xlinker *.so *.so.*");
  if (has_sysroot || (hip && simulated && !has_libraries))
    gt_add_arguments(b->command, "-Wl,--allow-shlib-undefined", NULL);
}

static void add_plugins(build *b) {
  if (b->compiler->kind != GT_OUR_CLANG) {
    gt_add_hand_over(b->invocation, b->command);
    /* refusals.c says why. */
    if (b->job.hip || b->job.cuda)
      gt_add_arguments(b->command, "--no-offload-new-driver", NULL);
    return;
  }
  gt_add_plugin(b->invocation, b->command);
  /* That sanitizer's pass runs after ours, so only the linker's run of ours sees its calls. */
  if (gt_has_argument(b->given, "-fsanitize=*realtime*") &&
      gt_plans(b->compiler, "*/clang-linker-wrapper")) {
    g_autofree char *plugin = gt_own_file("lib/gputoken-plugin.so");
    gt_add_arguments(b->command, "-Xoffload-linker-amdgcn-amd-amdhsa", NULL);
    gt_add_formatted(b->command, "--load-pass-plugin=%s", plugin);
  }
  /* distcc's daemon refuses to load a front-end plugin. HIP and CUDA are never sent to it. */
  if (b->job.hip || b->job.cuda || !b->compiler->is_distributed)
    gt_add_front_end_plugin(b->invocation->options, b->command);
}

static void add_for_clang(build *b) {
  const gputoken_options *options = b->invocation->options;
  gt_add_arguments(b->command, "--start-no-unused-arguments", NULL);
  add_plugins(b);
  /* A report names a local array by its value's name. */
  if (options->checked)
    gt_add_arguments(b->command, "-fno-discard-value-names", NULL);
  /* See passes/heap/registers.h. */
  if (options->checked && b->job.cuda && options->relocatable &&
      !gt_has_argument(b->given, "*-maxrregcount*"))
    gt_add_arguments(b->command, "-Xcuda-ptxas", "--maxrregcount=64", NULL);
  if ((options->profile || options->manifest) && !gt_asks_for_lines(b->given))
    gt_add_arguments(b->command, "-gline-tables-only", NULL);
  bool for_amdgpu = b->job.hip || gt_plans(b->compiler, "*amd*-amdhsa*") ||
                    gt_has_argument(b->given, "amdgcn-* --target=amdgcn*");
  if (for_amdgpu && !b->finds_rocm)
    gt_add_formatted(b->command, "--rocm-path=%s", b->rocm);
  if (for_amdgpu)
    choose_code_object_version(b);
  if (b->job.hip)
    add_hip(b);
  if (b->job.cuda)
    add_cuda(b);
  if (b->job.openmp)
    gt_add_openmp_runtime(b->command, b->compiler, b->given);
  if (b->job.links_host && (gt_has_argument(b->given, "-lcudadevrt *libcudadevrt.a") ||
                            (b->job.cuda && options->relocatable)))
    add_cuda_device_runtime(b);
  g_autofree char *headers = gt_own_file("include");
  g_autofree char *prelude = gt_own_file("include/gputoken/prelude.h");
  if (b->job.hip || b->job.cuda)
    gt_add_arguments(b->command, "-include", prelude, "-idirafter", headers, NULL);
  /* On a full heap, new gives null and must not run a constructor there. */
  if (b->job.hip || b->job.cuda || b->job.openmp)
    gt_add_arguments(b->command, "-Xarch_device", "-fcheck-new", NULL);
  if (options->attached && options->relocatable)
    gt_add_arguments(b->command, "-DGPUTOKEN_NEEDS_ANCHOR", NULL);
  if (b->job.links_host)
    add_libraries(b);
  gt_add_arguments(b->command, "--end-no-unused-arguments", NULL);
}

static int compile_with_nvcc(gt_invocation *invocation, GPtrArray *command) {
  g_autoptr(GPtrArray) libraries = gt_new_arguments();
  g_autoptr(GPtrArray) nothing = gt_new_arguments();
  add_libraries(&(build){invocation, libraries, nothing, {.cuda = true}});
  return gt_compile_with_nvcc(invocation, command, libraries);
}

/* The plan is what counts. But it is empty if the driver finds fault with the command, as it may
 * until it has been told of ROCm. */
static gt_job job_of(const gt_compiler *compiler, const GPtrArray *given) {
  gt_job job = gt_job_of(given);
  if (!compiler->version)
    return (gt_job){.host_only = true, .links_host = job.links_host};
  job.hip |= gt_plans(compiler, "hip hip-cpp-output") && gt_plans(compiler, "-aux-triple");
  job.cuda = !job.hip && (job.cuda || gt_plans_for_device(compiler, "cuda"));
  job.openmp = gt_plans(compiler, "-fopenmp-is-target-device -lomptarget");
  bool has_device_code = gt_plans_for_device(compiler, "*");
  job.host_only &= !job.hip && !job.openmp && !has_device_code;
  if (!has_device_code)
    return job;
  job.relocatable = gt_plans_for_device(compiler, "-fgpu-rdc");
  /* As for hipcc's --genco. */
  job.device_only |= !gt_plans_for_host(compiler);
  job.links_host &= !job.device_only;
  return job;
}

/* A vendor's compiler goes with its own ROCm, if it has one that will do. */
static char *choose_rocm(build *b) {
  const char *named = gt_argument_value(b->given, "--rocm-path", "--rocm-path=");
  const char *found = b->compiler->kind == GT_OUR_CLANG ? NULL : b->compiler->rocm;
  g_autofree char *version = found ? gt_hip_version(found) : NULL;
  b->finds_rocm = version || gt_has_argument(b->given, "--rocm-path=* --hip-path=*");
  if (named || version)
    return g_strdup(named ? named : found);
  return gt_rocm_folder();
}

static bool accepts_outputs(void *data) {
  const build *b = data;
  return gt_check_outputs(b->invocation, b->compiler, b->given);
}

static bool is_stream(const char *path) {
  return g_file_test(path, G_FILE_TEST_EXISTS) &&
         (gt_matches_any("/dev/stdin /dev/fd/*", path) ||
          !g_file_test(path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR));
}

/* A pipe, as in @<(...), can be read only once, but we and the compiler must all see its options. */
static bool keep_piped_options(gt_invocation *invocation, GPtrArray *command) {
  for (unsigned i = 1; i < command->len; i++) {
    char *word = command->pdata[i];
    if (*word != '@' || !is_stream(word + 1))
      continue;
    const char *scratch = gt_scratch_folder(invocation);
    g_autoptr(GString) text = gt_read_bytes(word + 1, G_MAXINT, &invocation->diagnostics);
    if (!scratch || !text)
      return false;
    g_autofree char *path = g_strdup_printf("%s/options-%u", scratch, i);
    if (!gt_write_file(path, text->str, text->len, &invocation->diagnostics))
      return false;
    command->pdata[i] = g_strconcat("@", path, NULL);
    g_free(word);
  }
  return true;
}

int gt_compile(gt_invocation *invocation, GPtrArray *command) {
  if (gt_is_nvcc(command))
    return compile_with_nvcc(invocation, command);
  if (!keep_piped_options(invocation, command))
    return GT_EXIT_USAGE;
  g_autoptr(GPtrArray) given = gt_expand_arguments(command);
  g_autoptr(gt_compiler) compiler = gt_probe_compiler(command);
  g_autoptr(GPtrArray) added = gt_new_arguments();
  build b = {invocation, added, given, job_of(compiler, given), compiler};
  g_autofree char *rocm = b.rocm = choose_rocm(&b);
  g_autofree char *hip_library = b.hip_library = gt_hip_library_folder(rocm);
  if (!gt_has_argument(given, "-fsanitize=*alloc-token*") && !invocation->options->runtime)
    set_flag(&b, "device-only");
  if (!gt_can_instrument(invocation, compiler, given) ||
      !gt_lend_link_tools(invocation, compiler, added))
    return GT_EXIT_USAGE;
  choose_options(&b);

  /* Plain host code is compiled just as it was given, so any compiler, cache or farm may do it. */
  if (compiler->version && (!b.job.host_only || !invocation->options->device_only))
    add_for_clang(&b);
  else if (b.job.links_host)
    add_libraries(&b);
  /* From 23 on Clang links HIP's library by its path, where the simulator cannot stand for it. */
  if ((!hip_library || invocation->options->simulate) && gt_plans(compiler, "*/libamdhip64.so"))
    gt_add_arguments(added, "-no-hip-rt", NULL);
  gt_add_options(command, added);
  return gt_run_clang(invocation, command, gt_argument_value(given, "-o", "-o"),
                      &(gt_output_check){accepts_outputs, &b});
}

static int cc(gt_invocation *invocation) {
  if (invocation->rest ? !*invocation->rest : !invocation->operands->len)
    return gt_usage_error(invocation, "there is nothing to compile");
  if (!invocation->rest) {
    g_autofree char *found = g_find_program_in_path(invocation->operands->pdata[0]);
    if (!found)
      return gt_usage_error(invocation, "'%s' is not a compiler; put '--' before Clang's arguments",
                            (char *)invocation->operands->pdata[0]);
    return gt_compile(invocation, invocation->operands);
  }
  g_autoptr(GPtrArray) command = gt_new_arguments();
  g_ptr_array_add(command, gt_llvm_tool("clang"));
  gt_add_all(command, invocation->rest);
  return gt_compile(invocation, command);
}

const gt_command gt_command_cc = {
    .name = "cc",
    .summary = "Compile with Clang, hipcc or nvcc, adding tokens and the heap",
    .usage = "[OPTIONS] {--|COMPILER} ARGS",
    .example = "--profile -- --offload-arch=gfx90a -O2 tree.hip -o tree",
    .run = cc,
    .takes_pass_options = true,
    .runs_program = true,
    .ends_at_operand = true,
};
