"""The whole analysis: prepare > screen > place > assign > move > describe > relate."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from splitweight._compiled.threads import using_threads
from splitweight.analysis.clusters.assign import assign
from splitweight.analysis.describe import describe
from splitweight.analysis.linalg import Labels
from splitweight.analysis.loci.histories import histories, weights_of
from splitweight.analysis.loci.relate import relate
from splitweight.analysis.loci.table import Table, locus_table
from splitweight.analysis.moves.find import find_moves
from splitweight.analysis.options import Options
from splitweight.analysis.place import place
from splitweight.analysis.prepare import prepare
from splitweight.analysis.result import ClusterResult
from splitweight.analysis.screen import screen
from splitweight.analysis.species import Species, SpeciesMap, with_species
from splitweight.io.names import taxon_name
from splitweight.trees.rooting import some_but_not_all
from splitweight.trees.treeset import TreeSet


def cluster_trees(
    trees: TreeSet,
    *,
    k: int | None = None,
    method: str = "recommended",
    scaling: str | None = None,
    pca: int | None = None,
    params: dict[str, Any] | None = None,
    keep_outliers: bool = False,
    max_k: int = Options.max_k,
    outgroup: str | Sequence[str] = (),
    loci: Table | None = None,
    species: SpeciesMap | None = None,
    seed: int = Options.seed,
    threads: int | None = None,
    progress: bool = False,
) -> ClusterResult:
    """Find how many histories gene trees hold, which tree follows which, and what moved where.

    Parameters
    ----------
    trees : from `read_trees`. They may lack taxa or lengths; `notes` in the result says what was
        done about it.
    k : the number of clusters. By default the trees decide, and may say 1.
    method : `recommended`; `paper` (K-means on z-scores, with outliers kept); `kmeans`; `gmm`;
        `ward`, `average`, `complete` or `single`; `dbscan`, `hdbscan` or `spectral`. From
        `average` on, a method takes at most 10,000 trees.
    scaling : of edge lengths: `relative` (the default), `topology`, `raw`, `sqrt` or `zscore`.
        The last three follow each locus's rate as much as its history.
    pca : cluster on this many principal components
    params : further arguments for the method's scikit-learn estimator, such as `{"eps": 0.8}`
    keep_outliers : cluster outliers with the rest; they may then form a cluster of their own
    max_k : where the search for K stops
    outgroup : the taxon or taxa at the root. It changes only how moves are named and rooted.
    loci : a table with a row for each tree, as a file, a data frame or a mapping of columns. It is
        matched by name, or else by order, and may give chromosome, start and end.
    species : each tip's species or population, as a file of two columns or a mapping
    seed : the same seed gives the same result
    threads : by default, the cores that are free to use. The result does not depend on it.
    progress : show progress on standard error

    Examples
    --------
    >>> from splitweight.trees.read import parse_trees
    >>> cluster_trees(parse_trees("((a,b),c,(d,e));" * 30 + "((a,e),b,(c,d));" * 20))
    <ClusterResult: K = 2 (30, 20 trees), 0 set aside>
    """
    if not isinstance(trees, TreeSet):
        raise TypeError(f"expected a TreeSet, as from read_trees, not {type(trees).__name__}")
    options = Options(k, method, scaling, pca, dict(params or {}), keep_outliers, max_k, seed)
    table, rng = locus_table(trees, loci), np.random.default_rng(options.seed)
    trees, grouping, notes = (trees, None, []) if species is None else with_species(trees, species)
    names = np.array(grouping.names if grouping else trees.taxa, dtype=object)
    root = _root(trees, grouping, [outgroup] if isinstance(outgroup, str) else outgroup)
    shape = "{desc}: step {n} [{elapsed}]"
    bar = tqdm(desc="Embedding", bar_format=shape, delay=2, leave=False, disable=not progress)
    with bar, using_threads(threads):
        prepared = prepare(trees, options, rng, grouping, table.order(len(trees)))
        screened = screen(prepared, options, rng)
        placed = place(prepared, screened, options, rng)
        bar.set_description_str("Choosing K", refresh=False)
        assigned = assign(prepared, screened, placed, options, rng, bar.update)
        bar.set_description_str("Looking for moves", refresh=False)
        moved = find_moves(prepared, screened, assigned, root, rng, bar.update)
        bar.set_description_str("Describing the clusters", refresh=False)
        described = describe(prepared, placed, assigned, options, rng, bar.update)
        weights = weights_of(trees, grouping, root, bar.update) if grouping else None
        found = histories(prepared, assigned.labels, moved.probabilities, weights, root)
        related = relate(trees, table, found, prepared.all_splits)
    return ClusterResult(
        trees=trees,
        compared=prepared.all_draws[:: prepared.n_draws] if grouping else trees,
        species=tuple(names[grouping.of_taxon]) if grouping else (),
        weights=weights,
        labels=assigned.labels + 1,
        reasons=tuple(assigned.reasons.get(tree, "") for tree in range(len(trees))),
        firmness=described.firmness,
        clusters=described.clusters,
        evidence=assigned.evidence,
        species_trees=moved.species_trees,
        main_history=moved.main_history,
        moves=moved.moves,
        move_probabilities=moved.probabilities,
        visible_share=moved.visible_share,
        rogues=tuple(names[prepared.rogues.is_rogue]),
        instability=prepared.rogues.instability,
        map=described.map,
        loci=table,
        histories=found,
        associations=related.associations,
        regions=related.regions,
        mixing=related.mixing,
        method=f"{options.clusterer.title}, on {placed.scaling}",
        notes=(*table.notes, *notes, *prepared.notes, *placed.notes, *assigned.notes, *moved.notes),
        options=asdict(options) | {"outgroup": names[root].tolist()},
    )


def _root(trees: TreeSet, species: Species | None, outgroup: Sequence[str]) -> NDArray[np.bool_]:
    """Which taxa or species are the outgroup. A tip stands for its species."""
    taxa = species.names if species else trees.taxa
    if species:
        of_tip = dict(zip(trees.taxa, (taxa[i] for i in species.of_taxon), strict=True))
        named = map(taxon_name, outgroup)
        outgroup = [name if name in taxa else of_tip.get(name, name) for name in named]
    return some_but_not_all(taxa, outgroup) if outgroup else np.zeros(len(taxa), bool)


def default_labels(trees: TreeSet, seed: int) -> Labels:
    """The labels of `cluster_trees(trees, seed=seed)`, without the time spent describing them."""
    options, rng = Options(seed=seed), np.random.default_rng(seed)
    prepared = prepare(trees, options, rng)
    screened = screen(prepared, options, rng)
    placed = place(prepared, screened, options, rng)
    return assign(prepared, screened, placed, options, rng, lambda: None).labels + 1
