"""Naming a move: of those near a lead, the one whose mixture of trees best fits the quartets.

If a share g of loci follows a tree in which a quartet has another resolution and a middle path t,
that resolution is commoner than the third by g (1 - exp(-t)), whatever the main tree's lengths.
The fit is by least squares, allowing for the quartets' covariance.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from splitweight.analysis.moves.history import History, Regraft, Values
from splitweight.analysis.moves.scan import Loci
from splitweight.trees.quartets import Quartets, resolve

CLEARLY_BETTER = 3.84  # in chi-squared: 95% for one degree of freedom
MAX_SHARE = 0.5

_EDGE_COST = 2.0  # what each further edge of a move must add to the fit
# How far along its target's edge a move ends cannot always be told from the share. It is taken to
# be lognormal around the length of the last edge crossed.
_REACH_SIGMA = 0.7
_FAR_REACH_SIGMA = 1.3  # where other quartets give the share, it need not be held so tight
_REACH_Z = np.linspace(-2.5, 2.5, 21)
_SHORTEST_REACH = 0.3
_MAX_QUARTETS = 400
_RIDGE = 0.1
_MAX_STEPS = 50


class Fitted(NamedTuple):
    move: Regraft
    share: float
    low: float
    high: float
    reach: float
    is_directed: bool


def best_move(
    history: History, loci: Loci, start: Regraft, others: Sequence[Fitted], rng: np.random.Generator
) -> Fitted:
    """Walk from a move to its best neighbour until none is better, given the other moves."""
    seen: set[Regraft] = set()
    taken = {each.move for each in others}
    while start not in seen and len(seen) < _MAX_STEPS:
        seen.add(start)
        candidates = [
            move for move in dict.fromkeys(history.moves_near(start)) if move not in taken
        ]
        fit = _Fit(history, loci, candidates, others, rng)
        scores = {move: fit.score(move) for move in candidates}
        best = max(candidates, key=scores.__getitem__)
        if scores[best] > scores.get(start, -np.inf) + 1e-6:
            start = best
    reverse = scores.get(Regraft(start.target, start.mover), -np.inf)
    return Fitted(start, *fit.share(start), scores[start] - reverse > CLEARLY_BETTER)


def refit(
    history: History, loci: Loci, found: Fitted, others: Sequence[Fitted], rng: np.random.Generator
) -> Fitted:
    """The share of a move that is already named."""
    fit = _Fit(history, loci, [found.move], others, rng)
    return Fitted(found.move, *fit.share(found.move), found.is_directed)


def quartets_of(history: History, move: Regraft, n: int, rng: np.random.Generator) -> Quartets:
    """Some that a move changes: its mover and three sides along it, most often the ends."""
    passed = np.array(history.passed(move))
    keys = rng.random((n, len(passed)))
    keys[:, [0, -1]] -= rng.random((n, 2)) < 0.6
    three = passed[np.sort(np.argsort(keys)[:, :3])]
    return history.draw(np.column_stack([np.full(n, move.mover), three]))


class _Fit:
    """The asymmetry of quartets that tell some moves apart, less what the other moves explain."""

    def __init__(
        self,
        history: History,
        loci: Loci,
        moves: Sequence[Regraft],
        others: Sequence[Fitted],
        rng: np.random.Generator,
    ) -> None:
        each = -(-_MAX_QUARTETS // len(moves))
        quartets = np.concatenate([quartets_of(history, move, each, rng) for move in moves])
        self._history, self._quartets = history, np.unique(np.sort(quartets), axis=0)
        # Of the two resolutions that the tree lacks, this one counts +1 and the other -1.
        own = history.states(self._quartets)
        self._plus, states = own % 3 + 1, resolve(loci.trees, self._quartets)
        votes = (states == self._plus).astype(np.float32) - (states == self._plus % 3 + 1)
        self._n_known = np.count_nonzero(states, axis=0)

        sums = loci.in_blocks(votes - votes.mean(axis=0))
        covariance = (sums.T @ sums).astype(float)
        # A covariance from few blocks is trusted less, and a quartet without votes is no certainty.
        ridge = _RIDGE + len(covariance) / len(sums)
        covariance += np.diag(ridge * covariance.diagonal() + loci.block)
        self._whitening = solve_triangular(
            cholesky(covariance, lower=True), np.eye(len(own)), lower=True
        )
        # A locus lowers its own weight through the covariance. This leaves it out of that.
        leverage = ((sums @ self._whitening.T.astype(np.float32)) ** 2).sum(axis=1, keepdims=True)
        sums = sums / (1 - leverage)
        if others:
            explained = np.hstack(
                [self._expected(each.move, np.array([each.reach])) for each in others]
            )
            self._whitening -= explained @ np.linalg.pinv(explained) @ self._whitening
        self._observed, self._sums = self._whitening @ votes.sum(axis=0), sums

    def score(self, move: Regraft) -> float:
        """How much a move improves the fit, in chi-squared."""
        return float(self._by_reach(move)[2].max() - _EDGE_COST * self._history.n_edges(move))

    def share(self, move: Regraft) -> tuple[float, float, float, float]:
        """Its share, the ends of a 95% interval, and its reach."""
        expected, share, gain, reach = self._by_reach(move)
        # The error is that of the loci themselves, which the ridge does not touch.
        influence = self._sums @ (
            self._whitening.T @ (expected / (expected**2).sum(axis=0).clip(1e-12))
        )
        error = np.sqrt((influence.astype(float) ** 2).sum(axis=0))
        share = (share + influence.sum(axis=0)).clip(0)
        room = CLEARLY_BETTER - (gain.max() - gain)
        margin, best = np.sqrt(room[room >= 0]) * error[room >= 0], gain.argmax()
        ends = (share[room >= 0] - margin).min(), (share[room >= 0] + margin).max()
        low, high = np.clip(ends, 0, [MAX_SHARE, 1])
        return min(float(share[best]), MAX_SHARE), float(low), float(high), float(reach[best])

    def _by_reach(self, move: Regraft) -> tuple[Values, Values, Values, Values]:
        history = self._history
        _, *between, before, _ = history.passed(move)
        sigma = _FAR_REACH_SIGMA if between else _REACH_SIGMA
        last = next(side for side in history.onward[move.target ^ 1] if side != before)
        reach = max(history.lengths[last // 2], _SHORTEST_REACH) * np.exp(sigma * _REACH_Z)
        expected = self._expected(move, reach)
        size = (expected**2).sum(axis=0).clip(1e-12)
        share = (self._observed @ expected / size).clip(0)
        return expected, share, share**2 * size - _REACH_Z**2, reach

    def _expected(self, move: Regraft, reach: Values) -> Values:
        """Quartets by reaches: the whitened votes, were all loci to follow the move."""
        state, path, runs_on = self._history.change(move, self._quartets)
        sign = np.where(state == self._plus, 1, -1) * (state > 0) * self._n_known
        return self._whitening @ (
            sign[:, None] * -np.expm1(-path[:, None] - np.outer(runs_on, reach))
        )
