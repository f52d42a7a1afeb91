# The checked config, its plan, and the names and helpers that all stages share.

import json
import os
import re
import sys
from contextlib import contextmanager
from pathlib import Path

import splitweight
from splitweight.cli.study import WORKFLOW
from splitweight.errors import InputError
from splitweight.report.contents import FILES, PAGE
from splitweight.study.blocks import replicates_of
from splitweight.study.config import load_config
from splitweight.study.experiments.pairs.design import is_slow_to_simulate, n_moves, workload
from splitweight.study.methods.spec import TIMEOUT
from splitweight.study.plan import ALL_BAOBAB_TREES, BAOBAB_TREES, Plan, digest, figure_files
from splitweight.study.record import Record, stamp_of


@contextmanager
def one_message():
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")


# As a module from a remote repository, it takes its files from the installed package.
ROOT = Path(str(workflow.current_basedir)).parents[1]
ROOT = ROOT.resolve() if (ROOT / "scripts").is_dir() else WORKFLOW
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


EXPERIMENTS = {
    name: CONFIG["experiments"][name] for name in CONFIG["run"] if name in CONFIG["experiments"]
}
SLOW = [name for name, experiment in EXPERIMENTS.items() if is_slow_to_simulate(experiment)]


wildcard_constraints:
    experiment=any_of(EXPERIMENTS),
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


def reported_figure(name):
    """A figure's PNG, with the caption that its job writes."""
    caption = RECORD.folder.resolve() / f"figures/{name}.txt"
    template = ROOT / "workflow/report/figure.rst" if "{" in name else caption
    return report(f"{OUT}/figures/{name}.png", caption=str(template), category="Figures")


def final_species_trees(wildcards):
    moved = n_moves(EXPERIMENTS[wildcards.experiment])
    return f"{OUT}/{'nni' if moved else 'species_trees'}/{wildcards.experiment}.nwk"


def source_of_samples(wildcards):
    """Gene trees are made again, as temporary ones would rerun all their readers; slow ones kept."""
    if wildcards.experiment in SLOW:
        return f"{OUT}/gene_trees/{wildcards.experiment}/{wildcards.block}.pickle"
    return final_species_trees(wildcards)


def planned(path):
    """This result, if the config asks for it."""
    return lambda wildcards: in_out(PLAN.results.keys() & {path.format(**wildcards)})


def estimated_trees(kind):
    return in_out([BAOBAB_TREES] if kind.name == "baobab" and BAOBAB_TREES in PLAN.results else [])


def block_seconds(wildcards, scoring=1, simulating=0):
    work = workload(EXPERIMENTS[wildcards.experiment])
    seconds = scoring * work.scoring_seconds + simulating * work.simulating_seconds
    return seconds * len(replicates_of(wildcards.block))


def block_minutes(*shares):
    """Five times the measured time of a stage with these shares of the work, and start-up."""
    return growing(lambda wildcards: 5 + 5 * block_seconds(wildcards, *shares) / 60)


def method_minutes(wildcards):
    """Room for a slow method, and for it to run out of time at each sample size."""
    timeout = CONFIG["methods"][wildcards.method].get("timeout", TIMEOUT)
    waiting = timeout * len(EXPERIMENTS[wildcards.experiment]["sample_sizes"])
    return 60 + (waiting + block_seconds(wildcards, 50, 5)) / 60


def block_memory(wildcards):
    return 600 + 150 * workload(EXPERIMENTS[wildcards.experiment]).nodes / 1e6


def stage_priority(stage):
    """Later stages first, so that few temporary files exist at once; then the longest jobs."""
    return lambda wildcards: stage * 10_000 + min(int(block_seconds(wildcards)), 9_999)
