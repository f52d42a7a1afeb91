"""The look that all figures share, and how they are written."""

from collections.abc import Iterable

import matplotlib as mpl
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from splitweight.io.output import atomic_path
from splitweight.io.text import PathLike

# Users' names are text, never formulas. Draw inside `with matplotlib.rc_context(STYLE)`.
STYLE: dict = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,
    "savefig.dpi": 300,
}


def save_figure(figure: Figure, paths: Iterable[PathLike]) -> None:
    """Write a figure to each path, in the format of its suffix, without a time stamp."""
    for path in paths:
        with atomic_path(path) as scratch, mpl.rc_context(STYLE):
            undated = {"CreationDate": None} if scratch.suffix == ".pdf" else None
            figure.savefig(scratch, metadata=undated)


def save_pages(pages: Iterable[Figure], path: PathLike) -> None:
    with atomic_path(path) as scratch, PdfPages(scratch, metadata={"CreationDate": None}) as file:
        for page in pages:
            file.savefig(page)
