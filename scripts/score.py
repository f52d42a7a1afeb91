from splitweight.study.jobs import job, read_stream
from splitweight.io.tables import write_table
from splitweight.study.experiments.pairs.scoring import COLUMNS, score_block

with job(snakemake.log[0], snakemake.params.settings) as settings:
    rows = score_block(snakemake.wildcards.experiment, read_stream(snakemake.input[0]), **settings)
    write_table(COLUMNS, rows, snakemake.output[0], missing="")
