# The rules that serve every kind of experiment in src/splitweight/study/experiments/.

for kind in PLAN.kinds:
    TABLE, FIGURE = f"tables/{kind.tables[0]}.tsv", figure_files(kind.figures[0])[0]
    BLOCK = f"scores/{kind.name}/{{block}}.tsv.gz"

    if kind.is_replicated:

        rule:
            """The scores of a block of replicates."""
            name:
                f"{kind.name}_block"
            input:
                identity(BLOCK),
            output:
                f"{OUT}/{BLOCK}",
            log:
                f"{LOGS}/{kind.name}_block/{{block}}.log",
            conda:
                ENV
            threads: 1
            resources:
                mem_mb=growing(800),
                runtime=growing(20 + CONFIG["block_size"]),
            params:
                kind=kind.name,
                settings=settings(BLOCK),
            script:
                "../../scripts/kind_block.py"

    rule:
        """Its tables."""
        name:
            f"{kind.name}_tables"
        input:
            identity(TABLE),
            blocks=in_out(PLAN.parts[kind.name].get("scores", [])),
            trees=estimated_trees(kind),
        output:
            [reported(f"tables/{name}.tsv", "Tables", kind.section) for name in kind.tables],
        log:
            f"{LOGS}/{kind.name}_tables.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=growing(800),
            runtime=growing(10),
        params:
            kind=kind.name,
            settings=settings(TABLE),
        script:
            "../../scripts/kind_tables.py"

    rule:
        """Its figures."""
        name:
            f"{kind.name}_figures"
        input:
            identity(FIGURE),
            tables=[f"{SUMMARIES}/{name}.tsv" for name in kind.tables],
            trees=estimated_trees(kind),
        output:
            png=[reported_figure(name) for name in kind.figures],
            pdf=[f"{OUT}/figures/{name}.pdf" for name in kind.figures],
            caption=[f"{OUT}/figures/{name}.txt" for name in kind.figures],
        log:
            f"{LOGS}/{kind.name}_figures.log",
        conda:
            ENV
        threads: 1
        resources:
            mem_mb=growing(800),
            runtime=growing(10),
        params:
            kind=kind.name,
            settings=settings(FIGURE),
        script:
            "../../scripts/kind_figures.py"
