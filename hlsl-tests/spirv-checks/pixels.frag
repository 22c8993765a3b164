// A pixel shader's helper lanes lie outside the target, and so past the buffer. They record nothing,
// and a derivative of a guarded load is still right.
//
// RUN: %findings %s --checks=nan --pixels=3x1 --values=0=1.0,3.0,7.0 --size=0=12 --size=1=8 --print=2
// RUN: jq -e 'all(.errors[]; .count == 1)' %t.json
// prints: 1: 2 2
#version 450
layout(binding = 0) readonly buffer Heights { float heights[]; };
layout(binding = 1) buffer Slopes { uint slopes[]; };
layout(location = 0) out vec4 colour;

void main() {
  uint x = uint(gl_FragCoord.x);
  float height = heights[x + 3 * uint(gl_FragCoord.y)];
  slopes[x] = uint(dFdxFine(height)); // error: overflow slopes
  colour = vec4(1 / (height - 3));    // error: nan colour
}
