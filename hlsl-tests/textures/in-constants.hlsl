// A method of a struct that lies in a constant buffer and has a resource.
// RUN: %dxc -T cs_6_5 %s -Fo %t.dxil && dxc -dumpbin %t.dxil | grep 'call void @dx.op.bufferStore'
struct Target {
  float value;
  RWBuffer<float> values;
  void write(uint i) const { values[i] = value; }
};

cbuffer Constants { Target target; }

[numthreads(4, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) { target.write(id.x); }
