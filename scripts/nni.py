from pathlib import Path

from splitweight.study.jobs import job
from splitweight.io.output import write_lines
from splitweight.study.experiments.pairs.species import moved_trees

with job(snakemake.log[0], snakemake.params.settings) as settings:
    base = Path(snakemake.input[0]).read_text(encoding="utf-8")
    moves = settings["experiment"]["species_trees"]["nni"]
    chain = moved_trees(snakemake.wildcards.experiment, base, moves, settings["seed"])
    write_lines(chain, snakemake.output[0])
