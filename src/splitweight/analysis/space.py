"""A point for each tree, placed so that the taxa that a tree lacks do not move it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from splitweight.analysis.linalg import (
    Floats,
    Labels,
    by_size,
    centroids,
    nearest,
    top_eigenvectors,
)
from splitweight.analysis.recommended import STARTS, recommended, without_lone_columns
from splitweight.analysis.sampling import Indices, sample
from splitweight.clusterers.kmeans.yinyang import MAX_ITER, kmeans
from splitweight.embed.scaling import scale, without_empty_columns
from splitweight.trees.quartet_sampling import USUAL_QUARTETS
from splitweight.trees.quartets import States, agreements, blocks, deviations, mean_corners

STAND_INS = 10
QUARTET_AXES = 20
MAX_REFERENCE_TREES = 2000


@dataclass(frozen=True, eq=False)
class Space:
    """Trees as points.

    Attributes
    ----------
    parts : a row for each input tree, in blocks, which take half the memory to build
    core : the trees from which clusters are found, rising; the others join the nearest cluster
    core_rows : their rows
    weights : the raw split weights behind the rows, if that is what they are
    """

    parts: list[csr_array]
    core: Indices
    core_rows: csr_array
    weights: csr_array | None = None

    def rows(self, trees: Indices) -> csr_array:
        """The rows of some core trees."""
        return self.core_rows[np.searchsorted(self.core, trees)]

    def divide(
        self, trees: Indices, k: int, rng: np.random.Generator, max_iter: int = MAX_ITER
    ) -> Labels:
        """Clusters of some core trees by the recommended method."""
        if self.weights is None:
            starts = kmeans(self.rows(trees), k, n_init=STARTS, rng=rng, max_iter=max_iter)
        else:
            weights = without_empty_columns(self.weights[trees])
            starts = recommended(weights, k, rng=rng, max_iter=max_iter)
        return by_size(starts.labels[starts.best])

    def polish(self, trees: Indices, labels: Labels) -> Labels:
        """A few steps of K-means from these clusters of some core trees."""
        rows = without_lone_columns(self.rows(trees))
        start = centroids(rows, labels).astype(float)[None]
        return by_size(kmeans(rows, start.shape[1], init=start, max_iter=2).labels[0])

    def extend(self, trees: Indices, labels: Labels) -> Labels:
        """A label for every tree: these for some core trees, and else the nearest cluster."""
        extended = nearest(self.parts, centroids(self.rows(trees), labels))
        extended[trees] = labels
        return extended


def split_space(
    weights: csr_array,
    core: Indices,
    incomplete: NDArray[np.bool_],
    states: States,
    rng: np.random.Generator,
    scaling: str,
) -> Space:
    """Scaled split weights. An incomplete tree is the mean of the core trees most like it."""
    raw = weights[core]
    columns = np.flatnonzero(np.bincount(raw.indices))
    core_rows = scale(raw, scaling)[:, columns]
    reference = sample(np.arange(len(core)), MAX_REFERENCE_TREES, rng)
    parts = []
    for part in blocks(np.arange(weights.shape[0])):
        if scaling == "zscore":  # by the core's deviations, not the block's
            factors = core_rows.sum(axis=0) / np.maximum(raw.sum(axis=0)[columns], 1e-300)
            rows = csr_array(weights[part][:, columns] * factors)
        else:
            rows = scale(weights[part], scaling)[:, columns]
        if (lacking := incomplete[part]).any():
            agreement = next(agreements(states, part[lacking], core[reference]))
            rows = _with_stand_ins(rows, lacking, core_rows[reference], agreement)
        parts.append(rows)
    return Space(parts, core, core_rows, weights)


def _with_stand_ins(
    rows: csr_array, lacking: NDArray[np.bool_], reference: csr_array, agreement: Floats
) -> csr_array:
    """The rows, each lacking one replaced by the mean of the references that agree with it most."""
    each = min(STAND_INS, 1 + reference.shape[0] // 10)
    closest = np.argpartition(agreement, -each)[:, -each:].ravel()
    places = np.repeat(np.flatnonzero(lacking), each), closest
    mean = csr_array((np.full(len(closest), 1 / each), places), (len(lacking), reference.shape[0]))
    return csr_array(rows * ~lacking[:, None] + mean @ reference)


def quartet_space(states: States, core: Indices, rng: np.random.Generator) -> Space:
    """The principal axes of the quartets, by probabilistic PCA with missing values.

    Each covariance comes from the trees that resolve both quartets, and each tree is placed by
    the quartets that it resolves.
    """
    states = states[:, :USUAL_QUARTETS]
    reference = states[sample(core, MAX_REFERENCE_TREES, rng)]
    mean = mean_corners(reference)
    centered, known = deviations(reference, mean), (reference > 0).astype(np.float32)
    covariance = centered.T @ centered
    # A few trees more in the divisor damp the covariances that rest on very few.
    pairs = covariance.reshape(len(mean), 2, len(mean), 2)
    pairs /= (known.T @ known + 0.02 * len(reference) + 1)[:, None, :, None]
    variances, axes = top_eigenvectors(covariance.__matmul__, len(covariance), QUARTET_AXES, rng)
    # Quartets around one edge err together, so the noise is as large as the least axis.
    noise = max(float(variances[-1]), 1e-3 * float(variances[0]), 1e-9)
    loadings = axes * np.sqrt(variances)
    parts = blocks(np.arange(len(states)))
    points = [_posterior(states[part], mean, loadings, noise) for part in parts]
    rows = csr_array(np.concatenate(points) * np.sqrt(variances), dtype=float)
    return Space([rows], core, rows[core])


def _posterior(states: States, mean: Floats, loadings: Floats, noise: float) -> Floats:
    """Each tree's expected place on axes of unit variance, given the quartets that it resolves."""
    n_axes = loadings.shape[1]
    by_quartet = loadings.reshape(-1, 2, n_axes)
    information = (by_quartet.transpose(0, 2, 1) @ by_quartet).reshape(len(mean), -1)
    precision = ((states > 0).astype(np.float32) @ information).reshape(-1, n_axes, n_axes)
    pull = deviations(states, mean) @ loadings
    return np.linalg.solve(precision + noise * np.eye(n_axes), pull[..., None])[..., 0]
