from splitweight.study.jobs import job
from splitweight.io.tables import write_table
from splitweight.study.blocks import replicates_of
from splitweight.study.kinds import KINDS

experiment = KINDS[snakemake.params.kind].module("experiments")
with job(snakemake.log[0], snakemake.params.settings) as settings:
    rows = (
        (replicate, *row)
        for replicate in replicates_of(snakemake.wildcards.block)
        for row in experiment.score_replicate(replicate, **settings)
    )
    write_table(["replicate", *experiment.COLUMNS], rows, snakemake.output[0], missing="")
