"""A folder of results: filled all at once, and never at the cost of a user's file.

run.json lists each file that a run wrote, with its checksum. A later run replaces or removes
only files that are listed there and unchanged.
"""

import fcntl
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

from splitweight.errors import InputError
from splitweight.io.output import PARTIAL, errors_name, protect_inputs, write_lines

RECORD = "run.json"


def checksum(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class ResultsFolder:
    """A folder, the files that every run writes there, and a pattern for those that some do.

    An `optional` name is a result's only if the last run wrote it, or this one does.
    """

    path: Path
    always: tuple[str, ...]
    sometimes: str
    optional: tuple[str, ...] = ()

    def existing(self) -> list[Path]:
        """The files present that have the name of a result."""
        optional = sorted(self._written().keys() & set(self.optional) - set(self.always))
        named = [self.path / name for name in (*self.always, *optional, RECORD)]
        return [path for path in named if path.exists()] + [
            path
            for path in sorted(self.path.glob("*/*"))
            if re.fullmatch(self.sometimes, self._name(path))
        ]

    def check(self, inputs: Iterable[Path] = ()) -> None:
        """Refuse if a run could not write here, or would destroy what no run can make again."""
        for place in {self.path, *((self.path / name).parent for name in self.always)}:
            nearest = next(p for p in (place, *place.parents) if p.exists() or p.is_symlink())
            try:
                TemporaryFile(dir=nearest).close()
            except OSError as error:
                cause = f"cannot write results here: {error.strerror}"
                raise InputError(f"{nearest}: {cause}") from error

        protect_inputs(inputs, existing := self.existing())
        written = self._written()
        for path in existing:
            if (name := self._name(path)) == RECORD and written:
                continue
            if name not in written or not path.is_file():
                cause = "is not from an earlier run"
            elif checksum(path) != written[name]:
                cause = "was changed after the run that wrote it"
            else:
                continue
            raise InputError(f"{path} {cause}, and would be lost; move it or choose another folder")

    @contextmanager
    def filling(self, record: dict[str, Any]) -> Iterator[Path]:
        """Yield a scratch folder whose files, if the block succeeds, replace the last run's."""
        with self._scratch() as scratch, errors_name(self.path, scratch):
            yield scratch
            new = sorted(path.relative_to(scratch) for path in scratch.rglob("*") if path.is_file())
            outputs = {path.as_posix(): checksum(scratch / path) for path in new}
            write_lines([json.dumps(record | {"outputs": outputs}, indent=2)], scratch / RECORD)
            replace(self, always=(*self.always, *outputs.keys() & set(self.optional))).check()
            for folder in {path.parent for path in new}:
                (self.path / folder).mkdir(exist_ok=True)
            # In this order run.json lists every file present, wherever the run is cut short.
            for path in self.existing():
                if path.name != RECORD:
                    path.unlink()
            for path in Path(RECORD), *new:
                (scratch / path).replace(self.path / path)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        """Each run holds a shared lock, so one that is alone can clear up after killed ones."""
        self.path.mkdir(parents=True, exist_ok=True)
        lock = os.open(self.path, os.O_RDONLY)
        try:
            with suppress(OSError):
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                for abandoned in self.path.glob(f"{PARTIAL}????????"):
                    shutil.rmtree(abandoned)
            with suppress(OSError):
                fcntl.flock(lock, fcntl.LOCK_SH)
            with TemporaryDirectory(prefix=PARTIAL, dir=self.path.resolve()) as scratch:
                yield Path(scratch)
        finally:
            os.close(lock)

    def _name(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def _written(self) -> dict[str, str]:
        """The checksum of each file of the last run; nothing if run.json is not one of ours."""
        with suppress(OSError, ValueError, KeyError, TypeError):
            record = json.loads((self.path / RECORD).read_bytes())
            if record["format"] and record["versions"]["splitweight"]:
                return dict(record["outputs"])
        return {}
