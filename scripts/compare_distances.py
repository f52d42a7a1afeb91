from splitweight.study.jobs import job, read_stream
from splitweight.io.tables import write_table
from splitweight.study.experiments.pairs.distance_cost import COLUMNS, compare_routes

with job(snakemake.log[0]):
    write_table(COLUMNS, compare_routes(read_stream(snakemake.input[0])), snakemake.output[0])
