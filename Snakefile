include: "workflow/rules/stages.smk"


rule all:
    default_target: True
    input:
        TARGETS,
    localrule: True
