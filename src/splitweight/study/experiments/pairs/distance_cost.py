"""Ward on split weights against Ward on Robinson-Foulds distances: accuracy, time and memory."""

import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import ward
from scipy.spatial.distance import squareform

from splitweight.clusterers.scores import accuracy, contingency
from splitweight.clusterers.ward.linkage import cut, ward_linkage
from splitweight.embed.distances import tree_distances
from splitweight.embed.scaling import scale
from splitweight.study.experiments.pairs.samples import Plan
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet

COLUMNS = ["replicate", "n_taxa", "size_a", "size_b", "route", "accuracy", "seconds", "peak_mib"]


def _by_split_weights(trees: TreeSet, k: int) -> NDArray[np.int32]:
    return cut(ward_linkage(scale(find_splits(trees).weights, "zscore")), k)


def _by_robinson_foulds(trees: TreeSet, k: int) -> NDArray[np.int32]:
    return cut(ward(squareform(tree_distances(trees, metric="rf"), checks=False)), k)


ROUTES = {"split weights": _by_split_weights, "Robinson-Foulds": _by_robinson_foulds}


def compare_routes(samples: Iterable[tuple[Plan, TreeSet]]) -> Iterator[tuple[Any, ...]]:
    """A row of `COLUMNS` for each data set and route, from trees in memory to labels."""
    for plan, trees in samples:
        for group in plan.groups:
            both, k = trees[group.rows()], len(group.trees)
            for name, route in ROUTES.items():
                route(both[:20], 2)  # loading compiled code is no part of the method
                start = time.process_time()
                labels = route(both, k)
                seconds = time.process_time() - start
                right = accuracy(contingency(group.truth(), labels))
                yield *plan[:4], name, right, seconds, _peak_mib(partial(route, both, k))


def _peak_mib(work: Callable[[], object]) -> float:
    """In a run of its own, as tracing slows it."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20
