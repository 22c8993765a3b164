"""run_ptx.py PROGRAM [ARGS]: runs a CUDA program on the stand-ins, with its real device code.

That is the PTX in the program itself, so it must be built with -Xfatbin=-compress=false. All of it
becomes one library, which nothing else may complete: a call of CUDA's malloc would not link.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

from ptx_to_c import translate

program = Path(sys.argv[1]).absolute()
sources = []
for index, ptx in enumerate(re.findall(rb"\.version \d[^\0]*", program.read_bytes())):
    sources.append(program.with_suffix(f".{index}.c"))
    sources[-1].write_text(translate(ptx.decode()))
assert sources, "the program has no PTX that can be read"

library = program.with_suffix(".so")
options = ["-w", "-fwrapv", "-shared", "-fPIC", "-Wl,--no-undefined", f"-I{Path(__file__).parent}"]
subprocess.run(["clang", *options, *sources, "-o", library], check=True)
os.execve(program, sys.argv[1:], os.environ | {"STAND_IN_CODE": str(library)})
