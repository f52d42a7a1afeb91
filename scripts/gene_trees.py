from splitweight.study.jobs import job, write_stream
from splitweight.study.blocks import replicates_of
from splitweight.study.experiments.pairs.simulation import simulate_block
from splitweight.trees.read import read_trees

with job(snakemake.log[0], snakemake.params.settings) as settings:
    samples = simulate_block(
        snakemake.wildcards.experiment,
        species=read_trees(snakemake.input[0]),
        replicates=replicates_of(snakemake.wildcards.block),
        **settings,
    )
    write_stream(samples, snakemake.output[0])
