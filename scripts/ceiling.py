from splitweight.study.jobs import job
from splitweight.io.tables import write_table
from splitweight.study.experiments.pairs.ceiling import COLUMNS, ceilings
from splitweight.trees.read import read_trees

with job(snakemake.log[0], snakemake.params.settings) as settings:
    species = read_trees(snakemake.input[0])
    rows = ceilings(snakemake.wildcards.experiment, species=species, **settings)
    write_table(COLUMNS, rows, snakemake.output[0], digits=6)
