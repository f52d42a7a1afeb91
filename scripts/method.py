from splitweight.study.jobs import job
from splitweight.io.tables import write_table
from splitweight.study.experiments.pairs.scoring import COLUMNS
from splitweight.study.experiments.pairs.simulation import block_samples
from splitweight.study.methods.scoring import score_method

names, log = snakemake.wildcards, snakemake.log[0]
with job(log, snakemake.params.settings) as settings:
    method = settings.pop("method")
    samples = block_samples(snakemake.input[0], names.experiment, names.block, **settings)
    rows = score_method(names.method, method, names.experiment, samples, settings["seed"], log)
    write_table(COLUMNS, rows, snakemake.output[0], missing="")
