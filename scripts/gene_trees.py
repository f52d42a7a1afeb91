from splitweight.study.jobs import job, write_stream
from splitweight.study.experiments.pairs.simulation import block_samples

with job(snakemake.log[0], snakemake.params.settings) as settings:
    samples = block_samples(
        snakemake.input[0], snakemake.wildcards.experiment, snakemake.wildcards.block, **settings
    )
    write_stream(samples, snakemake.output[0])
