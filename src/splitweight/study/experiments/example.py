"""The paper's two illustrations: one tree's vector, and two clusters seen by PCA."""

import numpy as np
import pandas as pd

from splitweight.clusterers.by_name import project
from splitweight.embed.scaling import scale
from splitweight.embed.transformer import SplitWeightEmbedding
from splitweight.simulate.gene_trees import simulate_gene_trees
from splitweight.study.seeds import rng_for
from splitweight.trees.read import parse_trees
from splitweight.trees.splits import find_splits
from splitweight.trees.treeset import concatenate

TABLES = ("table1", "figure02")
FIGURES = ("figure02",)


def tables(
    seed: int, tree: str, species_trees: list[str], sample_size: int
) -> tuple[pd.DataFrame, ...]:
    return embedding_table(tree), two_clusters(species_trees, sample_size, seed)


def embedding_table(newick: str) -> pd.DataFrame:
    """Every split of the tree's taxa, with its weight in the tree."""
    embedding = SplitWeightEmbedding(dense=True)
    weights = embedding.fit_transform(parse_trees(newick))[0]
    return pd.DataFrame({"split": embedding.get_feature_names_out(), "weight": weights})


def two_clusters(species: list[str], size: int, seed: int) -> pd.DataFrame:
    """Gene trees of each species tree on the first two principal components of their z-scores."""
    samples = [
        simulate_gene_trees(tree, size, seed=rng_for(seed, "example", number))
        for number, tree in enumerate(species)
    ]
    points = project(scale(find_splits(concatenate(samples)).weights, "zscore"), 2)
    return pd.DataFrame(
        {"species_tree": np.repeat(species, size), "pc1": points[:, 0], "pc2": points[:, 1]}
    )
