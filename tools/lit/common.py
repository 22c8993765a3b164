"""What the lit suites share. ctest passes the parameters; see cmake/Lit.cmake."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

import lit.formats


def configure(config: Any, lit_config: Any, name: str, folder: Path) -> None:
    """Sets up the suite in `folder`, with gputoken and LLVM's tools on its path."""
    build = Path(lit_config.params.get("build", Path(__file__).parents[2] / "build")).resolve()
    llvm = lit_config.params.get("llvm", "/usr/lib/llvm-22/bin")
    rocm = lit_config.params.get("rocm", str(build / "deps" / "rocm"))

    config.name = name
    config.test_format = lit.formats.ShTest(execute_external=True)
    config.suffixes = [".ll", ".c", ".cpp", ".cl", ".cu", ".hip", ".hlsl", ".test"]
    config.excludes = ["Inputs"]
    config.test_source_root = str(folder)
    config.test_exec_root = str(build / "lit" / name)
    path = [build / "bin", llvm, build / "deps" / "bin", Path(__file__).parent, os.environ["PATH"]]
    config.environment["PATH"] = os.pathsep.join(map(str, path))
    if "VK_ICD_FILENAMES" in os.environ:
        config.environment["VK_ICD_FILENAMES"] = os.environ["VK_ICD_FILENAMES"]
    config.substitutions += [
        (key, shlex.quote(str(value)))
        for key, value in [
            ("%plugin", build / "lib" / "gputoken-plugin.so"),
            ("%build", build),
            ("%rocm", rocm),
            ("%root", Path(__file__).parents[2]),
            ("%python", sys.executable),
        ]
    ]
    # lit does not quote its own paths, and a checkout's may have a space.
    config.substitutions += [(key, f'"{key}"') for key in ("%s", "%S", "%t")]
