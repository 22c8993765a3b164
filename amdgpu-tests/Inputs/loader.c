// loader CODE-OBJECT KERNEL THREADS: runs a kernel that writes an int for each thread, and prints
// the first and how many are the same. With ATTACH it gives the module the device's heap.
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#ifdef ATTACH
#include <gputoken/hip.h>
#endif

#define HIP(call)                                                                                  \
  if ((call) != hipSuccess)                                                                        \
  return printf("%s failed\n", #call)

int main(int count, char **arguments) {
  unsigned threads = (unsigned)atoi(arguments[count - 1]);
  hipModule_t module;
  hipFunction_t kernel;
  int *results;
  HIP(hipModuleLoad(&module, arguments[1]));
#ifdef ATTACH
  HIP(gputoken_attach(module));
#endif
  HIP(hipModuleGetFunction(&kernel, module, arguments[2]));
  HIP(hipHostMalloc((void **)&results, threads * sizeof(int), 0));
  HIP(hipModuleLaunchKernel(kernel, 1, 1, 1, threads, 1, 1, 0, NULL, (void *[]){&results}, NULL));
  HIP(hipDeviceSynchronize());
  unsigned same = 0;
  for (unsigned i = 0; i < threads; i++)
    same += results[i] == results[0];
  printf("%d in %u of %u threads\n", results[0], same, threads);
}
