// A NaN or an infinity in each place that a float can be stored.
//
// RUN: %findings %s --checks=nan
// RUN: jq -e '[.errors[] | select(.type == "singles") | .offset] == [3, 6]' %t.json
#version 450
layout(local_size_x = 1) in;
struct Body {
  uint id;
  mat2 turn;
};
layout(binding = 0) buffer Singles { float singles[]; };
layout(binding = 1) buffer Doubles { double doubles[]; };
layout(binding = 2) buffer Bodies { Body bodies[]; };
layout(binding = 3, rgba32f) uniform image2D target;
shared vec3 tile[2];

void main() {
  float zero = singles[0];
  singles[1] = 3e38 + zero;
  singles[2] = uintBitsToFloat(0xffffffffu + uint(zero));
  singles[3] = sqrt(zero - 1);                           // error: nan singles
  doubles[0] = 1e300LF + zero;
  doubles[1] = 1.0LF / zero;                             // error: nan doubles
  bodies[0] = Body(~0u, mat2(zero));
  bodies[1] = Body(0, mat2(1, 2, 3, log(zero)));         // error: nan bodies
  imageStore(target, ivec2(0), vec4(1, 1, -1 / zero, 1)); // error: nan target
  tile[uint(zero)] = normalize(vec3(zero));              // error: nan tile

  // The source asks for an infinity here, but not for a NaN.
  float nearest = uintBitsToFloat(0x7f800000);
  for (uint i = 0; i < uint(zero); i++)
    nearest = min(nearest, singles[i]);
  singles[5] = nearest;
  singles[6] = zero > 0 ? nearest : sqrt(zero - 2);      // error: nan singles
  barrier();
  singles[4] = isnan(tile[0].x) ? 1 : 2;
}
