rule species_trees:
    """All rooted topologies, birth-death trees, or the user's own."""
    input:
        identity=identity("species_trees/{experiment}.nwk"),
    output:
        f"{OUT}/species_trees/{{experiment}}.nwk",
    log:
        f"{LOGS}/species_trees/{{experiment}}.log",
    priority: 50_000
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=settings("species_trees/{experiment}.nwk"),
    script:
        "../../scripts/species_trees.py"


rule nni:
    """A chain of NNI moves from one species tree."""
    input:
        rules.species_trees.output,
        identity=identity("nni/{experiment}.nwk"),
    output:
        f"{OUT}/nni/{{experiment}}.nwk",
    log:
        f"{LOGS}/nni/{{experiment}}.log",
    priority: 50_000
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(600),
        runtime=growing(5),
    params:
        settings=settings("nni/{experiment}.nwk"),
    script:
        "../../scripts/nni.py"
