"""What a journal asks of a figure: its widths and type sizes, and a caption apart from it."""

from collections.abc import Iterable

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from splitweight.io.output import write_lines
from splitweight.io.text import PathLike
from splitweight.report.style import STYLE, save_figure

COLUMN, PAGE = 3.5, 7.2  # inches: 89 and 183 mm

JOURNAL: dict = STYLE | {
    "font.size": 7,
    "axes.titlesize": 7,
    "figure.titlesize": 8,
    "xtick.labelsize": 6,
    "ytick.labelsize": 6,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "lines.linewidth": 1,
    "lines.markersize": 3,
    "legend.frameon": False,
}


def captioned(figure: Figure, caption: str) -> Figure:
    """A caption is read as reStructuredText too, so a user's names go in ``double backticks``."""
    figure.set_label(caption)
    return figure


def shared_legend(figure: Figure, columns: int) -> None:
    """One legend under all panels, in place of their own."""
    entries: dict[str, Artist] = {}
    for ax in figure.axes:
        handles, labels = ax.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
        ax.legend_ = None
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=columns)


def save_with_caption(figure: Figure, paths: Iterable[PathLike]) -> None:
    """The last path gets the caption."""
    *pictures, caption = paths
    save_figure(figure, pictures)
    write_lines([str(figure.get_label())], caption)
