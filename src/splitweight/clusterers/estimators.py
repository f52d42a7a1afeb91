"""The paper's three clusterers as scikit-learn estimators, for dense or sparse rows."""

from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import logsumexp, softmax
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils import Tags, check_array, check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from splitweight.clusterers.kmeans.yinyang import MAX_ITER, Starts, kmeans
from splitweight.clusterers.mixture.em import gaussian_mixture
from splitweight.clusterers.rows import Floats
from splitweight.clusterers.ward.linkage import cut, ward_linkage
from splitweight.errors import unknown_name

RandomState = int | np.random.RandomState | None


class _SparseClusterer(ClusterMixin, BaseEstimator):
    n_clusters: int
    _least: ClassVar = {
        "n_clusters": (Integral, 1),
        "n_init": (Integral, 1),
        "max_iter": (Integral, 1),
        "tol": (Real, 0),
        "reg_covar": (Real, 1e-100),
    }

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _training_rows(self, X: ArrayLike) -> csr_array:
        for name, (kind, least) in self._least.items():
            if hasattr(self, name):
                check_scalar(getattr(self, name), name, kind, min_val=least)
        rows = csr_array(validate_data(self, X, accept_sparse="csr", dtype=np.float64))
        if rows.shape[0] < self.n_clusters:
            raise ValueError(f"n_samples={rows.shape[0]} is below n_clusters={self.n_clusters}")
        return rows

    def _new_rows(self, X: ArrayLike) -> csr_array:
        check_is_fitted(self)
        return csr_array(validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False))


class _FromKMeans(_SparseClusterer):
    init: str | ArrayLike
    n_init: int
    random_state: RandomState

    def _kmeans(self, rows: csr_array, **options: Any) -> Starts:
        """K-means on rows that have been moved by `_origin`."""
        init = None
        if not isinstance(self.init, str):
            given = check_array(self.init, dtype=np.float64)
            if given.shape != (shape := (self.n_clusters, rows.shape[1])):
                raise ValueError(f"init has shape {given.shape}, expected {shape}")
            init = given[None] - self._origin
        elif self.init != "k-means++":
            raise unknown_name("init", self.init, ["k-means++", "an array of centres"])
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31))
        return kmeans(rows, self.n_clusters, rng=rng, n_init=self.n_init, init=init, **options)

    def _training_rows(self, X: ArrayLike) -> csr_array:
        # Squared norms lose digits far from the origin. A column that is far from it in a sample
        # of rows has few zeros, so moving it keeps the matrix sparse.
        rows = super()._training_rows(X)
        sample = rows[:: -(-rows.shape[0] // 64)]
        mean = sample.mean(axis=0)
        variance = sample.power(2).mean(axis=0) - mean**2
        self._origin = np.where(mean**2 > 1e4 * variance, mean, 0)
        return self._moved(rows)

    def _moved(self, rows: csr_array) -> csr_array:
        if not self._origin.any():
            return rows
        return rows - csr_array(np.ones((rows.shape[0], 1))) @ csr_array(self._origin[None])


class YinyangKMeans(_FromKMeans):
    """K-means with Yinyang's bounds. From the same centres it gives scikit-learn's result.

    Parameters
    ----------
    n_clusters : the number of clusters
    init : "k-means++" (the plain kind, not scikit-learn's greedy one), or the first centres
    n_init : the number of starts, of which the one with the least inertia is kept
    max_iter, tol, random_state : as in `sklearn.cluster.KMeans`

    Attributes
    ----------
    labels_, cluster_centers_, inertia_, n_iter_ : of the best start
    start_labels_, start_inertias_ : of every start

    Examples
    --------
    >>> YinyangKMeans(2, random_state=0).fit([[0, 1], [0, 2], [9, 0]]).inertia_
    0.5
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int = 10,
        max_iter: int = MAX_ITER,
        tol: float = 1e-4,
        random_state: RandomState = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        starts = self._kmeans(self._training_rows(X), max_iter=self.max_iter, tol=self.tol)
        self.start_labels_, self.start_inertias_ = starts.labels, starts.cost
        self.labels_ = starts.labels[starts.best]
        self.cluster_centers_ = starts.centers[starts.best] + self._origin
        self.inertia_ = float(starts.cost[starts.best])
        self.n_iter_ = int(starts.n_iter[starts.best])
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.int32]:
        """The nearest centre of each row."""
        rows = self._moved(self._new_rows(X))
        return pairwise_distances_argmin(rows, self.cluster_centers_ - self._origin).astype(
            np.int32
        )


class DiagonalGMM(_FromKMeans):
    """A Gaussian mixture with diagonal covariances, started from the results of K-means.

    Parameters
    ----------
    n_clusters : the number of components
    init, n_init, random_state : for the K-means starts. EM runs from each; the likeliest is kept.
    max_iter, tol : as in `sklearn.mixture.GaussianMixture`
    reg_covar : added to every variance. A split that a component lacks has only this variance,
        so from about 8 taxa the likelihood mostly rewards keeping rare splits out of a component.

    Attributes
    ----------
    labels_, weights_, means_, covariances_, lower_bound_, n_iter_, converged_ : of the best start
    start_labels_, start_lower_bounds_ : of every start

    Examples
    --------
    >>> DiagonalGMM(2, random_state=0).fit([[0.0], [1.0], [8.0], [9.0]]).weights_
    array([0.5, 0.5])
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int = 10,
        max_iter: int = 100,
        tol: float = 1e-3,
        reg_covar: float = 1e-6,
        random_state: RandomState = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.reg_covar = reg_covar
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Fit the mixture to the rows of X. `y` is ignored."""
        rows = self._training_rows(X)
        fits = gaussian_mixture(
            rows,
            self.n_clusters,
            self._kmeans(rows).labels,
            max_iter=self.max_iter,
            tol=self.tol,
            reg_covar=self.reg_covar,
        )
        self.start_labels_, self.start_lower_bounds_ = fits.labels, -fits.cost
        self.labels_, self.weights_ = fits.labels[fits.best], fits.weights[fits.best]
        self.means_ = fits.means[fits.best] + self._origin
        self.covariances_ = fits.variances[fits.best]
        self.lower_bound_ = float(-fits.cost[fits.best])
        self.n_iter_, self.converged_ = int(fits.n_iter[fits.best]), bool(fits.converged[fits.best])
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.int32]:
        """The likeliest component of each row."""
        return self._log_densities(X).argmax(axis=1).astype(np.int32)

    def responsibilities(self, X: ArrayLike) -> Floats:
        """The probability of each component for each row."""
        return softmax(self._log_densities(X), axis=1)

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean log likelihood of the rows."""
        return float(logsumexp(self._log_densities(X), axis=1).mean())

    def _log_densities(self, X: ArrayLike) -> Floats:
        rows = self._moved(self._new_rows(X))
        means, variances = self.means_ - self._origin, self.covariances_
        at_origin = (np.log(2 * np.pi * variances) + means**2 / variances).sum(axis=1)
        terms = rows @ (means / variances).T - rows.power(2) @ (0.5 / variances).T
        return np.log(self.weights_) - at_origin / 2 + terms


class Ward(_SparseClusterer):
    """Ward's hierarchical clustering: exact, and in memory linear in the non-zero entries.

    Attributes
    ----------
    labels_ : the hierarchy cut into `n_clusters`
    linkage_ : the whole hierarchy, as from `scipy.cluster.hierarchy.ward`. Where merges tie
        exactly, either may come first, and the two can then differ.

    Examples
    --------
    >>> Ward(n_clusters=2).fit_predict([[0, 1], [0, 2], [9, 0]])
    array([0, 0, 1], dtype=int32)
    """

    def __init__(self, n_clusters: int = 2) -> None:
        self.n_clusters = n_clusters

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Cluster the rows of X. `y` is ignored."""
        self.linkage_ = ward_linkage(self._training_rows(X))
        self.labels_ = cut(self.linkage_, self.n_clusters)
        return self
