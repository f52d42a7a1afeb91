from pathlib import Path

from splitweight.study.jobs import job
from splitweight.study.record import Record

with job(snakemake.log[0], snakemake.params.settings) as plan:
    Record(Path(snakemake.output[0]).parents[1]).make_way_for(plan)
    for stamp in snakemake.output:
        Path(stamp).touch()
