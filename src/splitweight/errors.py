"""What a user is told when their input is at fault."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Input that cannot be used. The message names the file, the place and the cause."""


class InputWarning(UserWarning):
    """Input that was usable, but not quite as written."""


def note(message: str) -> None:
    """Warn of such input, pointing at the caller of the function that found it."""
    warnings.warn(message, InputWarning, stacklevel=3)


@contextmanager
def errors_at(place: object) -> Iterator[None]:
    """Begin any InputError of the block with this place."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def unknown_name(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices.

    >>> print(unknown_name("metric", "fr", ["rf", "kf"]))
    unknown metric 'fr'; choose from rf, kf
    """
    choices = list(choices)
    close = get_close_matches(str(name), choices, n=1)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    listed = ", ".join(choices[:30]) + (", ..." if len(choices) > 30 else "")
    return InputError(f"unknown {kind} {name!r}{hint}; choose from {listed}")
