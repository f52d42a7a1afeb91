rule baobab_gene_trees:
    """A tree for each baobab locus, by IQ-TREE."""
    input:
        identity(BAOBAB_TREES),
    output:
        f"{OUT}/{BAOBAB_TREES}",
    log:
        f"{LOGS}/baobab_gene_trees.log",
    conda:
        ENV
    threads: 4
    resources:
        mem_mb=growing(1000),
        runtime=growing(30),
    params:
        settings=settings(BAOBAB_TREES),
    script:
        "../../scripts/estimate_gene_trees.py"


use rule baobab_gene_trees as all_baobab_gene_trees with:
    input:
        identity(ALL_BAOBAB_TREES),
    output:
        f"{OUT}/{ALL_BAOBAB_TREES}",
    log:
        f"{LOGS}/all_baobab_gene_trees.log",
    params:
        settings=settings(ALL_BAOBAB_TREES),
