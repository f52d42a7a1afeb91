"""Whether the difference between two clusters can be told as moves."""

from collections.abc import Sequence

import numpy as np

from splitweight.analysis.moves.fit import Fitted
from splitweight.analysis.moves.history import History
from splitweight.trees.quartets import resolve, state_counts
from splitweight.trees.treeset import TreeSet

FEW_MOVES = 2
_QUARTETS_PER_EDGE = 16
_MOST_CONFLICTS = 2000
_STRAYS = 0.05


class Conflicts:
    """Quartets that most of the main cluster resolve one way, and most of another otherwise."""

    def __init__(
        self, history: History, main: TreeSet, other: TreeSet, rng: np.random.Generator
    ) -> None:
        sides = np.repeat(history.around_edges(), _QUARTETS_PER_EDGE, axis=0)
        anywhere = rng.choice(history.tree.taxon[history.tree.taxon >= 0], sides.shape)
        anywhere = anywhere[np.diff(np.sort(anywhere)).all(axis=1)]
        quartets = np.concatenate([history.draw(sides), anywhere])
        counts = np.array([state_counts(resolve(trees, quartets)) for trees in (main, other)])
        ours, theirs = counts.argmax(axis=2) + 1
        differ = (ours != theirs) & (2 * counts.max(axis=2) > counts.sum(axis=2)).all(axis=0)
        differ = np.flatnonzero(differ)[:: 1 + differ.sum() // _MOST_CONFLICTS]
        self._history, self._quartets, self._theirs = history, quartets[differ], theirs[differ]

    def involve_few_clades(self) -> bool:
        """A quick sign that a search for the moves may succeed."""
        involved = self._history.members[:, self._quartets].sum(axis=2) == 1
        for _ in range(FEW_MOVES):
            involved = involved[:, ~involved[involved.sum(axis=1).argmax()]]
        return involved.shape[1] <= _STRAYS * len(self._quartets)

    def are_made_by(self, moves: Sequence[Fitted], share: float) -> bool:
        """Whether moves that could hold most of a cluster of this share make nearly all of them.

        A conflict needs no more than most of it: the rest may be loci that sorting put there.
        Nor need the whole clade move: lineages that have not yet met choose their parent singly.
        """
        left = np.ones(len(self._quartets), bool)
        for move in (each.move for each in moves if each.high >= share / 2):
            is_made = self._history.change(move, self._quartets).state == self._theirs
            parts_it = self._history.members[move.mover][self._quartets].sum(axis=1) > 1
            left &= ~is_made & ~(parts_it & is_made.any())
        return bool(left.sum() <= _STRAYS * len(left))
