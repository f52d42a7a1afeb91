"""The options of everything that reads trees."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from splitweight.errors import InputError
from splitweight.io.names import parted
from splitweight.io.options import Checked, option
from splitweight.io.text import read_text


@dataclass(frozen=True)
class ReadOptions(Checked):
    """Which trees are wanted, and which parts of them."""

    burnin: float = option(
        0, float, "Skip the first X trees of each file; below 1, this fraction of them."
    )
    thin: int = option(1, int, "Keep one tree in N, after the burn-in.", low=1)
    min_support: float | None = option(
        None, float, "Collapse edges with less support, in the file's units (70, or 0.7)."
    )
    support_field: int | None = option(
        None, int, "Which number of a label such as 100/82/45 is the support.", low=1
    )
    min_length: float | None = option(None, float, "Collapse inner edges of this length or less.")
    taxa: Iterable[str] | None = option(
        None, list, "Keep only these taxa: a file with a name on each line, or A,B,..."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.burnin > 1 and self.burnin % 1:
            cause = "must be a number of trees or a fraction below 1"
            raise InputError(f"burnin {cause}, not {self.burnin}")
        if self.support_field and self.min_support is None:
            raise InputError("support_field has no effect without min_support")


def taxa_file(taxa: object) -> Path | None:
    """The file that the option names, if any. A lone name is a file's: one taxon makes no tree."""
    is_file = isinstance(taxa, str) and ("," not in taxa or os.path.isfile(taxa))  # noqa: PTH113
    return Path(str(taxa)) if is_file else None


def listed_taxa(taxa: Iterable[str] | None) -> list[str] | None:
    """The names that the option stands for, on the command line or in the config."""
    if path := taxa_file(taxa):
        lines = map(str.strip, read_text(path).splitlines())
        return [line for line in lines if line and not line.startswith("#")]
    return parted(taxa) if isinstance(taxa, str) else None if taxa is None else list(taxa)
