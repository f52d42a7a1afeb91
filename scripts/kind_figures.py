from splitweight.study.jobs import job, paired
from splitweight.study.figures._journal import save_with_caption
from splitweight.study.kinds import KINDS
from splitweight.study.tables import read_frame

draw, made = KINDS[snakemake.params.kind].module("figures").draw, snakemake.output
with job(snakemake.log[0], snakemake.params.settings) as settings:
    settings |= dict(zip(["trees"], snakemake.input.trees, strict=False))
    figures = draw(*map(read_frame, snakemake.input.tables), **settings)
    for figure, paths in paired(figures, zip(made.png, made.pdf, made.caption, strict=True)):
        save_with_caption(figure, paths)
