from splitweight.study.jobs import job
from splitweight.study.experiments.pairs.summary import distance_table
from splitweight.study.tables import write_frame

with job(snakemake.log[0]):
    write_frame(distance_table(snakemake.input.blocks), snakemake.output[0])
