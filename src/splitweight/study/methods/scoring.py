"""Scoring one of the config's methods on a block of replicates."""

import math
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np

from splitweight.study.jobs import report_progress
from splitweight.errors import InputError, note
from splitweight.io.text import PathLike
from splitweight.study.experiments.pairs.samples import Plan
from splitweight.study.experiments.pairs.scoring import Row, scored
from splitweight.study.methods.spec import Method, is_from_library
from splitweight.study.methods.worker import Worker
from splitweight.study.seeds import rng_for
from splitweight.trees.treeset import TreeSet

MAX_FAILURES = 10  # in a row at one sample size; after them it is not tried again in this block


def score_method(
    name: str,
    method: Method,
    experiment: str,
    samples: Iterable[tuple[Plan, TreeSet]],
    seed: int,
    log: PathLike,
) -> Iterator[Row]:
    """A row of scores for each data set; they are empty where the method failed."""
    report, failures, causes = report_progress(name), Counter[int](), []
    too_many = math.inf  # the fewest trees on which it ran out of time
    with closing(Worker(method, log)) as worker:
        for plan, trees in samples:
            for group in plan.groups:
                report(f"replicate {plan.replicate} of {experiment}")
                cell, rows = (*plan[:4], *group.names()), group.rows()
                rng, n = rng_for(seed, experiment, *cell, name), len(rows)
                own_seed = int(rng.integers(2**31))
                # The order would tell the truth, to a method that can take a hint.
                order = np.arange(n) if is_from_library(method) else rng.permutation(n)
                answer = None
                if n < too_many and failures[n] < MAX_FAILURES:
                    shown = replace(trees[rows[order]], given_names=None)
                    try:
                        answer, failures[n] = worker.call(shown, len(group.trees), own_seed), 0
                    except Exception as error:
                        failures[n] += 1
                        too_many = n if isinstance(error, TimeoutError) else too_many
                        causes.append(_logged(error, cell, log))
                if answer is None:
                    yield *cell, name, "objective", *[math.nan] * 4
                else:
                    found = answer.labels[np.argsort(order)][None], None, answer.seconds
                    yield from scored(plan, group, name, found, chose_k=answer.chose_k)
    if causes:
        note(f"method {name} failed in {experiment}: {causes[0]}. See {log}")


def _logged(error: Exception, cell: Row, log: PathLike) -> str:
    is_plain = isinstance(error, InputError | TimeoutError)
    cause = str(error) if is_plain else traceback.format_exception_only(error)[-1].strip()
    with Path(log).open("a", encoding="utf-8", errors="backslashreplace") as file:
        place = "replicate {0}, sizes {2} and {3}, trees {4} and {5}".format(*cell)
        print(f"Failed on {place}: {cause}", file=file)
        if not is_plain:
            print(error.__cause__, file=file)  # the worker's traceback
    return cause
