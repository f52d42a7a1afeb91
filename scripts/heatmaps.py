from splitweight.study.jobs import job
from splitweight.study.figures._journal import save_with_caption
from splitweight.study.figures.pairs import heatmaps
from splitweight.study.tables import read_frame

with job(snakemake.log[0], snakemake.params.settings) as settings:
    save_with_caption(heatmaps(read_frame(snakemake.input[0]), **settings), snakemake.output)
