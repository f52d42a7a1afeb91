"""The fourth stage: each tree gets its cluster."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from splitweight.analysis.clusters.choose_k import choose_k
from splitweight.analysis.clusters.fit import fit, without_small_clusters
from splitweight.analysis.linalg import Labels, by_size
from splitweight.analysis.options import Options
from splitweight.analysis.place import Placed
from splitweight.analysis.prepare import Prepared, Reasons
from splitweight.analysis.result import Evidence
from splitweight.analysis.screen import Screened
from splitweight.errors import InputError
from splitweight.io.words import counted


@dataclass(frozen=True, eq=False)
class Assigned:
    """Each tree's cluster from 0, or -1 and a reason; and the evidence for their number."""

    labels: Labels
    reasons: Reasons
    evidence: Evidence
    notes: tuple[str, ...]


def assign(
    prepared: Prepared,
    screened: Screened,
    placed: Placed,
    options: Options,
    rng: np.random.Generator,
    tick: Callable[[], object],
) -> Assigned:
    space, reasons = placed.asked, dict(screened.reasons)
    if options.k and options.k > len(space.core):
        raise InputError(f"cannot make {options.k} clusters of {counted(len(space.core))}")
    core_trees = prepared.trees[placed.recommended.core]
    evidence, tried = choose_k(core_trees, placed.recommended, options.max_k, rng, tick)
    k = options.k or evidence.supported_k

    refit = partial(fit, space, k=k, options=options, rng=rng)
    known = options.is_recommended and space is placed.recommended and k in tried
    found = tried[k] if known else refit(space.core)
    reason = f"outlier: {options.method} found it in no cluster"
    reasons |= dict.fromkeys(space.core[found < 0].tolist(), reason)
    if not options.keep_outliers:
        found, small = without_small_clusters(space.core, found, refit, options)
        reasons |= small
    if found.max() < 0:
        raise InputError(f"{options.method} found no cluster; try other parameters or the default")

    labels = space.extend(space.core, found)
    labels[list(reasons)] = -1
    notes = []
    if not options.clusterer.finds_k and labels.max() + 1 < k:
        notes.append(f"The trees did not fall into {k} clusters, only into {labels.max() + 1}.")
    if reasons:
        notes.append(f"Set aside: {counted(len(reasons))}, each listed with the reason.")
    return Assigned(by_size(labels), reasons, evidence, tuple(notes))
