# The study, from species trees to figures. See README.md and config/README.md.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/record.smk"
include: "workflow/rules/species_trees.smk"
include: "workflow/rules/gene_trees.smk"
include: "workflow/rules/embedding.smk"
include: "workflow/rules/scoring.smk"
include: "workflow/rules/summary.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/kinds.smk"
include: "workflow/rules/baobab.smk"
include: "workflow/rules/datasets.smk"


report: "workflow/report/study.rst"


rule all:
    default_target: True
    input:
        in_out(PLAN.targets),
        rules.record.output,
    localrule: True


rule figures:
    input:
        in_out(path for path in PLAN.targets if path.startswith("figures/")),
        rules.record.output,
    localrule: True
