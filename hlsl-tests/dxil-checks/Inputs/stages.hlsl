// A shader of every stage, each with accesses that need checks.
struct Vertex {
  float4 position : SV_Position;
  float2 uv : UV;
};
StructuredBuffer<float4> Points : register(t0);
Texture2D<float4> Images[4] : register(t1);
Texture2DMSArray<float4> Samples : register(t5);
SamplerState Samplers[2] : register(s0);
cbuffer Frame : register(b0) {
  uint pick;
  float4 offsets[3];
}

float4 fetch(uint i) {
  float weights[3] = {1, 2, pick};
  float4 sum = Points[i] * weights[i] + offsets[i] + Samples.Load(int3(i, i, 1), pick);
#if __SHADER_TARGET_MINOR >= 6
  ByteAddressBuffer bytes = ResourceDescriptorHeap[NonUniformResourceIndex(i)];
  sum += bytes.Load<float4>(i);
#endif
  return sum + Images[NonUniformResourceIndex(i)].Load(int3(i, 0, pick));
}

Vertex make(uint i) {
  Vertex v = {fetch(i), float2(i, 0)};
  return v;
}

Vertex vertex(uint i : SV_VertexID) { return make(i); }

float4 pixel(Vertex v) : SV_Target {
  float4 colour = Images[pick].Sample(Samplers[pick], v.uv) + ddx(fetch(v.uv.x));
#ifdef CUT_OUT
  clip(colour.a);
#endif
#ifdef BLENDED
  return colour;
#else
  return float4(colour.rgb, 1);
#endif
}

[maxvertexcount(1)]
void geometry(point Vertex v[1], inout PointStream<Vertex> stream) {
  stream.Append(make(v[0].uv.x));
}

struct Factors {
  float edges[3] : SV_TessFactor;
  float inside : SV_InsideTessFactor;
};

Factors factors(uint i : SV_PrimitiveID) { return (Factors)fetch(i); }

[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")]
[outputcontrolpoints(3)] [patchconstantfunc("factors")]
Vertex hull(InputPatch<Vertex, 3> patch, uint i : SV_OutputControlPointID) {
  return make(patch[i].uv.x);
}

[domain("tri")]
Vertex domain(Factors f, OutputPatch<Vertex, 3> patch) { return make(patch[0].uv.x); }

#if __SHADER_TARGET_MINOR >= 5
struct Meshlets {
  uint count;
  float indices[32];
};
groupshared Meshlets meshlets;
groupshared min16float scratch[32];

[numthreads(32, 1, 1)]
void amplification(uint i : SV_DispatchThreadID) {
  meshlets.count = pick;
  meshlets.indices[i] = fetch(i).x;
  DispatchMesh(1, 1, 1, meshlets);
}

[numthreads(32, 1, 1)] [outputtopology("triangle")]
void mesh(uint i : SV_DispatchThreadID, in payload Meshlets given, out vertices Vertex v[32],
          out indices uint3 triangles[32]) {
  SetMeshOutputCounts(32, 32);
  scratch[i] = (min16float)given.indices[i];
  GroupMemoryBarrierWithGroupSync();
  v[i] = make(scratch[pick]);
  triangles[i] = i;
}
#endif

#if __SHADER_TARGET_STAGE == __SHADER_STAGE_LIBRARY
RaytracingAccelerationStructure Scene : register(t6);
RWTexture2D<float4> Target : register(u0);
struct [raypayload] Payload {
  float hits[4] : read(caller, anyhit) : write(caller, anyhit);
};

[shader("raygeneration")]
void generate() {
  Payload p = (Payload)0;
  RayDesc ray = {float3(0, 0, 0), 0, float3(0, 0, 1), 1};
  TraceRay(Scene, 0, 255, 0, 1, 0, ray, p);
  Target[DispatchRaysIndex().xy] = p.hits[pick];
}

[shader("anyhit")]
void any_hit(inout Payload p, BuiltInTriangleIntersectionAttributes at) {
  p.hits[PrimitiveIndex()] += fetch(InstanceID()).x;
  if (p.hits[0] > 1)
    IgnoreHit();
}

export float4 exported(uint i) { return fetch(i); }
#endif

#if __SHADER_TARGET_STAGE == __SHADER_STAGE_LIBRARY && __SHADER_TARGET_MINOR >= 8
struct Work {
  uint items[8];
};
groupshared uint gathered[8];

[shader("node")] [NodeLaunch("broadcasting")] [NodeDispatchGrid(1, 1, 1)] [numthreads(8, 1, 1)]
void spread(DispatchNodeInputRecord<Work> input, [MaxRecords(1)] NodeOutput<Work> finish,
            uint i : SV_GroupIndex) {
  gathered[i] = input.Get().items[pick];
  Barrier(GROUP_SHARED_MEMORY, GROUP_SCOPE | GROUP_SYNC);
  GroupNodeOutputRecords<Work> output = finish.GetGroupNodeOutputRecords(1);
  output.Get().items[i + pick] = gathered[pick];
  output.OutputComplete();
}

[shader("node")] [NodeLaunch("thread")]
void finish(ThreadNodeInputRecord<Work> input) {
  Target[uint2(pick, 0)] = fetch(input.Get().items[pick]);
}
#endif
