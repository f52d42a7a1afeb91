"""The scan by quartets: the stretch of an alignment in which some quartet changes most."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from splitweight.partition.logdet import Bases, Indices
from splitweight.partition.outcome import LEVEL, p_values
from splitweight.partition.scan.place import Place, best_place
from splitweight.partition.strata import Permutations
from splitweight.partition.topology.change import g_statistic, null_changes, span_changes
from splitweight.partition.topology.compare import N_BLOCKS, Topology, blocks, conclude
from splitweight.partition.topology.patterns import Sequences, count_patterns
from splitweight.partition.topology.quartets import choose_quartets
from splitweight.partition.topology.support import site_support

_ENDS = range(0, N_BLOCKS, N_BLOCKS // 16)
# A stretch is set against all the rest, so one that reaches the last block mirrors one of these.
_SPANS = np.array([*combinations(_ENDS, 2)])
_N_TELLING = 50  # quartets that place the breakpoint


class QuartetScan(NamedTuple):
    """The p-value of any change, its place, and the test of the topologies on its two sides."""

    p_value: float
    place: Place
    topology: Topology


def scan_quartets(
    taxa: Sequence[str], bases: Bases, permutations: Permutations
) -> QuartetScan | None:
    """Test the best stretch against the best of permuted blocks, and place its clearer end."""
    if len(taxa) < 4:
        return None
    quartets, offsets = choose_quartets(taxa, bases), blocks(0, len(bases), N_BLOCKS)
    votes = quartets.count(offsets)[..., :2]
    changes = span_changes(votes, _SPANS)
    null = null_changes(votes, _SPANS, permutations)
    p_value, (start, stop) = float(p_values(changes.max(), null)), _SPANS[changes.argmax()]

    before, inside, after = (part.sum(axis=0) for part in np.split(votes, [start, stop]))
    change = g_statistic(inside, before + after)
    at_start, at_stop = g_statistic(before, inside), g_statistic(inside, after)
    is_start = at_start[change.argmax()] > at_stop[change.argmax()]
    left, right = (before, inside) if is_start else (inside, after)
    first, last = offsets[[0, stop] if is_start else [start, -1]]

    telling = np.argsort(-change, kind="stable")[:_N_TELLING]
    telling = telling[p_values(change[telling], null) <= max(LEVEL, p_value)]
    is_turned = left[:, 0] * right[:, 1].astype(float) < left[:, 1] * right[:, 0].astype(float)
    place = _place(quartets.sequences, quartets.turned(is_turned)[telling], first, last)
    if place is None:
        return None
    counts = quartets.count(np.array([first, place.site, last]))
    support = site_support(counts, quartets.n_typical)
    return QuartetScan(p_value, place, conclude(quartets, counts, p_values(change, null), support))


def _place(sequences: Sequences, members: Indices, first: int, last: int) -> Place | None:
    """Where, between these, sites turn from ab|cd to ac|bd. Each site has one vote."""
    lead, offsets = np.zeros(last - first, np.int64), np.arange(first, last + 1)
    for quartet in members:
        lead += count_patterns(sequences, quartet[None], offsets)[:, 0, :2] @ [1, -1]
    voting = np.flatnonzero(lead)
    if len(voting) < 2:
        return None
    votes = np.stack([lead[voting] > 0, lead[voting] < 0], axis=1).cumsum(axis=0)
    fit = g_statistic(votes[:-1], votes[-1] - votes[:-1])
    return best_place(np.arange(1, len(voting)), fit, len(members) > 1).among(first + voting)
