rule score:
    """Cluster every pair of samples by every method, and score the labels."""
    input:
        rules.embed.output,
        identity=identity("scores/{experiment}/{block}.tsv.gz"),
    output:
        f"{OUT}/scores/{{experiment}}/{{block}}.tsv.gz",
    log:
        f"{LOGS}/score/{{experiment}}/{{block}}.log",
    priority: stage_priority(3)
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(block_memory),
        runtime=block_minutes(1),
    params:
        settings=settings("scores/{experiment}/{block}.tsv.gz"),
    script:
        "../../scripts/score.py"


rule compare_distances:
    """Ward on split weights and on Robinson-Foulds distances, timed."""
    input:
        rules.gene_trees.output,
        identity=identity("distances/{experiment}/{block}.tsv.gz"),
    output:
        f"{OUT}/distances/{{experiment}}/{{block}}.tsv.gz",
    log:
        f"{LOGS}/compare_distances/{{experiment}}/{{block}}.log",
    priority: stage_priority(3)
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(block_memory),
        runtime=block_minutes(50),
    script:
        "../../scripts/compare_distances.py"
