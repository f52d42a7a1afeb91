rule gene_trees:
    """Edge weights and msprime's gene trees for a block of replicates."""
    input:
        final_species_trees,
        identity=identity("gene_trees/{experiment}/{block}.pickle"),
    output:
        temp(f"{OUT}/gene_trees/{{experiment}}/{{block}}.pickle"),
    log:
        f"{LOGS}/gene_trees/{{experiment}}/{{block}}.log",
    wildcard_constraints:
        experiment=any_of(sorted(EXPERIMENTS.keys() - SLOW)),
    priority: stage_priority(1)
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(block_memory),
        runtime=block_minutes(0, 1),
    params:
        settings=settings("gene_trees/{experiment}/{block}.pickle"),
    script:
        "../../scripts/gene_trees.py"


use rule gene_trees as iqtree_gene_trees with:
    output:
        f"{OUT}/gene_trees/{{experiment}}/{{block}}.pickle",
    wildcard_constraints:
        experiment=any_of(SLOW),


rule export:
    """Gene trees and true labels, for scoring elsewhere."""
    input:
        source_of_samples,
        identity=identity("export/{experiment}/{block}.txt"),
    output:
        f"{OUT}/export/{{experiment}}/{{block}}.txt",
    log:
        f"{LOGS}/export/{{experiment}}/{{block}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(block_memory),
        runtime=block_minutes(0, 2),
    params:
        settings=settings("export/{experiment}/{block}.txt"),
    script:
        "../../scripts/export.py"
