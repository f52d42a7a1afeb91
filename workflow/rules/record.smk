PLANNED = PLAN.to_record()


rule record:
    """Write study.json, and move aside the results that this run makes differently."""
    output:
        in_out([stamp_of(digest(PLANNED)), *RECORD.missing(PLAN.stamps(PLAN.results))]),
    log:
        f"{LOGS}/record.log",
    priority: 100_000
    localrule: True
    conda:
        ENV
    threads: 1
    resources:
        mem_mb=growing(200),
        runtime=growing(5),
    params:
        settings=lambda wildcards: json.dumps(PLANNED, sort_keys=True),  # so braces stay text
    script:
        "../../scripts/record.py"


# The job refuses too, but less plainly. A module has only that.
onstart:
    with one_message():
        RECORD.refuse_fewer_replicates(CONFIG)
