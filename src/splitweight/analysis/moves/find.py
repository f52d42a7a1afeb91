"""The fifth stage: the main history, and the moves that depart from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.clusters.assign import Assigned
from splitweight.analysis.moves.conflicts import Conflicts
from splitweight.analysis.moves.fit import Fitted, quartets_of
from splitweight.analysis.moves.followers import follower_probabilities
from splitweight.analysis.moves.history import History, Regraft, Values
from splitweight.analysis.moves.scan import Loci
from splitweight.analysis.moves.search import MAX_MOVES, Searched, search_moves
from splitweight.analysis.moves.species_tree import estimate_history, species_tree
from splitweight.analysis.prepare import Prepared
from splitweight.analysis.result import Move
from splitweight.analysis.sampling import Indices, sample
from splitweight.analysis.screen import Screened
from splitweight.io.words import listed
from splitweight.trees.quartets import resolve, state_counts
from splitweight.trees.rooting import root_on
from splitweight.trees.treeset import TreeSet, concatenate
from splitweight.trees.write import newick

_TREES_FOR_A_HISTORY = 2000
_MAX_ROUNDS = 8


@dataclass(frozen=True, eq=False)
class Moved:
    main_history: TreeSet
    species_trees: TreeSet
    moves: tuple[Move, ...]
    probabilities: Values
    visible_share: float
    notes: tuple[str, ...]


def find_moves(
    prepared: Prepared,
    screened: Screened,
    assigned: Assigned,
    outgroup: NDArray[np.bool_],
    rng: np.random.Generator,
    tick: Callable[[], object],
) -> Moved:
    """The moves rest on the clusters that the evidence supports, whichever the user asked for."""
    assigned = _with_loners(prepared, screened, assigned, rng)
    trees, labels, supported = prepared.draws, assigned.labels, assigned.supported
    groups = [assigned.tested[supported == k] for k in range(supported.max() + 1)]
    main = _some(prepared, groups[0], rng)
    history, near, pooled, (found, visible_share) = _settle(prepared, assigned, main, rng, tick)

    part = len(pooled) / len(assigned.tested)
    # Each tree's own cluster says whether it is among those that the moves describe.
    votes = np.bincount(labels[pooled] + 1, minlength=labels.max() + 2)
    among = 2 * votes > np.bincount(labels[assigned.tested] + 1, minlength=len(votes))
    moves, probabilities = [], np.empty((len(labels), len(found)))
    for i, (fitted, log_p) in enumerate(found):
        others = [other.move for other, _ in found if other is not fitted]
        follows = follower_probabilities(
            history, trees, pooled, fitted, others, rng, prepared.n_draws
        )
        probabilities[:, i] = np.where(labels >= 0, follows * among[labels + 1], np.nan)
        cluster = np.bincount(labels[labels >= 0], probabilities[labels >= 0, i]).argmax() + 1
        named = fitted._replace(move=_as_told(history, fitted.move, outgroup, main))
        moves.append(_move(i + 1, int(cluster), history, named, part, log_p, outgroup))
        tick()

    own = [_some(prepared, np.flatnonzero(labels == k), rng) for k in range(labels.max() + 1)]
    histories = (
        [history] if len(own) == len(groups) == 1 else [estimate_history(t, rng) for t in own]
    )
    species = concatenate([species_tree(*pair) for pair in zip(histories, own, strict=True)])
    lengths = np.append(np.where(history.tree.taxon[:-1] < 0, history.lengths, np.nan), np.nan)
    notes = _notes([k for k in range(1, len(groups)) if k not in near], len(found))
    main_history = replace(history.tree, length=lengths)
    return Moved(main_history, species, tuple(moves), probabilities, visible_share * part, notes)


def _with_loners(
    prepared: Prepared, screened: Screened, assigned: Assigned, rng: np.random.Generator
) -> Assigned:
    """To drop the rarest topologies would itself be an asymmetry, so they join the main cluster."""
    loners, kept = (each[~prepared.is_copy[each]] for each in (screened.loners, screened.kept))
    cluster = np.full(len(assigned.labels), -1)
    cluster[sample(loners, round(len(loners) * len(assigned.tested) / max(len(kept), 1)), rng)] = 0
    cluster[assigned.tested] = assigned.supported
    tested = prepared.order[cluster[prepared.order] >= 0]
    return replace(assigned, tested=tested, supported=cluster[tested])


def _settle(
    prepared: Prepared,
    assigned: Assigned,
    main: TreeSet,
    rng: np.random.Generator,
    tick: Callable[[], object],
) -> tuple[History, set[int], Indices, Searched]:
    """The main history, the clusters that a few moves make of it, all their loci, and the moves."""
    tested, supported = assigned.tested, assigned.supported
    # Blocks must be a few times as long as the linkage, or their ends are still alike.
    block = round(3 * assigned.background - 2)
    history, near = estimate_history(main, rng), set(range(1, supported.max() + 1))
    for rounds_left in reversed(range(_MAX_ROUNDS)):
        conflicts = {
            k: Conflicts(history, main, _some(prepared, tested[supported == k], rng), rng)
            for k in sorted(near)
        }
        near = {k for k in near if rounds_left and conflicts[k].involve_few_clades()}
        pooled = tested[np.isin(supported, [0, *near])]
        searched = search_moves(
            history,
            Loci(prepared.draws[prepared.draws_of(pooled)], block * prepared.n_draws),
            rng,
            tick,
        )
        fits = [fitted for fitted, _ in searched.moves]
        # Where taxa are seldom seen together, the tree may be wrong and a move its correction.
        if rounds_left and (
            better := [f.move for f in fits if _prevails(history, f.move, main, rng)]
        ):
            history = History(history.after(better[0]), rng)
            continue
        shares = np.bincount(supported) / len(pooled)
        told = {k for k in near if conflicts[k].are_made_by(fits, shares[k])}
        if told == near:
            break
        near = told
    return history, near, pooled, searched


def _some(prepared: Prepared, members: Indices, rng: np.random.Generator) -> TreeSet:
    loci = sample(members, max(_TREES_FOR_A_HISTORY // prepared.n_draws, 500), rng)
    return prepared.draws[prepared.draws_of(loci)]


def _prevails(history: History, move: Regraft, trees: TreeSet, rng: np.random.Generator) -> bool:
    """Whether more of these trees follow the move than the history."""
    stay, _, follow = state_counts(resolve(trees, quartets_of(history, move, 200, rng))).sum(axis=0)
    return bool(follow > stay)


def _as_told(
    history: History, move: Regraft, outgroup: NDArray[np.bool_], trees: TreeSet
) -> Regraft:
    """An NNI joins two pairs of sides. Name the pair that the root is least likely to lie in."""
    if history.n_edges(move) > 1:
        return move
    is_tip = trees.taxon >= 0
    remoteness = np.bincount(
        trees.taxon[is_tip], np.nan_to_num(trees.length[is_tip]), len(outgroup)
    )

    def rootward(pair: Regraft) -> tuple[int, int, float]:
        taxa = history.members[[*pair]].any(axis=0)
        return outgroup[taxa].sum(), taxa.sum(), remoteness[taxa].max()

    pair = min(move, history.mirrored(move), key=rootward)
    return Regraft(
        *sorted(pair, key=lambda s: (history.members[s].sum(), history.members[s].argmax()))
    )


def _move(
    number: int,
    cluster: int,
    history: History,
    fitted: Fitted,
    part: float,
    log_p: float,
    outgroup: NDArray[np.bool_],
) -> Move:
    """`part` is the share of all loci among which it was fitted."""
    names = np.array(history.tree.taxa, dtype=object)
    taxa, towards = (tuple(names[history.members[side]]) for side in fitted.move)
    return Move(
        move=number,
        cluster=cluster,
        taxa=taxa,
        towards=towards,
        directed=bool(fitted.is_directed and history.n_edges(fitted.move) > 1),
        share=part * fitted.share,
        share_low=part * fitted.low,
        share_high=part * fitted.high,
        p_value=float(np.exp(log_p)),
        tree=next(newick(root_on(history.after(fitted.move), outgroup)[0])),
        reach=fitted.reach,
    )


def _notes(far: list[int], n_moves: int) -> tuple[str, ...]:
    notes = []
    if far:
        names = f"cluster{'s' * (len(far) > 1)} {listed([str(k + 1) for k in far], 10)}"
        notes.append(
            f"Too many moves, or too tangled ones, part cluster 1 from {names} to list them; "
            "compare the trees in species_trees.nwk."
        )
    if n_moves == MAX_MOVES:
        notes.append(f"The search for moves stopped at {MAX_MOVES}; there may be more.")
    return tuple(notes)
