"""What the lit suites share.

Parameters: build=FOLDER; llc=PATH and dxc=PATH, programs to test in place of the usual ones;
long=1, to run the tests that build gputoken again.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import lit.formats

ROOT = Path(__file__).parents[2]


def wrap_named_programs(params: dict[str, str], folder: Path) -> None:
    """Fills a folder for the front of PATH. A DXC brings the validator and assembler beside it."""
    programs = {name: Path(params[name]).absolute() for name in ("llc", "dxc") if name in params}
    for name in ("dxv", "dxa"):
        if "dxc" in programs and programs["dxc"].with_name(name).exists():
            programs[name] = programs["dxc"].with_name(name)
    # The one on PATH may be a version manager's script, which is slow to start.
    programs["python3"] = Path(sys.executable)
    folder.mkdir(parents=True)
    for name, program in programs.items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.quote(str(program))} "$@"\n')
        (folder / name).chmod(0o755)


def use_sanitizers(config: Any, runtime: str) -> None:
    """The runtime is preloaded into every program, and most are not ours, so leaks are ignored."""
    config.available_features.add("sanitizers")
    config.environment["LD_PRELOAD"] = runtime
    config.environment["ASAN_OPTIONS"] = (
        "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0"
        ":alloc_dealloc_mismatch=0:allocator_may_return_null=1:malloc_context_size=0"
        ":detect_stack_use_after_return=0:quarantine_size_mb=16:exitcode=99"
        f":suppressions='{Path(__file__).with_name('asan.supp')}'"
    )
    config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1:exitcode=99"


def find_cuda(config: Any) -> None:
    """It is where Clang says, since the ptxas on PATH may be a wrapper or a link."""
    said = subprocess.run(
        ["clang", "-v"],
        env={"PATH": config.environment["PATH"]},
        capture_output=True,
        text=True,
        check=True,
    )
    if found := re.search("Found CUDA installation: (.*), version", said.stderr):
        config.available_features.add("cuda")
        if Path(found[1], "lib64", "libnvrtc.so").exists():
            config.available_features.add("nvrtc")
        config.substitutions.append(("%cuda", shlex.quote(found[1])))


def configure(config: Any, lit_config: Any, name: str, folder: Path) -> None:
    """Sets up the suite in `folder`, with gputoken and LLVM's tools on its path."""
    build = Path(lit_config.params.get("build", ROOT / "build")).resolve()
    settings = json.loads((build / "lit.json").read_text())
    rocm = settings["rocm"]
    named = build / "lit" / f"{name}-programs"
    shutil.rmtree(named, ignore_errors=True)
    wrap_named_programs(lit_config.params, named)
    if settings["asan"]:
        use_sanitizers(config, settings["asan"])
    config.available_features.add(f"llvm-{settings['llvm']}")
    if "long" in lit_config.params:
        config.available_features.add("long")

    config.name = name
    config.test_format = lit.formats.ShTest(execute_external=True)
    config.suffixes = [".ll", ".c", ".cpp", ".cl", ".cu", ".hip", ".hlsl", ".test"]
    config.excludes = ["Inputs"]
    config.test_source_root = str(folder)
    config.test_exec_root = str(build / "lit" / name)
    path = [named, build / "bin", *settings["tools"].split(";"), build / "deps" / "bin"]
    path += [build / "deps" / "spirv-tools" / "bin", Path(__file__).parent, os.environ["PATH"]]
    config.environment["PATH"] = os.pathsep.join(map(str, path))
    find_cuda(config)
    if "VK_ICD_FILENAMES" in os.environ:
        config.environment["VK_ICD_FILENAMES"] = os.environ["VK_ICD_FILENAMES"]
    config.substitutions += [
        (key, shlex.quote(str(value)))
        for key, value in [
            ("%plugin", build / "lib" / "gputoken-plugin.so"),
            ("%build", build),
            ("%rocm", rocm),
            ("%llvm", settings["llvm"]),
            ("%root", ROOT),
            ("%python", sys.executable),
        ]
    ]
    # lit does not quote its own paths, and a checkout's may have a space.
    config.substitutions += [(key, f'"{key}"') for key in ("%s", "%S", "%t")]
