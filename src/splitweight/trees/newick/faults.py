"""The words for each fault in a tree's text."""

import re

from splitweight.io.words import shortened
from splitweight.trees.newick.parse import Fault

NETWORK = "this is a network in extended Newick, not a tree"

_MESSAGES = {
    Fault.UNEXPECTED: "expected ',' or ')' but found {token}",
    Fault.UNCLOSED: "unbalanced brackets: {token} comes while a '(' is still open",
    Fault.UNOPENED: "unbalanced brackets: {token} comes after every '(' is closed",
    Fault.NO_SEMICOLON: "the tree does not end with a semicolon",
    Fault.CUT_SHORT: "the file ends in the middle of the tree",
    Fault.OPEN_QUOTE: "the quote in {token} is never closed",
    Fault.STRAY_QUOTE: "a quote inside a name is never closed",
    Fault.OPEN_COMMENT: "the comment {token} is never closed",
    Fault.NO_NAME: "a tip has no name, before {token}",
    Fault.BAD_LENGTH: "the edge length {token} is not a finite number",
    Fault.DECIMAL_COMMA: "the edge length {number} has a decimal comma; write it with a point",
    Fault.SECOND_COLON: "an edge has a second ':'",
}


def describe(fault: Fault, tree: bytes, at: int) -> str:
    """What is wrong at this place of a tree."""
    if fault == Fault.SECOND_COLON and tree.count(b"(") != tree.count(b")"):
        return "unbalanced brackets: one is missing before a second ':'"
    if fault == Fault.SECOND_COLON and b"#" in tree:
        return f"{NETWORK}: {_MESSAGES[fault]}"
    rest = tree[at : at + 200].decode(errors="ignore")
    token = re.split(r"(?<=.)[(),:;\n]|(?<=^[(),:;])", rest)[0]
    number = re.match(r"[-+\d]*,?\d*", rest)
    assert number
    return _MESSAGES[fault].format(token=shortened(token), number=shortened(number[0]))
