# The checked config, its plan, and the names and helpers that all stages share.

import json
import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import splitweight
from splitweight.errors import InputError
from splitweight.report.contents import FILES, PAGE
from splitweight.study.blocks import replicates_of
from splitweight.study.config import load_config
from splitweight.study.experiments.pairs.design import workload
from splitweight.study.kinds import KINDS
from splitweight.study.plan import ALL_BAOBAB_TREES, BAOBAB_TREES, Plan, digest, figure_files
from splitweight.study.record import Record, stamp_of


@contextmanager
def one_message():
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")


ROOT = Path(str(workflow.current_basedir)).parents[1].resolve()
SHIPPED = Path() if ROOT == Path.cwd() else ROOT
with one_message():
    CONFIG = load_config(SHIPPED, config)
    OUT = Path(CONFIG["outdir"]).as_posix()
    # As a module, the workflow may have been given a prefix for its files.
    RECORD = Record(Path(workflow.modifier.path_modifier.replace_prefix(OUT)))
    PLAN = Plan(CONFIG, SHIPPED, RECORD)

LOGS = f"{OUT}/logs"
# What figures are drawn from. No prefix is put before an absolute path.
SUMMARIES = Path(CONFIG["summaries"]).resolve() if "summaries" in CONFIG else f"{OUT}/tables"
ENV = str(ROOT / "envs/environment.yaml")
os.environ.update(SPLITWEIGHT_PACKAGE=splitweight.__path__[0])  # for ENV's post-deploy script


def any_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    experiment=any_of(name for name in CONFIG["run"] if name in CONFIG["experiments"]),
    block=r"\d+-\d+",


def in_out(paths):
    return [f"{OUT}/{path}" for path in paths]


def identity(path):
    """The input that reruns a job when the settings, code or files behind its result change."""
    return lambda wildcards: ancient(in_out(PLAN.stamps([path.format(**wildcards)]))[0])


def settings(path):
    """The settings of the job that makes this result."""
    return lambda wildcards: PLAN.results[path.format(**wildcards)].settings


def growing(amount):
    """A resource that doubles with each retry. `amount` may be a function of the wildcards."""
    return lambda wildcards, attempt: int(
        (amount(wildcards) if callable(amount) else amount) * 2 ** (attempt - 1)
    )


def reported(path, category, *captions):
    """An output that `snakemake --report` shows, with the first caption in workflow/report/."""
    files = (ROOT / f"workflow/report/{name}.rst" for name in (Path(path).stem, *captions))
    caption = next((str(file) for file in files if file.exists()), None)
    return report(f"{OUT}/{path}", caption=caption, category=category)


def final_species_trees(wildcards):
    moved = "nni" in CONFIG["experiments"][wildcards.experiment]["species_trees"]
    return f"{OUT}/{'nni' if moved else 'species_trees'}/{wildcards.experiment}.nwk"


def estimated_trees(kind):
    return in_out([BAOBAB_TREES] if kind.name == "baobab" and BAOBAB_TREES in PLAN.results else [])


def block_seconds(wildcards):
    seconds, _ = workload(CONFIG["experiments"][wildcards.experiment])
    return seconds * len(replicates_of(wildcards.block))


def block_minutes(share):
    """Five times the measured time of a stage with this share of the work, and start-up."""
    return growing(lambda wildcards: 5 + 5 * share * block_seconds(wildcards) / 60)


def block_memory(wildcards):
    _, nodes = workload(CONFIG["experiments"][wildcards.experiment])
    return 600 + 150 * nodes / 1e6


def stage_priority(stage):
    """Later stages first, so that few temporary files exist at once; then the longest jobs."""
    return lambda wildcards: stage * 10_000 + min(int(block_seconds(wildcards)), 9_999)
