"""The choices that `cluster_trees` offers."""

from dataclasses import dataclass
from typing import Any

from splitweight.clusterers.methods import DEFAULT_SCALING, METHODS, Method
from splitweight.embed.scaling import SCALINGS
from splitweight.errors import InputError
from splitweight.io.options import Checked, option

MAX_CLUSTERS = 100


@dataclass(frozen=True)
class Options(Checked):
    """The arguments of `cluster_trees`, checked."""

    k: int | None = option(
        None,
        int,
        "Make N clusters. By default the trees decide, and may say 1.",
        low=1,
        high=MAX_CLUSTERS,
    )
    method: str = option(
        "recommended",
        str,
        "The clusterer, on relative lengths. `paper` is K-means on z-scores, with outliers kept.",
        choices=METHODS,
    )
    scaling: str | None = option(
        None, str, "How edge lengths count, in place of relative lengths.", choices=SCALINGS
    )
    pca: int | None = option(None, int, "Cluster on N principal axes only.", low=1, high=1000)
    params: dict[str, Any] = option(
        None, dict, "A setting of the clusterer, such as eps=0.5 for DBSCAN. May be repeated."
    )
    keep_outliers: bool = option(False, bool, "Cluster outlier trees too.")
    max_k: int = option(10, int, "The most clusters to consider.", low=1, high=MAX_CLUSTERS)
    seed: int = option(1, int, "The same seed gives the same result.", high=2**128)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k is not None and self.clusterer.finds_k:
            raise InputError(f"{self.method} finds its own number of clusters; leave out k")
        if self.method == "paper":
            if self.scaling not in (None, self.asked_scaling):
                raise InputError("the paper's recipe uses z-scores; for another scaling use kmeans")
            object.__setattr__(self, "keep_outliers", True)

    @property
    def clusterer(self) -> Method:
        return METHODS[self.method]

    @property
    def asked_scaling(self) -> str | None:
        """The scaling that the user named, by itself or through the method."""
        return self.clusterer.fixed_scaling or self.scaling

    @property
    def is_recommended(self) -> bool:
        """Whether the recommended method runs unchanged."""
        changed = self.scaling not in (None, DEFAULT_SCALING) or self.pca or self.params
        return self.method == "recommended" and not changed
