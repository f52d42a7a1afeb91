"""The histories along a genome, or along the input: what the page and the PDF both draw."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitweight.analysis.result import ClusterResult
from splitweight.report.views import MOST_DRAWN, color_of
from splitweight.report.wording import history_title, pairing

MOVE_COLOR, TOPOLOGY_COLOR = "#c2410c", "#5b6770"
_LONGEST_NEWICK = 70


class Track(NamedTuple):
    title: str
    about: str
    color: str
    values: NDArray[np.float64]


class Axis(NamedTuple):
    """The chromosomes end to end, each from its first locus to its last.

    Attributes
    ----------
    place, span : each locus's middle on the axis, and the usual width of one
    chromosomes : each one's name, its first position, and its two ends on the axis
    """

    place: NDArray[np.float64]
    span: float
    chromosomes: list[tuple[str, float, float, float]]


def tracks(result: ClusterResult) -> list[Track]:
    """The moves, the largest clusters and the commonest topologies."""
    found = [
        Track(f"Move {move.move}", pairing(move), MOVE_COLOR, result.histories[f"move_{move.move}"])
        for move in result.moves
    ]
    for k in range(1, min(result.k, MOST_DRAWN) + 1) if result.k > 1 else ():
        found.append(Track(f"Cluster {k}", "", color_of(k), result.histories[f"cluster_{k}"]))
    for name, values in result.histories.items():
        if name.startswith("("):
            about = name if len(name) <= _LONGEST_NEWICK else ""
            found.append(Track(history_title(result, name), about, TOPOLOGY_COLOR, values))
    return found


def axis_of(result: ClusterResult) -> Axis:
    if (positions := result.loci.positions) is None:
        n = len(result.labels)
        return Axis(np.arange(1, n + 1, dtype=float), 1, [("the input", 0.5, 0.5, n + 0.5)])
    first, last = np.full((2, len(positions.chromosomes)), [[np.inf], [0]])
    np.minimum.at(first, positions.chromosome, positions.start)
    np.maximum.at(last, positions.chromosome, positions.end)
    ends = np.append(0, np.cumsum(last - first)) + first[0]
    place = (positions.start + positions.end) / 2 + (ends[:-1] - first)[positions.chromosome]
    parts = zip(
        positions.chromosomes, first.tolist(), ends[:-1].tolist(), ends[1:].tolist(), strict=True
    )
    return Axis(place, float(np.median(positions.end - positions.start)), list(parts))
