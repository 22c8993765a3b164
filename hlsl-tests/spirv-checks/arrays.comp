// Arrays of resources, shared arrays, local arrays and vectors.
//
// RUN: %findings %s --print=3
// RUN: jq -e '.errors[] | select(.type == "grid") | .offset == 2 and .object_size == 2' %t.json
#version 450
layout(local_size_x = 1) in;
layout(constant_id = 0) const uint LENGTH = 6;
layout(binding = 0) buffer Out { uint results[]; };
layout(binding = 1) buffer Page { uint words[]; } pages[2];
layout(binding = 4) uniform sampler2D images[3];
shared uint tile[8], guard, specialized[LENGTH];
shared uvec2 grid[4][2];

uint pick(uint from[4], uint index) {
  return from[index]; // error: overflow *
}

void main() {
  uint zero = gl_WorkGroupID.x, sum = 0;
  pages[zero + 1].words[0] = 1;
  pages[0].words[0] = 3;
  pages[zero + 2].words[0] = 1; // error: overflow pages
  sum += uint(textureLod(images[zero + 2], vec2(0), 0).x);
  sum += uint(textureLod(images[zero + 3], vec2(0), 0).x); // error: overflow images

  tile[0] = guard = 4;
  tile[zero + 7] = 1;
  tile[zero + 8] = 1;            // error: overflow tile
  atomicAdd(tile[zero - 1], 1);  // error: overflow tile
  specialized[zero + 5] = 1;
  specialized[zero + 6] = 1;     // error: overflow specialized
  grid[zero + 3][zero + 1].y = 1;
  grid[zero][zero + 2].y = 1;    // error: overflow grid

  uint own[4] = uint[](1, 2, 3, zero);
  for (uint i = 0; i < 4; i++)
    sum += own[i];
  for (uint i = 0; i <= 4; i++)
    own[i] = i + zero;           // error: overflow own
  sum += pick(own, zero + 4);

  uvec3 vector = uvec3(sum, 1, 2);
  sum += vector[zero + 2];
  sum += vector[zero + 3];       // error: overflow *
  sum += (vector * sum)[zero + 3]; // error: overflow *

  // None of the stores that failed went to the first element.
  // prints: 0: 3 4 4
  results[0] = pages[0].words[0];
  results[1] = tile[0];
  results[2] = guard;
  results[3] = sum + specialized[zero + 5] + grid[zero + 3][1].y;
}
