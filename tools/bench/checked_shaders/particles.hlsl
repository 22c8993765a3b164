// One step of particles that four attractors pull. One that has grown old starts again at an emitter.
#include "frame.hlsli"

struct Particle {
  float3 position;
  float age;
  float3 velocity;
  float mass;
};

StructuredBuffer<Particle> Before : register(t1);
RWStructuredBuffer<Particle> After : register(u2);
StructuredBuffer<Particle> Emitters : register(t3);
static const float STEP = 1.0 / 60;

[numthreads(256, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  if (id.x >= count)
    return;
  Particle particle = Before[id.x];
  for (uint n = 0; n < 4; n++) {
    float3 way = numbers[n].xyz - particle.position;
    particle.velocity += STEP * numbers[n].w * way / (dot(way, way) + particle.mass + 1);
  }
  particle.position += STEP * particle.velocity;
  particle.age += STEP;
  if (particle.age > 1)
    particle = Emitters[id.x % 16];
  After[id.x] = particle;
}
