rule gene_trees:
    """Edge weights and msprime's gene trees for a block of replicates."""
    input:
        final_species_trees,
        identity=identity("gene_trees/{experiment}/{block}.pickle"),
    output:
        temp(f"{OUT}/gene_trees/{{experiment}}/{{block}}.pickle"),
    log:
        f"{LOGS}/gene_trees/{{experiment}}/{{block}}.log",
    priority: stage_priority(1)
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(block_memory),
        runtime=block_minutes(0.3),
    params:
        settings=settings("gene_trees/{experiment}/{block}.pickle"),
    script:
        "../../scripts/gene_trees.py"
