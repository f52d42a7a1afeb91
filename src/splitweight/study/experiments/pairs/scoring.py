"""Clustering each pair of samples by every method, and scoring the labels."""

from collections.abc import Iterable, Iterator
from typing import Any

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
from splitweight.study.experiments.pairs.design import FURTHER_SCALING, Spec
from splitweight.study.experiments.pairs.samples import Plan, pooled
from splitweight.study.seeds import rng_for

K = 2
COLUMNS = [
    "replicate",
    "n_taxa",
    "size_a",
    "size_b",
    "tree_a",
    "tree_b",
    "method",
    "selection",
    "accuracy",
    "ari",
]

# A method's labels from each start, and which start it would keep; None if it has no starts.
Clustering = tuple[NDArray[np.int32], int | None]


def score_block(
    name: str, samples: Iterable[tuple[Plan, csr_array]], methods: Spec, seed: int
) -> Iterator[tuple[Any, ...]]:
    """A row of `COLUMNS` for each replicate, pair, method and rule for selecting a start."""
    report = report_progress(name)
    for plan, weights in samples:
        report(f"scoring replicate {plan.replicate}")
        yield from _score(name, plan, weights, methods, seed)


def _score(
    name: str, plan: Plan, weights: csr_array, methods: Spec, seed: int
) -> Iterator[tuple[Any, ...]]:
    truth, cell = plan.truth(), plan[:4]
    # With unequal clusters, accuracy would favour a start that leaves nearly all in one.
    match = accuracy if plan.size_a == plan.size_b else adjusted_rand_index
    for pair in plan.pairs:
        meaning = (seed, name, *cell, pair.tree_a, pair.tree_b)
        for method, (starts, best) in _cluster(pooled(weights, pair), methods, meaning).items():
            tables = [contingency(truth, labels) for labels in starts]
            chosen = {"objective": tables[best or 0]}
            if best is not None:
                chosen["labels"] = max(tables, key=match)
            for selection, table in chosen.items():
                scores = accuracy(table), adjusted_rand_index(table)
                yield *cell, pair.tree_a, pair.tree_b, method, selection, *scores


def _cluster(weights: csr_array, further: Spec, meaning: tuple[Any, ...]) -> dict[str, Clustering]:
    zscores = scale(weights, "zscore")
    means = kmeans(zscores, K, rng=rng_for(*meaning, "kmeans"))
    mixtures = gaussian_mixture(zscores, K, means.labels)
    ours = recommended(weights, K, rng=rng_for(*meaning, "recommended"))
    return {
        "kmeans": (means.labels, means.best),
        "gmm": (mixtures.labels, mixtures.best),
        "ward": (cut(ward_linkage(zscores), K)[None], None),
        "recommended": (ours.labels, ours.best),
    } | {
        name: (_further(weights, method, int(rng_for(*meaning, name).integers(2**31)))[None], None)
        for name, method in further.items()
    }


def _further(weights: csr_array, method: Spec, seed: int) -> NDArray[np.int32]:
    from splitweight.clusterers.by_name import (  # scikit-learn is slow to load
        fit_labels,
        make_clusterer,
        project,
    )

    rows = scale(weights, method.get("scaling", FURTHER_SCALING))
    clusterer = make_clusterer(method["clusterer"], K, method.get("params", {}), seed)
    return fit_labels(clusterer, project(rows, method["pca"]) if "pca" in method else rows)
