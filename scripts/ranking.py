from pathlib import Path

from splitweight.study.jobs import job
from splitweight.study.experiments.pairs.ranking import note_failures, ranking
from splitweight.study.tables import write_frame

with job(snakemake.log[0], snakemake.params.settings) as settings:
    table = ranking(snakemake.input.blocks, snakemake.input.ceilings, **settings)
    write_frame(table, snakemake.output[0])
    note_failures(table, Path(snakemake.log[0]).parent)
