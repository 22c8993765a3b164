"""plant_bugs.py SEED COUNT: writes a HIP program of COUNT pairs of kernels.

The two kernels of a pair differ by one planted bug, whose line ends in "// BUG: kind". The program
prints what each correct kernel computed. Given any argument, it leaves the wrong ones out.
"""

import itertools
import random
import sys
from collections.abc import Callable
from dataclasses import dataclass, field

PRELUDE = """#include <hip/hip_runtime.h>
#include <cstdio>
#include <cstdlib>
#define HIP(call) if ((call) != hipSuccess) abort()
#define APART __device__ __attribute__((noinline))
constexpr int Threads = 8;
template <typename T> __device__ T *shown(T *block) {
  static __device__ void *volatile seen;
  return seen = block, block;
}
"""


@dataclass
class Kernel:
    """One kernel and its host code. It is given `out`, with a word for each thread, and `zero`."""

    name: str
    is_wrong: bool
    element: str
    count: int
    outside: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    host: list[str] = field(default_factory=list)
    frees_buffer_early: bool = False

    def bug(self, kind: str) -> str:
        return f" // BUG: {kind}" if self.is_wrong else ""

    def text(self) -> str:
        size = f"{self.count} * sizeof({self.element})"
        return "\n".join(
            [
                f"namespace {self.name} {{",
                f"using T = {self.element};",
                f"constexpr int N = {self.count};",
                *self.outside,
                "__global__ void kernel(long *out, T *buffer, int zero) {",
                "long &sum = out[threadIdx.x];",
                *self.body,
                "}",
                "void run(long *out) {",
                "T *buffer;",
                f"HIP(hipMalloc(&buffer, {size}));",
                *self.host,
                "HIP(hipFree(buffer));" if self.frees_buffer_early else "",
                f"kernel<<<1, Threads, {size}>>>(out, buffer, 0);",
                "HIP(hipDeviceSynchronize());",
                "" if self.frees_buffer_early else "HIP(hipFree(buffer));",
                "} }",
            ]
        )


MEMORIES = {
    "buffer": ("", "T *array = buffer;", ""),
    "new": ("", "T *array = shown(new T[N + zero]), *next = shown(new T[N + zero]);",
            "delete[] array, delete[] next;"),
    "malloc": ("", "T *array = shown((T *)malloc(N * sizeof(T)));", "free(array);"),
    "shared": ("", "__shared__ T array[N], next[N]; shown(next);", ""),
    "dynamic": ("extern __shared__ T array[];", "", ""),
    "local": ("", "T array[N];", ""),
    "global": ("__device__ T array[N], next[N];", "", ""),
}  # fmt: skip

# Each takes `p`, and touches the element at `i` or just its first byte.
ACCESSES = [
    "sum += p[i];",
    "p[i] = 3;",
    "((char *)p)[i * (long)sizeof(T)] = 0;",
    "memset(&p[i], 0, sizeof(T) + zero);",
    "memcpy(&p[i], &sum, 1 + zero);",
]


def add_route(k: Kernel, rng: random.Random, access: str, index: int) -> None:
    """Makes an access to array[index], by one of the ways in which programs pass pointers on."""
    at = f"{index} + zero"
    parameters = "long i, long &sum, int zero"
    route = rng.randrange(7)
    if route == 0:
        k.body += [f"T *p = array; long i = {at};", access]
    elif route == 1:
        k.outside += [f"APART void touch(T *p, {parameters}) {{", access, "}"]
        k.body += [f"touch(array, {at}, sum, zero);"]
    elif route == 2:
        shift = rng.randint(1, 40)
        k.outside += [f"APART void touch(T *p, {parameters}) {{", access, "}"]
        k.body += [f"touch(array - {shift} + zero, {at} + {shift}, sum, zero);"]
    elif route == 3:
        k.outside += ["APART T *step(T *p, long i) { return p + i; }"]
        k.body += [f"T *p = step(array, {at}); long i = 0;", access]
    elif route == 4:
        k.outside += ["struct View { T *data; __device__ T *at(long i) { return data + i; } };"]
        k.body += [f"View view{{array + zero}}; T *p = view.at({at}); long i = 0;", access]
    elif route == 5:
        k.body += [f"T other[N] = {{}}; T *p = zero ? other : array; long i = {at};", access]
    else:
        first, last = min(index, 0), max(index, 0)
        loop = f"for (T *p = array + {first}; p != array + {last} + 1 + zero; p++) {{"
        k.body += ["long i = 0;", loop, access, "}"]


def overflow(memory: str) -> Callable[[Kernel, random.Random], None]:
    def plant(k: Kernel, rng: random.Random) -> None:
        outside, start, end = MEMORIES[memory]
        right = rng.choice([0, k.count - 1])
        wrong = rng.choice([k.count, k.count, -1, k.count + rng.randint(1, 100)])
        atomic = ["atomicAdd(&p[i], 1);"] if k.element == "int" and memory != "local" else []
        k.outside += [outside]
        k.body += ["if (threadIdx.x) return;", start]
        k.body += ["for (int n = zero; n < N; n++) array[n] = n;"]
        access = rng.choice(ACCESSES + 2 * atomic) + k.bug("overflow")
        add_route(k, rng, access, wrong if k.is_wrong else right)
        k.body += ["for (int n = zero; n < N; n++) sum += array[n];", end]

    return plant


def freed_block(k: Kernel, rng: random.Random) -> None:
    k.body += ["T *array = shown(new T[N]());", "delete[] shown(array);" if k.is_wrong else ""]
    add_route(k, rng, rng.choice(ACCESSES) + k.bug("use-after-free"), rng.randrange(k.count))
    k.body += ["shown(array);" if k.is_wrong else "delete[] shown(array);"]


def freed_buffer(k: Kernel, rng: random.Random) -> None:
    k.frees_buffer_early = k.is_wrong
    k.host += ["HIP(hipMemset(buffer, 0, N * sizeof(T)));"]
    k.body += ["if (threadIdx.x) return;", "T *array = buffer;"]
    add_route(k, rng, rng.choice(ACCESSES) + k.bug("use-after-free"), rng.randrange(k.count))


def wrong_partner(k: Kernel, rng: random.Random) -> None:
    partners = [("new T", "delete p"), ("new T[N]", "delete[] p"), ("(T *)malloc(8)", "free(p)")]
    (allocation, right), (_, wrong) = rng.sample(partners, 2)
    k.body += [f"T *p = shown({allocation});", 'asm volatile("" : "+v"(p));']
    k.body += [f"{wrong if k.is_wrong else right};{k.bug('mismatched-free')}"]


def wrong_size(k: Kernel, _: random.Random) -> None:
    k.outside += ["struct Base { int a; }; struct Derived : Base { T b[N]; };"]
    k.body += [f"{'Base' if k.is_wrong else 'Derived'} *p = shown(new Derived);"]
    k.body += [f"delete p;{k.bug('mismatched-free')}"]


def host_overflow(k: Kernel, rng: random.Random) -> None:
    size = f"N * sizeof(T) + {int(k.is_wrong)}"
    call = rng.choice(
        [
            f"hipMemset(buffer, 0, {size})",
            f"hipMemcpy(buffer, copy, {size}, hipMemcpyHostToDevice)",
            f"hipMemcpy(copy, buffer, {size}, hipMemcpyDeviceToHost)",
        ]
    )
    k.host += ["T copy[N + 1] = {};", "HIP(hipMemset(buffer, 0, N * sizeof(T)));"]
    k.host += [f"(void){call}, (void)hipGetLastError();{k.bug('overflow')}"]


def unwritten(memory: str) -> Callable[[Kernel, random.Random], None]:
    def plant(k: Kernel, rng: random.Random) -> None:
        outside, start, end = MEMORIES[memory]
        read = rng.randrange(k.count)
        written = read if k.is_wrong else k.count
        k.outside += [outside]
        k.body += ["if (threadIdx.x) return;", start]
        k.body += [f"for (int n = zero; n < {written}; n++) array[n] = n;", "shown(array);"]
        add_route(k, rng, "sum += p[i];" + k.bug("uninitialized"), read)
        k.body += [end]

    return plant


def race(k: Kernel, rng: random.Random) -> None:
    barrier = "" if k.is_wrong else "__syncthreads();"
    neighbour = f"array[(threadIdx.x + {rng.randint(1, 7)}) % Threads]"
    steps = ["array[threadIdx.x] = threadIdx.x + 1;", f"sum += {neighbour};"]
    rng.shuffle(steps)
    k.body += ["__shared__ T array[Threads];", "array[threadIdx.x] = zero;", "__syncthreads();"]
    k.body += [steps[0] + k.bug("race"), barrier, steps[1] + k.bug("race"), "__syncthreads();"]
    k.body += ["sum += array[zero];"]


def stored_nan(k: Kernel, rng: random.Random) -> None:
    k.element = rng.choice(["float", "double"])
    divisor = "zero" if k.is_wrong else "(zero + 1)"
    k.body += ["if (threadIdx.x) return;", "T *array = buffer;"]
    add_route(k, rng, f"p[i] = (T)zero / {divisor};" + k.bug("nan"), rng.randrange(k.count))


BUGS = [
    *map(overflow, 2 * list(MEMORIES)),
    *map(unwritten, ["buffer", "new", "shared", "dynamic"]),
    *[freed_block, freed_buffer, wrong_partner, wrong_size, host_overflow, race, stored_nan],
]


def main() -> None:
    seed, count = map(int, sys.argv[1:])
    print(PRELUDE)
    for number, plant in zip(range(count), itertools.cycle(BUGS)):
        for is_wrong in False, True:
            rng = random.Random(f"{seed} {number}")
            name = f"{'wrong' if is_wrong else 'right'}{number}"
            element = rng.choice(["char", "short", "int", "int", "double"])
            kernel = Kernel(name, is_wrong, element, rng.randint(1, 40))
            plant(kernel, rng)
            print(kernel.text())
    print("int main(int count, char **) {")
    print("long *out;\nHIP(hipMallocManaged(&out, Threads * sizeof *out));")
    for number in range(count):
        print(f"memset(out, 0, Threads * sizeof *out), right{number}::run(out);")
        print(f'printf("{number}: %ld %ld\\n", out[0], out[Threads - 1]);')
        print(f"if (count == 1) wrong{number}::run(out);")
    print("HIP(hipFree(out));\n}")


main()
