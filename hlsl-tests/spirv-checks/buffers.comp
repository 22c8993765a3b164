// Each kind of buffer, at its last element and just past it.
//
// RUN: %findings %s --size=1=64 --size=2=32 --size=3=40 --size=4=24 --size=5=16 --size=6=16 \
// RUN:   --values=7=1,2,3,4,5,6,7,8,9 --print=6
// RUN: jq -e '.errors[] | select(.type == "cut") | .offset == 4 and .object_size == 4' %t.json
#version 450
layout(local_size_x = 1) in;
struct Item {
  uint key;
  uint parts[3];
};
layout(binding = 0) buffer Out { uint results[]; };
layout(binding = 1) buffer Items { Item items[]; };
layout(binding = 2) buffer Headed {
  uvec4 header;
  uint body[];
} headed;
layout(binding = 3) buffer Fixed { uint four[4], after; };
layout(binding = 4) buffer Cut {
  uvec2 before;
  uint cut[100];
};
layout(binding = 5) buffer Flexible { uint flexible[1]; };
layout(binding = 6, r32ui) uniform uimageBuffer texels;
layout(binding = 7) uniform Table {
  uvec4 rows[2];
  uint next;
} table;

void main() {
  uint zero = gl_WorkGroupID.x;
  items[zero + 3].key = 1;
  items[zero + 4].key = 1;           // error: overflow items
  atomicAdd(items[zero + 4].key, 1); // error: overflow items
  items[zero - 1].key = 1;           // error: overflow items

  // A store past an inner array is dropped, so the next item keeps its key.
  items[1].key = 5;
  items[0].parts[zero + 2] = 1;
  items[0].parts[zero + 3] = 1;      // error: overflow items.parts
  results[0] = items[1].key;

  headed.body[zero + 3] = 1;
  headed.body[zero + 4] = 1;         // error: overflow headed

  after = 6;
  four[zero + 3] = 1;
  four[zero + 4] = 1;                // error: overflow four
  cut[3] = 1;
  cut[4] = 1;                        // error: overflow cut
  flexible[zero + 3] = 7;
  flexible[zero + 4] = 1;            // error: overflow flexible

  imageStore(texels, int(zero) + 3, uvec4(1));
  imageStore(texels, int(zero) + 4, uvec4(1)); // error: overflow texels

  // A read gives what it would without checks, which past a buffer's end is zero.
  results[1] = four[zero + 4];           // warning: overflow four
  results[2] = flexible[zero + 3];
  results[3] = table.rows[zero + 2].x;   // warning: overflow table
  results[4] = items[zero + 1000000].key + 8; // warning: overflow items
  results[5] = imageLoad(texels, int(zero) + 4).x; // warning: overflow texels
  // prints: 0: 5 6 7 9 8 0
}
