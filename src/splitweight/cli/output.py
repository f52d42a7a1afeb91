"""Where a command's one result goes."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click
from tqdm import tqdm

from splitweight.io.output import errors_name, protect_inputs, write_bytes


def output_option(help_text: str) -> Callable[..., Any]:
    path = click.Path(dir_okay=False, allow_dash=True)
    return click.option("-o", "--output", type=path, default="-", help=help_text)


def check_output(output: str, inputs: Iterable[Path]) -> None:
    """Refuse an output that is an input, also one that arrives on standard input."""
    if output != "-":
        protect_inputs(
            [Path("/dev/stdin") if path == Path("-") else path for path in inputs], [output]
        )


def write_output(pieces: Iterable[bytes], output: str) -> None:
    """Write to standard output, or to a file that appears only when whole, compressed by suffix."""
    is_shown = output == "-" and sys.stdout.isatty()
    bar = tqdm(desc="Writing", unit="B", unit_scale=True, delay=2, leave=False, disable=is_shown)

    def counted(piece: bytes) -> bytes:
        bar.update(len(piece))
        return piece

    with bar:
        if output != "-":
            return write_bytes(map(counted, pieces), output)
        with errors_name("standard output", Path("-")):
            sys.stdout.buffer.writelines(map(counted, pieces))
            sys.stdout.buffer.flush()
