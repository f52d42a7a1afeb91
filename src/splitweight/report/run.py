"""From files of trees to a folder of results, for the command and the workflow alike."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from splitweight.analysis.options import Options
from splitweight.errors import InputError, note
from splitweight.io.names import parted, taxon_name
from splitweight.report.contents import results_folder
from splitweight.trees.options import ReadOptions, listed_taxa
from splitweight.trees.sources import input_files

TABLES = ("loci", "species")


def cluster_files(
    sources: Sequence[str], outdir: Path, outgroup: Sequence[str], given: Mapping[str, Any]
) -> str:
    """Read, cluster and write, having checked all that can be checked first. Gives the answer.

    `given` has any of `ReadOptions`, `Options`, `TABLES` and `threads`.
    """
    reading = ReadOptions(**{name: given[name] for name in ReadOptions.declared() & given.keys()})
    options = Options(**{name: given[name] for name in Options.declared() & given.keys()})
    if outdir.is_dir() and any(Path(s).is_dir() and outdir.samefile(s) for s in sources):
        raise InputError(
            f"{outdir} is an input folder, where results would be taken for gene trees; "
            f"choose another, such as {outdir / 'clusters'}"
        )
    tables: dict[str, Any] = {name: str(given[name]) for name in TABLES if given.get(name)}
    for path in tables.values():
        if not Path(path).exists():
            raise InputError(f"{path}: no such file")
    files = [*input_files(sources, reading), *map(Path, tables.values())]
    results_folder(outdir).check(files)

    # Imported late, so that a mistake above is told at once.
    from splitweight._compiled.jit import showing_compilation
    from splitweight.trees.read import read_trees
    from splitweight.trees.rooting import some_but_not_all

    with showing_compilation():
        read_with = asdict(replace(reading, taxa=listed_taxa(reading.taxa)))
        trees = read_trees(sources, **read_with, progress=True)
        parts = ([text] if taxon_name(text) in trees.taxa else parted(text) for text in outgroup)
        names = [name for part in parts for name in part]
        if outgroup and "species" not in tables:
            some_but_not_all(trees.taxa, names)

        from splitweight.analysis.pipeline import cluster_trees

        how: dict[str, Any] = {"threads": given.get("threads"), "progress": True}
        result = cluster_trees(trees, **asdict(options), outgroup=names, **tables, **how)

        from splitweight.report.results import write_results
        from splitweight.report.wording import headline, on_loci, on_moves

        record = write_results(result, outdir, inputs=files, options=read_with | tables, **how)
    for message in record["notes"]:
        if message not in trees.notes:
            note(message)
    return "\n".join([headline(result), *on_moves(result), *on_loci(result)])
