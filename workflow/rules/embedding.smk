rule embed:
    """Gene trees to sparse split weights."""
    input:
        f"{OUT}/gene_trees/{{experiment}}/{{block}}.pickle",
        identity=identity("embeddings/{experiment}/{block}.pickle"),
    output:
        temp(f"{OUT}/embeddings/{{experiment}}/{{block}}.pickle"),
    log:
        f"{LOGS}/embed/{{experiment}}/{{block}}.log",
    priority: stage_priority(2)
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(block_memory),
        runtime=block_minutes(0.05),
    script:
        "../../scripts/embed.py"
