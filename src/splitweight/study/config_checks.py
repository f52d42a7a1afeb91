"""What the config must satisfy beyond its schema."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from splitweight.clusterers.methods import IN_STUDY
from splitweight.errors import InputError, errors_at, unknown_name
from splitweight.study.experiments.pairs.design import (
    SOURCES,
    n_labels,
    n_moves,
    samples_needed,
    species_shape,
)
from splitweight.study.kinds import KINDS
from splitweight.study.methods.spec import (
    OUR_COMMAND,
    is_from_library,
    is_own_class,
    takes_trees,
    words,
)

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
    _one_of(("species_trees", "network"), experiment, key)
    (_check_network if "network" in experiment else _check_species_trees)(key, experiment)
    for kind in "pairs", "groups":
        listed = [frozenset(each) for each in experiment.get(kind, [])]
        _require(len(set(listed)) == len(listed), f"{key}.{kind}", "one is listed twice")
    _require(
        not {"pairs", "groups"} <= experiment.keys(), f"{key}.groups", "list the pairs here too"
    )


def _check_network(key: str, experiment: Config) -> None:
    for other in sorted(experiment.keys() & {"edge_weights", "pairs", "groups"}):
        _require(False, f"{key}.{other}", "does not go with a network, whose trees are one group")
    _require(
        all(a == b for a, b in experiment["sample_sizes"]),
        f"{key}.sample_sizes",
        "for a network each is one number, that of all loci",
    )


def _check_species_trees(key: str, experiment: Config) -> None:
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


def _check_tree_count(key: str, experiment: Config) -> None:
    source = f"{key}.{'network' if 'network' in experiment else 'species_trees'}"
    with at_key(source):
        n_taxa, given = species_shape(experiment)
    moves, is_list = n_moves(experiment), isinstance(experiment.get("edge_weights"), list)
    _require(given == 1 or not moves, f"{source}.nni", f"needs 1 tree to move, not {given}")
    _require(
        given + moves == 1 or not is_list,
        f"{key}.edge_weights",
        f"a list needs 1 species tree, not {given + moves}",
    )
    n_trees = n_labels(experiment)
    _require(n_trees > 1, source, "a comparison needs at least 2 trees, or a hybrid")
    for kind in "pairs", "groups":
        for group in experiment.get(kind, []):
            _require(max(group) <= n_trees, f"{key}.{kind}", f"{group}: there are {n_trees} trees")
    n_tips = n_taxa * experiment.get("individuals", 1)
    _require(n_tips > 2 or "estimate" not in experiment, f"{key}.estimate", "needs 3 tips a tree")
    for sizes in experiment["sample_sizes"]:
        for group in samples_needed(experiment, n_trees, sizes)[1]:
            cause = f"{sizes[0]} loci leave none for the network's second tree"
            _require(len(group) > 1, f"{key}.sample_sizes", cause)
            _require(
                sum(n for _, n in group) <= MAX_ROBINSON_FOULDS_TREES
                or not experiment.get("robinson_foulds"),
                f"{key}.robinson_foulds",
                f"a distance matrix is limited to {MAX_ROBINSON_FOULDS_TREES:,} trees",
            )


def check_method(name: str, method: Config) -> None:
    key = f"methods.{name}"
    _require(name not in IN_STUDY, key, "is the name of a built-in method")
    _one_of(("clusterer", "command"), method, key)
    unused = {"scaling", "pca"} if takes_trees(method) else set()
    unused |= set() if is_own_class(method) else {"input"}
    unused |= {"params"} if method.get("clusterer", OUR_COMMAND) == OUR_COMMAND else set()
    for other in sorted(unused & method.keys()):
        _require(False, f"{key}.{other}", "has no effect on this kind of method")
    for file in method.get("files", []):
        _require(Path(file).is_file(), f"{key}.files", f"{file}: no such file")
    if "command" in method:
        _check_command(f"{key}.command", method["command"])
    elif is_from_library(method):
        from splitweight.clusterers.by_name import make_clusterer  # imports scikit-learn

        with at_key(key):
            make_clusterer(method["clusterer"], 2, method.get("params", {}), 0)


def _check_command(key: str, command: str | list[str]) -> None:
    try:
        given = words(command)
    except ValueError as error:
        raise InputError(f"config key {key}: {error}") from None
    for needed in "{trees}", "{labels}":
        _require(any(needed in word for word in given), key, f"must have {needed}")
    for word in sorted({"|", "<", ">", ">>", "&&", ";"} & set(given)):
        _require(False, key, f"meets no shell, so {word} means nothing; put it in a script")


def check_dataset(key: str, dataset: Config) -> None:
    _one_of(("trees", "alignments"), dataset, key)
    _require("alignments" in dataset or "model" not in dataset, f"{key}.model", "needs alignments")


def check_names(config: Config, shipped: Config) -> None:
    own = [*config["experiments"], *config["datasets"], *config["figures"]]
    # A user's name hides a built-in kind's, so that a new kind never outdates a config.
    names = [*config["experiments"], *config["datasets"], *(k for k in KINDS if k not in own)]
    in_use = [*own, *{figure for kind in KINDS.values() for figure in kind.figures} - KINDS.keys()]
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
    if folder := config.get("summaries"):
        _require(any(Path(folder).glob("*.tsv")), "summaries", f"{folder} has no tables")
    for name in config["run"]:
        if experiment := config["experiments"].get(name):
            file = experiment.get("species_trees", {}).get("file")
            key = f"experiments.{name}.species_trees.file"
            _require(file is None or Path(file).is_file(), key, f"{file}: no such file")
            _check_tree_count(f"experiments.{name}", experiment)
        dataset = config["datasets"].get(name, {})
        for path in dataset.get("trees", []):
            _require(Path(path).exists(), f"datasets.{name}.trees", f"{path}: no such file")
        for key in sorted(dataset.keys() & {"alignments", "loci", "species"}):
            _require(
                Path(dataset[key]).exists(),
                f"datasets.{name}.{key}",
                f"{dataset[key]}: no such file",
            )
