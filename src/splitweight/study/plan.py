"""Every result that a config asks for, with its job's settings and its identity.

An identity is a hash of all that a result depends on: settings, code, users' files, and the
identities of the results before it. Each has an empty file in `identities/`, which the rules take
as an input. So a folder of results knows by itself what is out of date, wherever it is copied.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from splitweight._compiled.fingerprint import PACKAGE, fingerprint
from splitweight.io.filenames import is_alignment_name
from splitweight.io.folder import checksum
from splitweight.io.text import read_text
from splitweight.report.contents import FILES
from splitweight.study.blocks import blocks
from splitweight.study.config_checks import Config
from splitweight.study.experiments._baobabs import SPECIES
from splitweight.study.experiments.pairs.design import (
    SCENARIO,
    exported_stems,
    has_ceiling,
    is_imbalanced,
)
from splitweight.study.experiments.pairs.panels import curve_figures, heatmap_figures
from splitweight.study.kinds import KINDS, Kind
from splitweight.study.methods.spec import files_of
from splitweight.study.record import STAGES, Record, stamp_of
from splitweight.trees.options import ReadOptions
from splitweight.trees.sources import input_files

BAOBAB_TREES = "baobab/gene_trees.tsv"
ALL_BAOBAB_TREES = "baobab/gene_trees_16.tsv"  # made only when asked for by name


class Result(NamedTuple):
    identity: str
    settings: str  # sorted JSON, as Snakemake compares params by their text


class Plan:
    """Paths count from the folder of results.

    Attributes
    ----------
    results : by their paths
    kinds : those that are run
    targets : the results that a user reads
    parts : what is recorded of each name in `run`, and of the earlier ones that the folder keeps
    scores, distances, ceilings : the files behind summary.tsv, table2.tsv and ranking.tsv
    heatmaps, curves : the names of those figures
    """

    def __init__(self, config: Config, root: Path, earlier: Record) -> None:
        self._config, self._root = config, root
        self._blocks = blocks(config["replicates"], config["block_size"])
        self.results: dict[str, Result] = {}
        self.targets: list[str] = []
        self.kinds: list[Kind] = []
        self.parts: dict[str, dict[str, Any]] = {} if config["replace"] else earlier.whole_parts()
        for name in config["run"]:
            if name in config["experiments"]:
                self._pairs(name, config["experiments"][name])
            elif name in config["datasets"]:
                self._dataset(name, config["datasets"][name])
            else:
                self._kind(KINDS[name])
        self._summaries()

    def stamps(self, paths: Iterable[str]) -> list[str]:
        return sorted({stamp_of(self.results[path].identity) for path in paths})

    def to_record(self) -> dict[str, Any]:
        files = {path: result.identity for path, result in self.results.items()}
        return {"config": self._config, "parts": self.parts, "files": files}

    def _add(self, paths: Sequence[str], script: str, *sources: object, **settings: Any) -> str:
        """Plan what a script makes from these sources and settings. Gives the identity."""
        # A file counts by its content, which is among the sources, and not by its place.
        meaning = {key: value for key, value in settings.items() if key != "trees"}
        identity = digest([script, fingerprint(self._root / "scripts" / script), sources, meaning])
        self.results |= dict.fromkeys(paths, Result(identity, json.dumps(settings, sort_keys=True)))
        self.targets += [p for p in paths if p.startswith(("tables/", "figures/", "datasets/"))]
        return identity

    def _in_blocks(self, folder: str, name: str, suffix: str = "tsv.gz") -> list[str]:
        return [f"{folder}/{name}/{block}.{suffix}" for block in self._blocks]

    def _pairs(self, name: str, experiment: Config) -> None:
        def chosen(*keys: str) -> dict[str, Any]:
            return {"seed": seed, "experiment": {k: experiment[k] for k in keys if k in experiment}}

        seed, replicates = self._config["seed"], self._config["replicates"]
        source = experiment.get("species_trees", {})
        file = _contents([Path(source["file"])] if "file" in source else [])
        given = chosen("species_trees", "network", "edge_weights")
        species = self._add([f"species_trees/{name}.nwk"], "species_trees.py", name, file, **given)
        if "nni" in source:
            given = chosen("species_trees")
            species = self._add([f"nni/{name}.nwk"], "nni.py", name, species, **given)

        compared = "edge_weights", "pairs", "groups"
        simulated = chosen(*compared, "network", "sample_sizes", *SCENARIO)
        paths = self._in_blocks("gene_trees", name, "pickle")
        trees = self._add(paths, "gene_trees.py", name, species, **simulated)
        weights = self._add(self._in_blocks("embeddings", name, "pickle"), "embed.py", trees)
        scores, methods = self._in_blocks("scores", name), self._config["methods"]
        made = [self._add(scores, "score.py", weights, seed=seed)]
        for title, method in sorted(methods.items()):
            paths = [f"scores/{name}/{title}.{block}.tsv.gz" for block in self._blocks]
            files = _contents(files_of(method))
            made.append(
                self._add(paths, "method.py", trees, title, files, method=method, **simulated)
            )
            scores += paths
            self.targets += paths  # so that one which is deleted is tried again
        distances = self._in_blocks("distances", name) if experiment.get("robinson_foulds") else []
        ceilings = [f"ceilings/{name}.tsv"] if has_ceiling(experiment) else []
        identities = {
            "scores": digest(made),
            "distances": self._add(distances, "compare_distances.py", trees),
            "ceilings": self._add(
                ceilings, "ceiling.py", name, species, replicates=replicates, **chosen(*compared)
            ),
        }
        if self._config["export"]:
            self._export(name, trees, simulated)
        self.parts[name] = {
            "seed": seed,
            "replicates": replicates,
            "experiment": experiment,
            "methods": methods,
            "identities": identities,
            "scores": scores,
            "distances": distances,
            "ceilings": ceilings,
        }

    def _export(self, name: str, trees: str, simulated: Config) -> None:
        """A block's job writes many files, and last of all a list of them."""
        lists = self._in_blocks("export", name, "txt")
        files = [
            f"export/{name}/{stem}.{suffix}"
            for block in self._blocks
            for stem in exported_stems(simulated["experiment"], block)
            for suffix in ("nwk", "labels")
        ]
        self._add(lists + files, "export.py", trees, **simulated)
        self.targets += lists

    def _summaries(self) -> None:
        """These have the experiments of earlier runs too, so that a shorter `run` loses none."""
        names = dict.fromkeys([*self._config["experiments"], *sorted(self.parts)])
        held = {n: self.parts[n] for n in names if "experiment" in self.parts.get(n, {})}
        experiments = {name: part["experiment"] for name, part in held.items()}
        run = held.keys() & set(self._config["run"])
        self.scores, self.distances, self.ceilings = (
            [path for part in held.values() for path in part.get(stage, [])] for stage in STAGES
        )

        def sources(stage: str, among: Iterable[str]) -> dict[str, object]:
            return {n: (held[n]["identities"].get(stage), held[n]["replicates"]) for n in among}

        self.heatmaps, self.curves = [], []
        if not run:
            return
        means = fingerprint(self._root / "scripts/summary.py")
        self._add(["tables/summary.tsv"], "summary.py", sources("scores", held))
        ranked = self._add(
            ["tables/ranking.tsv"],
            "ranking.py",
            sources("scores", held),
            sources("ceilings", held),
            is_network={name: "network" in each for name, each in experiments.items()},
        )
        if run & set(compared := [name for name in held if held[name]["distances"]]):
            self._add(["tables/table2.tsv"], "table2.py", sources("distances", compared))
        if run & set(unequal := [name for name in held if is_imbalanced(experiments[name])]):
            self._add(["tables/table3.tsv"], "table3.py", means, sources("scores", unequal))

        drawable = {name: experiments[name] for name in self._in_summary(experiments)}
        for name, figure in heatmap_figures(self._config, drawable).items():
            if run & (shown := {sample["experiment"] for sample in figure["samples"]}):
                drawn = self._elsewhere(["summary"]) or (means, sources("scores", shown))
                self._add(figure_files(name), "heatmaps.py", name, drawn, **figure)
                self.heatmaps.append(name)
        for name, titles in curve_figures(self._config, experiments).items():
            if run & dict(titles).keys() and self._can_draw(["ranking"]):
                table = self._elsewhere(["ranking"]) or ranked
                self._add(figure_files(name), "curves.py", name, table, titles=titles)
                self.curves.append(name)

    def _kind(self, kind: Kind) -> None:
        settings = {"seed": self._config["seed"], **self._config.get(kind.section, {})}
        self.parts[kind.name] = {"settings": dict(settings)}
        part = self.parts[kind.name]
        trees, source = self._baobab_trees(settings) if kind.name == "baobab" else ({}, None)
        code, tables = kind.path("experiments"), [f"tables/{name}.tsv" for name in kind.tables]
        if kind.is_replicated:
            paths = self._in_blocks("scores", kind.name)
            rows = fingerprint(code, "score_replicate"), fingerprint(code, "COLUMNS")
            scores = self._add(paths, "kind_block.py", kind.name, rows, **settings)
            part |= {"replicates": self._config["replicates"], "scores": paths}
            source = scores, part["replicates"], fingerprint(code, "summarise")
            made = self._add(tables, "kind_tables.py", source)
        else:
            source = source, fingerprint(code, "tables")
            made = self._add(tables, "kind_tables.py", kind.name, source, **settings, **trees)
        self.kinds.append(kind)
        figures = [path for name in kind.figures for path in figure_files(name)]
        drawing = fingerprint(kind.path("figures"), "draw")
        if self._can_draw(kind.tables):
            drawn = self._elsewhere(kind.tables) or made
            self._add(figures, "kind_figures.py", drawn, drawing, **trees)

    def _baobab_trees(self, settings: Config) -> tuple[dict[str, str], Any]:
        """The setting that names the shipped trees, unless they are estimated; and their source."""
        alignments = settings.pop("alignments")
        if not settings.pop("estimate"):
            shipped = self._root / "workflow/resources/baobab_gene_trees.tsv"
            return {"trees": str(shipped)}, _contents([shipped])
        self._estimated(ALL_BAOBAB_TREES, alignments)
        return {}, self._estimated(BAOBAB_TREES, alignments, taxa=list(SPECIES))

    def _estimated(self, path: str, alignments: str, **settings: Any) -> str:
        files = [file for file in Path(alignments).glob("**/*") if is_alignment_name(file.name)]
        contents = _contents([Path(alignments), *sorted(files)])
        return self._add(
            [path], "estimate_gene_trees.py", contents, alignments=alignments, **settings
        )

    def _dataset(self, name: str, dataset: Config) -> None:
        settings = {"seed": self._config["seed"]} | dataset
        files: object
        if "alignments" in dataset:
            path = f"estimated/{name}.tsv"
            files = self._estimated(path, dataset["alignments"], model=dataset.get("model"))
        else:
            reading = {key: dataset[key] for key in ReadOptions.declared() & dataset.keys()}
            files = _contents(input_files(dataset["trees"], ReadOptions(**reading)))
        files = (
            files,
            _contents(Path(dataset[key]) for key in ("loci", "species") if key in dataset),
        )
        templates = _contents(sorted((PACKAGE / "report/templates").iterdir()))
        paths = [f"datasets/{name}/{file}" for file in FILES]
        self._add(paths, "dataset_clusters.py", name, files, templates, **settings)
        self.parts[name] = {"settings": settings}

    def _can_draw(self, tables: Sequence[str]) -> bool:
        """Another folder need not have every table."""
        return "summaries" not in self._config or len(self._elsewhere(tables)) == len(tables)

    def _in_summary(self, experiments: Iterable[str]) -> list[str]:
        """Nor need its summary have every experiment."""
        if "summaries" not in self._config:
            return list(experiments)
        path = Path(self._config["summaries"], "summary.tsv")
        text = read_text(path) if path.is_file() else ""
        return [name for name in experiments if f"\n{name}\t" in text]

    def _elsewhere(self, tables: Iterable[str]) -> list[tuple[str, str]]:
        """The contents of these tables, if figures are drawn from another folder's."""
        folder = self._config.get("summaries")
        return _contents(Path(folder, f"{name}.tsv") for name in tables) if folder else []


def figure_files(name: str) -> list[str]:
    """The last is its caption."""
    return [f"figures/{name}.{suffix}" for suffix in ("png", "pdf", "txt")]


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _contents(paths: Iterable[Path]) -> list[tuple[str, str]]:
    return [(path.name, checksum(path)) for path in paths if path.is_file()]
