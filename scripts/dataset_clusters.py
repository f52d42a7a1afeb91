import warnings
from pathlib import Path

from splitweight.study.jobs import job
from splitweight.errors import InputWarning, errors_at
from splitweight.report.run import cluster_files

key = f"config key datasets.{snakemake.wildcards.dataset}"
with job(snakemake.log[0], snakemake.params.settings) as settings, errors_at(key):
    warnings.simplefilter("ignore", InputWarning)  # the report and run.json hold the notes
    outgroup = settings.get("outgroup", [])
    outgroup = [outgroup] if isinstance(outgroup, str) else outgroup
    trees = settings.get("trees") or list(snakemake.input.trees)
    cluster_files(trees, Path(snakemake.output.page).parent, outgroup, settings)
