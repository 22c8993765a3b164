#version 450
layout(push_constant) uniform Pushed { uint number; };
layout(set = 1, binding = 2) uniform sampler2D image;
layout(location = 0) in Block {
  vec2 uv;
  mat2 turn;
  vec4 colours[2];
} given;
layout(location = 0) out uvec4 result;

void main() {
  result = uvec4(number, texture(image, given.uv).g,
                 given.turn[1].x + given.turn[0].y + given.colours[1].w + 0.5, 0);
}
