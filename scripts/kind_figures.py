from splitweight.study.jobs import job, paired
from splitweight.report.style import save_figure
from splitweight.study.kinds import KINDS
from splitweight.study.tables import read_frame

draw = KINDS[snakemake.params.kind].module("figures").draw
with job(snakemake.log[0], snakemake.params.settings) as settings:
    settings |= dict(zip(["trees"], snakemake.input.trees, strict=False))
    figures = draw(*map(read_frame, snakemake.input.tables), **settings)
    for figure, paths in paired(
        figures, zip(snakemake.output.png, snakemake.output.pdf, strict=True)
    ):
        save_figure(figure, paths)
