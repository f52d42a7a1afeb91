from splitweight.study.jobs import job
from splitweight.study.figures._journal import save_with_caption
from splitweight.study.figures.ranking import curves
from splitweight.study.tables import read_frame

with job(snakemake.log[0], snakemake.params.settings) as settings:
    save_with_caption(curves(read_frame(snakemake.input[0]), **settings), snakemake.output)
