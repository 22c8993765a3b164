// A shader with a barrier for its waves may pass values within each, but not between them.
//
// RUN: %findings %s --checks=races --forms=recent,optimized
// RUN: jq -e '.coverage | any(.name == "races within a wave" and (.checked | not))' %t.json
#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 256) in;
layout(binding = 0) buffer Out { uint results[]; };
shared uint slots[256];

void main() {
  uint thread = gl_SubgroupID * gl_SubgroupSize + gl_SubgroupInvocationID;
  slots[thread] = thread;
  subgroupBarrier();
  uint sum = slots[thread ^ 1];
  barrier();
  slots[thread] = sum + 1;    // error: race slots
  sum += slots[255 - thread]; // with the line above
  results[thread] = sum;
}
