"""All the moves in some loci: found one at a time, and fitted together."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from splitweight.analysis.moves.fit import Fitted, best_move, refit
from splitweight.analysis.moves.followers import follower_probabilities, landing
from splitweight.analysis.moves.history import History, Regraft
from splitweight.analysis.moves.scan import LEVEL, Loci, Scan
from splitweight.analysis.moves.species_tree import coalescent_lengths, edge_counts

MAX_MOVES = 10
_POWER_Z = 0.84  # for 80%


class Searched(NamedTuple):
    """Moves with the logarithms of their p-values, the strongest first.

    `visible_share` is the least that would show, four times in five, across a typical edge.
    """

    moves: list[tuple[Fitted, float]]
    visible_share: float


def search_moves(
    history: History, loci: Loci, rng: np.random.Generator, tick: Callable[[], object]
) -> Searched:
    counts = edge_counts(history, loci.trees)
    # A move raises only one of an edge's other resolutions, so the rarer one measures the edge.
    lengths = coalescent_lengths(history, 2 * counts[:, 1:].min(axis=1), counts.sum(axis=1))
    history.measure(np.nan_to_num(lengths, nan=1))
    scan = Scan(history, loci)

    def tested(found: list[Fitted]) -> list[tuple[Fitted, float]]:
        """Each move by the quartets that the others leave, less any that these do not support."""
        found = [each for each in found if each.share > 0]
        while found:
            log_p = [
                scan.lead([o.move for o in found if o is not each], each.move).log_p
                for each in found
            ]
            if max(log_p) <= np.log(LEVEL):
                return sorted(zip(found, log_p, strict=True), key=lambda pair: pair[1])
            found = [each for each in found if each is not found[np.argmax(log_p)]]
        return []

    moves: list[tuple[Fitted, float]] = []
    explained: list[Regraft] = []  # leads that came to nothing, so that none is met twice
    for _ in range(MAX_MOVES + 2):
        found = [each for each, _ in moves]
        lead = scan.lead([*(each.move for each in found), *explained])
        if lead.log_p > np.log(LEVEL) or len(found) == MAX_MOVES:
            break
        tick()
        found.append(_named(history, loci, lead.move, found, rng))
        if len(found) == 1:
            scan.calibrate(found[0].move)
        else:
            for i, each in enumerate(found):
                found[i] = _named(history, loci, each.move, found[:i] + found[i + 1 :], rng)
        if len(supported := tested(found)) <= len(moves):
            explained.append(lead.move)
        moves = supported if len(supported) >= len(moves) else moves

    known, departing = counts.sum(axis=1) + 1, counts[:, 1:].sum(axis=1)
    z = (scan.z_needed() + _POWER_Z) * np.sqrt(loci.block)
    # The excess e must reach z times its error, the root of (departing + e).
    excess = z**2 / 2 + np.sqrt(z**4 / 4 + z**2 * departing)
    return Searched(moves, min(float(np.median(excess / (known - 1.5 * departing).clip(1e-9))), 1))


def _named(
    history: History, loci: Loci, start: Regraft, others: list[Fitted], rng: np.random.Generator
) -> Fitted:
    """The move that all loci fit best, with the end that its own loci give it."""
    found = best_move(history, loci, start, others, rng)
    everywhere, taken = np.arange(len(loci.trees)), [each.move for each in others]
    follows = follower_probabilities(history, loci.trees, everywhere, found, taken, rng)
    move = landing(history, loci.trees, found.move, follows)
    if move in (found.move, *taken):
        return found
    return refit(history, loci, found._replace(move=move), others, rng)
