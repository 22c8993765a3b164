"""Seeded compute shaders, each in two versions: a correct one, and one with a single planted bug.

A shader is a few steps, such as a store to a texture, inside random branches, loops and functions.
Each step has a resource or an array of its own. Conditions and indices depend only on the thread,
so the generator knows which threads reach a step, and makes the resource exactly as large as they
need. The bug moves one step's index by one, or takes away a barrier or a store.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, field

GROUPS = 2
STEPS = 6
MARK = " // the bug"


@dataclass(frozen=True)
class Finding:
    kind: str
    name: str
    is_warning: bool = False
    lines: frozenset[int] = frozenset()


@dataclass
class Shader:
    source: str
    options: list[str]  # for `gputoken run`
    bug: Finding | None


@dataclass
class Writer:
    """It draws the same numbers with and without the bug, so the two versions differ only there."""

    rng: random.Random
    group_size: int
    declarations: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    registers: int = 1
    bug: Finding | None = None

    def declare(self, declaration: str, letter: str, size: str | int, count: int = 1) -> str:
        """`declaration` has {} for the name. Gives that name."""
        number = self.registers
        name = f"Data{number}"
        self.declarations.append(f"{declaration.format(name)} : register({letter}{number});")
        self.options.append(f"--size={letter}{number}={size}")
        if letter == "t":
            self.options.append(f"--values=t{number}={self.rng.randrange(1, 1000)}")
        self.registers += count
        return name

    def fresh_name(self, stem: str) -> str:
        return f"{stem}{self.rng.randrange(10**6)}"

    def plant(self, line: str, is_bug: bool, finding: Finding) -> str:
        if is_bug:
            self.bug = finding
        return line + MARK * is_bug

    def formula(self, is_shared: bool) -> str:
        """It is both HLSL and Python. Only a shared one gives two threads one value."""
        n = self.rng.randrange(2, 8)
        last = GROUPS * self.group_size - 1
        own = ["i", f"{last} - i", f"i ^ {n}", f"i * {n}", "(i << 1) | (i & 1)"]
        shared = [f"i % {n}", f"i >> {n % 3 + 1}", f"i & {n}", f"(i * i) % {n + 9}"]
        return self.rng.choice(shared + own if is_shared else own)

    def index(self, threads: list[int], is_bug: bool, is_shared: bool = False) -> tuple[str, int]:
        """An index that reaches both ends of a size, and that size. The bug passes one end."""
        formula = self.formula(is_shared)
        values = [evaluate(formula, i) for i in threads]
        shift = self.rng.choice([1, 1, -1]) * is_bug - min(values)
        sign = "-" if shift < 0 else "+"
        return f"({formula}) {sign} {abs(shift)}", max(values) - min(values) + 1


def evaluate(formula: str, i: int) -> int:
    return int(eval(formula, {"i": i}))


# A step takes the threads that reach it and whether it has the bug, and gives its lines.
Step = Callable[[Writer, list[int], bool], list[str]]


def access(
    declaration: str, letter: str, unit: int, statement: str, is_shared: bool = False
) -> Step:
    """One access to a buffer with `unit` bytes for each index."""

    def step(w: Writer, threads: list[int], is_bug: bool) -> list[str]:
        index, size = w.index(threads, is_bug, is_shared)
        name = w.declare(declaration, letter, size * unit)
        finding = Finding("overflow", name, is_warning=letter == "t")
        return [w.plant(statement.format(name=name, index=index), is_bug, finding)]

    return step


def texture_access(declaration: str, letter: str, statement: str) -> Step:
    def step(w: Writer, threads: list[int], is_bug: bool) -> list[str]:
        wrong_side = w.rng.randrange(2)
        x, width = w.index(threads, is_bug and wrong_side == 0)
        y, height = w.index(threads, is_bug and wrong_side == 1, is_shared=True)
        name = w.declare(declaration, letter, f"{width}x{height}")
        finding = Finding("overflow", name, is_warning=letter == "t")
        return [w.plant(statement.format(name=name, at=f"uint2({x}, {y})"), is_bug, finding)]

    return step


def append(w: Writer, threads: list[int], is_bug: bool) -> list[str]:
    """Threads append in any order, so all append the same. The first also has a turn of its own."""
    name = w.declare("AppendStructuredBuffer<uint> {}", "u", 4 * (len(threads) + 1 - is_bug))
    line = f"for (uint turn = 0; turn <= uint(i == {threads[0]}); turn++) {name}.Append(7);"
    return [w.plant(line, is_bug, Finding("overflow", name))]


def resource_array(w: Writer, _: list[int], is_bug: bool) -> list[str]:
    name = w.declare(f"Texture2D<uint> {{}}[{GROUPS}]", "t", "1x1", count=GROUPS)
    line = f"x += {name}[i / {w.group_size} + {int(is_bug)}].Load(int3(0, 0, 0));"
    return [w.plant(line, is_bug, Finding("overflow", name))]


def local_array(w: Writer, threads: list[int], is_bug: bool) -> list[str]:
    name = w.fresh_name("local")
    size = w.rng.randrange(3, 7)
    first = evaluate(f"i % {size}", threads[0])
    index = f"i % {size} + {size - first}" if is_bug else f"(i + x) % {size}"
    writes = w.rng.randrange(2)
    line = f"{name}[{index}] = i;" if writes else f"x += {name}[{index}];"
    return [
        f"uint {name}[{size}] = {{{', '.join(f'x * {n + 2}' for n in range(size))}}};",
        w.plant(line, is_bug, Finding("overflow", name)),
        f"x ^= {name}[x % {size}];",
    ]


def not_a_number(w: Writer, threads: list[int], is_bug: bool) -> list[str]:
    name = w.declare("RWStructuredBuffer<float> {}", "u", 4 * (max(threads) + 1))
    distance = f"(float(i) - {threads[0] + is_bug})"
    value = w.rng.choice([f"sqrt{distance}", f"1 / ({distance} + 1)", f"log({distance} + 1)"])
    return [w.plant(f"{name}[i] = {value};", is_bug, Finding("nan", name))]


BARRIER = "GroupMemoryBarrierWithGroupSync();"


def declare_shared(w: Writer) -> tuple[str, str, str]:
    """Gives its name, the thread's own element, and another thread's."""
    name = w.fresh_name("tile")
    w.declarations.append(f"groupshared uint {name}[{w.group_size}];")
    own = f"i % {w.group_size}"
    step = w.rng.randrange(1, w.group_size)
    other = [f"(i + {step}) % {w.group_size}", f"({own}) ^ {step}", f"{w.group_size - 1} - {own}"]
    return name, own, w.rng.choice(other)


def shared_overflow(w: Writer, _: list[int], is_bug: bool) -> list[str]:
    name, own, other = declare_shared(w)
    read = f"x += {name}[({other}) + {int(is_bug)}];"
    return [
        f"{name}[{own}] = x;",
        BARRIER,
        w.plant(read, is_bug, Finding("overflow", name)),
        BARRIER,
    ]


def shared_race(w: Writer, _: list[int], is_bug: bool) -> list[str]:
    name, own, other = declare_shared(w)
    pair = [f"x += {name}[{other}];", f"{name}[{own}] = x * 3;"]
    w.rng.shuffle(pair)
    first, second = (w.plant(line, is_bug, Finding("race", name)) for line in pair)
    last = [BARRIER, f"x ^= {name}[{own}];", BARRIER]
    return [f"{name}[{own}] = i;", BARRIER, first, "" if is_bug else BARRIER, second, *last]


def shared_unwritten(w: Writer, _: list[int], is_bug: bool) -> list[str]:
    name, own, other = declare_shared(w)
    read = w.plant(f"x += {name}[{other}];", is_bug, Finding("uninitialized", name))
    return [f"if ({own} < {w.group_size - is_bug}) {name}[{own}] = x;", BARRIER, read, BARRIER]


def reduction(w: Writer, _: list[int], is_bug: bool) -> list[str]:
    name, own, _other = declare_shared(w)
    add = f"if ({own} < half_way) {name}[{own}] += {name}[{own} + half_way];"
    return [
        f"{name}[{own}] = x;",
        BARRIER,
        f"for (uint half_way = {w.group_size // 2}; half_way > 0; half_way >>= 1) {{",
        w.plant(add, is_bug, Finding("race", name)),
        "" if is_bug else BARRIER,
        "}",
        BARRIER,
        f"x += {name}[0];",
        BARRIER,
    ]


IN_ANY_FLOW: list[Step] = [
    access("RWStructuredBuffer<uint> {}", "u", 4, "{name}[{index}] = x;"),
    access("RWStructuredBuffer<Item> {}", "u", 16, "{name}[{index}].parts[x % 3] = x;"),
    access("StructuredBuffer<Item> {}", "t", 16, "x += {name}[{index}].key;", is_shared=True),
    access("RWByteAddressBuffer {}", "u", 8, "{name}.Store2(8 * ({index}), uint2(x, i));"),
    access("RWBuffer<uint> {}", "u", 4, "InterlockedAdd({name}[{index}], x);", is_shared=True),
    texture_access("Texture2D<uint> {}", "t", "x += {name}[{at}];"),
    texture_access("RWTexture2D<uint> {}", "u", "{name}[{at}] = x;"),
    local_array,
    not_a_number,
]
# Every thread of the group must run these, and once.
IN_UNIFORM_FLOW: list[Step] = [
    append,
    resource_array,
    shared_overflow,
    shared_race,
    shared_unwritten,
    reduction,
]
ALL_STEPS = IN_ANY_FLOW + IN_UNIFORM_FLOW


def indented(lines: list[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def in_flow(w: Writer, step: Step, threads: list[int], is_bug: bool, depth: int) -> list[str]:
    """Wraps a step in `depth` branches, loops and calls. At least two threads reach it."""
    if depth == 0:
        return step(w, threads, is_bug)
    condition = f"({w.formula(is_shared=True)}) % 3"
    value = evaluate(condition, w.rng.choice(threads))
    chosen = [i for i in threads if evaluate(condition, i) == value]
    shapes = ["loop", "call"] + (["if", "switch", "return"] if len(chosen) > 1 else [])
    shape = w.rng.choice(shapes)
    reaching = threads if shape in ("loop", "call") else chosen
    body = indented(in_flow(w, step, reaching, is_bug, depth - 1))
    name = w.fresh_name(shape + "_")
    if shape == "loop":
        return [f"for (uint {name} = i % 3 + 1; {name} > 0; {name}--) {{", *body, "}"]
    if shape == "if":
        return [f"if ({condition} == {value}) {{", *body, "} else {", "  x = x * 5 + 1;", "}"]
    if shape == "switch":
        return [
            f"switch ({condition}) {{",
            f"case {value}: {{",
            *body,
            "} break;",
            "default: x++;",
            "}",
        ]
    guard = [f"  if ({condition} != {value}) return x + 1;"] if shape == "return" else []
    w.declarations += [f"uint {name}(uint i, uint x) {{", *guard, *body, "  return x;", "}"]
    return [f"x = {name}(i, x);"]


def generate(seed: int, has_bug: bool) -> Shader:
    """Consecutive seeds take turns through the steps, for the one that has the bug."""
    rng = random.Random(seed)
    w = Writer(rng, rng.choice([8, 32, 64]))
    threads = list(range(GROUPS * w.group_size))
    steps = [rng.choice(ALL_STEPS) for _ in range(STEPS)]
    faulty = rng.randrange(STEPS)
    steps[faulty] = ALL_STEPS[seed % len(ALL_STEPS)]
    body = []
    for number, step in enumerate(steps):
        depth = rng.randrange(4) if step in IN_ANY_FLOW else 0
        lines = in_flow(w, step, threads, has_bug and number == faulty, depth)
        body += ["{", *indented(lines), "}"]
    lines = [
        "struct Item { uint key; uint parts[3]; };",
        "RWStructuredBuffer<uint> Out : register(u0);",
        *w.declarations,
        f"[numthreads({w.group_size}, 1, 1)]",
        "void main(uint i : SV_DispatchThreadID) {",
        *indented(["uint x = i * 2654435761u + 1;", *body, "Out[i] = x;"]),
        "}",
    ]
    marked = frozenset(number for number, line in enumerate(lines, 1) if line.endswith(MARK))
    bug = w.bug and Finding(w.bug.kind, w.bug.name, w.bug.is_warning, marked)
    options = [f"--groups={GROUPS}", f"--size=u0={4 * len(threads)}", *w.options]
    return Shader("\n".join(lines) + "\n", options, bug)
