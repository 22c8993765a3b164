// DXIL does not say which format a typed UAV has, and may read all four components of one.
//
// RUN: gputoken dxc -T cs_6_0 %s -Fo %t.dxil
// RUN: gputoken run --checked %t.dxil --print=4 --size=u0=1x1 --values=u0=1,2,3,4 --values=u1=10,20,30,40 \
// RUN:   --format=u1=rgba32ui | FileCheck %s
// CHECK: u0: 14 23 32 41
// CHECK: u1: 40 30 20 10
RWTexture2D<uint4> Image : register(u0);
RWBuffer<uint4> Texels : register(u1);

[numthreads(1, 1, 1)]
void main(uint2 at : SV_DispatchThreadID) {
  Image[at] = Image[at].wzyx + Texels[at.x];
  Texels[at.x] = Texels[at.x].wzyx;
}
