from pathlib import Path

from splitweight.study.jobs import job
from splitweight.io.output import write_lines
from splitweight.study.experiments.pairs.design import exported_stems
from splitweight.study.experiments.pairs.export import export
from splitweight.study.experiments.pairs.simulation import block_samples

names, listing = snakemake.wildcards, Path(snakemake.output[0])
with job(snakemake.log[0], snakemake.params.settings) as settings:
    samples = block_samples(snakemake.input[0], names.experiment, names.block, **settings)
    stems = exported_stems(settings["experiment"], names.block)
    export(names.experiment, samples, map(listing.with_name, stems), settings["seed"])
    write_lines(stems, listing)
