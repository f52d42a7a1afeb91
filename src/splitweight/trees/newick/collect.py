"""Parsing blocks of text, checking their trees and gathering them into one `TreeSet`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from splitweight.errors import InputError
from splitweight.io.decimals import to_floats
from splitweight.io.names import spelling_notes, taxon_name
from splitweight.io.text import NOT_UTF8, is_text
from splitweight.io.words import counted, listed, shortened
from splitweight.trees.edit import collapse_edges, with_halves_measured
from splitweight.trees.newick.block import Block
from splitweight.trees.newick.faults import NETWORK, describe
from splitweight.trees.newick.parse import Fault, Nodes, distinct_labels, first_repeat, parse
from splitweight.trees.newick.support_values import SupportReader
from splitweight.trees.options import ReadOptions
from splitweight.trees.treeset import TreeSet, offsets_of

MAX_NODES = 2**30

_HYBRID = re.compile(r"(^#|#H|#LGT|#R)\d+$")
_NODES_AT_ONCE = 2**20


class Collector:
    """Takes the blocks of one file after another. Holds each node once, and no text."""

    def __init__(self, options: ReadOptions, notes: Iterable[str] = ()) -> None:
        least = options.min_support
        self._supports = None if least is None else SupportReader(least, options.support_field)
        self._min_length = options.min_length
        self._notes = list(notes)
        # Byte arrays grow in place, whereas joining NumPy arrays would double the memory.
        self._sizes, self._parent, self._taxon, self._length = (bytearray() for _ in range(4))
        self._taxa: dict[str, int] = {}  # in order of appearance
        self._labels: set[str] = set()  # as they were spelled
        self._spaced: dict[str, InputError] = {}  # unquoted names that may be two taxa
        self._names: list[str] = []
        self._name_uses: Counter[str] = Counter()
        self._n_negative = self._n_collapsed = 0

    def add(self, block: Block, chosen: range, n_before: int) -> None:
        """Add the chosen trees of a block that follows `n_before` trees of its file."""
        if not chosen:
            return
        chunk, source = block.chunk, block.chunk.source

        def error(tree: int, at: int, cause: str) -> InputError:
            name = block.names[chosen[tree]]
            which = f"tree {n_before + chosen[tree] + 1}" + (f" ({name})" if name else "")
            return InputError(f"{source}, {which}, line {chunk.line(at)}: {cause}")

        def error_at(node: int, cause: str) -> InputError:
            tree = int(np.searchsorted(offsets, node, side="right")) - 1
            return error(tree, nodes.label_start[node], cause)

        rows = slice(chosen.start, None, chosen.step)
        starts, stops = np.array(block.starts[rows]), np.array(block.stops[rows])
        nodes, offsets, fault, tree, at = parse(chunk.array, starts, stops)
        if fault != Fault.NONE:
            text = chunk.text[starts[tree] : stops[tree]]
            raise error(tree, at, describe(fault, text, at - starts[tree]))
        taxon = self._taxa_of(block, nodes, error_at)
        if (node := first_repeat(offsets, taxon, len(self._taxa))) >= 0:
            raise error_at(node, f"the taxon {list(self._taxa)[taxon[node]]!r} appears twice")

        length = to_floats(nodes.digits, nodes.exponent)
        negative = np.flatnonzero(length < 0)
        length[negative] = 0
        self._n_negative += len(negative)
        trees = with_halves_measured(TreeSet((), offsets, nodes.parent, taxon, length))
        trees = self._collapsed(trees, block, nodes)
        self._sizes += np.diff(trees.offsets).data
        self._parent += trees.parent.data
        self._taxon += trees.taxon.data
        self._length += trees.length.data
        if len(self._parent) > 4 * MAX_NODES:
            raise InputError(f"{source}: past the limit of {MAX_NODES:,} nodes; thin the trees")

    def add_failed(self) -> None:
        self._sizes += np.zeros(1, np.int64).data

    def end_file(self, source: str, names: list[str], kept: slice, notes: Iterable[str]) -> None:
        """Take the names of all the file's trees, so that no name depends on which were kept."""
        for i, name in enumerate(names):
            while names[i] in self._name_uses:
                self._name_uses[name] += 1
                names[i] = f"{name}#{self._name_uses[name]}"
            self._name_uses[names[i]] = 1
        self._names += names[kept]
        self._notes += notes

        if self._supports:
            self._supports.end_file(source)

    def finish(self) -> TreeSet:
        if not self._taxa:
            raise InputError(f"none of the {len(self._names):,} rows or files has a tree")
        if self._supports:
            self._supports.finish()
        for label, error in self._spaced.items():
            if all(taxon_name(word) in self._taxa for word in label.split()):
                raise error
        taxa = sorted(self._taxa)
        rank = np.full(len(taxa) + 1, -1, np.int32)
        rank[[self._taxa[name] for name in taxa]] = np.arange(len(taxa))
        taxon = np.frombuffer(self._taxon, np.int32)
        for start in range(0, len(taxon), _NODES_AT_ONCE):
            taxon[start : start + _NODES_AT_ONCE] = rank[taxon[start : start + _NODES_AT_ONCE]]
        sizes = np.frombuffer(self._sizes, np.int64)
        numbered = all(name == str(number) for number, name in enumerate(self._names, 1))
        return TreeSet(
            taxa=tuple(taxa),
            offsets=offsets_of(sizes),
            parent=np.frombuffer(self._parent, np.int32),
            taxon=taxon,
            length=np.frombuffer(self._length, np.float64),
            given_names=None if numbered else tuple(self._names),
            notes=(*dict.fromkeys(self._notes), *self._summary(sizes)),
        )

    def _taxa_of(
        self, block: Block, nodes: Nodes, error_at: Callable[[int, str], InputError]
    ) -> NDArray[np.int32]:
        numbers, first_use = distinct_labels(block.chunk.array, nodes, True)
        known = []
        for i, label in enumerate(_labels(block, nodes, first_use)):
            name, table = taxon_name(label), block.translation
            if name in table:
                name = taxon_name(label := table[name])
            elif name.isdigit() and table and name not in map(taxon_name, table.values()):
                raise error_at(first_use[i], f"taxon {name} is not in the translate table")
            self._labels.add(label)
            if name not in self._taxa:
                if not name:
                    raise error_at(first_use[i], "a tip has no name")
                if not is_text(name):
                    raise error_at(first_use[i], f"the name {name!r} {NOT_UTF8}")
                if _HYBRID.search(name):
                    raise error_at(first_use[i], f"{NETWORK}: it has the hybrid node {name!r}")
                if len(label.split()) > 1 and label[0] not in "'\"" and not table:
                    cause = f"{shortened(label)} is several taxa, with a comma missing"
                    self._spaced[label] = error_at(first_use[i], cause)
                self._taxa[name] = len(self._taxa)
            known.append(self._taxa[name])
        return np.array([*known, -1], np.int32)[numbers]

    def _collapsed(self, trees: TreeSet, block: Block, nodes: Nodes) -> TreeSet:
        if self._supports is None and self._min_length is None:
            return trees
        support = least = None
        if self._supports:
            numbers, first_use = distinct_labels(block.chunk.array, nodes, False)
            values = self._supports.values(_labels(block, nodes, first_use), block.chunk.source)
            support, least = np.append(values, np.nan)[numbers], self._supports.minimum
        collapsed = collapse_edges(
            trees, min_length=self._min_length, min_support=least, support=support
        )
        self._n_collapsed += len(trees.parent) - len(collapsed.parent)
        return collapsed

    def _summary(self, sizes: NDArray[np.int64]) -> Iterator[str]:
        if failed := [self._names[i] for i in np.flatnonzero(sizes == 0)]:
            yield f"set aside {counted(len(failed), 'row')} ({listed(failed)}) without a tree"
        if repeated := [name for name, uses in self._name_uses.items() if uses > 1]:
            names = f"{counted(len(repeated), 'tree name')} ({listed(repeated)})"
            yield f"added #2, #3, ... to the repeats of {names}"
        if self._n_negative:
            yield f"read {counted(self._n_negative, 'negative edge length')} as 0"
        if self._supports:
            yield from self._supports.notes
        if self._supports or self._min_length is not None:
            yield f"edges collapsed as weak or short: {self._n_collapsed:,}"
        yield from spelling_notes(self._labels, self._taxa)


def _labels(block: Block, nodes: Nodes, which: NDArray[np.int64]) -> list[str]:
    starts, stops = nodes.label_start[which].tolist(), nodes.label_stop[which].tolist()
    return list(map(block.chunk.decoded, starts, stops))
