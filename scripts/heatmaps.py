from splitweight.study.jobs import job
from splitweight.report.style import save_figure
from splitweight.study.figures.pairs import heatmaps
from splitweight.study.tables import read_frame

with job(snakemake.log[0], snakemake.params.settings) as settings:
    save_figure(heatmaps(read_frame(snakemake.input[0]), **settings), snakemake.output)
