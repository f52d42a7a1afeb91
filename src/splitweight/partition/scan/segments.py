"""Every breakpoint of an alignment: cut at the clearest, and search both sides again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from splitweight.partition import gaps
from splitweight.partition.logdet import Bases
from splitweight.partition.outcome import LEVEL, Outcome
from splitweight.partition.scan.distances import MIN_SITES, Scan, scan_sites
from splitweight.partition.scan.quartets import scan_quartets
from splitweight.partition.strata import Permutations
from splitweight.partition.topology.compare import Topology


@dataclass(frozen=True)
class Breakpoint:
    """A change along an alignment.

    Attributes
    ----------
    site : the last one before the change, counting from 1
    low, high : its 95% interval
    p_value : for any change between its neighbours, allowing for the search
    topology : the test of the trees on its two sides
    """

    site: int
    low: int
    high: int
    p_value: float
    topology: Topology


def find_breakpoints(
    taxa: Sequence[str], bases: Bases, permutations: Permutations
) -> tuple[Outcome, Scan, tuple[Breakpoint, ...], Topology]:
    """The whole scan by distances, the significant breakpoints, and the clearest topology."""
    whole = scan_sites(bases, permutations)

    @cache
    def examine(start: int, stop: int) -> Breakpoint | None:
        part = bases[start:stop]
        # A segment gets its share of the level, so that the whole alignment keeps it.
        times = len(bases) / len(part)
        if 2 * times / (1 + permutations.count) > LEVEL and times > 1:
            return None
        if np.count_nonzero(gaps.informative(part)) < MIN_SITES:
            return None
        present = np.flatnonzero(part.any(axis=0)).tolist()
        part = part.take(present, axis=1)
        scanned = whole if times == 1 else scan_sites(part, permutations)
        return _clearest([taxa[i] for i in present], part, start, times, *scanned, permutations)

    def cuts_within(start: int, stop: int) -> list[int]:
        found = examine(start, stop)
        if not found or found.p_value > LEVEL:
            return []
        return [*cuts_within(start, found.site), found.site, *cuts_within(found.site, stop)]

    # A cut made among other changes may be off, or needless: try each again between its neighbours.
    breakpoints: list[Breakpoint] = []
    for following in [*cuts_within(0, len(bases)), len(bases)][1:]:
        found = examine(breakpoints[-1].site if breakpoints else 0, following)
        if found and found.p_value <= LEVEL:
            breakpoints.append(found)
    tests = [each.topology for each in breakpoints or filter(None, [examine(0, len(bases))])]
    return *whole, tuple(breakpoints), min(tests, key=lambda t: t.p_value, default=Topology())


def _clearest(
    taxa: Sequence[str],
    part: Bases,
    start: int,
    times: float,
    outcome: Outcome,
    scan: Scan,
    permutations: Permutations,
) -> Breakpoint:
    """The better of a segment's two scans. A change of tree goes before one of lengths."""
    place, p_value, topology = scan.place, outcome.p_value, Topology()
    if other := scan_quartets(taxa, part, permutations.apart()):
        adjusted = max(other.topology.p_value, 2 * other.p_value) * times
        topology = replace(other.topology, p_value=min(adjusted, 1))
        if topology.differs or other.p_value < p_value:
            place = other.place
        p_value = min(p_value, other.p_value)
    site, low, high = (start + each for each in place)
    return Breakpoint(site, low, high, min(2 * p_value * times, 1), topology)
