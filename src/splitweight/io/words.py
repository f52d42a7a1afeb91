"""Small pieces of the sentences that users read."""

from collections.abc import Sequence


def counted(n: int, noun: str = "tree") -> str:
    """A number with its noun.

    >>> counted(1), counted(1200)
    ('1 tree', '1,200 trees')
    """
    return f"{n:,} {noun}{'' if n == 1 else 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """The first few of some names.

    >>> listed("abc", 2)
    'a, b, ...'
    """
    return ", ".join(names[:most]) + (", ..." if len(names) > most else "")


def shortened(text: str) -> str:
    """A piece of a file, quoted for a message."""
    text = text.strip()
    return repr(text if len(text) <= 40 else text[:37] + "...")


def p_equals(p_value: float) -> str:
    """
    >>> p_equals(0.0234), p_equals(1e-9)
    ('p = 0.023', 'p < 0.001')
    """
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
