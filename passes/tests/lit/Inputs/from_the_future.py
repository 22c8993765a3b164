"""Prints bitcode with its producer changed from the LLVM that is named to LLVM 92."""

import sys
from pathlib import Path

ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"


def bits_of(text):
    return "".join(f"{ALPHABET.index(letter):06b}"[::-1] for letter in text)


data = Path(sys.argv[1]).read_bytes()
bits = "".join(f"{byte:08b}"[::-1] for byte in data)
bits = bits.replace(bits_of(f"LLVM{sys.argv[2]}"), bits_of("LLVM92"), 1)
sys.stdout.buffer.write(int(bits[::-1], 2).to_bytes(len(data), "little"))
