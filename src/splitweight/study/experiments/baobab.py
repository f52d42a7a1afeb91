"""The paper's recipe on the baobabs' gene trees: z-scores, then K-means with K = 2."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.decomposition import PCA

from splitweight.clusterers.estimators import YinyangKMeans
from splitweight.embed.scaling import scale
from splitweight.errors import InputError
from splitweight.study.experiments._baobabs import SPECIES
from splitweight.study.seeds import rng_for
from splitweight.trees.read import read_trees
from splitweight.trees.splits import find_splits
from splitweight.trees.support import split_states
from splitweight.trees.treeset import TreeSet

TABLES = ("baobab_loci", "baobab_starts", "baobab_placements")
FIGURES = ("figure04", "figure13")

# Which start's clusters are shown. Neither rule looks at the published sizes.
SELECTIONS = {"objective": "least inertia", "most_even": "most even sizes"}

CLADE = frozenset({"Ama006", "Ape001", "Aza037"})
SISTERS = {"gra_sua": frozenset({"Aga001", "Asu001"}), "rub": frozenset({"Aru001"})}


class BaobabResult(NamedTuple):
    """The analysis as three tables.

    Attributes
    ----------
    loci : for each locus, why it was set aside, its cluster under each selection (from 1, largest
        first; 0 if set aside), and its first two principal components with their share of variance
    starts : for each pair of cluster sizes, how many starts end in it, and their least inertia
    placements : for each cluster, how many trees show each placement of the clade
    """

    loci: pd.DataFrame
    starts: pd.DataFrame
    placements: pd.DataFrame


def tables(trees: str, **settings: int) -> BaobabResult:
    return analyse_baobabs(read_trees(trees), **settings)


def analyse_baobabs(trees: TreeSet, *, starts: int, outliers: int, seed: int) -> BaobabResult:
    """Drop incomplete trees and the `outliers` trees with the longest single edge, and cluster."""
    if set(trees.taxa) != set(SPECIES):
        raise InputError(f"the baobab trees must have the accessions {', '.join(SPECIES)}")
    reasons = _reasons_to_drop(trees, outliers)
    kept = np.flatnonzero(reasons == "")
    if len(kept) < 3:
        raise InputError(f"baobab.outliers = {outliers} leaves {len(kept)} trees; 3 are needed")
    scores = scale(find_splits(trees[kept]).weights, "zscore")
    random_state = int(rng_for(seed, "baobab").integers(2**31))
    fit = YinyangKMeans(2, n_init=starts, random_state=random_state).fit(scores)
    labels, inertia = fit.start_labels_, fit.start_inertias_
    in_smaller = labels == (2 * labels.sum(axis=1, keepdims=True) <= len(kept))
    smaller = in_smaller.sum(axis=1)

    loci = pd.DataFrame({"locus": trees.names, "set_aside": reasons})
    chosen = np.argmin(inertia), np.lexsort((inertia, -smaller))[0]
    for selection, start in zip(SELECTIONS, chosen, strict=True):
        loci[selection] = 0
        loci.loc[kept, selection] = 1 + in_smaller[start].astype(np.int64)
    pca = PCA(2, svd_solver="full")
    loci.loc[kept, ["pc1", "pc2"]] = pca.fit_transform(scores.toarray())
    loci.loc[kept, ["pc1_variance", "pc2_variance"]] = pca.explained_variance_ratio_

    by_start = pd.DataFrame({"size_1": len(kept) - smaller, "size_2": smaller, "inertia": inertia})
    sizes = by_start.groupby(["size_1", "size_2"]).inertia.agg(starts="size", least_inertia="min")
    return BaobabResult(loci, sizes[::-1].reset_index(), _placements(trees, loci))


def _reasons_to_drop(trees: TreeSet, outliers: int) -> NDArray[np.object_]:
    complete = trees.presence().sum(axis=1) == len(trees.taxa)
    longest = find_splits(trees).weights.max(axis=1).toarray().ravel()
    reasons = np.where(complete, "", "incomplete").astype(object)
    by_length = np.argsort(-longest, kind="stable")
    reasons[by_length[complete[by_length]][:outliers]] = "long edge"
    return reasons


def _placements(trees: TreeSet, loci: pd.DataFrame) -> pd.DataFrame:
    """`sister_to` needs both groups and their union as clades; `with` needs only the union."""

    def shows(*clades: frozenset[str]) -> NDArray[np.bool_]:
        members = np.array([[name in clade for name in trees.taxa] for clade in clades])
        return np.asarray((split_states(trees, members) == 1).all(axis=1))

    counts = pd.DataFrame({"trees": 1, "clade": shows(CLADE)})
    for name, sister in SISTERS.items():
        counts[f"sister_to_{name}"] = shows(CLADE, sister, CLADE | sister)
    for name, sister in SISTERS.items():
        counts[f"with_{name}"] = shows(CLADE | sister)
    kept = loci.set_aside == ""
    tables = {name: counts[kept].groupby(loci[name][kept]).sum() for name in SELECTIONS}
    return pd.concat(tables, names=["selection", "cluster"]).reset_index()
