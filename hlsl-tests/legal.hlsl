// A legal shader comes out as plain Clang writes it, less the 8-bit copy of a resource's name in
// SPIR-V, and a token folds to 32 bits.
// DEFINE: %{plain} = clang --driver-mode=dxc --no-default-config -Xclang -isystem -Xclang %build/lib/gputoken/directx/include -T cs_6_5 -Vd -Xclang -falloc-token-max=4294967295
// RUN: %{plain} -Xclang -load -Xclang %build/lib/gputoken/directx/DirectX.so %s -Fo %t.plain
// RUN: %dxc -T cs_6_5 -Vd %s -Fo %t.ours
// RUN: diff -I "shader hash" <(dxc -dumpbin %t.plain) <(dxc -dumpbin %t.ours)
// RUN: %{plain} -spirv -fspv-target-env=vulkan1.3 -fspv-extension=DXC %s -Fo %t.plain
// RUN: %dxc /T cs_6_5 /nologo /WX -spirv %s /Fo %t.ours
// RUN: diff <(spirv-dis %t.plain | grep -v 'Int8\|uchar\|%_str\b') <(spirv-dis %t.ours)
// RUN: %shaders %s --flag=-DTOKEN
//   A: 521962389 1 2 3 4 5 6 7
RWStructuredBuffer<uint> A : register(u0);

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
  A[id.x] = id.x;
#ifdef TOKEN
  if (id.x == 0)
    A[0] = uint(__builtin_infer_alloc_token(sizeof(int)));
#endif
}
