"""Numba's options and its cache, in one place.

Numba's own cache watches only a kernel's file, and reuses its file names when that changes. So
each version of a kernel gets a folder of its own, where no older code can be found.
tests/_compiled/test_jit.py holds each thing assumed of Numba here, and pyproject.toml caps it.
"""

import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock
from platformdirs import user_cache_path
from tqdm import tqdm

from splitweight._compiled.fingerprint import PACKAGE, fingerprint, source

_SHOWN_EVERY = 40  # functions, or about three seconds

# Kernels compile on first use, and a file that changes until then is not the code that runs.
for _path in PACKAGE.rglob("*.py"):
    source(_path)


def kernel(function: Callable[..., Any] | None = None, **options: Any) -> Any:
    """Compile a function and cache it on disk. Use as `@kernel` or `@kernel(fastmath=True)`."""
    if function is None:
        return partial(kernel, **options)
    # Vector types and wrapping integers exist only in compiled code, so it is never turned off.
    with _configured(DISABLE_JIT=0):
        dispatcher = numba.njit(nogil=True, error_model="numpy", **options)(function)
    load_or_compile = dispatcher.compile

    def load_or_compile_in_turn(signature: Any) -> Any:
        with global_compiler_lock, _configured(DISABLE_JIT=0):
            with suppress(OSError), ExitStack() as stack:  # a cache that fails only costs time
                folder = _cache_folder(function)
                folder.mkdir(parents=True, exist_ok=True)
                # Of many jobs that start at once, one compiles; the others wait and load that.
                stack.enter_context(FileLock(folder / "lock"))
                with _configured(CACHE_DIR=str(folder)):
                    dispatcher.enable_caching()
                return load_or_compile(signature)
            return load_or_compile(signature)

    dispatcher.compile = load_or_compile_in_turn
    return dispatcher


# For hot helpers that allocate nothing: skips reference counting of their array arguments.
inner_kernel = kernel(_nrt=False, forceinline=True)


class _Progress(event.Listener):
    def __init__(self) -> None:
        self._count = 0

    def on_start(self, _: event.Event) -> None:
        if self._count % _SHOWN_EVERY == 0:
            done = f": {self._count} functions so far" if self._count else ", once after an install"
            tqdm.write(f"Compiling{done}", sys.stderr)
        self._count += 1

    def on_end(self, _: event.Event) -> None:
        pass


def showing_compilation() -> AbstractContextManager[object]:
    """Tell on standard error of any kernels that are not yet in the cache."""
    return event.install_listener("numba:compile", _Progress())


def _cache_folder(function: Callable[..., Any]) -> Path:
    """It is the user's own, so that users of one install never meet each other's files."""
    path, named = Path(function.__code__.co_filename), os.environ.get("NUMBA_CACHE_DIR")
    root = Path(named, f"splitweight-{os.getuid()}") if named else user_cache_path("splitweight")
    behaviour = fingerprint(path, function.__name__)
    version = hashlib.sha256(f"{numba.__version__} {behaviour}".encode() + source(path))
    return root / f"{path.stem}.{function.__name__}-{version.hexdigest()[:16]}"


@contextmanager
def _configured(**settings: Any) -> Iterator[None]:
    """Change Numba's settings for our kernels alone."""
    config = vars(numba.config)
    before = {name: config[name] for name in settings}
    config.update(settings)
    try:
        yield
    finally:
        config.update(before)
