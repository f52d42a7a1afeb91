"""The names of the files that an analysis writes."""

from pathlib import Path

from splitweight.io.folder import ResultsFolder

PAGE = "report.html"
TREES_FOLDER = "cluster_trees"
FIGURES = ("moves", "map", "consensus", "clouds", "evidence", "order")
FILES = (
    *("clusters.tsv", "summary.tsv", "splits.tsv", "evidence.tsv", "moves.tsv", "taxa.tsv"),
    *("consensus.nwk", "mean_trees.nwk", "medoids.nwk", "species_trees.nwk", "network.nwk", PAGE),
    *(f"figures/{name}.pdf" for name in FIGURES),
)
OPTIONAL = ("associations.tsv", "regions.bed", "weights.tsv", "figures/genome.pdf")


def results_folder(path: Path) -> ResultsFolder:
    trees = rf"{TREES_FOLDER}/((cluster_\d+|set_aside)\.nwk|names\.tsv)"
    return ResultsFolder(path, FILES, trees, OPTIONAL)
