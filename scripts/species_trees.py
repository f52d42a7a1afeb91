from splitweight.study.jobs import job
from splitweight.io.output import write_lines
from splitweight.study.experiments.pairs.species import species_trees

with job(snakemake.log[0], snakemake.params.settings) as settings:
    write_lines(species_trees(snakemake.wildcards.experiment, **settings), snakemake.output[0])
