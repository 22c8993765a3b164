"""Fails unless the IR has marked calls, and opt finds each divergent if its argument is.

No call of a function whose name starts with `own` may be marked, since each reads a local variable.
"""

import re
import subprocess
import sys
from pathlib import Path

text = Path(sys.argv[1]).read_text()
marked = set(re.findall(r"^attributes (#\d+) = .*nodivergencesource", text, re.MULTILINE))
probes = 0


def add_probe(call):
    """A use beside the call, which is divergent just when the argument is divergent there."""
    global probes
    if call[2] not in marked:
        return call[0]
    probes += 1
    return f"  %probe{probes} = freeze i32 {call[1]}\n{call[0]}"


text = re.sub(r"(?m)^.*call .*@(?:pure|opaque)\(i32 .*?(\S+)\) (#\d+).*", add_probe, text)
command = ["opt", "-passes=print<uniformity>", "-disable-output"]
verdict = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stderr
wrong = re.findall(r"DIVERGENT: +%probe\d+ = .*\n(?! *DIVERGENT)", verdict)
own = re.findall(r"call .*@(own_\w+)\(.*\) (#\d+)", text)
assert len(own) > 20, "the calls that read locals have gone"
wrong += [name for name, attributes in own if attributes in marked]
print(f"{probes} marks, {len(wrong)} wrong", *wrong[:3], sep="\n")
sys.exit(probes < 20 or len(wrong) > 0)
