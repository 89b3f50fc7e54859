"""Deals each divided node's sorted entries out to its children, which keeps them sorted."""

import numpy as np

from id3tree.arrays import Ints, Longs, Record
from id3tree.kernels.compiler import count_ones, helper, kernel
from id3tree.kernels.divide import Moves
from id3tree.kernels.entries import POSITION_MASK, position_of
from id3tree.kernels.state import Cases, Draft
from id3tree.records import SHARED


@kernel
def deal_entries(
    draft: Draft, nodes: Longs, source: Cases, target: Cases, moves: Moves, part: int, n_parts: int
) -> None:
    most_cases = most_branches = 0
    for node in nodes:
        split, span = draft.splits[node], draft.spans[node]
        start = draft.spans[split["first_child"]]["start"]
        stop = draft.spans[split["first_child"] + split["n_children"] - 1]["stop"]
        most_cases = max(most_cases, stop - start)
        most_branches = max(most_branches, span["n_branches"])
    spare, cursors = np.empty(most_cases + 1, np.int64), np.empty(most_branches, np.int64)
    sides = np.empty(most_cases // 32 + 1, np.int64)

    offset = 0
    for node in nodes:
        span, first = draft.spans[node], draft.splits[node]["first_child"]
        children = draft.spans[first : first + span["n_branches"]]
        start, stop = int(span["start"]), int(span["stop"])
        branches, places = moves.branches[offset : offset + stop - start], moves.places[offset:]
        in_two = len(children) == 2 and span["n_shared"] == 0
        if in_two:
            _pack_sides(branches, sides)
        for slot in range(part, len(source.entries), n_parts):
            entries = source.entries[slot, start:stop]
            dealt = target.entries[slot, children[0]["start"] : children[-1]["stop"]]
            if in_two:
                _deal_in_two(entries, start, sides, children, spare, dealt)
            else:
                _deal(entries, start, branches, places, children, cursors, spare, dealt)
        offset += stop - start


@helper
def _pack_sides(branches: Ints, sides: Longs) -> None:
    """A word for each 32 cases: how many earlier cases go right, then a bit for each of its own.

    That gives a case's new position, from a table small enough to stay in the processor's cache.
    """
    n_right = 0
    for word in range((len(branches) + 31) // 32):
        own, bits = branches[32 * word : 32 * word + 32], 0
        for i in range(len(own)):
            bits |= int(own[i]) << i
        sides[word] = n_right << 32 | bits
        n_right += count_ones(bits)


@helper
def _deal_in_two(
    entries: Longs, start: int, sides: Longs, children: Record, spare: Longs, dealt: Longs
) -> None:
    """The usual case. It writes each entry both ways, as a guess would be wrong half the time."""
    left_start, right_start = int(children[0]["start"]), int(children[1]["start"])
    n_right = 0
    for i in range(len(entries)):
        entry = int(entries[i]) - start
        word = int(sides[np.uint32(position_of(entry) >> 5)])
        bits = (word << (~entry & 31)) & 0xFFFFFFFF  # This case's bit, then those before it.
        right_so_far = (word >> 32) + count_ones(bits)
        dealt[np.uint64(i - n_right)] = entry - right_so_far + left_start
        spare[np.uint64(n_right)] = (entry & ~POSITION_MASK) + right_so_far
        n_right += bits >> 31
    right = dealt[len(entries) - n_right :]
    for i in range(n_right):
        right[i] = spare[i] + right_start - 1


@helper
def _deal(
    entries: Longs,
    start: int,
    branches: Ints,
    places: Ints,
    children: Record,
    cursors: Longs,
    spare: Longs,
    dealt: Longs,
) -> None:
    for branch in range(len(children)):
        cursors[branch] = children[branch]["start"] - children[0]["start"]
    for i in range(len(entries)):
        case, bare = position_of(entries[i]) - start, entries[i] & ~POSITION_MASK
        if branches[case] != SHARED:
            spare[cursors[branches[case]]] = bare | int(places[case])
            cursors[branches[case]] += 1
            continue
        for branch in range(len(children)):
            spare[cursors[branch]] = bare | int(children[branch]["stop"] + places[case])
            cursors[branch] += 1
    for i in range(len(dealt)):
        dealt[i] = spare[i]
