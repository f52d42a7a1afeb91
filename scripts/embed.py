from splitweight.study.jobs import job, read_stream, write_stream
from splitweight.study.experiments.pairs.samples import embedded

with job(snakemake.log[0]):
    write_stream(embedded(read_stream(snakemake.input[0])), snakemake.output[0])
