"""The greedy consensus of many trees, which need not have the same taxa."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight._compiled.jit import kernel
from splitweight.errors import InputError
from splitweight.trees.rooting import clades_of, outgroup_mask, root_on, totals_below
from splitweight.trees.splits import Splits
from splitweight.trees.supertree import njst
from splitweight.trees.support import Support, as_splits, matching_edges
from splitweight.trees.treeset import TreeSet, offsets_of


@dataclass(frozen=True, eq=False)
class Consensus:
    """A consensus tree and the support for its edges.

    Attributes
    ----------
    tree : one tree. An edge's length is its mean in the trees that show it.
    support : for each node, the share of informative trees that show the edge above it;
        NaN for tips and the root
    informative : for each node, the number of trees that have the taxa to show that edge
    """

    tree: TreeSet
    support: NDArray[np.float64]
    informative: NDArray[np.int64]

    def clades(self) -> NDArray[np.bool_]:
        """A nodes-by-taxa table of the taxa below each node."""
        return clades_of(self.tree)

    def rooted(self, outgroup: str | Iterable[str]) -> "Consensus":
        """The same tree, rooted on the edge that best parts these taxa from the rest."""
        tree, source = root_on(self.tree, outgroup_mask(self.tree.taxa, outgroup))
        return Consensus(tree, self.support[source], self.informative[source])


def consensus(trees: TreeSet | Splits, *, min_support: float = 0.0) -> Consensus:
    """The greedy (extended majority-rule) consensus: the best supported splits that fit together.

    Only splits with support above `min_support` are used, so 0.5 gives the majority-rule tree.
    The result is unrooted, and has the taxa that occur in at least one tree.

    With missing taxa, an edge's support is counted among the trees that have taxa in two of the
    branches at each of its ends, as for the gene concordance factor (Minh et al. 2020). Other
    trees say nothing of that edge. The candidates are then the complete trees' splits and those
    within one NNI move of the NJst tree, ranked by a lower confidence bound of their support, so
    that 1 of 1 comes after 90 of 100.
    """
    splits = as_splits(trees)
    present = _presence(splits)
    seen = np.asarray(present.any(axis=0))
    if not seen.any():
        raise InputError("a consensus needs a tree with at least three taxa")
    complete = present.sum(axis=1) == seen.sum()
    in_complete = np.repeat(complete, np.diff(splits.weights.indptr))
    counts = np.bincount(splits.weights.indices[in_complete], minlength=len(splits.sides))
    inner = np.flatnonzero((counts > 0) & (splits.sizes() > 1))
    found = Support(counts[inner], np.full(len(inner), complete.sum()))
    sides = splits.sides[inner].view(np.uint8)[:, : -(-len(seen) // 8)]

    if (present.any(axis=1) & ~complete).any():
        members, nearby = _near_njst(splits, present)
        sides = np.vstack([sides, np.packbits(_smaller_sides(members, seen), axis=1)])
        found = Support(*np.hstack([found, nearby]))
    ranked = np.argsort(-_lower_bound(found), kind="stable")
    ranked = ranked[found.share[ranked] > min_support]
    tree = _as_tree(splits.taxa, seen, *_nest(np.ascontiguousarray(sides), ranked, seen))
    return _measured(tree, splits, present)


def _presence(splits: Splits) -> NDArray[np.bool_]:
    """The trees-by-taxa table, from the edges to tips. Trees of under three taxa count as empty."""
    tips = splits.members(slice(np.count_nonzero(splits.sizes() == 1)))
    edges = splits.weights
    shows = csr_array((np.ones(edges.nnz, dtype=bool), edges.indices, edges.indptr), edges.shape)
    present = np.zeros((edges.shape[0], len(splits.taxa)), dtype=bool)
    present[:, tips.any(axis=0)] = shows[:, : len(tips)].toarray()
    return present & (np.diff(edges.indptr) >= 3)[:, None]


def _near_njst(splits: Splits, present: NDArray[np.bool_]) -> tuple[NDArray[np.bool_], Support]:
    """The three ways to resolve each inner edge of the NJst tree, and the support for each."""
    tree = njst(splits, present)
    clades = clades_of(tree)
    edges, members = [], []
    for node in np.flatnonzero(tree.taxon[:-1] < 0):
        sibling = next(s for s in np.flatnonzero(tree.parent == tree.parent[node]) if s != node)
        members += [clades[node], *(clades[tree.parent == node] | clades[sibling])]
        edges += [node] * 3
    table = np.array(members, dtype=bool).reshape(-1, len(tree.taxa))
    totals = np.zeros((2, len(table)), dtype=np.int64)
    for entry, decisive in _blocks(tree, splits, present, table):
        totals += [(decisive[:, edges] & (entry >= 0)).sum(axis=0), decisive.sum(axis=0)[edges]]
    return table, Support(*totals)


def _blocks(
    tree: TreeSet, splits: Splits, present: NDArray[np.bool_], members: NDArray[np.bool_]
) -> Iterator[tuple[NDArray[np.int32], NDArray[np.bool_]]]:
    """For blocks of trees: where they have each split, and which edges of `tree` they can judge."""
    start, above = 0, tree.parent[:-1]
    for entry, _ in matching_edges(splits, members):
        below = totals_below(tree, present[start : start + len(entry)].T.astype(np.int32))
        start += len(entry)
        branches = (below < below[-1]).astype(np.int32)
        for node, parent in enumerate(above.tolist()):
            branches[parent] += below[node] > 0
        forks = (branches >= 3) | (tree.taxon >= 0)[:, None]
        yield entry, (forks & forks[tree.parent] & (below > 0) & (below < below[-1])).T


def _smaller_sides(members: NDArray[np.bool_], seen: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Each split by the side that `Splits` uses."""
    twice = 2 * members.sum(axis=1)
    flip = (twice > seen.sum()) | ((twice == seen.sum()) & ~members[:, seen.argmax()])
    return members ^ (flip[:, None] & seen)


def _lower_bound(found: Support) -> NDArray[np.float64]:
    """Wilson's bound on each share, two standard errors down."""
    shown, n = found.shown, np.maximum(found.informative, 1)
    return (shown + 2 - 2 * np.sqrt(shown * (n - shown) / n + 1)) / (n + 4)


@kernel
def _nest(
    sides: NDArray[np.uint8], ranked: NDArray[np.int64], seen: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Add each side that fits to a star tree. Gives parents and sizes: tips, root, then clades.

    Smaller sides of compatible splits are nested or disjoint. So a side fits if the largest
    clades within it all have the same parent, and it is new if there are several.
    """
    root = len(seen)
    parent = np.full(2 * root + 1, root)
    size = np.ones(2 * root + 1, np.int64)
    size[root] = seen.sum()
    covered = np.zeros(2 * root + 1, np.int64)
    within = np.empty(2 * root + 1, np.int64)
    n_nodes = root + 1

    for split in ranked:
        if n_nodes - root - 1 >= size[root] - 3:
            break
        n_tips = 0
        for byte in range(sides.shape[1]):
            if sides[split, byte]:
                for bit in range(8):
                    if sides[split, byte] & (128 >> bit):
                        within[n_tips] = 8 * byte + bit
                        n_tips += 1
        n_within, done, n_partly_covered = n_tips, 0, 0
        while done < n_within:
            above = parent[within[done]]
            n_partly_covered += covered[above] == 0
            covered[above] += size[within[done]]
            if covered[above] == size[above]:
                within[n_within] = above
                n_within += 1
                n_partly_covered -= 1
            done += 1
        fits = n_partly_covered == 1 and size[within[n_within - 1]] < n_tips
        for i in range(n_within - 1, -1, -1):
            above = parent[within[i]]
            if fits and size[above] > n_tips:
                parent[n_nodes], parent[within[i]] = above, n_nodes
            covered[above] = 0
        if fits:
            size[n_nodes] = n_tips
            n_nodes += 1
    return parent[:n_nodes], size[:n_nodes]


def _as_tree(
    taxa: tuple[str, ...],
    seen: NDArray[np.bool_],
    parent: NDArray[np.int64],
    size: NDArray[np.int64],
) -> TreeSet:
    nodes = np.concatenate([np.flatnonzero(seen), np.arange(len(taxa), len(parent))])
    nodes = nodes[np.argsort(size[nodes], kind="stable")]
    place = np.empty(len(parent), dtype=np.int32)
    place[nodes] = np.arange(len(nodes))
    return TreeSet(
        taxa=taxa,
        offsets=offsets_of([len(nodes)]),
        parent=np.append(place[parent[nodes[:-1]]], np.int32(-1)),
        taxon=np.where(nodes < len(taxa), nodes, -1).astype(np.int32),
        length=np.full(len(nodes), np.nan),
    )


def _measured(tree: TreeSet, splits: Splits, present: NDArray[np.bool_]) -> Consensus:
    """The tree with its supports and lengths.

    Where missing taxa merge several edges into one, a tree says nothing of their separate lengths.
    It is used, in equal shares, only for an edge that no tree shows on its own.
    """
    clades = clades_of(tree)
    totals = np.zeros((2, len(clades)), dtype=np.int64)
    sums, counts = np.zeros((2, 2, len(clades)))
    for entry, decisive in _blocks(tree, splits, present, clades):
        shown = entry >= 0
        totals += [(decisive & shown).sum(axis=0), decisive.sum(axis=0)]
        places = entry[shown] - entry[shown].min(initial=splits.weights.nnz)
        shares = np.full(entry.shape, np.nan)
        shares[shown] = splits.weights.data[entry[shown]] / np.bincount(places)[places]
        for kind, lengths in enumerate([np.where(decisive, shares, np.nan), shares]):
            sums[kind] += np.nansum(lengths, axis=0)
            counts[kind] += np.isfinite(lengths).sum(axis=0)
    alone, shared = sums / np.where(counts > 0, counts, np.nan)
    support = np.where(tree.taxon < 0, Support(*totals).share, np.nan)
    return Consensus(
        replace(tree, length=np.where(counts[0] > 0, alone, shared)), support, totals[1]
    )
