import platform
import shlex
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tools" / "lit"))
from common import configure

configure(config, lit_config, "amdgpu", Path(__file__).parent)
# Some inputs are objects for one kind of host.
config.available_features.add(platform.machine())
# Most programs here would take longer to optimize than to run.
config.environment["GPUTOKEN_SIMULATOR_QUICK_START"] = "1"
# A loader that knows nothing of gputoken, on the simulator's HIP.
SIMULATOR = "%build/lib/gputoken/simulator"
PLAIN_HIP = (
    "-D__HIP_PLATFORM_AMD__ -isystem %rocm/include"
    f" -L{SIMULATOR} -Wl,-rpath,{SIMULATOR} -lamdhip64 -fuse-ld=lld"
)
LOADER = f"clang {shlex.quote(str(Path(__file__).parent))}/Inputs/loader.c {PLAIN_HIP}"
config.substitutions[:0] = [
    ("%make-loader", LOADER),
    ("%device", "--offload-device-only --no-gpu-bundle-output"),
    ("%plain-hip", PLAIN_HIP),
    ("%libraries", "-isystem %build/deps/rocm-libraries/include"),
    ("%run", "gputoken run --simulate"),
]
