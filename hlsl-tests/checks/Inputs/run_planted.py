"""Runs the shaders of planted.py on lavapipe, as DXIL from DXC or as SPIR-V from glslang.

With `--flag=-spirv`, SPIR-V is DXC's instead, which needs a DXC that can write it.

A correct shader must leave the same words with and without checks, and get no report. One with a
bug must get just that finding, with its name and lines.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from planted import Finding, Shader, generate

GLSLANG = "glslangValidator -g -D -V -S comp -e main --target-env vulkan1.1 --auto-map-bindings"
ALL_WORDS = "--print=1000000"


class Failure(Exception):
    pass


def tool(*command: str | Path, status: int = 0) -> str:
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    if done.returncode != status:
        words = " ".join(map(str, command))
        raise Failure(f"{words} exits with {done.returncode}:\n{done.stderr or done.stdout}")
    return done.stdout


def compile_shader(shader: Shader, out: Path, flags: list[str]) -> None:
    source = out.with_suffix(".hlsl")
    source.write_text(shader.source)
    if out.suffix == ".dxil":
        tool("dxc", "-T", "cs_6_2", "-Zi", "-Qembed_debug", *flags, source, "-Fo", out)
    elif "-spirv" in flags:
        tool("dxc", "-T", "cs_6_2", "-fspv-debug=line", *flags, source, "-Fo", out)
    else:
        tool(*GLSLANG.split(), *flags, source, "-o", out)


def name_of(row: dict[str, str], bug: Finding | None, compiled: Path) -> str:
    """glslang loses the name of a local array as it inlines, and the report then has its id."""
    if (
        bug
        and row["type"].startswith("%")
        and f"{bug.name}\0".encode() not in compiled.read_bytes()
    ):
        return bug.name
    return row["type"]


def run_checked(shader: Shader, compiled: Path) -> str:
    """Gives the words that it leaves."""
    report = compiled.with_suffix(".json")
    options = [*shader.options, ALL_WORDS, "--checks=all", f"--report={report}"]
    has_error = shader.bug is not None and not shader.bug.is_warning
    words = tool("gputoken", "run", *options, compiled, status=has_error)
    found = {
        Finding(
            row["kind"],
            name_of(row, shader.bug, compiled),
            row.get("severity") == "warning",
            frozenset({row["line"], row.get("other", row)["line"]}),
        )
        for row in json.loads(report.read_text()).get("errors", [])
    }
    if found != ({shader.bug} if shader.bug else set()):
        raise Failure(f"the report has {found or 'nothing'}, and the bug is {shader.bug}")
    return words


def try_shader(seed: int, has_bug: bool, form: str, flags: list[str], folder: Path) -> bool:
    shader = generate(seed, has_bug)
    compiled = folder / f"{seed}-{'buggy' if has_bug else 'correct'}.{form}"
    try:
        compile_shader(shader, compiled, flags)
        words = run_checked(shader, compiled)
        if not has_bug and words != tool("gputoken", "run", *shader.options, ALL_WORDS, compiled):
            raise Failure("it leaves other words with checks than without")
    except Failure as failure:
        print(f"{compiled.name}: {failure}", flush=True)
        return False
    return True


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("form", choices=["dxil", "spv"])
    for version in ("correct", "buggy"):
        parser.add_argument(
            f"--{version}", type=int, nargs=2, default=(0, 0), metavar=("FIRST", "END")
        )
    parser.add_argument("--flag", action="append", default=[], help="for the compiler")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the shaders")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()

    has_failed = False
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = options.keep or Path(scratch)
        for version in ("correct", "buggy"):
            jobs = [
                pool.submit(
                    try_shader, seed, version == "buggy", options.form, options.flag, folder
                )
                for seed in range(*getattr(options, version))
            ]
            passed = sum(job.result() for job in jobs)
            print(f"{version}: {passed} of {len(jobs)}")
            has_failed |= passed < len(jobs)
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
