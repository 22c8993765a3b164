import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tools" / "lit"))
from common import configure

configure(config, lit_config, "hlsl", Path(__file__).parent)
config.substitutions[:0] = [
    ("%shaders", f"%python '{Path(__file__).parent}/Inputs/shaders.py' --build=%build"),
    ("%findings", f"%python '{Path(__file__).parent}/Inputs/findings.py' %t.json"),
    ("%back_end_rules", f"%python '{Path(__file__).parent}/Inputs/back_end_rules.py'"),
    ("%frames", "%build/shader-tools/shader-frames"),
    ("%for_vulkan", f"'{Path(__file__).parent}/Inputs/for-vulkan'"),
    ("%validated", f"'{Path(__file__).parent}/Inputs/validated'"),
    ("%dxc", "gputoken dxc --compiler=clang --"),
    ("%opt", "opt -load-pass-plugin=%plugin -disable-verify -disable-upgrade-debug-info"),
]
# Most of a test's time would go on optimizing a shader that runs once.
config.environment["GALLIVM_PERF"] = "nopt"
# This layer of Mesa's only sorts the devices, and costs a seventh of a run.
config.environment["NODEVICE_SELECT"] = "1"
