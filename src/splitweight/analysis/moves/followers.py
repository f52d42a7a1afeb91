"""Which loci follow a move."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from splitweight.analysis.moves.fit import Fitted, quartets_of
from splitweight.analysis.moves.history import History, Regraft, Values
from splitweight.analysis.sampling import Indices
from splitweight.trees.quartets import resolve, resolve_with_paths
from splitweight.trees.treeset import TreeSet

_QUARTETS = 48
_STEEPEST = 12.0  # log odds for a typical vote
_LONG_PATH = 1.0  # in mean edges; a longer one tells little more


def follower_probabilities(
    history: History,
    trees: TreeSet,
    fitted_on: Indices,
    found: Fitted,
    others: Sequence[Regraft],
    rng: np.random.Generator,
    n_draws: int = 1,
) -> Values:
    """For each locus of `n_draws` trees, a logistic curve of its votes for the move.

    The curve is the one that gives the move its share, and leaves the other loci symmetric.
    """
    quartets = quartets_of(history, found.move, _QUARTETS, rng)
    free = ~np.any([history.change(move, quartets).state for move in others], axis=0)
    quartets = quartets[free] if len(others) and free.any() else quartets
    # The rows are the mover and three sides in order, so 1 is the tree's and 3 the move's.
    states, paths = resolve_with_paths(trees, quartets)
    change = history.change(found.move, quartets)
    telling = -np.expm1(-change.path - found.reach * change.runs_on)
    weights = np.tanh(paths / _LONG_PATH) * telling / ((states > 0) @ telling + 1e-9)[:, None]
    stays, mirror, moves = (
        (weights * (states == state)).reshape(-1, n_draws * len(quartets)).sum(axis=1)
        for state in (1, 2, 3)
    )
    lean, excess = moves - stays, (moves - mirror)[fitted_on]
    lean /= np.abs(lean[fitted_on]).mean() + 1e-9
    share = min(max(found.share, 1e-6), 0.5)

    def curve(slope: float) -> Values:
        limit = 20 + slope * np.abs(lean).max()
        offset = brentq(
            lambda at: expit(at + slope * lean[fitted_on]).mean() - share, -limit, limit
        )
        return expit(offset + slope * lean)

    def asymmetry(slope: float) -> float:
        return float((1 - curve(slope)[fitted_on]) @ excess)

    if asymmetry(0) <= 0 or asymmetry(_STEEPEST) >= 0:
        return curve(_STEEPEST * (asymmetry(0) > 0))
    return curve(brentq(asymmetry, 0, _STEEPEST, xtol=1e-3))


def landing(history: History, trees: TreeSet, move: Regraft, follows: Values) -> Regraft:
    """The move, ending on the edge where most of its own loci put the mover.

    Close to a node the fit cannot tell the edges apart, for the noise of all the other loci.
    """
    *passed, beside, target = history.passed(move)
    # Three sides meet at each end of the target's edge. The first is the way to that edge.
    ends = [[target, beside, passed[-1]], [beside, *history.onward[target]]]
    for sides in (each for each in ends if len(each) == 3):
        states = resolve(trees, history.draw([[move.mover, *sides]] * _QUARTETS))
        best = int(np.argmax([follows @ (states == state).sum(axis=1) for state in (1, 2, 3)]))
        if best and sides[best] != passed[-1]:
            return Regraft(move.mover, sides[best])
    return move
