rule summary:
    """Means and standard errors over the replicates."""
    input:
        blocks=in_out(PLAN.scores),
        identity=identity("tables/summary.tsv"),
    output:
        reported("tables/summary.tsv", "Tables"),
    log:
        f"{LOGS}/summary.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(800),
        runtime=growing(10),
    script:
        "../../scripts/summary.py"


rule table2:
    """Split weights against Robinson-Foulds distances."""
    input:
        blocks=in_out(PLAN.distances),
        identity=identity("tables/table2.tsv"),
    output:
        reported("tables/table2.tsv", "Tables"),
    log:
        f"{LOGS}/table2.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(400),
        runtime=growing(5),
    script:
        "../../scripts/table2.py"


rule table3:
    """Clusters of unequal size."""
    input:
        f"{SUMMARIES}/summary.tsv",
        identity=identity("tables/table3.tsv"),
    output:
        reported("tables/table3.tsv", "Tables"),
    log:
        f"{LOGS}/table3.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(400),
        runtime=growing(5),
    script:
        "../../scripts/table3.py"


rule ranking:
    """The methods side by side."""
    input:
        blocks=in_out(PLAN.scores),
        ceilings=in_out(PLAN.ceilings),
        identity=identity("tables/ranking.tsv"),
    output:
        reported("tables/ranking.tsv", "Tables"),
    log:
        f"{LOGS}/ranking.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(800),
        runtime=growing(10),
    params:
        settings=settings("tables/ranking.tsv"),
    script:
        "../../scripts/ranking.py"
