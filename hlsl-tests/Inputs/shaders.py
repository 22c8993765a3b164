"""Compiles compute shaders to DXIL and SPIR-V, validates them, and runs both on lavapipe.

A shader says what it must leave in lines such as "//   A: 1 2 3 4 5 6 7 8", and gives a
constant buffer its words in one such as "//   b4 holds 1 2". A line such as
"//   run with --size=t5=1x1" has more options for `gputoken run`.
"""

# Only some of these functions are annotated.
# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs

import argparse
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import generate

ZEROS = "0 0 0 0 0 0 0 0"

Command = list[str | Path]
# It takes the options that choose a target, the source and the output.
Compiler = Callable[[list[str], Path, Path], object]
Check = Callable[[Compiler, Path, Path], object]


class Failure(Exception):
    pass


def tool(*command: str | Path) -> bytes:
    try:
        done = subprocess.run(command, capture_output=True, timeout=120)
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{command[0]} hangs") from error
    if done.returncode:
        message = done.stderr.decode(errors="replace")[:2000]
        raise Failure(f"{command[0]} exits with {done.returncode}: {message}")
    return done.stdout


def input_options(compiled: Path, source: Path) -> list[str]:
    lines = re.findall(r"^//\s+run with (.*)$", source.read_text(), re.MULTILINE)
    options = " ".join(lines).split()
    for register, words in re.findall(r"^//\s+(b\d) holds (.*)$", source.read_text(), re.MULTILINE):
        path = Path(f"{compiled}.{register}")
        path.write_bytes(
            b"".join(struct.pack("<I", int(n)) for n in words.split()).ljust(256, b"\0")
        )
        options.append(f"--input={register}={path}")
    return options


def check_values(compiled: Path, source: Path) -> None:
    """A is register u0, and so on. A buffer that the shader never uses stays zero."""
    expected = dict(re.findall(r"^//\s+([A-H]): ([\d ]+)$", source.read_text(), re.MULTILINE))
    inputs = input_options(compiled, source)
    printed = tool("gputoken", "run", "--heap-size=1M", "--print=8", *inputs, compiled).decode()
    rows = re.findall(r"^u?(\d): (.*)$", printed, re.MULTILINE)
    left = {"ABCDEFGHIJ"[int(number)]: words for number, words in rows}
    if not expected or any(left.get(name, ZEROS) != words for name, words in expected.items()):
        raise Failure(f"it leaves {left}, not {expected}")


def clang_for(build: Path, profile: list[str]) -> Command:
    clang: Command = ["clang", "--driver-mode=dxc", "--no-default-config", *profile]
    for option, name in [("-isystem", "include"), ("-load", "DirectX.so")]:
        if (part := build / "lib" / "gputoken" / "directx" / name).exists():
            clang += ["-Xclang", option, "-Xclang", part]
    return clang


def by_driver(*command: str | Path) -> Compiler:
    return lambda target, source, out: tool(*command, *target, source, "-Fo", out)


def by_llc(build: Path, clang: Command) -> Compiler:
    llc: Command = ["llc", "-filetype=obj", "-disable-machine-cse", "-disable-lsr"]
    if b" dxil " not in tool("llc", "--version"):
        llc += ["-load", build / "lib" / "gputoken" / "directx" / "DirectX.so"]

    def compile_shader(target: list[str], source: Path, out: Path) -> None:
        Path(f"{out}.in.ll").write_bytes(tool(*clang, *target, "-Xclang", "-emit-llvm", source))
        tool("gputoken", "instrument", "-S", f"{out}.in.ll", "-o", f"{out}.ll")
        tool(*llc, f"{out}.ll", "-o", out)

    return compile_shader


def as_spirv(compiler: Compiler, source: Path, out: Path) -> None:
    compiler(["-spirv", "-fspv-target-env=vulkan1.3"], source, out)
    tool("spirv-val", "--target-env", "vulkan1.3", "--scalar-block-layout", out)
    check_values(out, source)


def as_valid_dxil(compiler: Compiler, source: Path, out: Path) -> None:
    compiler(["-Vd"], source, out)
    tool("dxv", out, "-o", out)


def as_dxil(compiler: Compiler, source: Path, out: Path) -> None:
    as_valid_dxil(compiler, source, out)
    check_values(out, source)


def routes(options: argparse.Namespace) -> dict[str, tuple[Check, Compiler]]:
    profile = ["-T", "cs_6_5", "-E", "main", *options.flag]
    clang = clang_for(options.build, profile)
    if options.peers:
        return {
            "Clang to DXIL": (as_valid_dxil, by_driver(*clang)),
            "Clang to SPIR-V": (as_spirv, by_driver(*clang)),
            "DXC": (lambda dxc, source, out: dxc([], source, out), by_driver("dxc", *profile)),
        }
    ours = by_driver("gputoken", "dxc", "--compiler=clang", "--", *profile)
    if options.llc:
        ours = by_llc(options.build, clang)
    return {"gputoken to DXIL": (as_dxil, ours), "gputoken to SPIR-V": (as_spirv, ours)}


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="*", type=Path)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--seeds", type=int, nargs=2, default=(0, 0), metavar=("FIRST", "END"))
    parser.add_argument("--grammar", choices=generate.GRAMMARS, default="choices")
    parser.add_argument("--resources", choices=generate.RESOURCES, default="structured")
    parser.add_argument("--only", default="", help="take only the routes with this in their name")
    parser.add_argument("--why", action="store_true", help="with --peers, print the failures")
    parser.add_argument("--peers", action="store_true", help="count plain Clang's and DXC's")
    parser.add_argument("--llc", action="store_true", help="leave code generation to llc")
    parser.add_argument("--flag", action="append", default=[])
    options = parser.parse_args()
    ways = {name: way for name, way in routes(options).items() if options.only in name}
    assert ways, "--only names no route"

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["TMPDIR"] = scratch
        sources = list(options.sources)
        for seed in range(*options.seeds):
            sources.append(Path(scratch, f"seed-{seed}.hlsl"))
            text = generate.shader(seed, options.grammar)
            sources[-1].write_text(generate.with_resources(text, options.resources))

        def succeeds(job: tuple[Path, str]) -> str | None:
            source, name = job
            suffix = "spv" if "SPIR-V" in name else "dxil"
            try:
                ways[name][0](
                    ways[name][1], source, Path(scratch, f"{source.stem} {name}.{suffix}")
                )
            except Failure as failure:
                if options.why or not options.peers:
                    print(f"{source.name}, {name}: {failure}", flush=True)
                return None
            return name

        jobs = [(source, name) for source in sources for name in ways]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            counts = Counter(pool.map(succeeds, jobs))
    for name in ways:
        print(f"{name}: {counts[name]} of {len(sources)}")
    return bool(counts[None]) and not options.peers


if __name__ == "__main__":
    sys.exit(main())
