from splitweight.study.jobs import job, paired
from splitweight.errors import errors_at
from splitweight.study.kinds import KINDS
from splitweight.study.tables import read_blocks, write_frame

kind = KINDS[snakemake.params.kind]
experiment = kind.module("experiments")
with job(snakemake.log[0], snakemake.params.settings) as settings, errors_at(kind.name):
    if kind.is_replicated:
        tables = experiment.summarise(read_blocks(snakemake.input.blocks))
    else:
        tables = experiment.tables(
            **settings, **dict(zip(["trees"], snakemake.input.trees, strict=False))
        )
    for table, path in paired(tables, snakemake.output):
        write_frame(table, path)
