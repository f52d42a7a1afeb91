"""What the config must satisfy beyond its schema."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from splitweight.clusterers.methods import IN_STUDY
from splitweight.errors import InputError, errors_at, unknown_name
from splitweight.study.experiments.pairs.design import SOURCES, species_shape
from splitweight.study.kinds import KINDS

Config = dict[str, Any]

MAX_ROBINSON_FOULDS_TREES = 20_000


def at_key(key: str) -> AbstractContextManager[None]:
    """Name this key of the config in any InputError."""
    return errors_at(f"config key {key}")


def _require(condition: object, key: str, message: str) -> None:
    with at_key(key):
        if not condition:
            raise InputError(message)


def _one_of(keys: tuple[str, ...], mapping: Mapping[str, Any], key: str) -> None:
    message = f"give exactly one of {', '.join(keys)} (null removes a shipped one)"
    _require(sum(name in mapping for name in keys) == 1, key, message)


def check_experiment(key: str, experiment: Config) -> None:
    species, weights = experiment["species_trees"], experiment.get("edge_weights")
    _one_of(SOURCES, species, f"{key}.species_trees")
    if process := species.get("birth_death"):
        _require(
            process.get("death", 0) < process.get("birth", 1),
            f"{key}.species_trees.birth_death.death",
            "must be below the birth rate",
        )
        _require(
            species.get("nni", 0) <= process["taxa"] - 3,
            f"{key}.species_trees.nni",
            f"{process['taxa']} taxa allow at most {process['taxa'] - 3} moves",
        )
    _require(
        weights is not None or (species.keys() <= {"file", "newick"}),
        f"{key}.edge_weights",
        "is needed, as these species trees have no lengths",
    )
    schemes = weights if isinstance(weights, list) else [] if weights is None else [weights]
    for scheme in schemes:
        _one_of(("constant", "uniform"), scheme, f"{key}.edge_weights")
        low, high = scheme.get("uniform", (0, 0))
        _require(low <= high, f"{key}.edge_weights.uniform", f"{low} is above {high}")
    names = [scheme.get("name") for scheme in schemes]
    _require(len(set(names)) == len(names), f"{key}.edge_weights", "two schemes have one name")
    pairs = [frozenset(pair) for pair in experiment.get("pairs", [])]
    _require(len(set(pairs)) == len(pairs), f"{key}.pairs", "a pair is listed twice")
    if experiment.get("robinson_foulds"):
        _require(
            max(map(sum, experiment["sample_sizes"])) <= MAX_ROBINSON_FOULDS_TREES,
            f"{key}.robinson_foulds",
            f"a distance matrix is limited to {MAX_ROBINSON_FOULDS_TREES:,} trees",
        )


def _check_tree_count(key: str, experiment: Config) -> None:
    with at_key(f"{key}.species_trees"):
        _, n_trees = species_shape(experiment["species_trees"])
    moves, weights = experiment["species_trees"].get("nni"), experiment.get("edge_weights")
    if moves:
        _require(n_trees == 1, f"{key}.species_trees.nni", f"needs 1 tree to move, not {n_trees}")
        n_trees += moves
    if isinstance(weights, list):
        _require(n_trees == 1, f"{key}.edge_weights", f"a list needs 1 species tree, not {n_trees}")
        n_trees = len(weights)
    _require(n_trees > 1, f"{key}.species_trees", "a comparison needs at least 2 trees")
    for pair in experiment.get("pairs", []):
        _require(max(pair) <= n_trees, f"{key}.pairs", f"{pair}: there are {n_trees} trees")


def check_method(name: str, method: Config) -> None:
    from splitweight.clusterers.by_name import make_clusterer  # imports scikit-learn

    _require(name not in IN_STUDY, f"methods.{name}", "is the name of a built-in method")
    with at_key(f"methods.{name}"):
        make_clusterer(method["clusterer"], 2, method.get("params", {}), 0)


def check_names(config: Config, shipped: Config) -> None:
    names = [*config["experiments"], *config["datasets"], *KINDS]
    others = {figure for kind in KINDS.values() for figure in kind.figures} - KINDS.keys()
    in_use = [*names, *config["figures"], *others]
    for section in ("experiments", "datasets", "figures"):
        for name in config[section]:
            _require(in_use.count(name) == 1, f"{section}.{name}", "this name is already in use")
    references = [("run", config.setdefault("run", names), names)]
    for name, figure in config["figures"].items():
        known = config["experiments"] | shipped["experiments"]
        references += [
            (f"figures.{name}.experiments", figure["experiments"], list(known)),
            (f"figures.{name}.methods", figure.get("methods", []), [*IN_STUDY, *config["methods"]]),
        ]
    for key, used, choices in references:
        with at_key(key):
            for name in sorted(set(used) - set(choices)):
                raise unknown_name("name", name, choices)


def check_inputs(config: Config) -> None:
    """Only of what is run: the files of the rest need not be here."""
    for name in config["run"]:
        if experiment := config["experiments"].get(name):
            file = experiment["species_trees"].get("file")
            key = f"experiments.{name}.species_trees.file"
            _require(file is None or Path(file).is_file(), key, f"{file}: no such file")
            _check_tree_count(f"experiments.{name}", experiment)
        for path in config["datasets"].get(name, {}).get("trees", []):
            _require(Path(path).exists(), f"datasets.{name}.trees", f"{path}: no such file")
