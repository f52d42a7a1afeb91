"""What a result was made with."""

import platform
from importlib.metadata import version


def versions(*libraries: str) -> dict[str, str]:
    """Ours, Python's and those of these libraries."""
    own = {"splitweight": version("splitweight"), "python": platform.python_version()}
    return own | {name: version(name) for name in libraries}
