/* Times the token pass beside LLVM's on the same module: ten sites a function, a thousand types.
 * Each run has a process of its own, and the best counts: of five, or of forty for a short one. */
#include "gputoken.h"
#include "passes/ir.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SITES_PER_FUNCTION = 10, TYPES = 1000, RUNS = 5 };

typedef struct cost {
  double milliseconds, mebibytes;
} cost;

static LLVMModuleRef make_module(unsigned sites) {
  GString *text = g_string_new("target triple = \"x86_64-unknown-linux-gnu\"\n"
                               "declare ptr @malloc(i64) allockind(\"alloc,uninitialized\")\n");
  for (unsigned site = 0; site < sites; site++) {
    if (site % SITES_PER_FUNCTION == 0)
      g_string_append_printf(text, "define void @f%u(ptr %%0) sanitize_alloc_token {\n", site);
    unsigned value = 2 + site % SITES_PER_FUNCTION;
    g_string_append_printf(
        text, "%%%u = call ptr @malloc(i64 16), !alloc_token !%u\nstore ptr %%%u, ptr %%0\n", value,
        site % TYPES, value);
    if ((site + 1) % SITES_PER_FUNCTION == 0)
      g_string_append(text, "ret void\n}\n");
  }
  for (unsigned type = 0; type < TYPES; type++)
    g_string_append_printf(text, "!%u = !{!\"geometry::Type%u\", i1 %u}\n", type, type, type % 2);

  gt_parse_error error;
  LLVMModuleRef module =
      gt_parse_module(LLVMContextCreate(), "bench", text->str, text->len, NULL, &error);
  g_string_free(text, true);
  return module;
}

static cost run(LLVMModuleRef module, bool ours) {
  int64_t start = g_get_monotonic_time();
  bool done = ours ? gputoken_run(module, "gputoken-alloc-token", NULL, NULL, NULL)
                   : !LLVMRunPasses(module, "alloc-token", NULL, LLVMCreatePassBuilderOptions());
  double elapsed = (double)(g_get_monotonic_time() - start) / 1000;
  if (!done || LLVMGetFirstUse(LLVMGetNamedFunction(module, "malloc")))
    g_error("a pass left sites behind");
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return (cost){elapsed, (double)usage.ru_maxrss / 1024};
}

static cost run_apart(unsigned sites, bool ours) {
  int ends[2];
  cost result;
  if (pipe(ends) != 0)
    g_error("no pipe");
  if (fork() == 0) {
    /* What either pass does only once in a process is not its cost per site. */
    run(make_module(SITES_PER_FUNCTION), ours);
    result = run(make_module(sites), ours);
    _exit(write(ends[1], &result, sizeof result) != sizeof result);
  }
  close(ends[1]);
  if (read(ends[0], &result, sizeof result) != sizeof result)
    g_error("a run failed");
  close(ends[0]);
  wait(NULL);
  return result;
}

int main(void) {
  puts("| sites | LLVM | gputoken | ratio | LLVM's peak memory | gputoken's "
       "|\n|--:|--:|--:|--:|--:|--:|");
  for (unsigned sites = 10000; sites <= 1000000; sites *= 10) {
    cost best[2] = {{G_MAXDOUBLE}, {G_MAXDOUBLE}};
    for (int i = 0; i < 2 * (sites < 100000 ? 8 * RUNS : RUNS); i++) {
      fflush(stdout);
      cost result = run_apart(sites, i % 2);
      if (result.milliseconds < best[i % 2].milliseconds)
        best[i % 2] = result;
    }
    printf("| %u | %.1f ms | %.1f ms | %.2f | %.0f MiB | %.0f MiB |\n", sites, best[0].milliseconds,
           best[1].milliseconds, best[1].milliseconds / best[0].milliseconds, best[0].mebibytes,
           best[1].mebibytes);
  }
}
