"""Hashes rows a column at a time, by multiplying and shifting."""

import numpy as np

from id3tree.utils.arrays import Hashes, IntGrid, UserFloats
from id3tree.utils.jit import helper, kernel

ODD = np.uint64(0x9E3779B97F4A7C15)
HALF = np.uint64(32)
MISSING = np.uint64(0x7FF8000000000000)


@helper
def _combine(state: np.uint64, bits: np.uint64) -> np.uint64:
    # The ufunc wraps round silently, where * would warn when this runs uncompiled.
    state = np.multiply(state ^ bits ^ (bits >> HALF), ODD)
    return state ^ (state >> HALF)


@kernel
def hash_codes(codes: IntGrid, slot: int, start: int, hashes: Hashes) -> None:
    column = codes[slot, start:]
    for i in range(len(hashes)):
        hashes[i] = _combine(hashes[i], np.uint64(column[i]))


@kernel
def hash_numbers(values: UserFloats, hashes: Hashes) -> None:
    for i in range(len(hashes)):
        # Adding zero turns -0.0 into 0.0. NaNs come in many bit patterns.
        value = np.float64(values[i] + 0.0)
        hashes[i] = _combine(hashes[i], value.view(np.uint64) if value == value else MISSING)
