"""The first stage: the trees are edited, and their splits and quartets are found."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.linkage import find_copies
from splitweight.analysis.options import Options
from splitweight.analysis.rogues import Rogues, find_rogues
from splitweight.analysis.sampling import Indices, sample
from splitweight.analysis.species import Species, draw_individuals
from splitweight.clusterers.methods import MAX_QUADRATIC_ROWS
from splitweight.errors import InputError
from splitweight.io.words import counted, listed
from splitweight.trees.edit import collapse_edges, drop_tips
from splitweight.trees.floors import unsupported_lengths
from splitweight.trees.overlap import QUARTET, main_batch
from splitweight.trees.quartet_sampling import USUAL_QUARTETS, sample_quartets
from splitweight.trees.quartets import Quartets, States, resolve
from splitweight.trees.splits import Splits, find_splits
from splitweight.trees.treeset import TreeSet

Reasons = dict[int, str]  # why a tree is set aside, by its index

QUARTET_SOURCE_TREES = 1000
MAX_STRANGERS = 0.05  # the share of trees that may have other taxa than the rest
_NOTHING = "nothing to cluster: no tree has at least 4 taxa and an inner edge"


@dataclass(frozen=True, eq=False)
class Prepared:
    """Every input tree, without its unsupported edges.

    Attributes
    ----------
    trees, present, splits, states : each without the rogues; its taxa, splits and quartets
    draws, n_draws : with several tips a species, so many trees of one tip each for every locus in
        turn. `trees` has each locus's first, and `states` has them all. Otherwise `trees` and 1.
    all_draws, all_splits : with the rogues; the splits are of each locus's first draw
    order : of the loci along the genome, or else as given
    is_copy : which trees repeat an earlier one
    unusable : why some say nothing that can be compared
    notes : what was done to them
    """

    trees: TreeSet
    present: NDArray[np.bool_]
    splits: Splits
    states: States
    draws: TreeSet
    n_draws: int
    all_draws: TreeSet
    all_splits: Splits
    order: Indices
    rogues: Rogues
    is_copy: NDArray[np.bool_]
    unusable: Reasons
    notes: tuple[str, ...]

    def without(self, reasons: Reasons) -> Indices:
        """The trees that these reasons do not set aside."""
        return np.setdiff1d(np.arange(len(self.trees)), list(reasons))

    def draws_of(self, loci: Indices) -> Indices:
        """Their places among the draws."""
        return np.add.outer(loci * self.n_draws, np.arange(self.n_draws)).ravel()


def prepare(
    given: TreeSet,
    options: Options,
    rng: np.random.Generator,
    species: Species | None = None,
    order: Indices | None = None,
) -> Prepared:
    """Refuse trees that cannot be analysed, and describe the others."""
    if options.clusterer.on_distances and len(given) > MAX_QUADRATIC_ROWS:
        raise InputError(
            f"{options.method} compares all pairs of trees, so it takes at most "
            f"{MAX_QUADRATIC_ROWS:,}, not {len(given):,}; thin them or use the default method"
        )
    unusable = {} if species else _strangers(given)
    trees, notes = (given, []) if options.method == "paper" else _without_unsupported_edges(given)
    draws, n_draws = draw_individuals(trees, species, rng) if species else (trees, 1)
    all_draws = draws if species else given
    if species:
        trees = replace(draws[::n_draws], given_names=given.given_names)
        unusable = _strangers(trees)
    present, all_splits = trees.presence(), find_splits(trees)
    unusable |= _uninformative(all_splits, present.sum(axis=1), n_draws)
    usable = np.setdiff1d(np.arange(len(trees)), list(unusable))
    if not len(usable):
        raise InputError(_NOTHING)
    is_copy = find_copies(all_splits)
    if n_copies := int(is_copy[usable].sum()):
        notes.append(
            f"{n_copies:,} of {counted(len(usable))} are exact copies of others, lengths included. "
            "All are clustered, but each set of copies counts as one locus in the tests."
        )

    quartets = sample_quartets(trees[sample(usable, QUARTET_SOURCE_TREES, rng)], rng)
    states, splits = resolve(trees, quartets), all_splits
    rogues = find_rogues(trees, usable[~is_copy[usable]], quartets, states, rng)
    if rogues.is_rogue.any():
        is_free = ~rogues.is_rogue[quartets].any(axis=1)
        states, quartets = states.compress(is_free, axis=1), quartets[is_free]
        draws = drop_tips(draws, np.append(rogues.is_rogue, False)[draws.taxon])
        trees = draws[::n_draws] if n_draws > 1 else draws
        if options.method != "paper":
            present, splits = present & ~rogues.is_rogue, find_splits(trees)
        names = np.array(trees.taxa)[rogues.is_rogue].tolist()
        notes.append(
            f"Rogue taxa, which land anywhere: {listed(names, 10)}. "
            "They make no cluster or move, but are in the consensus; see taxa.tsv."
        )
    if n_draws > 1:
        states = _states_of_draws(draws, n_draws, quartets)
    silent = usable[np.count_nonzero(states, axis=1)[usable] == 0]
    reason = "too few taxa or inner edges to compare with the other trees"
    unusable |= dict.fromkeys(silent.tolist(), reason)
    if len(silent) == len(usable):
        raise InputError(_NOTHING)
    return Prepared(
        trees=trees,
        present=present,
        splits=splits,
        states=states,
        draws=draws,
        n_draws=n_draws,
        all_draws=all_draws,
        all_splits=all_splits,
        order=np.arange(len(trees)) if order is None else order,
        rogues=rogues,
        is_copy=is_copy,
        unusable=unusable,
        notes=tuple(notes),
    )


def _states_of_draws(draws: TreeSet, n_draws: int, quartets: Quartets) -> States:
    """A row for each locus. The draws take turns at the quartets, as often as these are few."""
    n_columns = min(n_draws * len(quartets), max(len(quartets), USUAL_QUARTETS))
    states, columns = np.empty((len(draws) // n_draws, n_columns), np.int8), np.arange(n_columns)
    turn, quartet = np.divmod(columns, len(quartets))
    for draw in range(n_draws):
        own = (turn + quartet) % n_draws == draw
        states[:, own] = resolve(draws[draw::n_draws], quartets[quartet[own]])
    return states


def _strangers(trees: TreeSet) -> Reasons:
    """A few trees of other taxa than the rest. Many mean that the names do not match."""
    large = np.bincount(trees.tree_of_node()[trees.taxon >= 0], minlength=len(trees)) >= QUARTET
    inside = main_batch(trees)
    strangers = np.flatnonzero(large & ~inside)
    if len(strangers) > MAX_STRANGERS * large.sum():
        one, other = (
            set(tree.taxon[tree.taxon >= 0]) for tree in (trees[inside], trees[strangers[0]])
        )
        ours, theirs = ([trees.taxa[i] for i in sorted(own)] for own in (one - other, other - one))
        raise InputError(
            f"the trees share too few taxa to be compared: {len(strangers):,} of "
            f"{counted(int(large.sum()))} have fewer than {QUARTET} in common with the rest. Tree "
            f"{trees.names[strangers[0]]} has {listed(theirs, 3)}, where others have "
            f"{listed(ours, 3)}; give each taxon one name in all trees"
        )
    return dict.fromkeys(strangers.tolist(), "it shares too few taxa with the other trees")


def _without_unsupported_edges(given: TreeSet) -> tuple[TreeSet, list[str]]:
    limits = unsupported_lengths(given)
    trees = collapse_edges(given, min_length=limits)
    changed = np.diff(trees.offsets) != np.diff(given.offsets)
    if limits is None or not changed.any():
        return trees, []
    return trees, [
        f"Inner edges no longer than {limits[changed].max():.2g}, which programs write where no "
        f"site supports a split, were collapsed in {counted(int(changed.sum()))}.",
    ]


def _uninformative(splits: Splits, n_tips: NDArray[np.intp], n_draws: int) -> Reasons:
    """Trees that say nothing of how any four taxa are related. One draw of many cannot tell."""
    reasons = {}
    n_edges = np.diff(splits.weights.indptr)
    for tree in np.flatnonzero((n_tips < QUARTET) | (n_edges <= n_tips) & (n_draws == 1)).tolist():
        if n_tips[tree] == 0:
            reasons[tree] = "no tree"
        elif n_tips[tree] < QUARTET:
            reasons[tree] = f"fewer than {QUARTET} taxa ({n_tips[tree]})"
        else:
            reasons[tree] = "unresolved: it has no supported inner edge"
    return reasons
