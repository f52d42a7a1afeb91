"""The split-weight embedding and its recommended scaling as scikit-learn transformers."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array, issparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from splitweight.embed.scaling import scale
from splitweight.embed.weights import (
    all_sides,
    missing_lengths,
    on_columns,
    require_dense_room,
    split_labels,
    split_weights,
)
from splitweight.errors import InputError, unknown_name
from splitweight.trees.read import Trees, as_trees
from splitweight.trees.splits import Splits, find_splits
from splitweight.trees.treeset import TreeSet


class SplitWeightEmbedding(TransformerMixin, BaseEstimator):
    """Turn each tree into a row with a column for each split, holding that edge's length.

    Trees are a `TreeSet`, Newick text, or a list of either, and are taken as unrooted. An empty
    tree (a failed locus) is a row of zeros.

    Parameters
    ----------
    dense : if true, a NumPy array with a column for every possible split, as in the paper, for
        at most 20 taxa. By default, a CSR matrix of the splits seen by `fit`; `transform` leaves
        out splits that `fit` did not see.
    topology_only : if true, every edge has weight 1. The same happens, with a warning, if any
        edge seen by `fit` has no length.

    Attributes
    ----------
    taxa_ : the names, sorted
    sides_ : each column's split, as `Splits.sides`
    topology_only_ : whether weights are 1 instead of lengths

    Examples
    --------
    >>> embedding = SplitWeightEmbedding()
    >>> embedding.fit_transform("((a:1,b:2):0.5,(c:3,d:4):0.25);").toarray()
    array([[1.  , 2.  , 3.  , 4.  , 0.75]])
    >>> embedding.get_feature_names_out().tolist()
    ['a', 'b', 'c', 'd', 'a,b']
    """

    def __init__(self, *, dense: bool = False, topology_only: bool = False) -> None:
        self.dense = dense
        self.topology_only = topology_only

    def fit(self, X: Trees, y: Any = None) -> Self:
        """Learn the taxa and the columns."""
        self._fit(as_trees(X))
        return self

    def fit_transform(self, X: Trees, y: Any = None) -> csr_array | NDArray[np.float64]:
        """Learn the columns and embed the trees, finding their splits once."""
        splits = self._fit(as_trees(X))
        return self._matrix(splits) if self.dense else splits.weights

    def transform(self, X: Trees) -> csr_array | NDArray[np.float64]:
        """Embed trees in the fitted columns. They may lack fitted taxa, but have no others."""
        check_is_fitted(self)
        trees = self._on_fitted_taxa(as_trees(X))
        splits = find_splits(trees)
        if self.topology_only_:
            splits.weights.data[:] = 1
        elif missing := missing_lengths(trees, splits):
            raise InputError(f"{missing}, but the embedding was fitted to lengths")
        return self._matrix(splits)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Each column's split: the names of its smaller side, joined by commas."""
        check_is_fitted(self)
        splits = Splits(self.taxa_, self.sides_, csr_array((0, len(self.sides_))))
        return np.array(split_labels(splits), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags

    def _fit(self, trees: TreeSet) -> Splits:
        every_side = all_sides(len(trees.taxa)) if self.dense else None
        splits, self.topology_only_ = split_weights(trees, topology_only=self.topology_only)
        self.taxa_ = trees.taxa
        self.sides_ = splits.sides if every_side is None else every_side
        return splits

    def _matrix(self, splits: Splits) -> csr_array | NDArray[np.float64]:
        weights = on_columns(splits, self.sides_).weights
        if not self.dense:
            return weights
        require_dense_room(*weights.shape)
        return weights.toarray()

    def _on_fitted_taxa(self, trees: TreeSet) -> TreeSet:
        index = {name: i for i, name in enumerate(self.taxa_)}
        taxon = np.array([*(index.get(name, -2) for name in trees.taxa), -1], np.int32)[trees.taxon]
        if (strangers := trees.taxon[taxon == -2]).size:
            raise unknown_name("taxon", trees.taxa[strangers[0]], self.taxa_)
        return replace(trees, taxa=self.taxa_, taxon=taxon)


class RelativeScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """The recommended scaling: the fourth root of each edge's share of its tree's length.

    Shares remove a locus's rate, and the root keeps one long edge from outweighing the topology.
    Sparse rows stay sparse.

    Examples
    --------
    >>> RelativeScaler().fit_transform([[1.0, 15.0]]).round(2)
    array([[0.5 , 0.98]])
    """

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Learn only the number of columns."""
        self._weights(X, reset=True)
        return self

    def transform(self, X: ArrayLike) -> csr_array | NDArray[np.float64]:
        """Scale each row by itself."""
        scaled = scale(self._weights(X, reset=False), "relative")
        return scaled if issparse(X) else scaled.toarray()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        tags.requires_fit = False
        return tags

    def _weights(self, X: ArrayLike, reset: bool) -> csr_array:
        checks = {"accept_sparse": "csr", "dtype": np.float64, "ensure_non_negative": True}
        return csr_array(validate_data(self, X, reset=reset, **checks))
