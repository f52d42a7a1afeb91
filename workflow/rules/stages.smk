# The study, from species trees to figures. See README.md and config/README.md.

from snakemake.utils import min_version

min_version("9.27")


include: "common.smk"
include: "record.smk"
include: "species_trees.smk"
include: "gene_trees.smk"
include: "embedding.smk"
include: "scoring.smk"
include: "summary.smk"
include: "figures.smk"
include: "kinds.smk"
include: "baobab.smk"
include: "datasets.smk"


report: "../report/study.rst"


TARGETS = [*in_out(PLAN.targets), *rules.record.output]


rule figures:
    input:
        in_out(path for path in PLAN.targets if path.startswith("figures/")),
        rules.record.output,
    localrule: True
