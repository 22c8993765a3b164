"""Seeded shaders that choose between buffers, with the values that they must leave.

Each thread touches only its own word of each buffer, so there is no race and a CPU can run the
threads one by one. Every piece of a shader is its HLSL text and a function that does the same.
"""

import random

BUFFERS = "ABCD"
HANDLES = ["p", "q", "view.words", "list[0]", "list[1]", "list[2]"]
WORD = 2**32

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


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.loops = 0

    def condition(self):
        bit, limit = 1 << self.random.randrange(3), self.random.randrange(1, 7)
        return self.random.choice(
            [
                (f"(i & {bit}) != 0", lambda s: s["i"] & bit),
                (f"i > {limit}", lambda s: s["i"] > limit),
                (f"(x & {bit}) != 0", lambda s: s["x"] & bit),
            ]
        )

    def handle(self, depth=0):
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

    def simple(self):
        text, chosen = self.handle()
        name, number = self.random.choice(HANDLES), self.random.randrange(1, 50)

        def assign(s):
            s[name] = chosen(s)

        def assign_somewhere(s):
            s[f"list[{s['x'] % 3}]"] = chosen(s)

        def swap(s):
            s["p"], s["q"] = s["q"], s["p"]

        def load(s):
            s["x"] = (s["x"] + s["words"][chosen(s)]) % WORD

        def store(s):
            s["words"][chosen(s)] = (s["x"] + number) % WORD

        def bump(s):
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

    def branch(self, depth):
        (test, holds), (yes, then), (no, otherwise) = (
            self.condition(),
            self.block(depth + 1),
            self.block(depth + 1),
        )
        return f"if ({test}) {yes} else {no}", lambda s: then(s) if holds(s) else otherwise(s)

    def switch(self, depth):
        arms = [self.block(depth + 2) for _ in range(3)]
        labels = ["case 0", "case 1", "default"]
        cases = " ".join(f"{labels[n]}: {arms[n][0]} break;" for n in range(3))
        return f"switch (x % 3) {{ {cases} }}", lambda s: arms[s["x"] % 3][1](s)

    def loop(self, depth):
        self.loops += 1
        counter, limit = f"n{self.loops}", self.random.randrange(2, 6)
        (text, body), (test, holds) = self.block(depth + 1), self.condition()
        leaves = self.random.randrange(2)

        def run(s):
            for _ in range(s["i"] % limit):
                body(s)
                if leaves and holds(s):
                    break

        tail = f"if ({test}) break;" if leaves else ""
        head = f"for (uint {counter} = 0; {counter} < i % {limit}; ++{counter})"
        return f"{head} {{ {text} {tail} }}", run

    def statement(self, depth):
        kind = self.random.randrange(10) if depth < 2 else 9
        if kind < 4:
            return [self.branch, self.branch, self.switch, self.loop][kind](depth)
        if kind == 4 and depth == 0:
            return "GroupMemoryBarrierWithGroupSync();", lambda s: None
        return self.simple()

    def block(self, depth, count=None):
        parts = [self.statement(depth) for _ in range(count or self.random.randint(1, 2))]
        return "{\n" + "\n".join(text for text, _ in parts) + "\n}", lambda s: [
            run(s) for _, run in parts
        ]


def shader(seed):
    text, run = Generator(seed).block(0, 4)
    rows = {name: [] for name in BUFFERS}
    for i in range(8):
        words = {"A": i + 10, "B": i * 7, "C": 3, "D": 100 - i}
        state = dict(zip(HANDLES, "ABCBCD", strict=True)) | {"i": i, "x": i, "words": words}
        run(state)
        words[state["p"]] = (words[state["p"]] * 3 + state["x"]) % WORD
        for name in BUFFERS:
            rows[name].append(str(words[name]))
    expected = "".join(f"//   {name}: {' '.join(row)}\n" for name, row in rows.items())
    return f"{expected}{PRELUDE}{text}\nbump(p, i, x);\n}}\n"
