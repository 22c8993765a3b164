// RUN: gputoken cc --manifest=%t.json --max-tokens=2 -- --target=amdgcn-amd-amdhsa -nogpulib -c %s -o %t.o
// RUN: jq -c '.collisions[], (.tokens[] | [.token, .types, [.sites[].line]])' %t.json | FileCheck %s
void *malloc(__SIZE_TYPE__);

// CHECK: {"token":"0","types":["int","float"]}
// CHECK-NEXT: ["0",["int","float"],{{\[}}[[@LINE+3]],[[@LINE+4]],[[@LINE+5]]]]
// CHECK-NEXT: ["1",["char *"],{{\[}}[[@LINE+5]]]]
void make(void **out) {
  out[0] = malloc(sizeof(int));
  out[1] = malloc(sizeof(float));
  out[2] = malloc(sizeof(int));
  out[3] = malloc(sizeof(char *));
}
