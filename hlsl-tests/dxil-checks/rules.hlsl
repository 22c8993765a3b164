// The script that holds checked shaders to the back end's rules notices a derivative under a new
// branch, in both forms, and a choice between handles.
//
// RUN: dxc -T ps_6_0 %s -Fc %t.plain && dxc -T ps_6_0 -DGUARDED %s -Fc %t.guarded
// RUN: not %back_end_rules %t.plain %t.guarded 2>&1 | grep 'moved.*sample'
// RUN: sed 's/= phi float/= phi %%dx.types.Handle/' %t.guarded > %t.choosing
// RUN: not %back_end_rules %t.guarded %t.choosing 2>&1 | grep 'choose between handles'
// RUN: listing() { glslangValidator --quiet -D -V -S frag -e main "$@" %s -o %t.spv && spirv-dis %t.spv; }
// RUN: listing > %t.plain && listing -DGUARDED > %t.guarded
// RUN: not %back_end_rules %t.plain %t.guarded 2>&1 | grep 'moved.*ImageSampleImplicitLod'
Texture2D<float> Picture : register(t0);
SamplerState Smooth : register(s1);

float4 main(float2 uv : UV) : SV_Target {
  float grey = 0;
#ifdef GUARDED
  [branch] if (uv.x < 1)
#endif
  grey = Picture.Sample(Smooth, uv);
  return grey;
}
