// With -fspv-debug=vulkan, DXC may leave debug information after a function's last return.
//
// RUN: glslangValidator --quiet -gV -V %s -o %t.spv && spirv-dis --raw-id %t.spv > %t.text
// RUN: void=$(awk '/OpTypeVoid/ { print $1 }' %t.text) && set=$(awk '/NonSemantic.Shader/ { print $1 }' %t.text) && \
// RUN:   sed "s/OpReturn$/&\n%%last = OpExtInst $void $set DebugNoScope/" %t.text | \
// RUN:   spirv-as --target-env vulkan1.0 - -o %t.spv
// RUN: exits 1 gputoken run --checked %t.spv --size=u0=12 2>&1 | FileCheck %s
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { uint results[]; };

void main() {
  // CHECK: debug-scope.comp:[[@LINE+1]]: error: access past the end
  results[gl_LocalInvocationIndex] = 1;
}
