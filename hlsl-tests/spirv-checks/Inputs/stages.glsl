// A shader of every stage, each with accesses that need checks. STAGE_name chooses one.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) buffer Far { vec4 values[]; };
layout(binding = 0) readonly buffer Points { vec4 points[]; };
layout(binding = 1) readonly buffer Halves { f16vec4 halves[]; };
layout(binding = 2) uniform texture2D images[4];
layout(binding = 3) uniform sampler samplers[2];
layout(binding = 4) uniform sampler2DMSArray samples;
layout(set = 1, binding = 0) readonly buffer Mesh {
  vec4 corners[8];
  vec4 vertices[];
} meshes[];
layout(push_constant) uniform Frame {
  Far far;
  int pick;
  vec4 offsets[3];
};

vec4 fetch(int i) {
  float weights[3] = {1, 2, pick};
  vec4 sum = points[i] * weights[i] + offsets[i] + vec4(halves[i]) + far.values[i];
  sum += meshes[nonuniformEXT(i)].vertices[pick] + meshes[nonuniformEXT(i)].corners[pick];
  sum += texelFetch(samples, ivec3(i), pick);
  // The loop's header has an access, and so does its continue block.
  for (int j = 0; points[j].x > 0; j += int(points[j].y))
    sum += texelFetch(nonuniformEXT(sampler2D(images[i], samplers[j])), ivec2(j), pick);
  do
    sum *= 2;
  while (points[int(sum.x)].z > 0);
  return sum;
}

#if defined(STAGE_vert)
void main() { gl_Position = fetch(gl_VertexIndex); }

#elif defined(STAGE_tesc)
layout(vertices = 3) out;
void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[pick].gl_Position;
  barrier();
  gl_TessLevelOuter[pick] = fetch(gl_PrimitiveID).x;
}

#elif defined(STAGE_tese)
layout(triangles) in;
void main() { gl_Position = gl_in[pick].gl_Position + fetch(gl_PrimitiveID); }

#elif defined(STAGE_geom)
layout(triangles) in;
layout(points, max_vertices = 1) out;
void main() {
  gl_Position = gl_in[pick].gl_Position + fetch(gl_PrimitiveIDIn);
  EmitVertex();
}

#elif defined(STAGE_frag)
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 target;
void main() {
  vec4 colour = texture(sampler2D(images[pick], samplers[pick]), uv + fetch(pick).xy);
  colour += dFdx(fetch(int(uv.x)));
#ifdef CUT_OUT
  if (colour.a < 0)
    discard;
#endif
#ifdef BLENDED
  target = colour;
#else
  target = vec4(colour.rgb, 1);
#endif
}

#elif defined(STAGE_task) || defined(STAGE_mesh)
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 32) in;
taskPayloadSharedEXT float payload[32];
shared bool flags[32];
#ifdef STAGE_mesh
layout(triangles, max_vertices = 32, max_primitives = 32) out;
#endif
void main() {
  flags[gl_GlobalInvocationID.x] = fetch(pick).x > 0;
  barrier();
#ifdef STAGE_task
  payload[pick] = float(flags[pick]);
  EmitMeshTasksEXT(1, 1, 1);
#else
  SetMeshOutputsEXT(32, 32);
  gl_MeshVerticesEXT[pick].gl_Position = vec4(payload[pick] * float(flags[pick]));
  gl_PrimitiveTriangleIndicesEXT[pick] = uvec3(0, 1, 2);
#endif
}

#else
#extension GL_EXT_ray_tracing : require
layout(binding = 5) uniform accelerationStructureEXT scenes[2];
#if defined(STAGE_rgen)
layout(location = 0) rayPayloadEXT float hits[4];
#elif defined(STAGE_rcall)
layout(location = 0) callableDataInEXT float hits[4];
#elif defined(STAGE_rint)
hitAttributeEXT float hits[4];
#else
layout(location = 0) rayPayloadInEXT float hits[4];
#endif
void main() {
  hits[pick] = fetch(int(gl_LaunchIDEXT.x)).x;
#if defined(STAGE_rgen)
  traceRayEXT(scenes[pick], 0, 255, 0, 1, 0, vec3(0), 0, vec3(1), 1, 0);
#elif defined(STAGE_rahit)
  if (hits[0] > 1)
    ignoreIntersectionEXT;
#endif
}
#endif
