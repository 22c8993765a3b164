// Types from debug information get the tokens that Clang's own types get.
// RUN: for level in 0 1; do \
// RUN:   clang -g -O$level -S -emit-llvm %s -o - | gputoken instrument --all-functions --manifest=%t.debug - -o /dev/null && \
// RUN:   jq -c '[.tokens[] | [.token, .types]]' %t.debug > %t.$level || exit; done
// RUN: gputoken cc --manifest=%t.clang -- -fsanitize=alloc-token -c %s -o %t.o
// RUN: jq -c '[.tokens[] | [.token, .types]]' %t.clang | tee %t.expected | FileCheck %s
// RUN: diff %t.0 %t.expected && diff %t.1 %t.expected
// CHECK: ["geo::Mesh"]{{.*}}["geo::Mesh::Face"]{{.*}}["Plain"]{{.*}}["unsigned int"]{{.*}}["geo::Mesh *"]{{.*}}["Box<float>"]{{.*}}["Derived"]
#include <cstdint>
#include <cstdlib>

namespace geo {
struct Mesh {
  struct Face {
    static int *pool;
    int corners[3];
  } *faces[2];
};
} // namespace geo
typedef struct {
  uintptr_t address;
} Plain;
template <typename T> struct Box {
  T value;
};
struct Derived : geo::Mesh {};

void keep(const void *);

Derived *make() {
  auto *mesh = new geo::Mesh;
  auto *face = new geo::Mesh::Face;
  auto *plain = (Plain *)malloc(sizeof(Plain));
  const uint32_t *counts = (uint32_t *)calloc(4, sizeof(uint32_t));
  auto **meshes = new geo::Mesh *[4];
  auto *box = new Box<float>;
  keep(mesh), keep(face), keep(plain), keep(counts), keep(meshes), keep(box);
  return new Derived;
}
