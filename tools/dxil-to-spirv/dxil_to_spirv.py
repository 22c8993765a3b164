#!/usr/bin/env python3
"""dxil-to-spirv CONTAINER OUT [READABLE]: makes SPIR-V of DXIL, with vkd3d.

vkd3d 2.1 misreads some valid DXIL. So DXC's own tools take the container apart and put it together
again, and in between that is rewritten. READABLE keeps the container that vkd3d is given.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

PHI = re.compile(r"^  %([\w.]+) = phi (\w+) (.*)$", re.MULTILINE)

ADDRESS = r"\(i32 \d+, %dx.types.Handle (\S+), i32 (\S+), i32 (\S+), "
WIDE_LOAD = re.compile(rf"  %([\w.]+) = call \S+ @dx.op.rawBufferLoad.([fi]64){ADDRESS}.*")
WIDE_STORE = re.compile(rf"  call void @dx.op.rawBufferStore.([fi]64){ADDRESS}(.*?), i8 (\d+).*")
WORDS, HALVES = "%dx.types.ResRet.i32", "%dx.types.splitdouble"
JOINS = {
    "f64": "  %{result} = call double @dx.op.makeDouble.f64(i32 101, i32 %{name}.0, i32 %{name}.1)",
    "i64": """\
  %{name}.low = zext i32 %{name}.0 to i64
  %{name}.high = zext i32 %{name}.1 to i64
  %{name}.shifted = shl i64 %{name}.high, 32
  %{result} = or i64 %{name}.low, %{name}.shifted""",
}
SPLITS = {
    "f64": """\
  %{name} = call %dx.types.splitdouble @dx.op.splitDouble.f64(i32 102, {value})
  %{name}.0 = extractvalue %dx.types.splitdouble %{name}, 0
  %{name}.1 = extractvalue %dx.types.splitdouble %{name}, 1""",
    "i64": """\
  %{name}.0 = trunc {value} to i32
  %{name}.shifted = lshr {value}, 32
  %{name}.1 = trunc i64 %{name}.shifted to i32""",
}
DECLARATIONS = {
    WORDS: f"{WORDS} = type {{ i32, i32, i32, i32, i32 }}",
    HALVES: f"{HALVES} = type {{ i32, i32 }}",
    "makeDouble": "declare double @dx.op.makeDouble.f64(i32, i32, i32) nounwind readnone",
    "splitDouble": f"declare {HALVES} @dx.op.splitDouble.f64(i32, double) nounwind readnone",
    "rawBufferLoad.i32": f"declare {WORDS} @dx.op.rawBufferLoad.i32"
    "(i32, %dx.types.Handle, i32, i32, i8, i32) nounwind readonly",
    "rawBufferStore.i32": "declare void @dx.op.rawBufferStore.i32"
    "(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8, i32) nounwind",
}

# A row of the listing's table of resources, with the resource's ID and its first register.
RESOURCE = re.compile(r"^; .* (T|U|CB|S)(\d+) *[a-z]+(\d+)(?:,space(\d+))? *\w+$", re.MULTILINE)
CLASSES = {"T": 0, "U": 1, "CB": 2, "S": 3}
FROM_BINDING = re.compile(
    r"(%[\w.]+) = call \S+ @dx.op.createHandleFromBinding\(i32 217, \S+ (\{.*?\}|\w+), (.*?)\).*"
)
ANNOTATION = re.compile(r"(%[\w.]+) = call \S+ @dx.op.annotateHandle\(i32 216, \S+ (%[\w.]+),.*")
CREATE_HANDLE = "%dx.types.Handle @dx.op.createHandle"


def run(tool: str, *arguments: str | Path) -> str:
    program = shutil.which(tool) or Path(sys.argv[0]).with_name(tool)
    if not Path(program).exists():
        sys.exit(f"dxil-to-spirv: there is no '{tool}' on PATH; dxc, dxa and dxv come with DXC")
    done = subprocess.run([program, *arguments], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(1)
    return done.stdout.decode("latin-1")


def drop_resource_globals(text: str) -> str:
    """It cannot read the global that LLVM's DXIL has for each resource."""
    for name in re.findall(
        r'^(@[\w.]+) = external constant (?:\[\d+ x )?%"?[A-Z]', text, re.MULTILINE
    ):
        text = re.sub(rf"^{re.escape(name)} = .*\n", "", text, flags=re.MULTILINE)
        text = re.sub(rf"{re.escape(name)}(?![\w.])", "undef", text)
    return text


def make_helper_flag_an_array(text: str) -> str:
    """It takes no scalar global, and DXC keeps IsHelperLane in one."""
    flag = "@dx.ishelper"
    text = text.replace(
        f"{flag} = internal global i32 0", f"{flag} = internal global [1 x i32] zeroinitializer"
    )
    return text.replace(
        f"i32* {flag}", f"i32* getelementptr ([1 x i32], [1 x i32]* {flag}, i32 0, i32 0)"
    )


def make_locals_arrays(text: str) -> str:
    """It takes no scalar local either, and DXC leaves some under -Od."""
    return re.sub(
        r"^  %([\w.]+) = alloca (\w+)(?=,| *;|$).*",
        r"  %array.\1 = alloca [1 x \2]\n"
        r"  %\1 = getelementptr [1 x \2], [1 x \2]* %array.\1, i32 0, i32 0",
        text,
        flags=re.MULTILINE,
    )


def drop_lifetime_markers(text: str) -> str:
    """It lacks those that local arrays have from shader model 6.6 on. Only they use a cast to i8*,
    whose number must stay in use."""
    text = re.sub(r"^(  call|declare) void @llvm.lifetime.*\n", "", text, flags=re.MULTILINE)
    return re.sub(r"= bitcast .* to i8\*", "= add i32 0, 0", text)


def mask_truncations(text: str) -> str:
    """It mistranslates a trunc to i1."""
    return re.sub(
        r"  %([\w.]+) = trunc (\w+) (\S+) to i1\b",
        r"  %low.\1 = and \2 \3, 1\n  %\1 = icmp ne \2 %low.\1, 0",
        text,
    )


def copy_phis(group: re.Match[str]) -> str:
    """It assigns a block's phis one after another and before the branch there, though one of
    them, or the branch's other way, may still read the old value."""
    return PHI.sub(r"  %phi.\1 = phi \2 \3", group[0]) + PHI.sub(
        r"  %\1 = select i1 true, \2 %phi.\1, \2 %phi.\1", group[0]
    )


def address_of(element: int, name: str, index: str, offset: str) -> tuple[str, str]:
    """The code for the address of a 64-bit element, and the arguments that hold it. Only a
    structured buffer has an offset."""
    code = f"  %{name}.at = add i32 {index if offset == 'undef' else offset}, {8 * element}\n"
    if offset == "undef":
        return code, f"i32 %{name}.at, i32 undef"
    return code, f"i32 {index}, i32 %{name}.at"


def load_as_words(text: str, load: re.Match[str]) -> str:
    """Each element is loaded where the whole was, and joined where it is extracted."""
    result, kind, handle, index, offset = load.groups()
    extract = rf"  %([\w.]+) = extractvalue %dx.types.ResRet.{kind} %{re.escape(result)}, ([0-3]).*"
    loads = ""
    for use in re.finditer(extract, text):
        name = f"wide.{use[1]}"
        code, address = address_of(int(use[2]), name, index, offset)
        loads += (
            f"{code}  %{name} = call {WORDS} @dx.op.rawBufferLoad.i32"
            f"(i32 139, %dx.types.Handle {handle}, {address}, i8 3, i32 4)\n"
            f"  %{name}.0 = extractvalue {WORDS} %{name}, 0\n"
            f"  %{name}.1 = extractvalue {WORDS} %{name}, 1\n"
        )
        text = text.replace(use[0], JOINS[kind].format(name=name, result=use[1]))
    # Values are numbered in order, so the load's number must stay in use.
    return text.replace(load[0], f"{loads}  %{result} = add i32 0, 0", 1)


def store_as_words(store: re.Match[str]) -> str:
    kind, handle, index, offset, values, mask = store.groups()
    lines = []
    for element, value in enumerate(values.split(", ")):
        if int(mask) >> element & 1:
            name = f"wide.store.{store.start()}.{element}"
            code, address = address_of(element, name, index, offset)
            lines.append(
                f"{code}{SPLITS[kind].format(name=name, value=value)}\n"
                f"  call void @dx.op.rawBufferStore.i32(i32 140, %dx.types.Handle {handle}, "
                f"{address}, i32 %{name}.0, i32 %{name}.1, i32 undef, i32 undef, i8 3, i32 4)"
            )
    return "\n".join(lines)


def access_64_bits_as_words(text: str) -> str:
    """It cannot load or store a double or a 64-bit integer."""
    if not WIDE_LOAD.search(text) and not WIDE_STORE.search(text):
        return text
    # A value's name holds only within its function.
    functions = re.split(r"(?=^define )", text, flags=re.MULTILINE)
    for number, function in enumerate(functions):
        for load in WIDE_LOAD.finditer(function):
            functions[number] = load_as_words(functions[number], load)
    text = "".join(functions)
    text = WIDE_STORE.sub(store_as_words, text)
    # The validator wants a function declared just when it is called.
    text = re.sub(r"^declare .*@dx.op.rawBuffer(Load|Store).[fi]64.*", "", text, flags=re.MULTILINE)
    for name, declaration in DECLARATIONS.items():
        if name in text and declaration.split(" nounwind")[0] not in text:
            text = text.replace("\ndefine ", f"\n{declaration}\ndefine ", 1)
    return text


def create_handles_by_id(function: str, ids: dict[tuple[int, int, int], str]) -> str:
    """An annotation becomes another call for the same handle, as values are numbered in order."""
    calls = {}
    for made in FROM_BINDING.finditer(function):
        first, _, space, kind = map(int, re.findall(r" (-?\d+)", made[2]) or "0000")
        resource = ids[kind, space % 2**32, first % 2**32]
        calls[made[1]] = f"call {CREATE_HANDLE}(i32 57, i8 {kind}, i32 {resource}, {made[3]})"
    function = FROM_BINDING.sub(lambda made: f"{made[1]} = {calls[made[1]]}", function)
    return ANNOTATION.sub(
        lambda note: f"{note[1]} = {calls[note[2]]}" if note[2] in calls else note[0], function
    )


def make_handles_the_old_way(text: str) -> str:
    """It knows only the createHandle of the shader models before 6.6."""
    ids = {
        (CLASSES[kind], int(space or 0), int(first)): resource
        for kind, resource, first, space in RESOURCE.findall(text)
    }
    functions = re.split(r"(?=^define )", text, flags=re.MULTILINE)
    text = "".join(create_handles_by_id(function, ids) for function in functions)
    declaration = f"declare {CREATE_HANDLE}(i32, i8, i32, i32, i1) nounwind readonly"
    return text.replace("\ndefine ", f"\n{declaration}\ndefine ", 1)


def validate_if_unsigned(container: Path) -> None:
    if not any(container.read_bytes()[4:20]):
        run("dxv", container, "-o", container)


def make_readable(container: Path) -> None:
    listing = run("dxc", "-dumpbin", container)
    if "@dx.op.createHandleFromHeap" in listing:
        sys.exit("dxil-to-spirv: vkd3d cannot translate a shader that indexes a descriptor heap")
    text = mask_truncations(make_helper_flag_an_array(drop_resource_globals(listing)))
    text = access_64_bits_as_words(make_locals_arrays(drop_lifetime_markers(text)))
    text = re.sub(r"(?:  %[\w.]+ = phi .*\n)+", copy_phis, text)
    # The validator refuses the old handles in a new shader, so it is shown the original.
    has_new_handles = FROM_BINDING.search(text) is not None
    if has_new_handles:
        validate_if_unsigned(container)
        text = make_handles_the_old_way(text)
    if text != listing:
        container.write_text(text, "latin-1")
        run("dxa", container, "-o", container)
    if not has_new_handles:
        validate_if_unsigned(container)


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        container = Path(sys.argv[3] if len(sys.argv) == 4 else f"{scratch}/readable.dxil")
        shutil.copyfile(sys.argv[1], container)
        make_readable(container)
        run("vkd3d-translate", container, sys.argv[2])


if __name__ == "__main__":
    main()
