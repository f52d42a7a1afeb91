"""Writing a file so that nothing is lost or left half written."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from xopen import xopen

from splitweight.errors import InputError
from splitweight.io.text import PathLike

PARTIAL = ".partial."


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path, with the same suffix, that becomes `path` if the block succeeds."""
    target = Path(path)
    if target.exists() and not target.is_file() and not target.is_dir():
        with errors_name(path, target):
            yield target  # a device or a pipe cannot be replaced
        return
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(PARTIAL + target.name)
    with errors_name(path, scratch):
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


@contextmanager
def errors_name(path: PathLike, scratch: Path) -> Iterator[None]:
    """Make a failed write name the user's `path`, and not its scratch copy or no file at all."""
    try:
        yield
    except OSError as error:
        failed = Path(error.filename or scratch)
        if failed.is_relative_to(scratch):
            error.strerror = error.strerror or str(error)
            error.filename, error.filename2 = str(path / failed.relative_to(scratch)), None
        raise


def write_bytes(pieces: Iterable[bytes], path: PathLike) -> None:
    """Write a file that appears only when whole, compressed if its suffix says so."""
    with atomic_path(path) as scratch, xopen(scratch, "wb", threads=0) as file:
        file.writelines(pieces)


def write_lines(lines: Iterable[str], path: PathLike) -> None:
    """Write a text file in the same way."""
    write_bytes(map(encoded_line, lines), path)


def encoded_line(line: str) -> bytes:
    # A tree named after its file may hold bytes that are not text.
    return f"{line}\n".encode(errors="backslashreplace")


def protect_inputs(inputs: Iterable[PathLike], outputs: Iterable[PathLike]) -> None:
    """Refuse if an output is, by any name or link, one of the inputs."""
    existing = [Path(output) for output in outputs if Path(output).is_file()]
    for source in map(Path, inputs):
        for output in existing:
            if source.is_file() and source.samefile(output):
                raise InputError(f"{output}: this output would overwrite the input {source}")
