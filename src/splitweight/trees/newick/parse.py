"""Newick's grammar, compiled: UTF-8 bytes in, nodes out."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight._compiled.split_table import new_table
from splitweight.io.decimals import ABSENT, CAPITAL_E, MINUS, NINE, PLUS, POINT, SMALL_E, ZERO
from splitweight.io.tokens import (
    CLOSE,
    COLON,
    COMMA,
    DOUBLE_QUOTE,
    ENDS_WORD,
    NEWLINE,
    OPEN,
    OPEN_COMMENT,
    QUOTE,
    SEMICOLON,
    SPACE,
    Text,
    comment_end,
    quote_end,
)

Places = NDArray[np.int64]

_MAX_MAGNITUDE = 100  # squares of lengths, summed, must stay finite


class Fault(IntEnum):
    NONE = 0
    UNEXPECTED = 1
    UNCLOSED = 2
    UNOPENED = 3
    NO_SEMICOLON = 4
    CUT_SHORT = 5
    OPEN_QUOTE = 6
    OPEN_COMMENT = 7
    NO_NAME = 8
    BAD_LENGTH = 9
    DECIMAL_COMMA = 10
    SECOND_COLON = 11
    STRAY_QUOTE = 12


class Nodes(NamedTuple):
    """Nodes, children first. A length is `digits * 10**exponent`.

    The label of an inner node is its name if that can be a support, or else its comments.
    """

    parent: NDArray[np.int32]
    is_tip: NDArray[np.bool_]
    label_start: Places
    label_stop: Places
    digits: NDArray[np.int64]
    exponent: NDArray[np.int32]


@kernel
def parse(text: Text, starts: Places, stops: Places) -> tuple[Nodes, Places, Fault, int, int]:
    """The nodes and offsets of the trees `text[start:stop]`, and any fault, its tree and place.

    The text must end with a newline. An empty stretch is an empty tree.
    """
    room = len(starts)
    for tree in range(len(starts)):
        stretch = text[starts[tree] : stops[tree]]
        for at in range(len(stretch)):
            room += (stretch[at] == OPEN) | (stretch[at] == COMMA)
    parent, is_tip = np.empty(room, np.int32), np.empty(room, np.bool_)
    label_start, label_stop = np.empty(room, np.int64), np.empty(room, np.int64)
    digits, exponent = np.empty(room, np.int64), np.empty(room, np.int32)
    orphans = np.empty(room, np.int64)  # nodes that await a parent, and -1 for each open bracket
    offsets = np.zeros(len(starts) + 1, np.int64)

    fault = Fault.NONE
    node = tree = at = 0
    for tree in range(len(starts)):
        at, stop, first = starts[tree], stops[tree], node
        n_orphans = depth = 0
        tip = True
        while starts[tree] < stop:
            # One node: its brackets, label, length and the mark that follows it.
            after_bracket = at
            at = _skip_blank(text, at, stop)
            while tip and at < stop and text[at] == OPEN:
                orphans[n_orphans] = -1
                n_orphans += 1
                depth += 1
                at = _skip_blank(text, at + 1, stop)
            start = end = at
            if at < stop and (text[at] == QUOTE or text[at] == DOUBLE_QUOTE):
                end = quote_end(text, at)
                if text[end - 1] == NEWLINE or end > stop:
                    fault = Fault.OPEN_QUOTE
                    break
            else:
                while end < stop and not ENDS_WORD[text[np.uint64(end)]]:
                    end += 1
            if depth == 0 and end > start and _has_newline(text, after_bracket, start):
                fault, at = Fault.NO_SEMICOLON, after_bracket
                break
            if tip and end == start and at < stop and text[at] != OPEN_COMMENT:
                fault = Fault.NO_NAME
                break
            at = _skip_blank(text, end, stop)

            digits[node], exponent[node] = 0, ABSENT
            if at < stop and text[at] == COLON:
                at = _skip_blank(text, at + 1, stop)
                if at < stop and text[at] not in (COMMA, CLOSE, SEMICOLON):
                    digits[node], exponent[node], after, fault = _length(text, at, tip)
                    if fault != Fault.NONE:
                        break
                    at = _skip_blank(text, after, stop)

            if not tip and not (end > start and ZERO <= text[start] <= NINE):
                start, end = _with_comments(text, after_bracket, at, start, end)
            is_tip[node], label_start[node], label_stop[node] = tip, start, end
            parent[node] = -1
            orphans[n_orphans] = node
            n_orphans += 1
            node += 1

            mark = text[at] if at < stop else 0
            if mark == COMMA and depth > 0:
                tip = True
            elif mark == CLOSE and depth > 0:
                n_orphans -= 1
                while orphans[n_orphans] >= 0:
                    parent[orphans[n_orphans]] = node - first
                    n_orphans -= 1
                depth -= 1
                tip = False
            elif mark == SEMICOLON and depth == 0:
                if at + 1 < stop:  # a quote hid this semicolon from `statement_end`
                    fault = Fault.STRAY_QUOTE
                break
            else:
                fault = _misplaced(mark, depth)
                at = after_bracket if fault == Fault.NO_SEMICOLON else at
                break
            at += 1
        if fault != Fault.NONE:
            break
        offsets[tree + 1] = node
    nodes = Nodes(
        parent[:node],
        is_tip[:node],
        label_start[:node],
        label_stop[:node],
        digits[:node],
        exponent[:node],
    )
    return nodes, offsets, fault, tree, at


@kernel
def distinct_labels(
    text: Text, nodes: Nodes, tips: bool
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """Number the labels of tips, or of inner nodes: each node's number or -1, and first uses."""
    starts, stops = nodes.label_start, nodes.label_stop
    numbers = np.full(len(starts), -1, np.int32)
    first_use = np.empty(len(starts), np.int64)
    table = new_table(len(starts))
    capacity = len(table)
    n_labels = 0
    for node in range(len(starts)):
        if nodes.is_tip[node] != tips:
            continue
        start, size = starts[node], stops[node] - starts[node]
        code = np.uint64(0)
        for at in range(start, start + size):
            code = code * np.uint64(257) + text[np.uint64(at)]
        place = np.int64(code * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) & (capacity - 1)
        while table[place] >= 0:
            other = first_use[table[place]]
            if stops[other] - starts[other] == size and _same(text, start, starts[other], size):
                break
            place = (place + 1) & (capacity - 1)
        if table[place] < 0:
            table[place], first_use[n_labels] = n_labels, node
            n_labels += 1
        numbers[node] = table[place]
    return numbers, first_use[:n_labels]


@kernel
def first_repeat(offsets: Places, taxon: NDArray[np.int32], n_taxa: int) -> int:
    """The first tip whose taxon is already in its tree, or -1."""
    last_tree = np.full(n_taxa, -1, np.int32)
    for tree in range(len(offsets) - 1):
        for node in range(offsets[tree], offsets[tree + 1]):
            if taxon[node] >= 0:
                if last_tree[taxon[node]] == tree:
                    return node
                last_tree[taxon[node]] = tree
    return -1


@inner_kernel
def _length(text: Text, at: int, tip: bool) -> tuple[int, int, int, Fault]:
    """Digits, exponent and end of the number here. Digits past the 18th are dropped."""
    sign = -1 if text[at] == MINUS else 1
    at += text[at] == MINUS or text[at] == PLUS
    digits = exponent = n_digits = 0
    fraction = False
    while True:
        byte = text[np.uint64(at)]
        if ZERO <= byte <= NINE:
            if digits < 10**17:
                digits = 10 * digits + (byte - ZERO)
                exponent -= fraction
            else:
                exponent += not fraction
            n_digits += 1
        elif byte == POINT and not fraction:
            fraction = True
        else:
            break
        at += 1
    if n_digits == 0:
        return 0, 0, at, Fault.SECOND_COLON if byte == COLON else Fault.BAD_LENGTH
    if tip and byte == COMMA and not fraction and _is_bare_number(text, at + 1):
        return 0, 0, at, Fault.DECIMAL_COMMA
    if byte in (SMALL_E, CAPITAL_E):
        direction = -1 if text[at + 1] == MINUS else 1
        at += 1 + (text[at + 1] == MINUS or text[at + 1] == PLUS)
        if not ZERO <= text[at] <= NINE:
            return 0, 0, at, Fault.BAD_LENGTH
        power = 0
        while ZERO <= text[at] <= NINE:
            power = min(10 * power + (text[at] - ZERO), 10**6)
            at += 1
        exponent += direction * power
    if exponent > _MAX_MAGNITUDE or not (ENDS_WORD[text[at]] or text[at] == SPACE):
        return 0, 0, at, Fault.BAD_LENGTH
    return sign * digits, exponent, at, Fault.NONE


@inner_kernel
def _is_bare_number(text: Text, at: int) -> bool:
    """Whether what follows a comma reads as the rest of a number, and not as a tip."""
    if not ZERO <= text[at] <= NINE:
        return False
    while ZERO <= text[at] <= NINE:
        at += 1
    has_exponent = text[at] in (SMALL_E, CAPITAL_E) and text[at + 1] == MINUS
    return has_exponent or text[at] in (COMMA, CLOSE)


@inner_kernel
def _misplaced(mark: int, depth: int) -> Fault:
    """The fault when this mark, or 0 at the end of the text, follows a node."""
    if mark == OPEN_COMMENT:
        return Fault.OPEN_COMMENT
    if mark == COLON:
        return Fault.SECOND_COLON
    if depth == 0:
        return Fault.UNOPENED if mark in (CLOSE, COMMA) else Fault.NO_SEMICOLON
    if mark == 0:
        return Fault.CUT_SHORT
    return Fault.UNCLOSED if mark == SEMICOLON else Fault.UNEXPECTED


@inner_kernel
def _skip_blank(text: Text, at: int, stop: int) -> int:
    """Past spaces and comments, but not into a comment that never ends."""
    while at < stop:
        byte = text[np.uint64(at)]
        if byte > SPACE and byte != OPEN_COMMENT:
            break
        end = comment_end(text, at, stop) if byte == OPEN_COMMENT else at + 1
        if end < 0:
            break
        at = end
    return at


@inner_kernel
def _with_comments(text: Text, start: int, stop: int, label: int, end: int) -> tuple[int, int]:
    """A node's whole text if it has a comment, or else its label."""
    for at in range(start, stop):
        if text[np.uint64(at)] == OPEN_COMMENT:
            return start, stop
    return label, end


@inner_kernel
def _has_newline(text: Text, start: int, stop: int) -> bool:
    while start < stop and text[start] != NEWLINE:
        start += 1
    return start < stop


@inner_kernel
def _same(text: Text, one: int, other: int, size: int) -> bool:
    at = 0
    while at < size and text[np.uint64(one + at)] == text[np.uint64(other + at)]:
        at += 1
    return at == size
