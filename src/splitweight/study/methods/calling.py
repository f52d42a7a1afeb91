"""One call of a method: trees in, labels out."""

import re
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from inspect import signature
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from splitweight.clusterers.by_name import fit_labels, make_clusterer, project, usual_settings
from splitweight.embed.scaling import scale
from splitweight.errors import InputError
from splitweight.io.text import read_text
from splitweight.study.methods.spec import (
    OUR_COMMAND,
    SCALING,
    Method,
    is_own_class,
    takes_trees,
    words,
)
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import TreeSet
from splitweight.trees.write import write_trees

NO_CLUSTER = ("-1", "NA", "nan")


class Answer(NamedTuple):
    labels: NDArray[np.int32]  # from 0; -1 for a tree in no cluster
    chose_k: bool
    seconds: float


def call(method: Method, trees: TreeSet, k: int, seed: int) -> Answer:
    work, chose_k = (_command if "command" in method else _clusterer)(method, trees, k, seed)
    start = _cpu_seconds()
    labels = work()
    return Answer(_numbered(labels, len(trees)), chose_k, _cpu_seconds() - start)


def _command(
    method: Method, trees: TreeSet, k: int, seed: int
) -> tuple[Callable[[], ArrayLike], bool]:
    def run() -> list[str]:
        with TemporaryDirectory() as scratch:
            paths = {"trees": Path(scratch, "trees.nwk"), "labels": Path(scratch, "labels.txt")}
            write_trees(trees, paths["trees"])
            values = paths | {"k": k, "seed": seed}
            command = [
                re.sub(r"\{(trees|labels|k|seed)\}", lambda found: str(values[found[1]]), word)
                for word in words(method["command"])
            ]
            status = subprocess.run(command, stdin=subprocess.DEVNULL, check=False).returncode
            if status:
                raise InputError(f"{command[0]} ended with status {status}")
            if not paths["labels"].is_file():
                raise InputError(f"{command[0]} wrote nothing to {{labels}}")
            return [line.strip() for line in read_text(paths["labels"]).strip().splitlines()]

    return run, not any("{k}" in word for word in words(method["command"]))


def _clusterer(
    method: Method, trees: TreeSet, k: int, seed: int
) -> tuple[Callable[[], ArrayLike], bool]:
    name, params = method["clusterer"], method.get("params", {})
    if name == OUR_COMMAND:
        from splitweight.analysis.pipeline import default_labels

        return lambda: default_labels(trees, seed) - 1, True
    if is_own_class(method):
        kind = _imported(name)
        settings = usual_settings(signature(kind).parameters, k, seed) | params
        clusterer = kind(**settings)
    else:
        clusterer = make_clusterer(name, k, params, seed)
        settings = clusterer.get_params()
    chose_k = settings.get("n_clusters", settings.get("n_components")) is None
    if takes_trees(method):
        return lambda: clusterer.fit_predict(trees), chose_k
    weights = find_splits(trees).weights

    def fit() -> ArrayLike:
        rows = scale(weights, method.get("scaling", SCALING))
        return fit_labels(clusterer, project(rows, method["pca"]) if "pca" in method else rows)

    return fit, chose_k


def _imported(name: str) -> Any:
    if (here := str(Path.cwd())) not in sys.path[:1]:
        sys.path.insert(0, here)
    module, _, kind = name.partition(":")
    return getattr(import_module(module), kind)


def _numbered(labels: ArrayLike, n_trees: int) -> NDArray[np.int32]:
    """Any labels as numbers.

    >>> _numbered(["b", "NA", "a", "b"], 4).tolist()
    [1, -1, 0, 1]
    """
    text = np.char.replace(np.asarray(labels).astype(str), "-1.0", "-1")
    if text.shape != (n_trees,):
        raise InputError(f"expected a label for each of {n_trees} trees, but got {text.size}")
    numbers, inside = np.full(n_trees, -1, np.int32), ~np.isin(text, NO_CLUSTER)
    numbers[inside] = np.unique(text[inside], return_inverse=True)[1]
    return numbers


def _cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime
