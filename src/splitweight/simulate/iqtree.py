"""Gene trees by maximum likelihood, from IQ-TREE."""

import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from splitweight.errors import InputError
from splitweight.simulate.sequences import simulate_sequences
from splitweight.trees.read import parse_trees
from splitweight.trees.treeset import TreeSet
from splitweight.trees.write import quoted

_PROGRAMS = ("iqtree2", "iqtree3", "iqtree")


def iqtree_program() -> str:
    for program in filter(None, map(shutil.which, _PROGRAMS)):
        return program
    raise InputError("IQ-TREE is not installed; install `iqtree`, from Debian or Bioconda")


def iqtree(sequences: Mapping[str, str], model: str | None = None) -> str:
    """The tree of one alignment, as Newick. Without a model, IQ-TREE chooses one by BIC.

    It runs with seed 1 on one thread, so the tree is always the same.
    """
    names = list(sequences)
    with TemporaryDirectory() as scratch:
        # It would respell some names.
        records = (f">t{i}\n{sequence}\n" for i, sequence in enumerate(sequences.values()))
        Path(scratch, "locus").write_text("".join(records), encoding="ascii")
        command = [iqtree_program(), "-s", "locus", "-seed", "1", "-nt", "1", "-quiet"]
        command += ["-m", model] if model else []
        run = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        if run.returncode:
            raise InputError(f"IQ-TREE failed: {(run.stderr or run.stdout).strip()[-500:]}")
        tree = Path(scratch, "locus.treefile").read_text(encoding="ascii").strip()
    return re.sub(r"t(\d+)", lambda found: quoted(names[int(found[1])]), tree)


def estimated_by_iqtree(
    trees: TreeSet, n_sites: int, rate: float, rng: np.random.Generator
) -> TreeSet:
    """Each tree from its own alignment, simulated and fitted under Jukes and Cantor's model."""
    found = []
    for tree in (trees[i] for i in range(len(trees))):
        rows = simulate_sequences(tree, n_sites, rate=rate, seed=rng)
        present = np.sort(tree.taxon[tree.taxon >= 0])
        found.append(iqtree({trees.taxa[i]: rows[i].tobytes().decode() for i in present}, "JC"))
    return parse_trees("\n".join(found))
