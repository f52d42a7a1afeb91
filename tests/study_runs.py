"""Running parts of a shipped experiment without the workflow."""

from pathlib import Path

import pandas as pd

from splitweight.study.config import load_config
from splitweight.study.experiments.pairs.samples import embedded
from splitweight.study.experiments.pairs.scoring import COLUMNS, score_block
from splitweight.study.experiments.pairs.simulation import simulate_block
from splitweight.study.experiments.pairs.species import species_trees
from splitweight.trees.read import parse_trees

ROOT = Path(__file__).parents[1]


def samples(name, replicates, **changes):
    config = load_config(ROOT, {"experiments": {name: changes}})
    experiment, seed = config["experiments"][name], config["seed"]
    species = parse_trees("\n".join(species_trees(name, experiment, seed)))
    return list(simulate_block(name, experiment, species, replicates, seed))


def scores(name, replicates, **changes):
    rows = score_block(name, embedded(samples(name, replicates, **changes)), 1)
    return pd.DataFrame(rows, columns=COLUMNS)
