rule score:
    """Cluster every data set by the built-in methods, and score the labels."""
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
        f"{OUT}/gene_trees/{{experiment}}/{{block}}.pickle",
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


rule method:
    """The same for one of the config's methods. If that fails, its rows are empty."""
    input:
        source_of_samples,
        identity=identity("scores/{experiment}/{method}.{block}.tsv.gz"),
    output:
        f"{OUT}/scores/{{experiment}}/{{method}}.{{block}}.tsv.gz",
    log:
        f"{LOGS}/method/{{experiment}}/{{method}}.{{block}}.log",
    wildcard_constraints:
        method=any_of(CONFIG["methods"]),
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(lambda wildcards: 2000 + block_memory(wildcards)),
        runtime=growing(method_minutes),
    params:
        settings=settings("scores/{experiment}/{method}.{block}.tsv.gz"),
    script:
        "../../scripts/method.py"


rule ceiling:
    """The accuracy of the Bayes classifier on quartets."""
    input:
        final_species_trees,
        identity=identity("ceilings/{experiment}.tsv"),
    output:
        f"{OUT}/ceilings/{{experiment}}.tsv",
    log:
        f"{LOGS}/ceiling/{{experiment}}.log",
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5 + CONFIG["replicates"] / 30),
    params:
        settings=settings("ceilings/{experiment}.tsv"),
    script:
        "../../scripts/ceiling.py"
