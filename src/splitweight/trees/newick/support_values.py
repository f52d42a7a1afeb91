"""Edges' supports from the labels of inner nodes, checked against the user's minimum."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from splitweight.errors import InputError
from splitweight.trees.newick.labels import supports


class SupportReader:
    """Takes the labels of one file after another."""

    def __init__(self, minimum: float, field: int | None) -> None:
        self.minimum, self._field = minimum, field
        self.notes: list[str] = []
        self._top = self._top_of_file = -np.inf

    def values(self, labels: Iterable[str], source: str) -> NDArray[np.float64]:
        """The support in each label, or NaN."""
        values = np.array([self._chosen(supports(label), source) for label in labels], dtype=float)
        self._top_of_file = np.fmax.reduce(values, initial=self._top_of_file)
        return values

    def end_file(self, source: str) -> None:
        top, least = self._top_of_file, self.minimum
        if 0 < top <= 1 < least or 0 < least < 1 < top:
            raise InputError(
                f"{source}: supports go up to {top:g}, so a minimum of {least:g} is in other "
                f"units; did you mean {least / 100 if least > 1 else least * 100:g}?"
            )
        self._top, self._top_of_file = max(top, self._top), -np.inf

    def finish(self) -> None:
        if self._top == -np.inf:
            which = f" number {self._field}" if self._field else "s"
            raise InputError(
                f"edges cannot be collapsed by support: the trees have no support{which}"
            )

    def _chosen(self, numbers: tuple[float, ...], source: str) -> float:
        if self._field:
            return numbers[self._field - 1] if len(numbers) >= self._field else np.nan
        if len(numbers) > 1 and (len(numbers) > 2 or not self.notes):
            example = "/".join(f"{number:g}" for number in numbers)
            if len(numbers) > 2:
                raise InputError(
                    f"{source}: edges have {len(numbers)} supports, as in {example}; say which to "
                    f"use with --support-field, from 1 to {len(numbers)}"
                )
            self.notes.append(
                f"edges have two supports, as in {example}; the last was used "
                "(--support-field 1 takes the first)"
            )
        return numbers[-1] if numbers else np.nan
