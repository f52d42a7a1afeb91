"""Many trees as flat arrays."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, eq=False)
class Origin:
    """What the files said of their trees, besides the trees.

    Attributes
    ----------
    columns : the other cells of a table of trees, as text, by their titles
    files : each tree's, if there were several
    is_chain, is_thinned : whether they are MCMC samples, and whether some were skipped
    """

    columns: dict[str, NDArray[np.object_]] = field(default_factory=dict)
    files: NDArray[np.object_] | None = None
    is_chain: bool = False
    is_thinned: bool = False

    def of(self, trees: NDArray[np.intp]) -> "Origin":
        columns = {title: cells[trees] for title, cells in self.columns.items()}
        return replace(
            self, columns=columns, files=None if self.files is None else self.files[trees]
        )


@dataclass(frozen=True, eq=False, repr=False)
class TreeSet:
    """Trees over one list of taxa. A tree may lack taxa, or be empty (a failed locus).

    Tree `i` owns nodes `offsets[i]:offsets[i + 1]` of the node arrays. Within a tree every node
    comes before its parent, so the root is last.

    Attributes
    ----------
    taxa : the names, sorted
    offsets : where each tree's nodes start, and the total at the end
    parent : each node's parent, counted from the start of its tree; -1 for a root
    taxon : a tip's index into `taxa`; -1 for other nodes
    length : the length of the edge above each node; NaN where none was given
    given_names : a name for each tree, if the source had any
    notes : what a reader of results should know about how the trees were read
    origin : their files, and the other columns if those were tables
    """

    taxa: tuple[str, ...]
    offsets: NDArray[np.int64]
    parent: NDArray[np.int32]
    taxon: NDArray[np.int32]
    length: NDArray[np.float64]
    given_names: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()
    origin: Origin = Origin()

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __repr__(self) -> str:
        return f"<TreeSet of {len(self)} trees on {len(self.taxa)} taxa>"

    def __getitem__(self, which: int | slice | ArrayLike) -> "TreeSet":
        """The trees at an index, a slice, indices or a mask, with their names and all taxa."""
        chosen = np.atleast_1d(np.arange(len(self))[which])  # type: ignore[index]
        sizes = self.offsets[chosen + 1] - self.offsets[chosen]
        offsets = offsets_of(sizes)
        nodes = np.repeat(self.offsets[chosen] - offsets[:-1], sizes) + np.arange(offsets[-1])
        given = self.given_names
        return replace(
            self,
            offsets=offsets,
            parent=self.parent[nodes],
            taxon=self.taxon[nodes],
            length=self.length[nodes],
            given_names=tuple(given[i] if given else str(i + 1) for i in chosen.tolist()),
            origin=self.origin.of(chosen),
        )

    @property
    def names(self) -> tuple[str, ...]:
        """Each tree's name: the given one, or else its number from 1."""
        return self.given_names or tuple(map(str, range(1, len(self) + 1)))

    def tree_of_node(self) -> NDArray[np.int32]:
        """For each node, the index of its tree."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))

    def presence(self) -> NDArray[np.bool_]:
        """A trees-by-taxa table of which tree has which taxon."""
        present = np.zeros((len(self), len(self.taxa) + 1), dtype=bool)
        present[self.tree_of_node(), self.taxon] = True  # inner nodes land in the spare column
        return np.ascontiguousarray(present[:, :-1])


def offsets_of(sizes: ArrayLike) -> NDArray[np.int64]:
    """Where consecutive runs of these sizes start, and their total."""
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def concatenate(parts: Sequence[TreeSet]) -> TreeSet:
    """The trees of all parts, in order, over the union of their taxa."""
    taxa = tuple(sorted({name for part in parts for name in part.taxa}))
    index = {name: i for i, name in enumerate(taxa)}

    def renumbered(part: TreeSet) -> NDArray[np.int32]:
        if part.taxa == taxa:
            return part.taxon
        return np.array([*(index[name] for name in part.taxa), -1], dtype=np.int32)[part.taxon]

    named = any(part.given_names for part in parts)
    return TreeSet(
        taxa=taxa,
        offsets=offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
        parent=np.concatenate([part.parent for part in parts]),
        taxon=np.concatenate([renumbered(part) for part in parts]),
        length=np.concatenate([part.length for part in parts]),
        given_names=tuple(name for part in parts for name in part.names) if named else None,
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
    )
