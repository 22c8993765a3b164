"""Looks into a DXIL container, or damages it.

container.py parts FILE                   prints the names of its parts
container.py hash FILE                    fails unless HASH is the MD5 of the program
container.py unsign IN OUT [PART AT HEX]  drops the digest, and may overwrite bytes of a part
container.py mutate FILE COUNT            instruments copies of it that have random damage
"""

import hashlib
import random
import struct
import subprocess
import sys
from pathlib import Path

DIGEST = slice(4, 20)
PROGRAM_HEADER_SIZE = 24


def parts_of(container: bytearray) -> dict[str, slice]:
    (count,) = struct.unpack_from("<I", container, 28)
    parts = {}
    for at in struct.unpack_from(f"<{count}I", container, 32):
        name, size = struct.unpack_from("<4sI", container, at)
        parts[name.decode()] = slice(at + 8, at + 8 + size)
    return parts


def mutate(container: bytearray, path: Path, count: int) -> None:
    """Each must be instrumented, or be refused with an error that names it and leaves no output."""
    damaged, output = path.with_suffix(".damaged"), path.with_suffix(".output")
    parts = list(parts_of(container).values())
    refused = 0
    for seed in range(count):
        chance = random.Random(seed)
        copy = container.copy()
        part = chance.choice(parts)
        for _ in range(chance.randint(1, 3)):
            copy[chance.randrange(part.start, part.stop)] ^= 1 << chance.randrange(8)
        damaged.write_bytes(copy)
        output.unlink(missing_ok=True)
        command = ["gputoken", "instrument", "--checks=all", str(damaged), "-o", str(output)]
        done = subprocess.run(command, capture_output=True, timeout=60, check=False)
        is_refused = done.returncode == 2 and f"{damaged}: error: ".encode() in done.stderr
        if (done.returncode and not is_refused) or output.exists() == is_refused:
            sys.exit(f"seed {seed} gave {done.returncode}: {done.stderr!r}")
        refused += is_refused
    print(f"refused {refused} of {count}")


def main() -> None:
    action, path, *rest = sys.argv[1:]
    container = bytearray(Path(path).read_bytes())
    parts = parts_of(container)
    container[DIGEST] = bytes(16)
    if action == "parts":
        print(*parts)
    elif action == "hash":
        bitcode = container[parts["DXIL"]][PROGRAM_HEADER_SIZE:]
        sys.exit(container[parts["HASH"]] != bytes(4) + hashlib.md5(bitcode).digest())
    elif action == "mutate":
        mutate(container, Path(path), int(rest[0]))
    else:
        if rest[1:]:
            at, new = parts[rest[1]].start + int(rest[2]), bytes.fromhex(rest[3])
            container[at : at + len(new)] = new
        Path(rest[0]).write_bytes(container)


if __name__ == "__main__":
    main()
