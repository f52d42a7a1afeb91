"""study.json: what a folder of results holds, and what made it.

A run never overwrites a result with another. It first moves those that it outdates to `earlier/`,
unless the config says `replace`.
"""

import json
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import Any

from splitweight.errors import InputError, note
from splitweight.io.output import write_lines
from splitweight.io.versions import versions
from splitweight.io.words import counted, listed
from splitweight.report.contents import PAGE, results_folder

FORMAT = 1
NAME = "study.json"
STAGES = ("scores", "distances", "ceilings")  # the keys under which a part lists its files
LIBRARIES = (
    "snakemake",
    "msprime",
    "tskit",
    "dendropy",
    "numpy",
    "scipy",
    "numba",
    "scikit-learn",
    "pandas",
    "matplotlib",
)


def stamp_of(identity: str) -> str:
    """The file that is there while no result stands in the place of those of this identity."""
    return f"identities/{identity}"


class Record:
    """What a folder holds now."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._path = folder, folder / NAME
        self._parts: dict[str, dict[str, Any]] = {}
        self._files: dict[str, str] = {}
        if not self._path.exists():
            return
        try:
            stored = json.loads(self._path.read_bytes())
            self._parts, self._files, version = stored["parts"], stored["files"], stored["format"]
        except (ValueError, KeyError, TypeError):
            cause = "is not the record of a study, and would be lost; move it or set another outdir"
            raise InputError(f"{self._path} {cause}") from None
        if version > FORMAT:
            raise InputError(f"{self._path} is from a later splitweight; upgrade to run here")

    def whole_parts(self) -> dict[str, dict[str, Any]]:
        """The parts whose blocks of replicates are all here."""
        return {
            name: {key: value for key, value in part.items() if key != "versions"}
            for name, part in self._parts.items()
            if all(self._has(path) for stage in STAGES for path in part.get(stage, []))
        }

    def missing(self, stamps: Iterable[str]) -> list[str]:
        return [stamp for stamp in stamps if not self._has(stamp)]

    def refuse_fewer_replicates(self, config: dict[str, Any]) -> None:
        """Such a run is nearly always a slip, and its tables would pass for the full ones."""
        held = {name: self._parts.get(name, {}).get("replicates", 0) for name in config["run"]}
        larger = [name for name, replicates in held.items() if replicates > config["replicates"]]
        if larger and not config["replace"] and any(map(self._has, self._files)):
            most = max(held.values())
            raise InputError(
                f"{self.folder} holds {most} replicates of {listed(larger, 3)}, and this run has "
                f"only {config['replicates']}. Nothing was changed. To keep them, add `--config "
                f"replicates={most}` or `--config outdir=ELSEWHERE`; to replace them, `--config "
                "replace=true`"
            )

    def make_way_for(self, new: dict[str, Any]) -> None:
        """Clear the places of the results that a plan makes anew, and record it."""
        config, planned = new["config"], new["files"]
        self.refuse_fewer_replicates(config)
        outdated = {path for path, identity in planned.items() if not self._has(stamp_of(identity))}
        # Results of one identity go together, such as the blocks of another block size.
        gone = {self._files[path] for path in outdated & self._files.keys()}
        outdated |= {path for path, identity in self._files.items() if identity in gone}
        if config["replace"]:
            unwanted = self._files.keys() - planned.keys()
            outdated |= {path for path in unwanted if path.startswith(("tables/", "figures/"))}
        self._clear(outdated, keep=not config["replace"])

        files = {path: identity for path, identity in self._files.items() if path not in outdated}
        files |= planned
        now = {"versions": versions(*LIBRARIES)}
        # A part that is as it was keeps the versions that made it.
        parts = {} if config["replace"] else dict(self._parts)
        for name, part in new["parts"].items():
            before = self._parts.get(name, {})
            is_same = part.items() <= before.items() and not gone & {
                *map(self._files.get, part.get("scores", []))
            }
            parts[name] = before if is_same else part | now
        record = {"format": FORMAT, **now, "config": config, "parts": parts, "files": files}
        for stamp in (self.folder / stamp_of("")).glob("*"):
            if stamp.name not in {*files.values()}:
                stamp.unlink()
        write_lines([json.dumps(record, indent=1)], self._path)

    def _has(self, name: str) -> bool:
        return (self.folder / name).exists()

    def _clear(self, names: Iterable[str], keep: bool) -> None:
        paths = {self.folder / name for name in names}
        for page in [path for path in paths if path.name == PAGE]:
            paths.update(results_folder(page.parent).existing())
        present = [path for path in paths if path.is_file() and self.folder in path.parents]
        results = [path for path in present if keep and path.suffix != ".pickle"]
        if results:
            aside = next(p for n in count(1) if not (p := self.folder / f"earlier/{n}").exists())
            for path in results:
                (moved := aside / path.relative_to(self.folder)).parent.mkdir(
                    parents=True, exist_ok=True
                )
                path.replace(moved)
            if self._path.exists():
                (aside / NAME).write_bytes(self._path.read_bytes())
            note(
                f"moved {counted(len(results), 'file')} that this run makes differently to {aside}"
            )
        for path in present:
            path.unlink(missing_ok=True)
