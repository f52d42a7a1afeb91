"""What every job of the workflow needs: its settings, a log, progress and temporary streams."""

import json
import pickle
import resource
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from splitweight.errors import InputError
from splitweight.io.output import atomic_path
from splitweight.io.text import PathLike

_PROGRESS_SECONDS = 60


def _quiet_on_ctrl_c(kind: type[BaseException], *details: Any) -> None:
    if kind is not KeyboardInterrupt:
        sys.__excepthook__(kind, *details)


sys.excepthook = _quiet_on_ctrl_c  # scripts import this module before the slow ones


@contextmanager
def job(log: PathLike, settings: str = "{}") -> Iterator[dict[str, Any]]:
    """Yield the settings, given as JSON, and log the job's cost or its fault."""
    starting = time.process_time()
    compiling: list[float] = []
    Path(log).write_text("")
    # Appended, as a user's method writes here too.
    with Path(log).open("a", encoding="utf-8", buffering=1) as file:
        print(f"settings: {settings}", file=file)

        def show_note(message: Warning | str, *_: Any, **__: Any) -> None:
            for stream in file, sys.stderr:
                print(f"Note: {message}", file=stream)

        warnings.showwarning = show_note
        try:
            with _compile_timer(compiling.append):
                yield json.loads(settings)
        except (InputError, OSError) as error:
            print(f"Error: {error}", file=file)
            sys.exit(f"Error: {error}")
        except Exception:
            traceback.print_exc(file=file)
            raise
        usage = resource.getrusage(resource.RUSAGE_SELF)
        cost = {
            "cpu_seconds": time.process_time(),
            "import_seconds": starting,
            "compile_seconds": sum(compiling),
            "peak_mb": usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3),
        }
        print(
            f"cost: {json.dumps({key: round(value, 2) for key, value in cost.items()})}", file=file
        )


def _compile_timer(record: Callable[[float], None]) -> AbstractContextManager[Any]:
    """Times the compiling and loading of kernels, in a job that has imported Numba."""
    events = sys.modules.get("numba.core.event")
    return events.install_timer("numba:compiler_lock", record) if events else nullcontext()


def report_progress(name: str) -> Callable[[str], None]:
    """A function that prints a line about a long job, at most once a minute."""
    last = time.monotonic()

    def report(place: str) -> None:
        nonlocal last
        if time.monotonic() - last > _PROGRESS_SECONDS:
            print(f"{name}: {place}", file=sys.stderr)
            last = time.monotonic()

    return report


def write_stream(items: Iterable[Any], path: PathLike) -> None:
    """Write items one by one, so that a block of replicates is never in memory at once."""
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        for item in items:
            pickle.dump(item, file, protocol=5)


def read_stream(path: PathLike) -> Iterator[Any]:
    """The items of a file from `write_stream`."""
    with Path(path).open("rb") as file:
        while file.peek(1):
            yield pickle.load(file)


def paired(made: Any, places: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    """One thing or a tuple of them, each with its place."""
    return zip(made if isinstance(made, tuple) else [made], places, strict=True)
