"""What the config says of a method. No heavy imports, and none of the user's code."""

import os
import shlex
from collections.abc import Mapping
from contextlib import suppress
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

Method = Mapping[str, Any]

SCALING = "zscore"  # of a clusterer that names none
TIMEOUT = 300
OUR_COMMAND = "cluster"  # as a clusterer's name: `splitweight cluster` with no options


def words(command: str | list[str]) -> list[str]:
    """A command's arguments. They are parted before anything is filled in, and meet no shell."""
    return shlex.split(command) if isinstance(command, str) else command


def is_own_class(method: Method) -> bool:
    return ":" in method.get("clusterer", "")


def is_from_library(method: Method) -> bool:
    return not is_own_class(method) and method.get("clusterer", OUR_COMMAND) != OUR_COMMAND


def takes_trees(method: Method) -> bool:
    """Whether it gets the trees themselves, and not their split weights."""
    return method.get("clusterer", OUR_COMMAND) == OUR_COMMAND or method.get("input") == "trees"


def files_of(method: Method) -> list[Path]:
    """The user's files, whose contents are part of the method."""
    named = [*method.get("files", []), *words(method.get("command", []))]
    if is_own_class(method):
        finder = ModuleFinder(path=["."])
        module = method["clusterer"].partition(":")[0]
        with suppress(ImportError, SyntaxError, ValueError):  # its own job reports these
            finder.import_hook(module)  # type: ignore[attr-defined]
        named += [each.__file__ or "" for each in finder.modules.values()]  # type: ignore[attr-defined]
    return [Path(name) for name in sorted(set(named)) if os.path.isfile(name)]  # noqa: PTH113
