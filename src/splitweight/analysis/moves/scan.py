"""The search for asymmetry: every short move's resolution against its mirror image.

A longer move shows in the short ones along its path, so the scan grows only as the tree does.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, log_ndtr, ndtri

from splitweight.analysis.moves.attraction import attraction, beyond_attraction
from splitweight.analysis.moves.history import History, Regraft, Values
from splitweight.trees.quartets import resolve_with_paths
from splitweight.trees.treeset import TreeSet

LEVEL = 0.05
# For moves across one, two and three edges: their share of the level, and quartets for each.
_LEVEL_SHARES = (0.75, 0.15, 0.1)
_QUARTETS = (24, 4, 4)
# A small job takes up to so many times as many, so that its answer depends less on the seed.
_MOST_DRAWS, _AFFORDABLE_CELLS = 8, 10**7
_MEDIAN_Z = 0.6745  # of its size, by chance
_CELLS_AT_ONCE = 2**22


class Loci(NamedTuple):
    """Gene trees in input order, of which runs of `block` are independent of each other."""

    trees: TreeSet
    block: int

    def in_blocks(self, values: NDArray) -> NDArray:
        """The sums of a table's rows, one for each locus, over each block."""
        return (
            np.add.reduceat(values, range(0, len(values), self.block)) if self.block > 1 else values
        )


class Lead(NamedTuple):
    """The best evidence of a scan. Its p-value allows for the search."""

    move: Regraft
    log_p: float


class Scan:
    """A test is four sides: a mover, the side that it leaves, and two that it could join."""

    def __init__(self, history: History, loci: Loci) -> None:
        self._history, self._loci = history, loci
        onward = history.onward
        walks = [
            (mover, left, ahead)
            for mover in history.sides
            for left, ahead in _both_ways(onward[mover ^ 1])
        ]
        by_reach = [history.around_edges()]
        for _ in _LEVEL_SHARES[1:]:
            walks = [
                (mover, left, further) for mover, left, ahead in walks for further in onward[ahead]
            ]
            by_reach.append(
                [[mover, left, *onward[ahead]] for mover, left, ahead in walks if onward[ahead]]
            )
        sizes = np.array([len(tests) for tests in by_reach])
        self._tests = np.array([test for tests in by_reach for test in tests])
        shares = np.array(_LEVEL_SHARES) * (sizes > 0)
        self._log_searched = np.log(np.repeat(2 * sizes / shares.clip(1e-9) * shares.sum(), sizes))
        draws = np.clip(_AFFORDABLE_CELLS // (len(loci.trees) * sizes @ _QUARTETS), 1, _MOST_DRAWS)
        self._test_of = np.repeat(np.arange(sizes.sum()), draws * np.repeat(_QUARTETS, sizes))
        self._quartets = history.draw(self._tests[self._test_of])
        self._attraction = np.bincount(
            self._test_of, attraction(loci.trees, self._quartets)
        ) / np.bincount(self._test_of)
        self._n_edges, self._inflation = sizes[0], 1.0
        self._found = self._scores(np.ones(len(self._quartets), bool))

    def lead(self, known: Sequence[Regraft], within: Regraft | None = None) -> Lead:
        """The strongest test on quartets that no known move changes; of one move, if given."""
        z, size = self._without(known)
        z /= self._inflation
        if within:
            state = self._history.change(within, self._quartets).state
            direction = np.sign(np.bincount(self._test_of, (state == 2) * 1.0 - (state == 3)))
            z *= np.sign(z) == direction
        log_p = self._log_searched + log_ndtr(-np.abs(z))
        # z saturates, so of the clear tests the one with the largest excess is nearest the truth.
        best = int(np.where(log_p <= max(log_p.min() / 2, log_p.min()), size, -1).argmax())
        mover, _, one, other = self._tests[best].tolist()
        return Lead(Regraft(mover, one if z[best] > 0 else other), float(log_p.min()))

    def calibrate(self, strongest: Regraft) -> None:
        """If most other edges are surely lopsided too, measure every z against theirs.

        Such trees are not independent loci: they may be the bootstraps of one gene.
        """
        z = np.sort(np.abs(self._without([strongest])[0][: self._n_edges]))
        z = z[z > 0]
        below_median = z[bdtr(np.arange(len(z)), len(z), 0.5) <= 0.01]
        self._inflation = max(below_median.max(initial=0) / _MEDIAN_Z, 1)

    def z_needed(self) -> float:
        """What a move across one edge must reach."""
        return float(-ndtri(LEVEL / np.exp(self._log_searched[0])) * self._inflation)

    def _without(self, known: Sequence[Regraft]) -> tuple[Values, Values]:
        """Each test's z and excess, on the quartets that these moves leave."""
        changed = np.zeros(len(self._quartets), bool)
        for move in known:
            changed |= self._history.change(move, self._quartets).state > 0
        again, found = np.isin(self._test_of, self._test_of[changed]), self._found.copy()
        found[:, self._test_of[again]] = self._scores(again & ~changed)[:, self._test_of[again]]
        z, excess, largest_z = found
        return beyond_attraction(z, self._attraction * largest_z, self._n_edges), excess

    def _scores(self, used: NDArray[np.bool_]) -> Values:
        """Each test's z and excess from these quartets, and its z were all blocks to agree.

        z is the sum of the blocks' votes over the root of their sum of squares. A vote weighs the
        root of its middle path, which is long in a locus that moved, and short after sorting.
        """
        total, sizes, squares = np.zeros((3, len(self._tests)))
        if used.any():
            tests, starts = np.unique(self._test_of[used], return_index=True)
            trees, block = self._loci
            step = block * max(1, _CELLS_AT_ONCE // (block * int(used.sum())))
            for first in range(0, len(trees), step):
                states, paths = resolve_with_paths(
                    trees[first : first + step], self._quartets[used]
                )
                votes = np.sqrt(paths) * np.array([0, 0, 1, -1], np.float32)[states]
                sums = self._loci.in_blocks(np.add.reduceat(votes, starts, axis=1))
                total[tests] += sums.sum(axis=0)
                sizes[tests] += np.abs(sums).sum(axis=0)
                squares[tests] += (sums**2).sum(axis=0)
        n_quartets = np.bincount(self._test_of, used).clip(1)
        error = np.sqrt(squares + 1e-12)
        return np.array([total / error, np.abs(total) / n_quartets, sizes / error])


def _both_ways(pair: list[int]) -> list[list[int]]:
    return [pair, pair[::-1]] if pair else []
