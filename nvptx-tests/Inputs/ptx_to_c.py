"""Translates one PTX module to C, so that the tests can run it with no GPU.

Threads run one after another, each as the only active lane of its warp. So this shows that the
code computes the right thing, and nothing about races. It knows the instructions that the heap and
the tests have, and fails on any other. ptx.h has the other half.

Every register is a uint64_t, every variable is an array, and every function has the prototype
void (void *result, void **arguments).
"""

import re

TYPES = {"pred": "bool", "f32": "float", "f64": "double"} | {
    f"{kind}{bits}": f"{'' if kind == 's' else 'u'}int{bits}_t"
    for kind in "bus"
    for bits in (8, 16, 32, 64)
}
TYPES |= {"s128": "__int128", "u128": "unsigned __int128"}

# a, b and c are the operands, with the instruction's type. `wide` is a type of twice that size.
RESULTS = {
    "mov": "a",
    "cvta": "a",
    "add": "a + b",
    "sub": "a - b",
    "mul": "a * b",
    "mul.hi": "(wide)a * b >> bits",
    "mul.wide": "(wide)a * b",
    "mad": "a * b + c",
    "mad.wide": "(wide)a * b + raw_c",
    "fma": "a * b + c",
    "div": "b ? a / b : 0",
    "rem": "b ? a % b : 0",
    "rcp": "1 / a",
    "neg": "-a",
    "abs": "a < 0 ? -a : a",
    "min": "a < b ? a : b",
    "max": "a > b ? a : b",
    "and": "a & b",
    "or": "a | b",
    "xor": "a ^ b",
    "not": "bits == 1 ? !a : ~a",
    "shl": "(uint32_t)raw_b < bits ? (uint64_t)a << (uint32_t)raw_b : 0",
    "shr": "(uint32_t)raw_b < bits ? a >> (uint32_t)raw_b : -(a < 0)",
    "shf.l": "((uint64_t)b << 32 | a) << c % 32 >> 32",
    "shf.r": "((uint64_t)b << 32 | a) >> c % 32",
    "bfe": "a >> b & ((uint64_t)1 << c) - 1",
    "prmt": "permute(a, b, c)",
    "popc": "__builtin_popcountg(a)",
    "clz": "__builtin_clzg(a, bits)",
    "brev": "__builtin_bitreverse64(a) >> (64 - bits)",
    "selp": "raw_c ? a : b",
    "setp.eq": "a == b",
    "setp.ne": "a != b",
    "setp.lt": "a < b",
    "setp.le": "a <= b",
    "setp.gt": "a > b",
    "setp.ge": "a >= b",
    "activemask": "special_lanemask_eq",
    "match": "special_lanemask_eq",
    "vote": "a ? special_lanemask_eq : 0",
    "shfl": "a",
    # Of atom and red, where a is what the memory holds.
    "exch": "b",
    "cas": "a == b ? c : a",
}
NEED_NOTHING = ("fence", "membar", "nanosleep", "bar.warp", ".pragma", ".callprototype")
NAME = r"[A-Za-z_$%][\w$]*"


def name_in_c(name: str) -> str:
    return name.replace("%", "register_") if name.startswith("%") else f"ptx_{name}"


def value(operand: str) -> str:
    """An operand or an address, as 64 bits."""
    operand = re.sub(r"generic\((.*)\)", r"\1", operand.strip("[] \t\n"))
    if special := re.fullmatch(r"%(n?tid|n?ctaid|lane\w+|smid|warpid)(\.[xyz])?", operand):
        return f"special_{special[1]}{special[2] or ''}"
    if re.fullmatch("0[fd][0-9A-Fa-f]+", operand):
        return f"0x{operand[2:]}"
    return re.sub(
        rf"(?<![\w$])(?:{NAME}|(\d+)U?\b)",
        lambda word: f"{word[1]}ull" if word[1] else f"(uint64_t){name_in_c(word[0])}",
        operand,
    )


def split(operands: str) -> list[str]:
    return [each.strip() for each in re.findall(r"\s*(?:\{.*?\}|\(.*?\)|[^,]+)", operands, re.S)]


def elements(operand: str) -> list[str]:
    return split(operand.strip("{}() \t\n"))


def assign(register: str, expression: str) -> str:
    return "" if register == "_" else f"{name_in_c(register)} = {expression};"


def call(operands: list[str]) -> str:
    result = name_in_c(elements(operands.pop(0))[0]) if operands[0].startswith("(") else "0"
    arguments = [name_in_c(each) for each in elements(operands[1])] if operands[1:] else []
    return f"((function *){value(operands[0])})({result}, (void *[]){{{', '.join(arguments)}}});"


def load_or_store(opcode: str, kind: str, operands: list[str]) -> str:
    address, registers = operands if opcode == "st" else reversed(operands)
    lines = [f"{TYPES[kind]} *at = (void *)({value(address)});"]
    for index, register in enumerate(elements(registers)):
        if opcode == "st":
            lines.append(f"at[{index}] = AS({TYPES[kind]}, {value(register)});")
        else:
            lines.append(assign(register, f"BITS(at[{index}])"))
    return " ".join(lines)


def pack_or_unpack(bits: int, operands: list[str]) -> str:
    packs = operands[1].startswith("{")
    parts = elements(operands[packs])
    width = bits // len(parts)
    part = f"(uint64_t)(uint{width}_t)"
    if packs:
        shifted = [f"{part}({value(each)}) << {n * width}" for n, each in enumerate(parts)]
        return assign(operands[0], " | ".join(shifted))
    whole = value(operands[1])
    return "".join(assign(each, f"{part}({whole} >> {n * width})") for n, each in enumerate(parts))


def compute(words: list[str], kind: str, sources: list[str]) -> str:
    """The value of an instruction whose name, with or without a modifier, is in RESULTS."""
    formula = RESULTS.get(".".join(words[:2])) or RESULTS[words[0]]
    bits = 1 if kind == "pred" else int(kind[1:])
    wide = TYPES["s128" if kind.startswith("s") else "u128"]
    lines = [f"enum {{ bits = {bits} }}; typedef {wide} wide;"]
    for name, source in zip("abc", sources, strict=False):
        lines.append(f"uint64_t raw_{name} = {source};")
        lines.append(f"{TYPES[kind]} {name} = AS({TYPES[kind]}, raw_{name});")
    keeps_type = "wide" not in words and words[0] != "setp"
    return (
        f"({{ {' '.join(lines)} BITS(({TYPES[kind] if keeps_type else 'uint64_t'})({formula})); }})"
    )


def atomic(words: list[str], kind: str, operands: list[str]) -> str:
    result = operands.pop(0) if words[0] == "atom" else "_"
    after = compute(words[-2:-1], kind, ["before", *map(value, operands[1:])])
    return (
        f"{TYPES[kind]} *at = (void *)({value(operands[0])}); uint64_t before = BITS(*at);"
        f"*at = AS({TYPES[kind]}, {after}); {assign(result, 'before')}"
    )


def instruction(opcode: str, operands: list[str]) -> str:
    words = opcode.split(".")
    kind = words[-1]
    match words[0]:
        case "ret" | "exit":
            return "return;"
        case "trap":
            return "abort();"
        case "bra":
            return f"goto {name_in_c(operands[0])};"
        case "call":
            return call(operands)
        case "ld" | "st":
            return load_or_store(words[0], kind, operands)
        case "atom" | "red":
            return atomic(words, kind, operands)
        case "cvt":
            source = f"AS({TYPES[kind]}, {value(operands[1])})"
            return assign(operands[0], f"BITS(({TYPES[words[-2]]}){source})")
        case "mov" if "{" in "".join(operands):
            return pack_or_unpack(int(kind[1:]), operands)
    return assign(operands[0], compute(words, kind, [value(each) for each in operands[1:]]))


def registers(names: str) -> str:
    if numbered := re.fullmatch(r"(.*)<(\d+)>", names):
        names = ",".join(f"{numbered[1]}{n}" for n in range(int(numbered[2])))
    return "".join(f"uint64_t {name_in_c(each)} = 0;" for each in split(names))


def variable(text: str) -> str:
    found = re.fullmatch(rf".*?\.(\w+)\s+({NAME})\s*(?:\[(\d*)\])?\s*(?:=(.*))?", text, re.S)
    assert found, text
    kind, name, count, initial = found.groups()
    alignment = re.search(r"\.align (\d+)", text)
    values = ", ".join(value(each) for each in elements(initial or ""))
    return (
        f"_Alignas({alignment[1] if alignment else 8}) {TYPES['b' + kind[1:]]} "
        f"{name_in_c(name)}[{1 if count is None else count}]{f' = {{{values}}}' if values else ''};"
    )


def statement(text: str) -> str:
    if text.startswith(NEED_NOTHING):
        return ";"
    if guarded := re.fullmatch(r"@(!?)(\S+)\s+(.*)", text, re.S):
        return f"if ({guarded[1]}{value(guarded[2])}) {statement(guarded[3])}"
    if text.startswith(".reg"):
        return registers(text.split(None, 2)[2])
    if text.startswith("."):
        return variable(text)
    opcode, *operands = text.split(None, 1)
    return f"{{ {instruction(opcode, split(''.join(operands)))} }}"


def linkage(text: str) -> str:
    for directive, in_c in (".extern", "extern"), (".weak", "WEAK"), (".visible", ""):
        if text.startswith(directive):
            return in_c
    return "static"


def function(text: str) -> tuple[str, str]:
    """Its prototype, and the lines with which its body starts."""
    found = re.search(rf"\.(?:func|entry)\s*(\(.*?\))?\s*({NAME})\s*(\(.*?\))?", text, re.S)
    assert found, text
    result, parameters = (
        re.findall(rf"\s({NAME})(?:\[\d+\])?\s*[,)]", each or "") for each in found.group(1, 3)
    )
    names = [f"char *{name_in_c(name)} = result;" for name in result]
    names += [f"char *{name_in_c(name)} = arguments[{n}];" for n, name in enumerate(parameters)]
    prototype = f"{linkage(text)} void {name_in_c(found[2])}(void *result, void **arguments)"
    return prototype, " ".join(names)


PIECE = re.compile(
    rf"""\s*(?: (?P<brace>[{{}}]) | (?P<label>{NAME})\s*:
              | (?P<function>(?:\.\w+\s+)?\.(?:func|entry)\b[^;{{]*) (?P<end>[;{{])
              | (?P<statement>[^;]*); )""",
    re.X,
)
IGNORED = re.compile(
    r"//.*|\.(?:version|target|file)\s.*|\.(?:address_size|loc)(?:\s+\d+)+(?:,.*)?"
    r"|\.section[^{]*\{[^}]*\}"
)


def translate(ptx: str) -> str:
    lines = ['#include "ptx.h"']
    depth = 0
    for piece in PIECE.finditer(IGNORED.sub("", ptx)):
        if piece["brace"]:
            depth += 1 if piece["brace"] == "{" else -1
            lines.append(piece["brace"])
        elif piece["label"]:
            lines.append(f"{name_in_c(piece['label'])}:;")
        elif piece["function"]:
            prototype, start = function(piece["function"])
            depth += piece["end"] == "{"
            lines.append(f"{prototype} {{ {start}" if piece["end"] == "{" else f"{prototype};")
        elif depth:
            lines.append(statement(piece["statement"].strip()))
        else:
            lines.append(f"{linkage(piece['statement'])} {variable(piece['statement'])}")
    return "\n".join(lines)
