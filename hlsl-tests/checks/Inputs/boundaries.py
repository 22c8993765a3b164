"""Tests the proofs that an index is in range, on both sides of each end of an array.

A seeded program has loops, branches and arithmetic on the thread's number. This runs it for every
thread and every outcome of its tosses, and so knows the least and the greatest value of each index.
Then it writes four accesses for that index: two that just reach the array's ends, and two that pass
them by one. The last two must keep their checks, and most of the first two must lose theirs.
"""

import argparse
import json
import operator
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

LENGTH = 4096
GROUP = (4, 3, 2)
NAMES = ("x", "y", "z", "t", "i", "j", "u", "v")
COUNTERS = ("i", "j")
PARTS = 12

State = tuple[int, ...]
States = set[State]

HLSL = f"""groupshared int cells[{LENGTH}];
RWByteAddressBuffer Out : register(u0);
bool toss() {{ uint old; Out.InterlockedAdd(0, 1, old); return old % 3 == 0; }}
#define TOUCH(index) InterlockedAdd(cells[index], 1)
#define LOOP [loop]
[numthreads{GROUP}] void main(uint3 place : SV_GroupThreadID, uint number : SV_GroupIndex) {{
#define FINISH Out.Store(4, cells[0])"""
GLSL = f"""#version 450
layout(local_size_x = {GROUP[0]}, local_size_y = {GROUP[1]}, local_size_z = {GROUP[2]}) in;
shared int cells[{LENGTH}];
layout(binding = 0) buffer Out {{ uint tosses; int result; }};
bool toss() {{ return atomicAdd(tosses, 1) % 3 == 0; }}
#define TOUCH(index) atomicAdd(cells[index], 1)
#define LOOP
void main() {{ uvec3 place = gl_LocalInvocationID; uint number = gl_LocalInvocationIndex;
#define FINISH result = cells[0]"""
LOCALS = "int x = int(place.x), y = int(place.y), z = int(place.z), t = int(number), i, j, u, v;"

COMPILERS = {
    "dxil": ["dxc -T cs_6_0 -Zi -Qembed_debug in.hlsl -Fo out"],
    "dxil-Od": ["dxc -T cs_6_0 -Od -Zi -Qembed_debug in.hlsl -Fo out"],
    "spirv": ["glslangValidator --quiet -g -V in.comp -o out"],
    "spirv-O": ["glslangValidator --quiet -g -V in.comp -o out", "spirv-opt -O out -o out"],
}


def unsigned(value: int) -> int:
    return value % 2**32


def signed(value: int) -> int:
    return unsigned(value + 2**31) - 2**31


@dataclass
class Number:
    text: str
    value: Callable[[State], int]


@dataclass
class Condition:
    text: str
    outcomes: Callable[[State], set[bool]]


def constant(value: int) -> Number:
    return Number(f"int({value})", lambda _: value)


def variable(name: str) -> Number:
    return Number(name, operator.itemgetter(NAMES.index(name)))


# All are defined for any operands, and are spelled alike in HLSL and GLSL.
OPERATORS: list[tuple[str, Callable[[int, int], int]]] = [
    ("({} + {})", operator.add),
    ("({} + {})", operator.add),
    ("({} - {})", operator.sub),
    ("({} * {})", operator.mul),
    ("({} & {})", operator.and_),
    ("({} | {})", operator.or_),
    ("({} ^ {})", operator.xor),
    ("({} << ({} & 3))", lambda a, b: a << (b & 3)),
    ("({} >> ({} & 3))", lambda a, b: a >> (b & 3)),
    ("int(uint({}) >> (({} & 3) + 26))", lambda a, b: unsigned(a) >> ((b & 3) + 26)),
    ("int(uint({}) / uint({} | 1) & 63u)", lambda a, b: unsigned(a) // unsigned(b | 1) & 63),
    ("int(uint({}) % uint(({} & 15) + 1))", lambda a, b: unsigned(a) % ((b & 15) + 1)),
    ("(abs({}) / (abs({}) + 1))", lambda a, b: abs(a) // (abs(b) + 1)),
    ("(abs({}) % (abs({}) + 1))", lambda a, b: abs(a) % (abs(b) + 1)),
    ("min({}, {})", min),
    ("max({}, {})", max),
    ("int(min(uint({}), uint({})))", lambda a, b: min(unsigned(a), unsigned(b))),
    ("int(max(uint({}), uint({})))", lambda a, b: max(unsigned(a), unsigned(b))),
    ("clamp({}, -2, abs({}))", lambda a, b: min(max(a, -2), abs(b))),
]
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def combine(form: str, compute: Callable[[int, int], int], left: Number, right: Number) -> Number:
    return Number(
        form.format(left.text, right.text), lambda s: signed(compute(left.value(s), right.value(s)))
    )


def compare(left: Number, sign: str, right: Number, is_unsigned: bool = False) -> Condition:
    cast, read = ("uint", unsigned) if is_unsigned else ("", signed)
    return Condition(
        f"{cast}({left.text}) {sign} {cast}({right.text})",
        lambda s: {COMPARISONS[sign](read(left.value(s)), read(right.value(s)))},
    )


def assign(states: States, name: str, number: Number) -> States:
    at = NAMES.index(name)
    return {(*s[:at], number.value(s), *s[at + 1 :]) for s in states}


def where(states: States, condition: Condition, outcome: bool) -> States:
    return {s for s in states if outcome in condition.outcomes(s)}


@dataclass
class Access:
    index: Number
    seen: set[int] = field(default_factory=set)


@dataclass
class Assignment:
    name: str
    value: Number


@dataclass
class Branch:
    condition: Condition
    arms: tuple[list["Statement"], list["Statement"]]


@dataclass
class Jump:
    condition: Condition
    word: str


@dataclass
class Loop:
    counter: str
    first: Number
    condition: Condition
    step: Number
    body: list["Statement"]


Statement = Access | Assignment | Branch | Jump | Loop


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def number(self, depth: int = 2) -> Number:
        pick = self.random
        if depth == 0 or pick.random() < 0.15:
            if pick.random() < 0.25:
                return constant(pick.randint(-3, 9))
            return variable(pick.choice(NAMES + COUNTERS))
        left, right = self.number(depth - 1), self.number(depth - 1)
        if pick.random() < 0.1:
            test = self.comparison()
            return Number(
                f"({test.text} ? {left.text} : {right.text})",
                lambda s: (left if True in test.outcomes(s) else right).value(s),
            )
        return combine(*pick.choice(OPERATORS), left, right)

    def comparison(self) -> Condition:
        sign = self.random.choice(list(COMPARISONS))
        return compare(self.number(1), sign, self.number(0), self.random.random() < 0.3)

    def condition(self) -> Condition:
        toss = Condition("toss()", lambda _: {False, True})
        one, other = (toss if self.random.random() < 0.2 else self.comparison() for _ in range(2))
        if self.random.random() < 0.6:
            return one
        sign, join = self.random.choice([("&&", operator.and_), ("||", operator.or_)])
        return Condition(
            f"({one.text}) {sign} ({other.text})",
            lambda s: {join(a, b) for a in one.outcomes(s) for b in other.outcomes(s)},
        )

    def loop(self, loops: int) -> Loop:
        pick = self.random
        name = COUNTERS[loops]
        start = combine("({} & {})", operator.and_, self.number(1), constant(7))
        end = constant(pick.randint(3, 12))
        first, sign, limit, form, compute, by = pick.choice(
            [
                (constant(0), "<", end, "{} + {}", operator.add, 1),
                (start, "<=", end, "{} + {}", operator.add, pick.randint(1, 4)),
                (constant(-2), "<=", start, "{} + {}", operator.add, 1),
                (end, ">=", constant(0), "{} - {}", operator.sub, pick.randint(1, 3)),
                (constant(1), "<", constant(32), "{} * {}", operator.mul, 2),
                (constant(16), ">", constant(0), "{} >> {}", operator.rshift, 1),
            ]
        )
        # The start may be a limit, which must not change in the loop.
        limit = variable("x") if limit is start else limit
        step = combine(form, compute, variable(name), constant(by))
        return Loop(name, first, compare(variable(name), sign, limit), step, self.block(loops + 1))

    def statement(self, loops: int, branches: int) -> Statement:
        kind = self.random.random()
        if kind < 0.25 and loops < len(COUNTERS):
            return self.loop(loops)
        if kind < 0.45 and branches < 2:
            arms = self.block(loops, branches + 1), self.block(loops, branches + 1)[1:]
            return Branch(self.condition(), arms)
        if kind < 0.55 and loops:
            return Jump(self.condition(), self.random.choice(["break", "continue"]))
        if kind < 0.7:
            value = combine("({} & {})", operator.and_, self.number(1), constant(15))
            return Assignment(self.random.choice("uv"), value)
        return Access(self.number())

    def block(self, loops: int, branches: int = 0) -> list[Statement]:
        return [self.statement(loops, branches) for _ in range(self.random.randint(1, 3))]

    def program(self) -> list[Statement]:
        statements: list[Statement] = []
        for _ in range(PARTS):
            statements += [Assignment(name, constant(1)) for name in "ijuv"]
            statements += [self.loop(0), Access(self.number())]
        return statements


def run_loop(loop: Loop, states: States) -> States:
    states = assign(states, loop.counter, loop.first)
    left: States = set()
    while states:
        jumps: dict[str, States] = {"break": set(), "continue": set()}
        left |= where(states, loop.condition, False)
        states = run(loop.body, where(states, loop.condition, True), jumps)
        states = assign(states | jumps["continue"], loop.counter, loop.step)
        left |= jumps["break"]
    return left


def run(statements: list[Statement], states: States, jumps: dict[str, States]) -> States:
    """Gives the states in which the statements may end."""
    for each in statements:
        if isinstance(each, Access):
            each.seen |= set(map(each.index.value, states))
        elif isinstance(each, Assignment):
            states = assign(states, each.name, each.value)
        elif isinstance(each, Branch):
            taken = run(each.arms[0], where(states, each.condition, True), jumps)
            states = taken | run(each.arms[1], where(states, each.condition, False), jumps)
        elif isinstance(each, Jump):
            jumps[each.word] |= where(states, each.condition, True)
            states = where(states, each.condition, False)
        else:
            states = run_loop(each, states)
    return states


def write_access(access: Access) -> list[str]:
    """An index with one value is left out, since a compiler may see that and refuse it."""
    if len(access.seen) < 2 or max(access.seen) - min(access.seen) >= LENGTH - 1:
        return []
    bottom, top = -min(access.seen), LENGTH - 1 - max(access.seen)
    shifts = [(bottom, "inside"), (top, "inside"), (bottom - 1, "outside"), (top + 1, "outside")]
    return [f"TOUCH({access.index.text} + ({shift})); // {side}" for shift, side in shifts]


def write(statements: list[Statement]) -> list[str]:
    lines = []
    for each in statements:
        if isinstance(each, Access):
            lines += write_access(each)
        elif isinstance(each, Assignment):
            lines += [f"{each.name} = {each.value.text};"]
        elif isinstance(each, Branch):
            lines += [f"if ({each.condition.text}) {{", *write(each.arms[0])]
            lines += ["} else {", *write(each.arms[1]), "}"]
        elif isinstance(each, Jump):
            lines += [f"if ({each.condition.text}) {each.word};"]
        else:
            start, step = (f"{each.counter} = {n.text}" for n in (each.first, each.step))
            lines += [f"LOOP for ({start}; {each.condition.text}; {step}) {{"]
            lines += [*write(each.body), "}"]
    return lines


def body_for(seed: int) -> list[str]:
    program = Generator(seed).program()
    width, height, depth = GROUP
    threads = range(width * height * depth)
    run(
        program,
        {(t % width, t // width % height, t // (width * height), t, 0, 0, 0, 0) for t in threads},
        {},
    )
    return [LOCALS, *write(program), "FINISH;", "}"]


def count_checks(body: list[str], form: str, folder: Path) -> dict[str, list[bool]]:
    """For each side, whether each of its accesses has a check."""
    name, head = ("in.hlsl", HLSL) if form.startswith("dxil") else ("in.comp", GLSL)
    lines = [*head.splitlines(), *body]
    (folder / name).write_text("\n".join(lines) + "\n")
    for command in [*COMPILERS[form], "gputoken instrument --checked out -o checked"]:
        subprocess.run(command.split(), cwd=folder, check=True)
    sites = json.loads((folder / "checked.gputoken.json").read_text())["checks"]["sites"]
    checked = {site.get("line") for site in sites}
    return {
        side: [n in checked for n, line in enumerate(lines, 1) if line.endswith(side)]
        for side in ("inside", "outside")
    }


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forms", nargs="+", choices=COMPILERS)
    parser.add_argument("--seeds", type=int, nargs=2, required=True, metavar=("FIRST", "END"))
    parser.add_argument("--proved", type=int, default=0, help="the least share, in percent")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the last shader")
    options = parser.parse_args()

    has_failed = False
    bodies = {seed: body_for(seed) for seed in range(*options.seeds)}
    with tempfile.TemporaryDirectory() as scratch:
        for form in options.forms:
            inside: list[bool] = []
            outside: list[bool] = []
            for seed, body in bodies.items():
                checks = count_checks(body, form, options.keep or Path(scratch))
                inside += checks["inside"]
                outside += checks["outside"]
                if not all(checks["outside"]):
                    print(f"{form}, seed {seed}: an index that is out of range has no check")
            proved = inside.count(False)
            print(f"{form}: of {len(inside)} on each side, proved {proved}, checked {sum(outside)}")
            has_failed |= not all(outside) or 100 * proved < options.proved * len(inside)
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
