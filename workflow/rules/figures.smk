rule heatmaps:
    """Accuracy for every pair of species trees."""
    input:
        f"{SUMMARIES}/summary.tsv",
        identity=identity("figures/{figure}.png"),
    output:
        reported_figure("{figure}"),
        f"{OUT}/figures/{{figure}}.pdf",
        caption=f"{OUT}/figures/{{figure}}.txt",
    log:
        f"{LOGS}/heatmaps/{{figure}}.log",
    wildcard_constraints:
        figure=any_of(PLAN.heatmaps),
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=settings("figures/{figure}.png"),
    script:
        "../../scripts/heatmaps.py"


rule curves:
    """Each method's accuracy against N, its differences from the best, and its cost."""
    input:
        f"{SUMMARIES}/ranking.tsv",
        identity=identity("figures/{figure}.png"),
    output:
        reported_figure("{figure}"),
        f"{OUT}/figures/{{figure}}.pdf",
        caption=f"{OUT}/figures/{{figure}}.txt",
    log:
        f"{LOGS}/curves/{{figure}}.log",
    wildcard_constraints:
        figure=any_of(PLAN.curves),
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=settings("figures/{figure}.png"),
    script:
        "../../scripts/curves.py"
