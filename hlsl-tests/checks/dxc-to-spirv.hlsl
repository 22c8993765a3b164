// What a DXC that writes SPIR-V needs of us. The one in these tests cannot write it.
//
// It refuses any static assertion.
// RUN: dxc -T cs_6_5 -ast-dump -I %build/include -D__spirv__ -DGPUTOKEN_CHECK_SPACE=7 \
// RUN:   -DGPUTOKEN_CHECK_REGISTER=0 -DGPUTOKEN_CHECKED=1 %s > %t.tree 2> /dev/null
// RUN: FileCheck %s --implicit-check-not=StaticAssertDecl < %t.tree
// CHECK: NamespaceDecl {{.*}} recording
// CHECK: FunctionDecl {{.*}} main
//
// It crashes if it is asked for the syntax tree with debug information, and may refuse the columns in
// its own. A stand-in does both, and else gives glslang's module.
// RUN: rm -rf %t && mkdir %t && cp %S/Inputs/dxc-to-spirv %t/dxc
// RUN: echo '[numthreads(1, 1, 1)] void main() {}' > %t/empty.hlsl
// RUN: glslangValidator --quiet -D -V -S comp -e main %t/empty.hlsl -o %t/module.spv
// RUN: env PATH="%t:$PATH" gputoken dxc --checked -T cs_6_5 -spirv -Zi -fspv-debug=vulkan-with-source %s -Fo %t/out.spv
// RUN: test -e %t/dumped && test -e %t/out.spv.gputoken.json
#include "gputoken.hlsli"

struct Spark {
  float age;
};
GPUTOKEN_TYPE_ID(Spark, 1);

[numthreads(1, 1, 1)]
void main() {
  GPUTOKEN_ASSERT(gputoken::alloc<Spark>().valid());
}
