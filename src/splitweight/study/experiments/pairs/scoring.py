"""Clustering each data set by the built-in methods, and scoring any method's labels."""

import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight.study.jobs import report_progress
from splitweight.analysis.recommended import recommended
from splitweight.clusterers.kmeans.yinyang import kmeans
from splitweight.clusterers.mixture.em import gaussian_mixture
from splitweight.clusterers.scores import accuracy, adjusted_rand_index, contingency
from splitweight.clusterers.ward.linkage import cut, ward_linkage
from splitweight.embed.scaling import scale
from splitweight.study.experiments.pairs.samples import Group, Plan, pooled
from splitweight.study.seeds import rng_for

COLUMNS = [
    *("replicate", "n_taxa", "size_a", "size_b", "tree_a", "tree_b", "method", "selection"),
    *("accuracy", "ari", "k_right", "seconds"),
]
Row = tuple[Any, ...]
Made = TypeVar("Made")

# A method's labels from each start; which it would keep, or None without starts; its seconds.
Clustering = tuple[NDArray[np.int32], int | None, float]


def score_block(name: str, samples: Iterable[tuple[Plan, csr_array]], seed: int) -> Iterator[Row]:
    """A row of `COLUMNS` for each replicate, data set, method and rule for selecting a start."""
    report = report_progress(name)
    _cluster(csr_array(np.eye(4)), 2, ())  # loading compiled code is no part of a method's cost
    for plan, weights in samples:
        report(f"scoring replicate {plan.replicate}")
        for group in plan.groups:
            meaning = (seed, name, *plan[:4], *group.names())
            found = _cluster(pooled(weights, group), len(group.trees), meaning)
            for method, clustering in found.items():
                yield from scored(plan, group, method, clustering)


def scored(
    plan: Plan, group: Group, method: str, clustering: Clustering, *, chose_k: bool = False
) -> Iterator[Row]:
    starts, best, seconds = clustering
    truth = group.truth()
    tables = [contingency(truth, labels) for labels in starts]
    chosen = {"objective": tables[best or 0]}
    if best is not None:
        # With unequal clusters, accuracy would favour a start that leaves nearly all in one.
        chosen["labels"] = max(tables, key=accuracy if group.is_balanced() else adjusted_rand_index)
    for selection, table in chosen.items():
        k_right = float(table[:, 1:].any(axis=0).sum() == len(table)) if chose_k else np.nan
        scores = accuracy(table), adjusted_rand_index(table), k_right, round(seconds, 6)
        yield *plan[:4], *group.names(), method, selection, *scores


def _cluster(weights: csr_array, k: int, meaning: Row) -> dict[str, Clustering]:
    zscores, scaling = _timed(lambda: scale(weights, "zscore"))
    means, for_means = _timed(lambda: kmeans(zscores, k, rng=rng_for(*meaning, "kmeans")))
    mixtures, for_mixtures = _timed(lambda: gaussian_mixture(zscores, k, means.labels))
    ward, for_ward = _timed(lambda: cut(ward_linkage(zscores), k))
    ours, for_ours = _timed(lambda: recommended(weights, k, rng=rng_for(*meaning, "recommended")))
    return {
        "kmeans": (means.labels, means.best, scaling + for_means),
        "gmm": (mixtures.labels, mixtures.best, scaling + for_means + for_mixtures),
        "ward": (ward[None], None, scaling + for_ward),
        "recommended": (ours.labels, ours.best, for_ours),
    }


def _timed(work: Callable[[], Made]) -> tuple[Made, float]:
    start = time.process_time()
    return work(), time.process_time() - start
