# Snakemake deletes outputs before a rerun, so run.json and cluster_trees/ are left undeclared:
# by run.json the command finds its stale files, and spares what a user has put beside them.
DATASET_PAGE = f"datasets/{{dataset}}/{PAGE}"


rule dataset:
    """`splitweight cluster` on a user's own gene trees."""
    input:
        identity(DATASET_PAGE),
        trees=planned("estimated/{dataset}.tsv"),
    output:
        [f"{OUT}/datasets/{{dataset}}/{file}" for file in FILES if file != PAGE],
        page=reported(DATASET_PAGE, "Data sets", "dataset"),
    log:
        f"{LOGS}/datasets/{{dataset}}.log",
    wildcard_constraints:
        dataset=r"[^/]+",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(2500),
        runtime=growing(15),
    params:
        settings=settings(DATASET_PAGE),
    script:
        "../../scripts/dataset_clusters.py"


use rule baobab_gene_trees as dataset_gene_trees with:
    input:
        identity("estimated/{dataset}.tsv"),
    output:
        f"{OUT}/estimated/{{dataset}}.tsv",
    log:
        f"{LOGS}/estimated/{{dataset}}.log",
    resources:
        mem_mb=growing(4000),
        runtime=growing(240),
    params:
        settings=settings("estimated/{dataset}.tsv"),
