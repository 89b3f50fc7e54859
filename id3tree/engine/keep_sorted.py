"""Partitions the presorted entries like the samples, stably, so that no node sorts again."""

import numpy as np

from id3tree.engine.make_children import Moves
from id3tree.engine.presort import POSITION_MASK, position_of
from id3tree.engine.records import SHARED
from id3tree.engine.sharing import columns_for, count_samples
from id3tree.engine.state import Nodes, Samples
from id3tree.utils.arrays import Ints, Longs, Record
from id3tree.utils.jit import count_ones, helper, kernel

# The new places of more samples than this do not fit in the processor's cache.
MOST_IN_CACHE = 100_000


@kernel
def partition_entries(
    tree: Nodes,
    nodes: Longs,
    source: Samples,
    target: Samples,
    moves: Moves,
    part: int,
    n_parts: int,
) -> None:
    most_samples = most_branches = 0
    for node in nodes:
        split, span = tree.splits[node], tree.spans[node]
        start = tree.spans[split["first_child"]]["start"]
        stop = tree.spans[split["first_child"] + split["n_children"] - 1]["stop"]
        most_samples = max(most_samples, stop - start)
        most_branches = max(most_branches, span["n_branches"])
    spare, cursors = np.empty(most_samples + 1, np.int64), np.empty(most_branches, np.int64)
    sides = np.empty(most_samples // 32 + 1, np.int64)

    offset, (n_samples, _) = 0, count_samples(tree, nodes)
    for node in nodes:
        size = int(tree.spans[node]["stop"] - tree.spans[node]["start"])
        first, step = columns_for(part, n_parts, offset, size, n_samples)
        if first >= 0:
            _partition_node(
                tree, node, first, step, source, target, moves, offset, sides, cursors, spare
            )
        offset += size


@helper
def _partition_node(
    tree: Nodes,
    node: int,
    first_slot: int,
    step: int,
    source: Samples,
    target: Samples,
    moves: Moves,
    offset: int,
    sides: Longs,
    cursors: Longs,
    spare: Longs,
) -> None:
    span, first = tree.spans[node], tree.splits[node]["first_child"]
    children = tree.spans[first : first + span["n_branches"]]
    start, stop = int(span["start"]), int(span["stop"])
    branches, places = moves.branches[offset : offset + stop - start], moves.places[offset:]
    in_two = len(children) == 2 and span["n_shared"] == 0
    if in_two and len(branches) > MOST_IN_CACHE:
        _pack_sides(branches, sides)
    for slot in range(first_slot, len(source.entries), step):
        entries = source.entries[slot, start:stop]
        out = target.entries[slot, children[0]["start"] : children[-1]["stop"]]
        if in_two:
            _partition_in_two(entries, start, places, sides, children, spare, out)
        else:
            _partition(entries, start, branches, places, children, cursors, spare, out)


@helper
def _pack_sides(branches: Ints, sides: Longs) -> None:
    """A word for each 32 samples: how many earlier ones go right, then a bit for each of its own.

    That gives a sample's new position, from a table small enough to stay in the processor's cache.
    """
    n_right = 0
    for word in range((len(branches) + 31) // 32):
        own, bits = branches[32 * word : 32 * word + 32], 0
        for i in range(len(own)):
            bits |= int(own[i]) << i
        sides[word] = n_right << 32 | bits
        n_right += count_ones(bits)


@helper
def _partition_in_two(
    entries: Longs,
    start: int,
    places: Ints,
    sides: Longs,
    children: Record,
    spare: Longs,
    out: Longs,
) -> None:
    """The usual case. It writes each entry both ways, as a guess would be wrong half the time."""
    left_start, right_start = int(children[0]["start"]), int(children[1]["start"])
    n_right = 0
    if len(entries) > MOST_IN_CACHE:
        for i in range(len(entries)):
            entry = int(entries[i]) - start
            word = int(sides[np.uint32(position_of(entry) >> 5)])
            bits = (word << (~entry & 31)) & 0xFFFFFFFF  # This sample's bit, then those before it.
            right_so_far = (word >> 32) + count_ones(bits)
            out[np.uint64(i - n_right)] = entry - right_so_far + left_start
            spare[np.uint64(n_right)] = (entry & ~POSITION_MASK) + right_so_far + (right_start - 1)
            n_right += bits >> 31
    else:
        for i in range(len(entries)):
            place = int(places[np.uint32(position_of(entries[i]) - start)])
            entry = int(entries[i]) & ~POSITION_MASK | place
            out[np.uint64(i - n_right)] = spare[np.uint64(n_right)] = entry
            n_right += int(place >= right_start)
    right = out[len(entries) - n_right :]
    for i in range(n_right):
        right[i] = spare[i]


@helper
def _partition(
    entries: Longs,
    start: int,
    branches: Ints,
    places: Ints,
    children: Record,
    cursors: Longs,
    spare: Longs,
    out: Longs,
) -> None:
    for branch in range(len(children)):
        cursors[branch] = children[branch]["start"] - children[0]["start"]
    for i in range(len(entries)):
        sample, bare = position_of(entries[i]) - start, entries[i] & ~POSITION_MASK
        if branches[sample] != SHARED:
            spare[cursors[branches[sample]]] = bare | int(places[sample])
            cursors[branches[sample]] += 1
            continue
        for branch in range(len(children)):
            spare[cursors[branch]] = bare | int(children[branch]["stop"] + places[sample])
            cursors[branch] += 1
    for i in range(len(out)):
        out[i] = spare[i]
