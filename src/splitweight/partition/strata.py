"""Random arrangements of sites or loci that exchange only like with like."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight.partition.logdet import Indices


@dataclass(frozen=True)
class Permutations:
    """How many to draw, from what, and whom to tell of each batch that is done."""

    count: int
    rng: np.random.Generator
    done: Callable[[int], object] = lambda _: None

    def apart(self) -> "Permutations":
        """As many from a stream of their own, which leaves these as they would be without."""
        return Permutations(self.count, self.rng.spawn(1)[0])


def draws(
    stratum: Indices, places: NDArray[np.bool_], permutations: Permutations, batch: int
) -> Iterator[Indices]:
    """Batches of arrangements: each row has, for each of the places, the unit now there.

    Units are shuffled within their stratum. Only the chosen places are filled.
    """
    units = np.argsort(stratum, kind="stable")
    ends = np.cumsum(np.bincount(stratum))
    slots = np.argsort(stratum[places], kind="stable")
    n_slots = np.bincount(stratum[places], minlength=len(ends))
    batch = max(1, batch)
    for start in range(0, permutations.count, batch):
        size = min(batch, permutations.count - start)
        yield _draw(units, ends, slots, n_slots, permutations.rng.integers(2**63, size=size))
        permutations.done(size)


def log_arrangements(stratum: Indices, first: NDArray[np.bool_]) -> float:
    """The logarithm of the number of ways to choose which units are in the first subset."""
    n = np.bincount(stratum)
    k = np.bincount(stratum[first], minlength=len(n))
    log_factorial = np.concatenate([[0], np.log(np.arange(1, len(stratum) + 1)).cumsum()])
    return float((log_factorial[n] - log_factorial[k] - log_factorial[n - k]).sum())


@kernel
def _draw(
    units: Indices, ends: Indices, slots: Indices, n_slots: Indices, seeds: Indices
) -> Indices:
    """For each seed, Fisher and Yates's shuffle of each stratum, until its slots are filled."""
    drawn = np.empty((len(seeds), len(slots)), np.int64)
    for row, seed in enumerate(seeds):
        start = slot = 0
        for stratum, end in enumerate(ends):
            for i in range(start, start + n_slots[stratum]):
                # Unsigned indices spare Numba its checks for negative ones.
                here = np.uint64(i)
                there = here + np.uint64(np.int64(_uniform(seed, slot) * (end - i)))
                unit = units[there]
                units[there], units[here] = units[here], unit
                drawn[row, np.uint64(slots[np.uint64(slot)])] = unit
                slot += 1
            start = end
    return drawn


@inner_kernel
def _uniform(seed: int, n: int) -> float:
    """The nth number in [0, 1) from SplitMix64. A call to NumPy's would cost more than the swap."""
    x = np.uint64(seed) + np.uint64(n) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((x ^ x >> np.uint64(31)) >> np.uint64(11))) * 2.0**-53
