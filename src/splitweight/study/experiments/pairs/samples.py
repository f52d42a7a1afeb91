"""What passes from stage to stage: a replicate's gene trees at one sample size."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from splitweight.embed.scaling import without_empty_columns
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet


class Group(NamedTuple):
    """One data set: two or more species trees, and the rows of each one's gene trees."""

    trees: tuple[str, ...]
    spans: tuple[range, ...]

    def names(self) -> tuple[str, str]:
        """As the columns `tree_a` and `tree_b` have them."""
        return self.trees[0], ",".join(self.trees[1:])

    def rows(self) -> NDArray[np.intp]:
        return np.concatenate([np.arange(span.start, span.stop) for span in self.spans])

    def truth(self) -> NDArray[np.int32]:
        """Which species tree each of its rows came from."""
        return np.repeat(np.arange(len(self.spans), dtype=np.int32), [*map(len, self.spans)])

    def is_balanced(self) -> bool:
        return len({*map(len, self.spans)}) == 1


class Plan(NamedTuple):
    """The data sets of one replicate at one sample size. A sample serves all that have its tree."""

    replicate: int
    n_taxa: int
    size_a: int
    size_b: int
    groups: list[Group]


def embedded(samples: Iterator[tuple[Plan, TreeSet]]) -> Iterator[tuple[Plan, csr_array]]:
    """Each plan with the split weights of its trees."""
    return ((plan, find_splits(trees).weights) for plan, trees in samples)


def pooled(weights: csr_array, group: Group) -> csr_array:
    """The rows of a data set, with only the splits that occur in them."""
    return without_empty_columns(vstack([weights[span.start : span.stop] for span in group.spans]))
