"""The fourth stage: each tree gets its cluster."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from splitweight.analysis.clusters.choose_k import Search
from splitweight.analysis.clusters.evidence import evidence_for
from splitweight.analysis.clusters.fit import fit, without_small_clusters
from splitweight.analysis.linalg import Labels, by_size
from splitweight.analysis.options import Options
from splitweight.analysis.place import Placed
from splitweight.analysis.prepare import Prepared, Reasons
from splitweight.analysis.result import Evidence
from splitweight.analysis.sampling import Indices
from splitweight.analysis.screen import Screened
from splitweight.errors import InputError
from splitweight.io.words import counted


@dataclass(frozen=True, eq=False)
class Assigned:
    """Each tree's cluster from 0, or -1 and a reason; and the evidence for their number.

    Attributes
    ----------
    tested, supported : the trees that the evidence rests on, and the clusters that it supports
    background : the trees that are worth one locus, outside the one most linked stretch
    """

    labels: Labels
    reasons: Reasons
    evidence: Evidence
    tested: Indices
    supported: Labels
    background: float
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
    core = placed.recommended.core
    tested = core[~prepared.is_copy[core]] if not prepared.is_copy[core].all() else core[:1]
    tested = prepared.order[np.isin(prepared.order, tested)]
    search = Search(
        prepared.states, placed.recommended, tested, len(prepared.trees.taxa), rng, tick
    )
    supported = search.clusters(options.max_k)
    evidence = evidence_for(search, supported)
    k = options.k or evidence.supported_k

    if options.is_recommended and space is placed.recommended and k == evidence.supported_k:
        fitted, found = tested, supported
    else:
        refit = partial(fit, space, k=k, options=options, rng=rng)
        fitted, found = space.core, refit(space.core)
        reason = f"outlier: {options.method} found it in no cluster"
        reasons |= dict.fromkeys(fitted[found < 0].tolist(), reason)
        if not options.keep_outliers:
            found, small = without_small_clusters(fitted, found, refit, options)
            reasons |= small
    if found.max() < 0:
        raise InputError(f"{options.method} found no cluster; try other parameters or the default")

    labels = space.extend(fitted, found)
    labels[list(reasons)] = -1
    notes = []
    if (per_locus := evidence.trees_per_locus) > 1:
        notes.append(
            f"Neighbouring trees are alike, as linked windows or samples of a chain are: the "
            f"{counted(int((labels >= 0).sum()))} are worth about {len(tested) / per_locus:,.0f} "
            "independent loci, and the tests allow for that."
        )
    if not options.clusterer.finds_k and labels.max() + 1 < k:
        notes.append(f"The trees did not fall into {k} clusters, only into {labels.max() + 1}.")
    if reasons:
        notes.append(f"Set aside: {counted(len(reasons))}, each listed with the reason.")
    background = search.background_per_locus(supported)
    return Assigned(by_size(labels), reasons, evidence, tested, supported, background, tuple(notes))
