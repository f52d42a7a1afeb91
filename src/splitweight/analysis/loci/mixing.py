"""Whether the MCMC runs of one analysis sample the same trees."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from splitweight.analysis.loci.associations import MIN_LOCI, by_level
from splitweight.analysis.loci.cells import Cells, as_levels
from splitweight.analysis.result import Mixing
from splitweight.trees.splits import Splits
from splitweight.trees.treeset import TreeSet

MIN_FREQUENCY = 0.1  # in some run, of a split that counts; as in MrBayes
MIN_DIFFERENCE = 0.1
LEVEL = 0.05
_SPLITS_TRIED = 10
_RUN = r"[._-]?(?:run|chain)[._-]?\d+"


def runs_of(trees: TreeSet) -> Cells | None:
    """Each tree's MCMC run: its file, or else the start of a name such as adh.run1.500."""
    if trees.origin.is_chain and trees.origin.files is not None:
        return trees.origin.files
    named = [
        re.fullmatch(rf"(?i)(.*{_RUN})[.:_]\D*\d+", name) for name in trees.given_names or [""]
    ]
    return [found[1] for found in named if found] if all(named) else None


def mixing(runs: Cells, splits: Splits) -> Iterator[Mixing]:
    """Runs are of one analysis if their names differ only in the run's number, or none has one."""
    names, codes = as_levels(runs)
    analyses = defaultdict(list)
    for code in np.flatnonzero(np.bincount(codes) >= MIN_LOCI):
        stem, has_number = re.subn(rf"(?i){_RUN}.*", "", names[code])
        analyses[stem if has_number else ""].append(code)
    for own in (own for own in analyses.values() if len(own) > 1):
        rows = np.flatnonzero(np.isin(codes, own))
        shows, run = splits.weights[rows], codes[rows]
        shows.data[:] = 1
        shares = np.array([shows[run == code].mean(axis=0) for code in own])
        counted = np.flatnonzero((shares.max(axis=0) >= MIN_FREQUENCY) & (splits.sizes() > 1))
        if not len(counted):
            continue
        gaps = np.ptp(shares[:, counted], axis=0)
        widest = np.argsort(-gaps, kind="stable")[:_SPLITS_TRIED]
        tested = shows[:, counted[widest[gaps[widest] >= MIN_DIFFERENCE]]].toarray().T
        p_value = min([1.0, *(by_level(run, split)[2] * len(counted) for split in tested)])
        deviation = float(shares[:, counted].std(axis=0, ddof=1).mean())
        yield Mixing(
            tuple(names[c] for c in own), deviation, float(gaps.max()), p_value, p_value > LEVEL
        )
