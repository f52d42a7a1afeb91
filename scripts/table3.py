from splitweight.study.jobs import job
from splitweight.study.experiments.pairs.summary import imbalance_table
from splitweight.study.tables import read_frame, write_frame

with job(snakemake.log[0]):
    write_frame(imbalance_table(read_frame(snakemake.input[0])), snakemake.output[0])
