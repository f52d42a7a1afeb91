"""The one table of methods. The command, the config, the study and its figures all read it."""

from typing import NamedTuple

MAX_QUADRATIC_ROWS = 10_000


class Method(NamedTuple):
    """A clusterer, and the scalings of split weights that it gets.

    Attributes
    ----------
    title : its name in figures and reports
    estimator : its class, ours or scikit-learn's
    fixed_scaling : if set, `splitweight cluster` takes no other
    study_scaling : if set, the study scores the method on this scaling in every experiment
    on_distances : whether it needs all pairs of rows, and so takes `MAX_QUADRATIC_ROWS` at most
    finds_k : whether it finds its own number of clusters
    """

    title: str
    estimator: str
    fixed_scaling: str | None = None
    study_scaling: str | None = None
    on_distances: bool = False
    finds_k: bool = False


DEFAULT_SCALING = "relative"

METHODS = {
    "kmeans": Method("K-means", "YinyangKMeans", study_scaling="zscore"),
    "gmm": Method("Gaussian mixture", "DiagonalGMM", study_scaling="zscore"),
    "ward": Method("Ward", "Ward", study_scaling="zscore"),
    "recommended": Method("Recommended", "YinyangKMeans", study_scaling=DEFAULT_SCALING),
    "paper": Method("The paper's K-means", "YinyangKMeans", fixed_scaling="zscore"),
    "average": Method("Average linkage", "AgglomerativeClustering", on_distances=True),
    "complete": Method("Complete linkage", "AgglomerativeClustering", on_distances=True),
    "single": Method("Single linkage", "AgglomerativeClustering", on_distances=True),
    "dbscan": Method("DBSCAN", "DBSCAN", on_distances=True, finds_k=True),
    "hdbscan": Method("HDBSCAN", "HDBSCAN", on_distances=True, finds_k=True),
    "spectral": Method("Spectral clustering", "SpectralClustering", on_distances=True),
}
IN_STUDY = {name: method.study_scaling for name, method in METHODS.items() if method.study_scaling}
