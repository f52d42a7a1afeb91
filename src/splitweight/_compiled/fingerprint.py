"""Fingerprints of behaviour, so that what was compiled or computed by other code is made again.

A fingerprint covers one definition and every definition of the package that it uses, however
indirectly. Comments, layout, docstrings, type hints and unused neighbours are no part of it.
It follows import statements, and a test holds that the library imports in no other way.
"""

import ast
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from functools import cache
from pathlib import Path
from typing import NamedTuple

PACKAGE = Path(__file__).parents[1]

_EVERYTHING = "*"
_ON_IMPORT = ""  # what a module does besides defining names
_HINTS = ("returns", "type_comment", "type_params")


class _Use(NamedTuple):
    path: Path
    name: str


@cache
def fingerprint(path: Path, name: str = _EVERYTHING) -> str:
    """A hash of what a name of this Python file does; by default, of what the whole file does."""
    reached, waiting, texts = set(), [_Use(path, name)], []
    while waiting:
        if (use := waiting.pop()) not in reached:
            reached.add(use)
            text, uses = _meaning(use)
            texts.append(text)
            waiting += uses
    return hashlib.sha256("\n".join(sorted(filter(None, texts))).encode()).hexdigest()[:16]


@cache
def source(path: Path) -> bytes:
    """A file as it was when first asked for."""
    return path.read_bytes()


@cache
def _meaning(use: _Use) -> tuple[str, list[_Use]]:
    """The statements behind a name, as text, and the names that they use."""
    statements = _statements(use.path)
    if use.name == _EVERYTHING:
        return "", [_Use(use.path, name) for name in statements]
    words: list[str] = []
    uses = [_Use(use.path, _ON_IMPORT)]

    def visit(node: object) -> None:
        if isinstance(node, list):
            words.append("[")
            for item in node:
                visit(item)
            words.append("]")
        elif not isinstance(node, ast.AST):
            words.append(ascii(node))
        elif isinstance(node, ast.Name):
            words.append(node.id)
            if node.id in statements:
                uses.append(_Use(use.path, node.id))
        elif isinstance(node, ast.arg):
            words.append(node.arg)
        elif not _is_docstring(node):
            words.append(type(node).__name__)
            if isinstance(node, ast.ImportFrom):
                uses.extend(_imported(node))
            for field in node._fields:
                if field not in _HINTS:
                    visit(getattr(node, field))

    for statement in statements.get(use.name, []):
        visit(statement)
    return " ".join(words), uses


@cache
def _statements(path: Path) -> dict[str, list[ast.stmt]]:
    """A file's statements, by the name that each defines."""
    found: dict[str, list[ast.stmt]] = defaultdict(list)
    for node in ast.parse(source(path)).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                alone = copy(node)
                alone.names = [alias]
                found[alias.asname or alias.name.partition(".")[0]].append(alone)
        elif not _is_docstring(node) and not _is_for_type_checkers(node):
            for name in _defined(node):
                found[name].append(node)
    return dict(found)


def _defined(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        decorators = " ".join(map(ast.unparse, node.decorator_list))
        registers_itself = "register_model" in decorators or "overload" in decorators
        return [_ON_IMPORT if registers_itself else node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return [part.id for each in targets for part in ast.walk(each) if type(part) is ast.Name]
    return [_ON_IMPORT]


def _imported(node: ast.ImportFrom) -> Iterator[_Use]:
    package, *folders = (node.module or "").split(".")
    if package != PACKAGE.name:
        return
    home = PACKAGE.joinpath(*folders)
    for alias in node.names:
        if not home.is_dir():
            yield _Use(home.with_suffix(".py"), alias.name)
        elif (module := home / f"{alias.name}.py").is_file():
            yield _Use(module, _EVERYTHING)
        else:
            yield _Use(home / "__init__.py", alias.name)


def _is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_for_type_checkers(node: ast.stmt) -> bool:
    return isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
