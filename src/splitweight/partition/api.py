"""`partition_test`: whether parts of an alignment share one tree."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, compress

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from splitweight._compiled.threads import using_threads
from splitweight.errors import InputError, note
from splitweight.io.text import PathLike
from splitweight.io.words import listed
from splitweight.partition.inputs.subsets import Source, Subsets, load_subsets
from splitweight.partition.logdet import Bases
from splitweight.partition.outcome import LEVEL, Outcome
from splitweight.partition.permute import permute_loci, permute_sites
from splitweight.partition.result import Comparison, PartitionTest
from splitweight.partition.scan.distances import Scan
from splitweight.partition.scan.segments import Breakpoint, find_breakpoints
from splitweight.partition.strata import Permutations
from splitweight.partition.topology.compare import compare_topologies

MAX_SUBSETS = 100
MAX_PERMUTATIONS = 10_000_000


def partition_test(
    *alignments: Source,
    partitions: PathLike | None = None,
    groups: PathLike | None = None,
    subsets: Sequence[str] = (),
    taxa: Sequence[str] | None = None,
    scan: bool = False,
    permutations: int = 999,
    seed: int | None = 1,
    threads: int | None = None,
    progress: bool = False,
) -> PartitionTest:
    """Test whether subsets of sites share one tree: with its edge lengths, and without.

    The statistic is the sum over pairs of taxa of |d1 - d2|, where d is the logDet distance in
    each subset. A pair without a logDet in either subset adds nothing, in the data and in each
    permutation alike. `topology_p_value` is small only if the subsets resolve some quartet of
    taxa in opposite ways.

    Parameters
    ----------
    alignments : FASTA, PHYLIP or NEXUS files, folders of them, or mappings from taxon to sequence.
        Each is a subset, unless `partitions`, `groups` or `scan` says otherwise.
    partitions : NEXUS charsets or a RAxML partition file that cuts one alignment into subsets. A
        single NEXUS alignment is cut by its own charsets by default.
    groups : a table with a group for each locus, that is, each alignment or charset. The groups
        are compared, and whole loci permuted. Groups found by clustering these loci are not valid.
    subsets : compare only the subsets or groups with these names
    taxa : use only these
    scan : search one alignment for breakpoints
    permutations : the smallest possible p-value is 1 / (permutations + 1)
    seed : None draws one, which the result records
    threads : by default, the cores that are free to use. The result does not depend on it.
    progress : show a bar on standard error during a long run

    Examples
    --------
    >>> near = {"x": "ACGT" * 50, "y": "ACGT" * 50}
    >>> far = {"x": "ACGT" * 50, "y": "ACGT" * 40 + "CATG" * 10}
    >>> partition_test(near, far)
    <PartitionTest statistic=0.2554 p_value=0.001>
    """
    if not 1 <= permutations <= MAX_PERMUTATIONS:
        raise InputError(f"permutations must be 1 to {MAX_PERMUTATIONS:,}, not {permutations:,}")
    if seed is None:
        seed = int(np.random.default_rng().integers(2**32))
    if seed < 0:
        raise InputError(f"the seed must not be negative, but is {seed}")
    if scan and (partitions or groups or subsets):
        raise InputError("a scan takes no partitions, groups or subsets")
    data = load_subsets(
        alignments,
        partitions=partitions,
        groups=groups,
        only=subsets,
        wanted=[taxa] if isinstance(taxa, str) else taxa,
        whole=scan,
        progress=progress,
    )
    _check_count(len(data.loci), scan)

    pairs = list(combinations(data.loci, 2))
    total = permutations * len(pairs) or None  # a scan goes on while it finds breakpoints
    bar = tqdm(total=total, desc="Permuting", delay=1, mininterval=0.5, disable=not progress)
    with bar, using_threads(threads):
        plan = Permutations(permutations, np.random.default_rng(seed), bar.update)
        if scan:
            comparison, found, breakpoints = _scan(data, plan)
            result = PartitionTest((comparison,), permutations, seed, "sites", found, breakpoints)
        else:
            comparisons = tuple(_compare(data, names, bool(groups), plan) for names in pairs)
            result = PartitionTest(comparisons, permutations, seed, "loci" if groups else "sites")
    if not result.statistic and all(c.n_undefined == c.n_pairs for c in result.comparisons):
        raise InputError(_nothing_to_test(result))
    for message in _notes(result, data.taxa):
        note(message)
    return result


def _check_count(n_subsets: int, scan: bool) -> None:
    if scan and n_subsets > 1:
        raise InputError(f"a scan takes one alignment, not {n_subsets}")
    if not scan and n_subsets < 2:
        raise InputError(
            f"the test needs at least two subsets, and found {n_subsets}: give two alignments, "
            "or one with --partitions or --scan, or loci with two or more --groups"
        )
    if n_subsets > MAX_SUBSETS:
        raise InputError(
            f"there are {n_subsets:,} subsets, and the limit for comparing all pairs is "
            f"{MAX_SUBSETS}; choose some with --subset, or gather them with --groups"
        )


def _compare(
    data: Subsets, names: tuple[str, str], by_locus: bool, plan: Permutations
) -> Comparison:
    ones, others = (data.loci[name] for name in names)
    shared = _has_data(ones) & _has_data(others)
    ones, others = _of_taxa(ones, shared), _of_taxa(others, shared)
    if shared.sum() < 2:
        plan.done(plan.count)
        outcome = Outcome(0.0, np.zeros(plan.count), np.empty((2, 0)), 0.0, 0.0, math.inf)
    elif by_locus:
        outcome = permute_loci(ones, others, plan)
    else:
        outcome = permute_sites(ones[0], others[0], plan)
    n_sites = sum(map(len, ones)), sum(map(len, others))
    taxa = tuple(compress(data.taxa, shared))
    topology = compare_topologies(taxa, ones, others, plan.apart(), by_locus=by_locus)
    return Comparison(names, n_sites, (len(ones), len(others)), taxa, outcome, topology)


def _scan(data: Subsets, plan: Permutations) -> tuple[Comparison, Scan, tuple[Breakpoint, ...]]:
    (loci,) = data.loci.values()
    present = _has_data(loci)
    (bases,) = _of_taxa(loci, present)
    taxa = tuple(compress(data.taxa, present))
    outcome, found, breakpoints, topology = find_breakpoints(taxa, bases, plan)
    cut, end = found.breakpoint, len(bases)
    names = f"sites 1-{cut}", f"sites {cut + 1}-{end}"
    return Comparison(names, (cut, end - cut), (1, 1), taxa, outcome, topology), found, breakpoints


def _has_data(loci: list[Bases]) -> NDArray[np.bool_]:
    return np.any([locus.any(axis=0) for locus in loci], axis=0)


def _of_taxa(loci: list[Bases], chosen: NDArray[np.bool_]) -> list[Bases]:
    return loci if chosen.all() else [locus.compress(chosen, axis=1) for locus in loci]


def _nothing_to_test(result: PartitionTest) -> str:
    best = max(result.comparisons, key=lambda comparison: len(comparison.taxa))
    both = "{!r} and {!r}".format(*best.subsets)
    if len(best.taxa) < 2:
        return f"{both} share {len(best.taxa)} taxa with data, and 2 are needed; check the names"
    return (
        f"no pair of taxa has a logDet in both {both}: the sequences are saturated, or have too "
        "few sites in common to show all four bases"
    )


def _notes(result: PartitionTest, taxa: Sequence[str]) -> Iterator[str]:
    comparisons = result.comparisons
    everywhere = set(taxa).intersection(*(comparison.taxa for comparison in comparisons))
    if absent := [name for name in taxa if name not in everywhere]:
        names = f"{len(absent)} taxa ({listed(absent, 10)})"
        yield f"left out where a subset has no data for them: {names}"
    if n_undefined := sum(comparison.n_undefined for comparison in comparisons):
        yield (
            f"{n_undefined:,} of {sum(comparison.n_pairs for comparison in comparisons):,} pairs "
            "of taxa have no logDet (saturated, or too few shared sites) and add nothing"
        )
    empty = [c.subsets for c in comparisons if c.n_undefined == c.n_pairs]
    if empty and len(comparisons) > 1:
        yield f"{len(empty)} comparisons, such as {empty[0]}, have no pair to compare and p = 1"
    if hidden := max(comparison.outcome.bases_set_aside for comparison in comparisons):
        most = "up to " if len(comparisons) > 1 else ""
        yield f"missing data is uneven, so {most}{hidden:.1%} of bases were set aside to match it"
    if len(comparisons) / (result.permutations + 1) > LEVEL:
        yield (
            f"{result.permutations:,} permutations are too few to reach p = {LEVEL}; "
            f"use {100 * len(comparisons) - 1:,} or more"
        )
    fewest = min(comparison.outcome.log_arrangements for comparison in comparisons)
    if fewest < math.log(2 / LEVEL):
        yield (
            f"the {result.unit} can be arranged in only {round(math.exp(fewest))} ways, "
            "so a large p-value says little"
        )
