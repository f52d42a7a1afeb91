"""Which figures the experiments get, and what each shows. No heavy imports."""

from typing import Any

from splitweight.clusterers.methods import IN_STUDY
from splitweight.study.experiments.pairs.design import Spec, is_of_pairs, n_moves
from splitweight.study.methods.spec import SCALING, takes_trees

OVERVIEW = "overview"


def heatmap_figures(config: Spec, experiments: Spec) -> dict[str, dict[str, Any]]:
    """For each figure that shows any of these experiments: its rows, methods and colours."""
    experiments = {name: each for name, each in experiments.items() if is_of_pairs(each)}
    shown = {name for figure in config["figures"].values() for name in figure["experiments"]}
    own = {
        name: {"experiments": [name]}
        for name, experiment in experiments.items()
        if name not in shown and not experiment.get("robinson_foulds")
    }
    scalings = IN_STUDY | {
        name: None if takes_trees(method) else method.get("scaling", SCALING)
        for name, method in sorted(config["methods"].items())
    }
    figures = {}
    for name, figure in (config["figures"] | own).items():
        samples = [
            {"experiment": key, "size": size, **_look(key, experiments[key])}
            for key in figure["experiments"]
            if key in experiments
            for size in _sizes(experiments[key], figure.get("sizes", "all"))
        ]
        if samples:
            figures[name] = {
                "samples": samples,
                "methods": [(each, scalings[each]) for each in figure.get("methods", scalings)],
                "count_above": figure.get("count_above"),
                "scale": figure.get("scale", "linear"),
            }
    return figures


def curve_figures(config: Spec, experiments: Spec) -> dict[str, list[tuple[str, str]]]:
    """The overview, and a figure for each experiment that no heatmap can show: names and titles."""
    titled = {name: (name, each.get("title", name)) for name, each in experiments.items()}
    ranked = [titled[name] for name, each in experiments.items() if not each.get("robinson_foulds")]
    own = {name: [titled[name]] for name, each in experiments.items() if not is_of_pairs(each)}
    return own | (
        {OVERVIEW: ranked} if ranked and OVERVIEW not in config["figures"] | experiments else {}
    )


def _look(name: str, experiment: Spec) -> dict[str, Any]:
    weights = experiment.get("edge_weights")
    return {
        "title": experiment.get("title", name),
        "all_quartets": experiment["species_trees"].get("all_rooted") == 4,
        "is_nni": bool(n_moves(experiment)),
        "schemes": weights if isinstance(weights, list) else [],
    }


def _sizes(experiment: Spec, which: str) -> list[int]:
    sizes = [a for a, b in experiment["sample_sizes"] if a == b]
    ends = sorted({*sizes[:1], *sizes[-1:]})
    return {"all": sizes, "ends": ends, "middle": sizes[1:-1], "largest": sizes[-1:]}[which]
