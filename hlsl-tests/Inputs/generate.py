"""Seeded shaders, with the values that they must leave. There are three grammars:

    choices      chooses between buffers, in branches, switches and loops
    arithmetic   has early returns, arithmetic loops, vectors and a constant buffer instead
    all          has both

Each thread touches only its own word of each buffer, so there is no race and a CPU can run the
threads one by one. Every piece of a shader is its HLSL text and a function that does the same.
"""

# Only some of these functions are annotated.
# mypy: allow-untyped-defs, allow-untyped-calls, no-check-untyped-defs, no-warn-return-any

import contextlib
import random
import re
from collections.abc import Callable
from typing import Any

BUFFERS = "ABCD"
HANDLES = ["p", "q", "view.words", "list[0]", "list[1]", "list[2]"]
WORD = 2**32
CONSTANTS = [3, 0x9E3779B9, 70000, 11, 5, 4000000000]

State = dict[str, Any]
Piece = tuple[str, Callable[[State], Any]]

PRELUDE = """\
typedef RWStructuredBuffer<uint> Words;
Words A : register(u0);
Words B : register(u1);
Words C : register(u2);
Words D : register(u3);
struct View { Words words; uint scale; };
void bump(Words w, uint i, uint by) { w[i] = w[i] * 3 + by; }
Words pick(uint n, Words other) {
  if (n % 3 == 0) return A;
  if (n % 3 == 1) return other;
  return D;
}
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
uint i = id.x, x = i;
A[i] = i + 10; B[i] = i * 7; C[i] = 3; D[i] = 100 - i;
Words p = A, q = B, list[3] = {B, C, D};
View view; view.words = C; view.scale = 2;
"""
PLAIN_PRELUDE = """\
RWStructuredBuffer<uint> A : register(u0), B : register(u1), C : register(u2), D : register(u3);
[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
uint i = id.x, x = i;
A[i] = i + 10; B[i] = i * 7; C[i] = 3; D[i] = 100 - i;
"""
ARITHMETIC = """\
cbuffer Constants : register(b4) { uint4 steps; uint bias; uint large; };
uint grow(uint n) {
  if (n < 2) return n;
  uint a = 1, b = 1;
  for (uint k = 2; k < n; ++k) { uint old = a; a += 3 * b; b = old; }
  return a;
}
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.loops = 0

    def condition(self) -> Piece:
        bit, limit = 1 << self.random.randrange(3), self.random.randrange(1, 7)
        return self.random.choice(
            [
                (f"(i & {bit}) != 0", lambda s: s["i"] & bit),
                (f"i > {limit}", lambda s: s["i"] > limit),
                (f"(x & {bit}) != 0", lambda s: s["x"] & bit),
            ]
        )

    def handle(self, depth: int = 0) -> Piece:
        kind = self.random.randrange(7 if depth < 2 else 4)
        if kind < 4:
            name = self.random.choice(HANDLES if kind else BUFFERS)
            return name, lambda s: s.get(name, name)
        if kind == 4:
            return "list[(i + x) % 3]", lambda s: s[f"list[{(s['i'] + s['x']) % WORD % 3}]"]
        left, first = self.handle(depth + 1)
        if kind == 5:
            return f"pick(x, {left})", lambda s: ["A", first(s), "D"][s["x"] % 3]
        (test, holds), (right, second) = self.condition(), self.handle(depth + 1)
        return f"({test} ? {left} : {right})", lambda s: first(s) if holds(s) else second(s)

    def simple(self) -> Piece:
        text, chosen = self.handle()
        name, number = self.random.choice(HANDLES), self.random.randrange(1, 50)

        def assign(s: State) -> None:
            s[name] = chosen(s)

        def assign_somewhere(s: State) -> None:
            s[f"list[{s['x'] % 3}]"] = chosen(s)

        def swap(s: State) -> None:
            s["p"], s["q"] = s["q"], s["p"]

        def load(s: State) -> None:
            s["x"] = (s["x"] + s["words"][chosen(s)]) % WORD

        def store(s: State) -> None:
            s["words"][chosen(s)] = (s["x"] + number) % WORD

        def bump(s: State) -> None:
            s["words"][chosen(s)] = (s["words"][chosen(s)] * 3 + number) % WORD

        return self.random.choice(
            [
                (f"{name} = {text};", assign),
                (f"{name} = {text};", assign),
                (f"list[x % 3] = {text};", assign_somewhere),
                ("{ Words old = p; p = q; q = old; }", swap),
                (f"{{ Words w = {text}; x += w[i]; }}", load),
                (f"{{ Words w = {text}; w[i] = x + {number}; }}", store),
                (f"bump({text}, i, {number});", bump),
            ]
        )

    def branch(self, depth: int) -> Piece:
        (test, holds), (yes, then), (no, otherwise) = (
            self.condition(),
            self.block(depth + 1),
            self.block(depth + 1),
        )
        return f"if ({test}) {yes} else {no}", lambda s: then(s) if holds(s) else otherwise(s)

    def switch(self, depth: int) -> Piece:
        arms = [self.block(depth + 2) for _ in range(3)]
        labels = ["case 0", "case 1", "default"]
        cases = " ".join(f"{labels[n]}: {arms[n][0]} break;" for n in range(3))
        return f"switch (x % 3) {{ {cases} }}", lambda s: arms[s["x"] % 3][1](s)

    def loop(self, depth: int) -> Piece:
        self.loops += 1
        counter, limit = f"n{self.loops}", self.random.randrange(2, 6)
        (text, body), (test, holds) = self.block(depth + 1), self.condition()
        leaves = self.random.randrange(2)

        def run(s: State) -> None:
            for _ in range(s["i"] % limit):
                body(s)
                if leaves and holds(s):
                    break

        tail = f"if ({test}) break;" if leaves else ""
        head = f"for (uint {counter} = 0; {counter} < i % {limit}; ++{counter})"
        return f"{head} {{ {text} {tail} }}", run

    def statement(self, depth: int) -> Piece:
        kind = self.random.randrange(10) if depth < 2 else 9
        if kind < 4:
            return [self.branch, self.branch, self.switch, self.loop][kind](depth)
        if kind == 4 and depth == 0:
            return "GroupMemoryBarrierWithGroupSync();", lambda s: None
        return self.simple()

    def block(self, depth: int, count: int | None = None) -> Piece:
        parts = [self.statement(depth) for _ in range(count or self.random.randint(1, 2))]
        return "{\n" + "\n".join(text for text, _ in parts) + "\n}", lambda s: [
            run(s) for _, run in parts
        ]


class Returned(Exception):
    pass


class Arithmetic(Generator):
    """Its shaders have no handle to repair, and so test the workarounds alone."""

    def number(self) -> Piece:
        lane, constant = self.random.randrange(4), self.random.randrange(1, 300)
        numbers: list[Piece] = [
            ("x", lambda s: s["x"]),
            (f"(i * {constant})", lambda s: s["i"] * constant),
            (f"v.{'xyzw'[lane]}", lambda s: s["v"][lane]),
            (f"steps.{'xyzw'[lane]}", lambda s: CONSTANTS[lane]),
            ("large", lambda s: CONSTANTS[5]),
        ]
        return self.random.choice(numbers)

    def early_return(self) -> Piece:
        (test, holds), (other, also), name = (
            self.condition(),
            self.condition(),
            self.random.choice(BUFFERS),
        )

        def run(s: State) -> None:
            if holds(s) and also(s):
                s["words"][name] = s["x"]
                raise Returned

        return f"if ({test} && {other}) {{ {name}[i] = x; return; }}", run

    def series(self) -> Piece:
        """The optimizer replaces such a loop by a formula in odd widths."""
        (text, value), power = self.number(), self.random.randint(1, 3)
        kind, shift = self.random.choice([("uint", 0), ("uint", 0), ("uint64_t", 20)])
        term = " * ".join([f"{kind}(k + start)"] + ["k"] * (power - 1))

        def run(s: State) -> None:
            count = s["i"] * 7 + s["x"] % 4
            total = sum((k + value(s) % 2**31) * k ** (power - 1) for k in range(count))
            s["x"] = (total >> shift) % WORD

        return (
            f"{{ {kind} sum = 0; uint start = {text} & 0x7fffffff, count = i * 7 + x % 4;\n"
            f"for (uint k = 0; k < count; ++k) sum += {term};\nx = uint(sum >> {shift}); }}",
            run,
        )

    def recurrence(self) -> Piece:
        def run(s: State) -> None:
            count, a, b = (s["x"] + s["i"]) % 7, 1, 1
            for _ in range(2, count):
                a, b = a + 3 * b, a
            s["x"] = (s["x"] + (count if count < 2 else a)) % WORD

        return "x += grow((x + i) % 7);", run

    def vector(self) -> Piece:
        (text, value), order = self.number(), self.random.sample(range(4), 4)
        swizzle, limit = "".join("xyzw"[n] for n in order), self.random.randrange(1, 200)

        def mix(s: State) -> None:
            s["v"] = [(s["v"][order[n]] * CONSTANTS[n] + value(s)) % WORD for n in range(4)]

        def count_if_any(s: State) -> None:
            s["x"] = (s["x"] + any(each & 255 > limit for each in s["v"])) % WORD

        def take_larger(s: State) -> None:
            s["v"] = [max(s["v"][n], s["v"][order[n]]) - s["v"][order[n]] + n for n in range(4)]
            s["v"] = [each % WORD for each in s["v"]]

        pieces: list[Piece] = [
            (f"v = v.{swizzle} * steps + {text};", mix),
            (f"if (any((v & 255) > {limit})) x++;", count_if_any),
            (f"v = max(v, v.{swizzle}) - v.{swizzle} + uint4(0, 1, 2, 3);", take_larger),
        ]
        return self.random.choice(pieces)

    def memory(self) -> Piece:
        (text, value), name = self.number(), self.random.choice(BUFFERS)

        def run(s: State) -> None:
            s["x"] = s["words"][name] = (s["words"][name] * 3 + value(s)) % WORD

        return f"x = {name}[i] * 3 + {text}; {name}[i] = x;", run

    def simple(self) -> Piece:
        kinds = [self.early_return, self.series, self.recurrence, self.vector, self.memory]
        return self.random.choice(kinds)()

    def statement(self, depth: int) -> Piece:
        """A barrier may not follow an early return."""
        piece = super().statement(depth)
        return self.simple() if "Barrier" in piece[0] else piece


class Everything(Arithmetic):
    def simple(self) -> Piece:
        return Arithmetic.simple(self) if self.random.randrange(2) else Generator.simple(self)


GRAMMARS = {"choices": Generator, "arithmetic": Arithmetic, "all": Everything}


def run_thread(i: int, run: Callable[[State], Any], has_arithmetic: bool) -> dict[str, int]:
    words = {"A": i + 10, "B": i * 7, "C": 3, "D": 100 - i}
    state: State = dict(zip(HANDLES, "ABCBCD", strict=True))
    state |= {"i": i, "x": i + CONSTANTS[4] * has_arithmetic, "words": words}
    state["v"] = [i, 1, i * i, 200] if has_arithmetic else []
    with contextlib.suppress(Returned):
        run(state)
        words[state["p"]] = (words[state["p"]] * 3 + state["x"] + sum(state["v"])) % WORD
    return words


def shader(seed: int, grammar: str) -> str:
    text, run = GRAMMARS[grammar](seed).block(0, 4)
    has_arithmetic = grammar != "choices"
    threads = [run_thread(i, run, has_arithmetic) for i in range(8)]
    expected = "".join(
        f"//   {name}: {' '.join(str(words[name]) for words in threads)}\n" for name in BUFFERS
    )
    if not has_arithmetic:
        return f"{expected}{PRELUDE}{text}\nbump(p, i, x);\n}}\n"
    start = PRELUDE if grammar == "all" else PLAIN_PRELUDE
    end = "bump(p, i, x);" if grammar == "all" else "A[i] = A[i] * 3 + x;"
    return (
        f"{expected}//   b4 holds {' '.join(map(str, CONSTANTS))}\n{ARITHMETIC}{start}"
        f"A[i + 8] = bias; x += bias; uint4 v = uint4(i, 1, i * i, 200);\n{text}\n"
        f"x += v.x + v.y + v.z + v.w;\n{end}\n}}\n"
    )


# The type that stands for Words, and what a store and a load of the thread's word become.
RESOURCES = {
    "structured": ("RWStructuredBuffer<uint>", r"\g<0>", r"\g<0>"),
    "bytes": ("RWByteAddressBuffer", r"\1.Store(4 * i, \2);", r"\1.Load(4 * i)"),
    "textures": ("RWTexture2D<uint>", r"\g<0>", r"\1[uint2(i, 0)]"),
}


def with_resources(text: str, resources: str) -> str:
    """A shader of the grammar `choices`, with its words in another kind of resource."""
    kind, store, load = RESOURCES[resources]
    text = re.sub(r"(\w+)\[i\] = (.*?);", store, text.replace("RWStructuredBuffer<uint>", kind))
    return re.sub(r"(\w+)\[i\]", load, text)
