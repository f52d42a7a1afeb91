"""Runs of loci along a chromosome that follow one cluster or move."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.analysis.loci.positions import Positions
from splitweight.analysis.result import Region

Values = NDArray[np.float64]

_REDRAWS = 0.5 ** np.arange(12)  # the chances tried, that a locus's state is not its neighbour's
_SUREST = 0.001


def find_regions(histories: Mapping[str, Values], positions: Positions) -> tuple[Region, ...]:
    """In the genome's order. A tree that is set aside breaks no run."""
    found = [
        region
        for history, values in histories.items()
        if history.startswith(("cluster_", "move_"))
        for region in _regions(history, values, positions)
    ]
    place = {name: i for i, name in enumerate(positions.chromosomes)}
    return tuple(sorted(found, key=lambda region: (place[region.chromosome], region.start)))


def _regions(history: str, values: Values, positions: Positions) -> Iterator[Region]:
    order = positions.order()
    order = order[np.isfinite(values[order])]
    chromosome, follows = positions.chromosome[order], values[order]
    is_first = np.diff(chromosome, prepend=-1) != 0
    if history.startswith("move_"):
        follows = _smoothed(follows.clip(_SUREST, 1 - _SUREST), is_first)
    starts = np.flatnonzero(is_first | np.diff(follows > 0.5, prepend=False))
    sizes = np.diff(starts, append=len(order))
    ends = np.maximum.reduceat(positions.end[order], starts)
    means = np.add.reduceat(follows, starts) / sizes
    for run in np.flatnonzero(follows[starts] > 0.5).tolist():
        first = order[starts[run]]
        name, start = positions.chromosomes[positions.chromosome[first]], positions.start[first]
        yield Region(name, int(start), int(ends[run]), history, int(sizes[run]), float(means[run]))


def _smoothed(follows: Values, is_first: NDArray[np.bool_]) -> Values:
    """Each locus's probability given its neighbours too, by the likeliest hidden Markov chain."""
    share = follows.mean()
    ratios = follows / (1 - follows) * (1 - share) / share
    redraws = (np.where(is_first, 1, chance) for chance in _REDRAWS)
    redraw = max(
        redraws, key=lambda each: np.log1p(_before(ratios, each, share) * (ratios - 1)).sum()
    )
    left = _before(ratios, redraw, share)
    right = _before(ratios[::-1].copy(), np.roll(redraw, -1)[::-1].copy(), share)[::-1]
    odds = ratios * left / (1 - left) * right / (1 - right) * (1 - share) / share
    return odds / (1 + odds)


@kernel
def _before(ratios: Values, redraw: Values, share: float) -> Values:
    """Each locus's probability from those before it alone."""
    prior, last = np.empty(len(ratios)), share
    for i in range(len(ratios)):
        prior[i] = last + redraw[i] * (share - last)
        last = prior[i] * ratios[i] / (1 + prior[i] * (ratios[i] - 1))
    return prior
