"""How each tree votes on the quartets that two groups resolve differently."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.trees.quartets import States

ONE, OTHER, MIRROR = range(3)  # the resolutions of two groups, and the third
ELSEWHERE = 2  # the side of a tree that is in neither group

_N_TOTALS = 9
_SUREST = 4  # a log odds, past which a quartet counts no more


class Votes(NamedTuple):
    """For each tree; a quartet weighs by how sure both groups are of it.

    Attributes
    ----------
    weighted : its votes for ONE, OTHER and MIRROR
    excess : those for the rarer of the first two, less those for the mirror
    fit : the share of all its quartets that it resolves as the nearest of the three does
    """

    weighted: NDArray[np.float32]
    excess: NDArray[np.float32]
    fit: NDArray[np.float32]

    def follows(self) -> NDArray[np.float64]:
        """Trees by 3: 1 for the resolution with most votes, shared out in a tie."""
        lead = self.weighted.max(axis=1, keepdims=True)
        leading = (self.weighted >= lead * (1 - 1e-5)) & (lead > 0)
        return leading / leading.sum(axis=1, keepdims=True).clip(1)


def cast_votes(states: States, side: NDArray[np.intp], counts: NDArray[np.integer]) -> Votes:
    """`counts` are the `state_counts` of the two groups."""
    totals = _tally(states, side, _ballots(counts))
    weighted, plain, (excess, shared, known) = totals[:, :3], totals[:, 3:6], totals[:, 6:].T
    return Votes(weighted, excess, (shared + plain.max(axis=1)) / known.clip(1))


def _ballots(counts: NDArray[np.integer]) -> NDArray[np.float32]:
    """What a tree adds to each total, by its side, the quartet and its state there.

    A tree is left out of its own side's counts, so that it never votes for itself.
    """
    own = np.eye(3, 2, dtype=int)[:, None, :, None, None] * np.eye(3, dtype=int)[:, None, None, :]
    others = (counts - own).clip(0)  # by its side, its state, the group, the quartet, the state
    first, second, third = np.moveaxis(others, 4, 0)
    most = np.maximum(np.maximum(first, second), third)
    best = np.where(first == most, 0, np.where(second == most, 1, 2))
    share = (most + 0.5) / (first + second + third + 1.5)
    weight = np.log(2 * share / (1 - share)).clip(0, _SUREST).prod(axis=2)

    state, one, other = np.arange(3)[:, None], best[:, :, ONE], best[:, :, OTHER]
    pooled, quartet, differ = counts.sum(axis=0), np.arange(counts.shape[1]), one != other
    rarer = np.where(pooled[quartet, one] < pooled[quartet, other], one, other)
    plain = [differ & (state == each) for each in (one, other, 3 - one - other)]
    excess = weight * (differ & (state == rarer)) - weight * plain[MIRROR]
    ballots = np.zeros((3, len(quartet), 4, _N_TOTALS), np.float32)
    for i, total in enumerate(
        [*(weight * plain), *plain, excess, ~differ & (state == one), state >= 0]
    ):
        ballots[:, :, 1:, i] = np.swapaxes(total, -1, -2)
    return ballots


@kernel(fastmath=True)
def _tally(
    states: States, side: NDArray[np.intp], ballots: NDArray[np.float32]
) -> NDArray[np.float32]:
    totals = np.zeros((len(states), _N_TOTALS), np.float32)
    for tree in range(len(states)):
        own = ballots[side[tree]]
        for quartet in range(states.shape[1]):
            state = np.uint64(states[tree, quartet])
            for total in range(_N_TOTALS):
                totals[tree, total] += own[quartet, state, total]
    return totals
