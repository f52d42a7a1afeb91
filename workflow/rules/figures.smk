rule heatmaps:
    """Accuracy for every pair of species trees."""
    input:
        f"{SUMMARIES}/summary.tsv",
        identity=identity("figures/{figure}.png"),
    output:
        reported("figures/{figure}.png", "Figures", "heatmaps"),
        f"{OUT}/figures/{{figure}}.pdf",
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
