"""Finding the trees among the commands of a NEXUS file, without parsing them."""

import re
from collections.abc import Iterator
from contextlib import suppress

from splitweight.errors import InputError
from splitweight.io.chunks import Chunks
from splitweight.io.names import taxon_name, unquoted
from splitweight.io.nexus import GAP, WORD, Command, commands, items
from splitweight.io.nexus_matrix import describes_matrix, read_matrix
from splitweight.io.tokens import COMMENT, OPEN, QUOTED
from splitweight.io.words import shortened
from splitweight.trees.newick.block import Block

_NAME = re.compile(rf"{GAP}\*?((?>(?:{QUOTED}|{COMMENT}|[^=\[;\n])*))\s*={GAP}".encode())
_ANOTHER_TREE = re.compile(rf"(?:tree|TREE|Tree)[ \t]++\*?[ \t]*+(?:{WORD})\s*+=".encode())
_ENTRY = re.compile(rf"(?>(?:{QUOTED}|[^,])+)")
_SAMPLE_NAME = re.compile(r"(gen|rep|state)[._]\d+", re.IGNORECASE)
_HARMLESS = ("begin", "title", "link", "id", "blockid")


class NexusScanner:
    """Trees may name their tips by a TRANSLATE table, or by their places among the taxa."""

    def __init__(self, chunks: Chunks) -> None:
        self._chunks = chunks
        self._taxa: list[str] = []
        self.of_matrix: list[Command] = []

    def __iter__(self) -> Iterator[Block]:
        block, translation = Block(self._chunks.first), dict[str, str]()
        for command in commands(self._chunks):
            keyword, chunk = command.keyword, command.chunk
            if keyword in ("tree", "utree") or (not keyword and chunk.text[command.start] == OPEN):
                if block.chunk is not chunk or block.translation is not translation:
                    yield block
                    block = Block(chunk, translation)
                self._add_tree(block, command)
            elif keyword == "translate" and command.is_whole:
                translation = _table(command)
            elif keyword == "taxlabels":
                self._taxa = items(command.text())
            elif describes_matrix(command):
                self.of_matrix.append(command)
            elif keyword == "begin" and command.block == "trees":
                translation = self._numbered_taxa()
            elif command.block in ("trees", "") and keyword not in (*_HARMLESS, "end", "endblock"):
                self._pass_over(command)
        yield block

    def _add_tree(self, block: Block, command: Command) -> None:
        chunk, start = command.chunk, command.start
        # A run that was killed and resumed has half a tree before the next whole one.
        if _ANOTHER_TREE.search(chunk.text, start, command.stop):
            for found in _ANOTHER_TREE.finditer(plain := command.plain()):
                before = plain[start - command.start : found.start()]
                if before.count(b"(") == before.count(b")") > 0:
                    raise InputError(
                        f"{chunk.place(start)}: the tree does not end with a semicolon"
                    )
                self._chunks.note(chunk, start, "left out an unfinished tree")
                start = command.start + found.start() + len("tree")
        if not command.is_whole:
            cause = "the file ends in an unfinished tree, which was left out"
            self._chunks.note(chunk, start, cause)
        elif not command.keyword:
            block.add(start, command.stop + 1, "")
        elif head := _NAME.match(chunk.text, start, command.stop):
            name = unquoted(re.sub(COMMENT, "", chunk.decoded(*head.span(1))))
            block.add(head.end(), command.stop + 1, name)
            block.is_chain = block.is_chain or bool(_SAMPLE_NAME.fullmatch(name))
        else:
            raise InputError(f"{chunk.place(start)}: expected 'tree NAME = (...);'")

    def _pass_over(self, command: Command) -> None:
        if text := (command.keyword + command.text()).strip():
            if command.is_whole and re.search(r"(?s)\(.*,.*\)", text):
                cause = f"expected 'tree NAME = (...);', found {shortened(text)}"
                raise InputError(f"{command.place}: {cause}")
            cause = f"skipped {shortened(text)}, which is no tree"
            self._chunks.note(command.chunk, command.start, cause, kind="unknown")

    def _numbered_taxa(self) -> dict[str, str]:
        if not self._taxa and self.of_matrix:
            with suppress(InputError):  # trees that name their tips need no matrix
                self._taxa = [name for name, _ in read_matrix(self.of_matrix).records]
        numbers = {str(number): name for number, name in enumerate(self._taxa, 1)}
        return numbers if numbers.keys().isdisjoint(map(taxon_name, self._taxa)) else {}


def _table(command: Command) -> dict[str, str]:
    """The label that each key stands for."""
    table: dict[str, str] = {}
    for entry in _ENTRY.finditer(text := command.text()):
        if not (words := items(entry[0])):
            continue
        if len(words) != 2 or taxon_name(words[0]) in table:
            line = command.chunk.line(command.start) + text.count("\n", 0, entry.end())
            raise InputError(
                f"{command.chunk.source}, line {line}: the translate table needs a new key, a "
                f"name and a comma for each taxon, but has {shortened(' '.join(words))}"
            )
        table[taxon_name(words[0])] = words[1]
    return table
