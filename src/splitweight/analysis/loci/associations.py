"""Whether a column of the table goes with a history.

The test is of their covariance over the loci. Where neighbours are alike in both, its variance is
larger by the sum over lags of the products of their autocorrelations (Bartlett's formula).
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaincc, stdtr

from splitweight.analysis.linkage import autocorrelation
from splitweight.analysis.loci.cells import Cells, as_levels, as_numbers
from splitweight.analysis.result import Association

Values = NDArray[np.float64]

MIN_LOCI = 5  # in a category, and outside it
_LEVELS_TRIED = 5
_LONG_RUN = 20  # times the linkage


def associate(
    columns: Mapping[str, Cells],
    categorical: set[str],
    histories: Mapping[str, Values],
    order: NDArray[np.intp],
) -> tuple[Association, ...]:
    """Every column against every history. The p-values allow for all these tests, by Bonferroni."""
    found = []
    for title, cells in columns.items():
        numbers = None if title in categorical else as_numbers(cells)
        levels, codes = as_levels(cells) if numbers is None else ((), order)
        for history, values in histories.items():
            if numbers is None:
                known = order[(np.isfinite(values) & (codes >= 0))[order]]
                level, *outcome = by_level(codes[known], values[known])
                name = levels[level] if level >= 0 else None
            else:
                known = order[np.isfinite(values + numbers)[order]]
                name, outcome = None, list(_by_number(numbers[known], values[known]))
            found.append(Association(title, history, name, *outcome))
    n_tests = sum(np.isfinite(each.p_value) for each in found)
    return tuple(replace(a, p_value=float(np.minimum(a.p_value * n_tests, 1))) for a in found)


def by_level(codes: NDArray[np.intp], values: Values) -> tuple[int, float, float, float, float]:
    """The category that stands out most: its excess, p-value, mean, and the mean of the rest."""
    n, sizes = len(values), np.bincount(codes)
    levels = np.flatnonzero((sizes >= MIN_LOCI) & (sizes <= n - MIN_LOCI))
    if not len(levels) or not np.ptp(values):
        return -1, np.nan, np.nan, np.nan, np.nan
    means = np.bincount(codes, values) / sizes.clip(1)
    z = (means - values.mean())[levels] * np.sqrt(sizes[levels] / (n - sizes[levels]))
    # Of two categories, name the one with more.
    levels, z = (
        (levels[z >= 0], z[z >= 0]) if sizes[levels].sum() == n and len(z) == 2 else (levels, z)
    )
    # Linkage is measured within the categories only if their runs are long enough to show it.
    within = values - means[codes]
    runs = n / (1 + np.count_nonzero(np.diff(codes)))
    can_show = runs >= _LONG_RUN * (1 + 2 * _linkage(within).sum())

    def tests() -> Iterator[tuple[float, int]]:
        for level in levels[np.argsort(-np.abs(z), kind="stable")[:_LEVELS_TRIED]].tolist():
            yield _p_value((codes == level) * 1.0, values, within if can_show else None), level

    p_value, level = min(tests(), key=lambda test: test[0])
    inside, outside = float(means[level]), float(values[codes != level].mean())
    return level, inside - outside, min(p_value * len(levels), 1), inside, outside


def _by_number(numbers: Values, values: Values) -> tuple[float, float, float, float]:
    """The correlation with the numbers' ranks, its p-value, and the outer quarters' means."""
    if len(values) < 2 * MIN_LOCI or not np.ptp(values) or not np.ptp(numbers):
        return np.nan, np.nan, np.nan, np.nan
    _, which, counts = np.unique(numbers, return_inverse=True, return_counts=True)
    ranks, (low, high) = (counts.cumsum() - counts / 2)[which], np.quantile(numbers, [0.25, 0.75])
    top, bottom = (
        (numbers >= high) & (numbers > numbers.min()),
        (numbers <= low) & (numbers < numbers.max()),
    )
    means = float(values[top].mean()), float(values[bottom].mean())
    return float(np.corrcoef(ranks, values)[0, 1]), _p_value(ranks, values, None), *means


def _p_value(x: Values, y: Values, unexplained: Values | None) -> float:
    """Two-sided. y's linkage is measured on `unexplained`; by default, on what x leaves of it."""
    x, y = (x - x.mean()) / x.std(), (y - y.mean()) / y.std()
    r = float(x @ y) / len(x)
    linkage = _linkage(y - r * x if unexplained is None else unexplained)
    together = (linkage * autocorrelation(x[:, None])[: len(linkage)]).clip(0)
    n = len(x) / (1 + 2 * together.sum())
    z = abs(r) * np.sqrt(n - 1)
    # The linkage is itself estimated, from about this many stretches.
    by_t = stdtr(max(n / (1 + 5 * (1 - n / len(x))), 1), -z)
    # A rare category and a rare history coincide more often than a normal curve says, and up to
    # twice as much so if they come in runs.
    skew = np.sign(r) * np.mean(x**3) * np.mean(y**3) / np.sqrt(n) * (2 - n / len(x))
    by_gamma = gammaincc(4 / skew**2, 4 / skew**2 + 2 * z / skew) if skew > 1e-3 else 0
    return float(min(2 * max(by_t, by_gamma), 1))


def _linkage(values: Values) -> Values:
    """The autocorrelations from lag 1, for as long as they are positive."""
    correlation = autocorrelation(values[:, None]).astype(float)
    return correlation[: np.append(correlation <= 0, True).argmax()]
