"""Trees as Newick text."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import kernel
from splitweight.io.decimals import spell_numbers
from splitweight.io.matrices import spell_words
from splitweight.io.output import write_lines
from splitweight.io.text import PathLike
from splitweight.io.tokens import CLOSE, COLON, COMMA, OPEN, Text
from splitweight.trees.treeset import TreeSet

FAILED_ROW = "NA"

_NEEDS_QUOTES = re.compile(r"""[\s(),:;\[\]'"={}\\]""")
_NODES_AT_ONCE = 2**16
_NOT_A_NUMBER = ord("N")


def newick(trees: TreeSet, labels: Sequence[str] | NDArray | None = None) -> Iterator[str]:
    """Each tree as Newick, with a semicolon and no newline; `NA` for an empty tree.

    Lengths read back as the same floats. `labels` has a string for every node of the set, such
    as its support or ""; those of tips are ignored.

    >>> from splitweight.trees.read import parse_trees
    >>> list(newick(parse_trees("((a:1,b:2):0.5,'c,d':1e-7);"), ["", "", "95", "", ""]))
    ["((a:1,b:2)95:0.5,'c,d':1e-7);"]
    """
    words = ["", *trees.taxa]
    if labels is not None:
        distinct, label_of = np.unique(np.asarray(labels, dtype=str), return_inverse=True)
        label_of += len(words)
        words += distinct.tolist()
    spelling, word_starts = spell_words(map(quoted, words))

    step = max(1, _NODES_AT_ONCE * len(trees) // max(1, len(trees.parent)))
    for first in range(0, len(trees), step):
        offsets = trees.offsets[first : first + step + 1]
        nodes = slice(offsets[0], offsets[-1])
        word = trees.taxon[nodes].astype(np.int64) + 1
        if labels is not None:
            word = np.where(word > 0, word, label_of[nodes])
        numbers, starts = spell_numbers(trees.length[nodes])
        text, ends = _spell(
            offsets - offsets[0], trees.parent[nodes], word, numbers, starts, spelling, word_starts
        )
        start = 0
        for end in ends.tolist():
            yield str(text.data[start:end], "utf-8") + ";" if end > start else FAILED_ROW
            start = end


def to_newick(trees: TreeSet) -> list[str]:
    """Each tree as Newick text; `NA` for a failed locus. Lengths read back as the same floats.

    >>> from splitweight.trees.read import parse_trees
    >>> to_newick(parse_trees("((a:1.50,b:2),c);"))
    ['((a:1.5,b:2),c);']
    """
    return list(newick(trees))


def write_trees(trees: TreeSet, path: PathLike) -> None:
    """Write a tree on each line, as `to_newick` gives them; compressed if the suffix says so."""
    write_lines(newick(trees), path)


def quoted(word: str) -> str:
    return "'" + word.replace("'", "''") + "'" if _NEEDS_QUOTES.search(word) else word


@kernel
def _spell(
    offsets: NDArray[np.int64],
    parent: NDArray[np.int32],
    word: NDArray[np.int64],
    numbers: Text,
    number_starts: NDArray[np.int64],
    spelling: Text,
    word_starts: NDArray[np.int64],
) -> tuple[Text, NDArray[np.int64]]:
    """The trees' text, and where each ends."""
    room = len(numbers) + 3 * len(parent)
    for node in range(len(parent)):
        room += word_starts[word[node] + 1] - word_starts[word[node]]
    text, ends = np.empty(room, np.uint8), np.empty(len(offsets) - 1, np.int64)
    first_child, sibling = np.full(len(parent), -1), np.full(len(parent), -1)
    at = 0
    for tree in range(len(ends)):
        start, root = offsets[tree], offsets[tree + 1] - 1
        for node in range(root - 1, start - 1, -1):
            sibling[node] = first_child[start + parent[node]]
            first_child[start + parent[node]] = node
        node, entering = root, True
        while node >= start:
            while entering and (first_child[node] >= 0 or node == root):
                text[at] = OPEN
                at += 1
                if first_child[node] < 0:
                    break
                node = first_child[node]
            for letter in range(word_starts[word[node]], word_starts[word[node] + 1]):
                text[np.uint64(at)] = spelling[np.uint64(letter)]
                at += 1
            if numbers[number_starts[node]] != _NOT_A_NUMBER:
                text[at] = COLON
                at += 1
                for letter in range(number_starts[node], number_starts[node + 1] - 1):
                    text[np.uint64(at)] = numbers[np.uint64(letter)]
                    at += 1
            if node != root or start == root:  # a lone tip is bracketed, to be read as a tree
                entering = sibling[node] >= 0
                text[at] = COMMA if entering else CLOSE
                at += 1
            if node == root:
                break
            node = sibling[node] if entering else start + parent[node]
        ends[tree] = at
    return text, ends
