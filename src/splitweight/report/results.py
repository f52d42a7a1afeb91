"""Everything that `splitweight cluster` writes."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.font_manager import FontProperties, findfont, get_font

from splitweight._compiled.threads import for_each, using_threads
from splitweight.analysis.result import ClusterResult
from splitweight.io.folder import checksum
from splitweight.io.output import write_bytes, write_lines
from splitweight.io.text import PathLike
from splitweight.io.versions import versions
from splitweight.report import figures
from splitweight.report.contents import PAGE, TREES_FOLDER, results_folder
from splitweight.report.network import Rooted, basal_taxa, extended_newick, rooted_history
from splitweight.report.page import render_report
from splitweight.report.style import STYLE, save_figure, save_pages
from splitweight.report.tables import write_tables
from splitweight.report.tree_files import astral_names, write_tree_files
from splitweight.report.views import ClusterView, cluster_views, root_notes

RUN_FORMAT = 1
LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "matplotlib")


def write_results(
    result: ClusterResult,
    folder: PathLike,
    *,
    outgroup: str | Sequence[str] = (),
    inputs: Sequence[PathLike] = (),
    options: dict[str, Any] | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> dict[str, Any]:
    """Write the tables, trees, figures, report.html and run.json, and give the run's record.

    Parameters
    ----------
    folder : made if absent. An earlier run in it is replaced; other files are never touched.
    outgroup : the taxon or taxa on which to root the trees; by default that of `cluster_trees`
    inputs : the files that were read, to be recorded with their checksums
    options : further options to record, such as those of `read_trees`
    threads : as for `cluster_trees`
    """
    target, paths = results_folder(Path(folder)), [Path(path) for path in inputs]
    outgroup = [outgroup] if isinstance(outgroup, str) else list(outgroup)
    outgroup = outgroup or result.options["outgroup"]
    target.check(paths)
    options = (options or {}) | {"outgroup": outgroup}
    taxa = result.compared.taxa
    history = rooted_history(result, outgroup)
    network, left_out = extended_newick(history)
    notes = root_notes(result, outgroup) + _font_notes(taxa) + _name_notes(result.trees.taxa)
    notes += [
        f"Move {move.move} is not in network.nwk: from this root it would run back in time."
        for move in left_out
    ]
    run = _record(result, paths, options, notes)
    views = cluster_views(result, outgroup or (basal_taxa(history.tree) if result.moves else ()))

    def write_trees() -> None:
        write_tree_files(result, scratch, outgroup=outgroup, progress=progress)
        write_lines([network], scratch / "network.nwk")

    def write_the_rest() -> None:
        write_tables(result, scratch)
        _write_figures(result, views, history, scratch / "figures")
        page = render_report(result, views, history, outgroup=outgroup, run=run)
        write_bytes([page.encode(errors="replace")], scratch / PAGE)

    with target.filling(run) as scratch, using_threads(threads):
        for_each(lambda write: write(), [write_the_rest, write_trees])
    return run


def _record(
    result: ClusterResult, inputs: Sequence[Path], options: dict[str, Any], notes: Sequence[str]
) -> dict[str, Any]:
    """What run.json says of a run. It has no date, so that equal runs give equal files."""
    return {
        "format": RUN_FORMAT,
        "versions": versions(*LIBRARIES),
        "inputs": [{"path": str(path), "sha256": _input_checksum(path)} for path in inputs],
        "options": result.options | options,
        "method": result.method,
        "seed": result.options["seed"],
        "n_trees": len(result.trees),
        "n_taxa": len(result.trees.taxa),
        "k": result.k,
        "supported_k": int(result.evidence.supported_k),
        "n_moves": len(result.moves),
        "notes": list(dict.fromkeys([*result.trees.notes, *result.notes, *notes])),
    }


def _input_checksum(path: Path) -> str | None:
    """None for standard input and pipes, which cannot be read again."""
    return checksum(path) if str(path) != "-" and path.is_file() else None


def _name_notes(taxa: Sequence[str]) -> list[str]:
    return [
        f"In {TREES_FOLDER}/, names that ASTRAL cannot read are respelled, such as {name} as "
        f"{new}; names.tsv there lists them."
        for name, new in list(astral_names(taxa).items())[:1]
    ]


def _font_notes(taxa: Sequence[str]) -> list[str]:
    known = get_font(findfont(FontProperties())).get_charmap()
    if lacking := [name for name in taxa if not all(ord(letter) in known for letter in name)]:
        return [f"The PDF figures' font lacks letters of names such as {lacking[0]}."]
    return []


def _write_figures(
    result: ClusterResult, views: list[ClusterView], history: Rooted, folder: Path
) -> None:
    with mpl.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not")  # see _font_notes
        save_pages(figures.moves_pages(result, history), folder / "moves.pdf")
        save_figure(figures.map_figure(result), [folder / "map.pdf"])
        save_pages(figures.consensus_pages(views), folder / "consensus.pdf")
        save_figure(figures.cloud_figure(views), [folder / "clouds.pdf"])
        save_figure(figures.evidence_figure(result), [folder / "evidence.pdf"])
        save_figure(figures.order_figure(result), [folder / "order.pdf"])
        if result.loci.positions:
            save_figure(figures.genome_figure(result), [folder / "genome.pdf"])
