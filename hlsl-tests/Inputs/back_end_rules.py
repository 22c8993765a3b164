#!/usr/bin/env python3
"""back_end_rules.py PLAIN CHECKED: holds a checked shader to rules that no validator tests.

Both are listings, from `dxc -dumpbin` or from `spirv-dis`. The checks must choose between handles
nowhere, and must put no derivative, wave operation or barrier under a branch of their own.
"""

import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Syntax:
    """Regular expressions for the lines of a listing."""

    function: str
    label: str
    branch: str
    target: str
    convergent: str  # an operation that needs the other lanes to run it too
    choice: str  # of a select or a phi, with its type
    handle: str  # the definition of a handle's type


DXIL = Syntax(
    function=r"^define ",
    label=r"^(?:; <label>:(\d+)|\"?([^\s;\"]+)\"?:)",
    branch=r"^ +(br|switch|i\d+ -?\d+, label) ",
    target=r"label %\"?([^\s,\"]+)",
    convergent=r"call .*@dx\.op\.((?:wave|quad|barrier|calculateLOD)\w*"
    r"|sample(?:Bias|Cmp|CmpBias)?(?=\.)|unary(?=\.\w+\(i32 8[3-6],))",
    choice=r"= (?:phi|select i1 \S+) (%[\w.]+) ",
    handle=r"^(%dx\.types\.\w*Handle) = type",
)
SPIRV = Syntax(
    function=r"= OpFunction ",
    label=r"^ *%(\w+) = OpLabel",
    branch=r"^ *Op(Branch|BranchConditional|Switch) ",
    target=r"%(\w+)",
    convergent=r"Op(DPd\w+|Fwidth\w*|Image\w+ImplicitLod|ImageQueryLod|Group(?:Non|All|Any)\w*"
    r"|ControlBarrier|FunctionCall(?= %\w+ %(?!gputoken_check)))",
    choice=r"= Op(?:Phi|Select) (%\w+) ",
    handle=r"^ *(%\w+) = OpType(?:Image|Sampler|SampledImage|Pointer|AccelerationStructure)",
)


@dataclass
class Block:
    targets: set[str] = field(default_factory=set)
    convergent: list[str] = field(default_factory=list)


Function = dict[str, Block]


def read_function(text: str, syntax: Syntax) -> Function:
    block = Block()
    blocks = {"": block}
    for line in text.splitlines():
        if label := re.search(syntax.label, line):
            block = blocks.setdefault(label[label.lastindex or 0], Block())
        elif re.search(syntax.branch, line):
            block.targets.update(re.findall(syntax.target, line))
        elif operation := re.search(syntax.convergent, line):
            block.convergent.append(operation[1])
    for block in blocks.values():
        block.targets &= blocks.keys()
    return blocks


def post_dominators(blocks: Function) -> dict[str, set[str]]:
    """For each block, those that every path from it to the function's end goes through."""
    result = {name: set(blocks) if block.targets else {name} for name, block in blocks.items()}
    has_changed = True
    while has_changed:
        has_changed = False
        for name, block in reversed(blocks.items()):
            if block.targets:
                new = {name} | set.intersection(*(result[target] for target in block.targets))
                has_changed |= new != result[name]
                result[name] = new
    return result


def deciding_branches(blocks: Function) -> dict[str, set[str]]:
    """For each block, those whose branch decides directly whether it runs."""
    after = post_dominators(blocks)
    result: dict[str, set[str]] = {name: set() for name in blocks}
    for name, block in blocks.items():
        for target in block.targets:
            for decided in after[target] - (after[name] - {name}):
                result[decided].add(name)
    return result


def convergent_operations(listing: str, syntax: Syntax) -> Counter[tuple[str, int]]:
    """Counts each operation, with the number of branches that decide whether it runs."""
    operations: Counter[tuple[str, int]] = Counter()
    for text in re.split(syntax.function, listing, flags=re.MULTILINE)[1:]:
        blocks = read_function(text, syntax)
        deciders = deciding_branches(blocks)
        for name, block in blocks.items():
            branches: set[str] = set()
            newest = deciders[name] if block.convergent else set()
            while newest:
                branches |= newest
                newest = set.union(*(deciders[branch] for branch in newest)) - branches
            operations.update((operation, len(branches)) for operation in block.convergent)
    return operations


def count_choices_of_handles(listing: str, syntax: Syntax) -> int:
    handles = set(re.findall(syntax.handle, listing, re.MULTILINE))
    return sum(chosen in handles for chosen in re.findall(syntax.choice, listing))


def main() -> None:
    plain, checked = (Path(path).read_text("latin-1") for path in sys.argv[1:])
    syntax = SPIRV if "OpMemoryModel" in plain else DXIL
    if count_choices_of_handles(checked, syntax) > count_choices_of_handles(plain, syntax):
        sys.exit("the checks choose between handles")
    before = convergent_operations(plain, syntax)
    after = convergent_operations(checked, syntax)
    # The search for races adds barriers, at the start and beside the shader's own.
    allowed = {0} | {branches for name, branches in before if "barrier" in name.lower()}
    added = [(name, branches) for name, branches in after - before if branches not in allowed]
    if before - after or added:
        sys.exit(f"the checks have moved {list(before - after)} under other branches: {added}")
    print(f"{before.total()} operations kept their branches")


if __name__ == "__main__":
    main()
