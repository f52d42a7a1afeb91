"""Running parts of a shipped experiment, or the whole workflow."""

import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

from splitweight.study.config import load_config
from splitweight.study.experiments.pairs.samples import embedded
from splitweight.study.experiments.pairs.scoring import COLUMNS, score_block
from splitweight.study.experiments.pairs.simulation import simulate_block
from splitweight.study.experiments.pairs.species import species_trees
from splitweight.trees.read import parse_trees

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-c", "from splitweight.cli.main import main; main()", "study"]


def study(folder, *options, env=None):
    done = subprocess.run([*COMMAND, folder, *options], capture_output=True, text=True, env=env)
    return done.returncode, done.stdout + done.stderr


def planned(folder, *options, env=None):
    """How many jobs of each rule a run would have."""
    status, output = study(folder, "--dry-run", *options, env=env)
    assert status == 0, output
    return {rule: int(n) for rule, n in re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE)}


def samples(name, replicates, **changes):
    config = load_config(ROOT, {"experiments": {name: changes}})
    experiment, seed = config["experiments"][name], config["seed"]
    species = parse_trees("\n".join(species_trees(name, experiment, seed)))
    return list(simulate_block(name, experiment, species, replicates, seed))


def scores(name, replicates, **changes):
    rows = score_block(name, embedded(samples(name, replicates, **changes)), 1)
    return pd.DataFrame(rows, columns=COLUMNS)
