// An engine's three shaders share one check buffer for three frames, under the validation layer. One
// comes from Clang through `dxc --checked`, and two from glslang through `instrument`. The same
// source as DXIL lies among them, for the same engine under Direct3D 12.
//
// RUN: rm -rf %t && mkdir -p %t/'my shaders'/more && cd %t && cp %s engine.hlsl
// RUN: glslang() { glslangValidator -g -D -V -S comp -e $1 --target-env vulkan1.1 engine.hlsl -o $1.spv; }
// RUN: for name in spill peek; do glslang $name; gputoken instrument --checked $name.spv -o 'my shaders'/$name.spv; done
// RUN: gputoken dxc --checked --compiler=clang -T cs_6_5 -spirv -E fill engine.hlsl -Fo 'my shaders'/more/fill.spv
// RUN: for name in spill peek; do gputoken dxc --checked -T cs_6_0 -E $name engine.hlsl -Fo 'my shaders'/$name.dxil; done
//
// DEFINE: %{engine} = env GPUTOKEN_REPORT=report.json %build/shader-tools/checked-engine
// RUN: exits 1 %validated %{engine} 'my shaders' 3 'my shaders'/{more/fill,peek,spill}.spv > out 2> err
// RUN: cat out err | FileCheck %s
// CHECK-COUNT-2: errors so far: 1
// CHECK: gputoken: this report is in report.json
//
// Polls and the finish write one file between them. It outlives an engine that is killed.
// RUN: GPUTOKEN_REPORT=d3d12/ exits 1 with-vkd3d %build/shader-tools/checked-engine-d3d12 \
// RUN:   'my shaders' 3 'my shaders'/{peek,spill}.dxil | grep -c 'errors so far: 1' | grep -x 2
// RUN: ls d3d12 | count 1 && gputoken report d3d12 | FileCheck %s --check-prefix=REPORT
// RUN: GPUTOKEN_REPORT=killed.json %build/shader-tools/checked-engine 'my shaders' 1000000 'my shaders'/spill.spv > out & \
// RUN:   while [ ! -e killed.json ] && kill -0 $!; do sleep 0.1; done; kill -KILL $!
// RUN: exits 1 gputoken report --fail-on=error killed.json
// RUN: GPUTOKEN_REPORT=/dev/stdout exits 1 %build/shader-tools/checked-engine 'my shaders' 3 'my shaders'/spill.spv \
// RUN:   | grep '"errors"' | count 1
//
// The report is the one that HIP programs write.
// RUN: gputoken report report.json | FileCheck %s --check-prefix=REPORT
// RUN: exits 1 gputoken report --fail-on=error report.json --sarif=found.sarif
// RUN: jq -e '[.runs[0].results[] | [.ruleId, .level, .locations[0].physicalLocation.region.startLine]] | sort \
// RUN:   == [["overflow", "error", %(line+31)], ["overflow", "warning", %(line+23)]]' found.sarif
// RUN: gputoken report report.json --html=page.html && grep -F 'Words[i + 8] = i;' page.html
//
// A warning fails nothing unless it is asked to, and the settings can silence it.
// RUN: %{engine} 'my shaders' 1 'my shaders'/peek.spv
// RUN: gputoken report --fail-on=error report.json && exits 1 gputoken report --fail-on=warning report.json
// RUN: echo '{"format": 1, "silence_reads": [{"prefix": "Wor"}]}' > settings.json && mkdir quiet
// RUN: gputoken instrument --checked --settings=settings.json --check-space=1 peek.spv -o quiet/peek.spv
// RUN: %{engine} quiet 1 quiet/peek.spv 2>&1 | grep "reads of 'Words'.*the settings silence them"
// RUN: gputoken report --fail-on=warning report.json
//
// RUN: mkdir empty && not %{engine} empty 1 peek.spv 2>&1 | grep 'empty: no shader there was built with --checked'
// RUN: not with-vkd3d %build/shader-tools/checked-engine-d3d12 quiet 1 peek.dxil 2>&1 | grep 'quiet: no shader there .* as dxil'
// RUN: not %{engine} nowhere 1 peek.spv 2>&1 | grep 'nowhere: No such file'
// RUN: rm quiet/*.json && exits 2 gputoken run quiet/peek.spv 2>&1 | grep 'peek.spv.gputoken.json: error: this file is missing'
RWStructuredBuffer<uint> Words : register(u0);

[numthreads(64, 1, 1)]
void fill(uint i : SV_GroupIndex) { Words[i] = i; }

[numthreads(64, 1, 1)]
void peek(uint i : SV_GroupIndex) {
  // REPORT-DAG: engine.hlsl:[[@LINE+1]]: warning: access past the end of the resource 'Words', 3 times
  uint next = Words[i + 1];
  if (next == 1000)
    Words[i] = 0;
}

[numthreads(64, 1, 1)]
void spill(uint i : SV_GroupIndex) {
  // REPORT-DAG: engine.hlsl:[[@LINE+1]]: error: access past the end of the resource 'Words', 24 times
  Words[i + 8] = i;
}
