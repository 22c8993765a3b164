// checked_speed.c fills the constant buffer in this way. Every other word that it gives is a float
// from 0 to 1.
cbuffer Frame : register(b0) {
  uint2 size; // of the textures
  uint count; // of the threads
  uint radius;
  float4 numbers[8];
};
