// Images of each shape, at their last texel and just past it. Sampling is never out of range.
//
// RUN: %findings %s --size=1=8x4 --size=2=8x4 --size=3=8x4x2 --size=4=4x4x3 --size=5=4 --size=6=8x4
// RUN: jq -e 'any(.errors[]; .detail == "the first was at (0, 4), and the size is 8 x 4")' %t.json
#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { vec4 result; };
layout(binding = 1) uniform sampler2D picture;
layout(binding = 2, rgba32f) uniform image2D target;
layout(binding = 3, rgba32f) uniform image2DArray layers;
layout(binding = 4) uniform sampler3D volume;
layout(binding = 5, rgba32f) uniform imageCube sky;
layout(binding = 6, r32ui) uniform uimage2D counts;

void main() {
  int zero = int(gl_WorkGroupID.x);
  vec4 sum = textureLod(picture, vec2(-5, 5), 20);
  sum += texelFetch(picture, ivec2(7, 3 + zero), 0);
  sum += texelFetch(picture, ivec2(zero - 1, 0), 0);                 // warning: overflow picture
  sum += texelFetch(picture, ivec2(3, 1), 1 + zero);
  sum += texelFetch(picture, ivec2(4, 1), 1 + zero);                 // warning: overflow picture
  sum += texelFetch(picture, ivec2(0), 3 + zero);
  sum += texelFetch(picture, ivec2(0), 4 + zero);                    // warning: overflow picture
  sum += texelFetchOffset(picture, ivec2(8, zero), 0, ivec2(-1, 0));
  sum += texelFetchOffset(picture, ivec2(7, zero), 0, ivec2(1, 0));  // warning: overflow picture
  sum += texelFetch(volume, ivec3(3, 3, 2 + zero), 0);
  sum += texelFetch(volume, ivec3(3, 3, 3 + zero), 0);               // warning: overflow volume

  imageStore(target, ivec2(7, 3 + zero), sum);
  imageStore(target, ivec2(0, 4 + zero), sum);       // error: overflow target
  sum += imageLoad(target, ivec2(8, zero));          // warning: overflow target
  imageStore(layers, ivec3(7, 3, 1 + zero), sum);
  imageStore(layers, ivec3(7, 3, 2 + zero), sum);    // error: overflow layers
  imageStore(sky, ivec3(3, 3, 5 + zero), sum);
  imageStore(sky, ivec3(3, 3, 6 + zero), sum);       // error: overflow sky
  imageAtomicAdd(counts, ivec2(7, 3 + zero), 1);
  imageAtomicAdd(counts, ivec2(8, 3 + zero), 1);     // error: overflow counts
  result = sum;
}
