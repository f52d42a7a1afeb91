"""Gene trees and true labels as files, to be scored elsewhere."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from splitweight.io.output import write_lines
from splitweight.study.experiments.pairs.samples import Plan
from splitweight.study.seeds import rng_for
from splitweight.trees.treeset import TreeSet
from splitweight.trees.write import write_trees


def export(
    name: str, samples: Iterable[tuple[Plan, TreeSet]], stems: Iterable[Path], seed: int
) -> None:
    """Write each replicate and sample size in random order, as STEM.nwk and STEM.labels."""
    for (plan, trees), stem in zip(samples, stems, strict=True):
        origins = {
            span: tree
            for group in plan.groups
            for tree, span in zip(group.trees, group.spans, strict=True)
        }
        labels, n_samples = np.empty(len(trees), object), Counter(origins.values())
        for span, tree in origins.items():
            labels[span] = tree if n_samples[tree] == 1 else f"{tree}:{len(span)}"
        order = rng_for(seed, name, *plan[:4], "export").permutation(len(trees))
        write_trees(trees[order], f"{stem}.nwk")
        write_lines(labels[order], f"{stem}.labels")
