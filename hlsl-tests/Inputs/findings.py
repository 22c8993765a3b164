#!/usr/bin/env python3
"""findings.py REPORT SHADER [--checks=LIST] [--forms=LIST] [RUN-OPTIONS] [-- DXC-OPTIONS]

Compiles a shader, adds checks, has the real validator judge the result, and runs that. It saves the
report, and fails unless that has exactly what the shader's comments say:

    a[i] = 0;  // error: KIND NAME, or warning: KIND NAME; a NAME of * stands for any
    x = a[j];  // with the line above, which makes the two lines one race
    // prints: a line that the run must print

With DXC-OPTIONS the shader becomes DXIL. Else it is tried in each form that glslang can give it.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

# The first has OpLine and the oldest kind of buffer, and the second has NonSemantic lines.
GLSLANG_OPTIONS = {
    "old": ["-g", "--target-env", "vulkan1.0"],
    "recent": ["-gV", "--target-env", "vulkan1.2"],
    "optimized": ["-g", "--target-env", "vulkan1.1"],
}


class Finding(NamedTuple):
    severity: str
    kind: str
    name: str
    lines: frozenset[int]


def expected_in(source: str) -> set[Finding]:
    lines = [*source.splitlines(), ""]
    findings = set()
    for number, line in enumerate(lines, 1):
        if comment := re.search(r"// (error|warning): (\w+) (\S+)$", line):
            others = {number + 1} if "// with the line above" in lines[number] else set()
            findings.add(Finding(comment[1], comment[2], comment[3], frozenset({number, *others})))
    return findings


def finding_of(row: dict[str, Any], expected: set[Finding]) -> Finding:
    lines = frozenset({row["line"], row.get("other", row)["line"]})
    finding = Finding(row.get("severity", "error"), row["kind"], row["type"], lines)
    nameless = finding._replace(name="*")
    return nameless if nameless in expected else finding


def run(source: str, shader: Path, report: Path, options: list[str]) -> None:
    report.unlink(missing_ok=True)
    command = ["gputoken", "run", f"--report={report}", str(shader), *options]
    result = subprocess.run(command, check=False, stdout=subprocess.PIPE, text=True)
    print(result.stdout, end="")
    if not report.exists():
        sys.exit(f"{shader.name}: it did not run")
    expected = expected_in(source)
    found = {finding_of(row, expected) for row in json.loads(report.read_text())["errors"]}
    if found != expected:
        sys.exit(f"{shader.name}\nmissed: {expected - found}\nfalse: {found - expected}")
    if result.returncode != any(finding.severity == "error" for finding in expected):
        sys.exit(f"{shader.name}: the status was {result.returncode}")
    for line in re.findall(r"^ *// prints: (.*)", source, re.MULTILINE):
        if line not in result.stdout.splitlines():
            sys.exit(f"{shader.name}: it did not print '{line}'")


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def compile_to_spirv(shader: Path, form: str, module: Path) -> None:
    language = ["-D", "-S", "comp", "-e", "main"] if shader.suffix == ".hlsl" else []
    call("glslangValidator", "--quiet", *language, *GLSLANG_OPTIONS[form], shader, "-o", module)
    if form == "optimized":
        call("spirv-opt", "-O", module, "-o", module)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False)
    parser.add_argument("report", type=Path)
    parser.add_argument("shader", type=Path)
    parser.add_argument("--forms", default=",".join(GLSLANG_OPTIONS))
    for name in ("--checks", "--settings"):
        parser.add_argument(name, dest="adding", action="append", type=f"{name}={{}}".format)
    ours = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    given, running = parser.parse_known_args(sys.argv[1:ours])
    for_dxc = sys.argv[ours + 1 :]
    instrument = ["gputoken", "instrument", "--checked", *(given.adding or [])]
    source = given.shader.read_text()
    if for_dxc:
        container = given.report.with_suffix(".dxil")
        call("dxc", "-Zi", "-Qembed_debug", *for_dxc, given.shader, "-Fo", container)
        call(*instrument, container, "-o", container)
        call("dxv", container)
        run(source, container, given.report, running)
        return
    for form in given.forms.split(","):
        module = given.report.with_suffix(f".{form}.spv")
        compile_to_spirv(given.shader, form, module)
        # Some of glslang's debug information is older than a rule of the validator's.
        validate = ["spirv-val", "--target-env", GLSLANG_OPTIONS[form][-1], str(module)]
        was_valid = form != "recent" or subprocess.run(validate, check=False).returncode == 0
        call(*instrument, module, "-o", module)
        if was_valid:
            call(*validate)
        run(source, module, given.report, running)


if __name__ == "__main__":
    main()
