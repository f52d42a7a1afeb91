"""Between floats and decimals (`digits * 10**exponent`, or text), whole arrays at a time.

Products are carried in two floats (106 bits), so results round as Python's `float` does unless a
decimal is within 1e-30 of halfway between two floats.
"""

from fractions import Fraction
from typing import Any

import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from splitweight._compiled.jit import inner_kernel, kernel
from splitweight.io.tokens import Text

ABSENT = np.iinfo(np.int32).min  # the exponent of a number that was not given
ZERO, NINE, POINT, PLUS, MINUS, SMALL_E, CAPITAL_E = b"09.+-eE"

_TAB, _N, _A = b"\tNA"
_LONGEST = 28  # bytes in a number and its tab
_REACH = 290
_EXACT = [Fraction(10) ** power for power in range(-_REACH, _REACH + 1)]
_HIGH = np.array([float(power) for power in _EXACT])
_LOW = np.array([float(power - Fraction(float(power))) for power in _EXACT])


@kernel
def to_floats(digits: NDArray[np.int64], exponent: NDArray[np.int32]) -> NDArray[np.float64]:
    """The nearest floats; NaN where absent."""
    values = np.empty(len(digits))
    for i in range(len(digits)):
        values[i] = np.nan if exponent[i] == ABSENT else _to_float(digits[i], exponent[i])
    return values


@kernel
def spell_numbers(values: NDArray[np.float64]) -> tuple[Text, NDArray[np.int64]]:
    """Numbers as text that reads back the same, each followed by a tab, and where each starts.

    NaN is written NA.
    """
    text = np.empty(_LONGEST * len(values), np.uint8)
    starts = np.zeros(len(values) + 1, np.int64)
    at = 0
    for i, value in enumerate(values):
        if not np.isfinite(value):
            text[at], text[at + 1] = _N, _A
            at += 2
        elif 0 <= value < 1e15 and value == np.floor(value):
            at = _fixed(text, at, int(value), 0)
        else:
            if value < 0:
                text[at] = MINUS
                at += 1
            digits, exponent = _to_decimal(abs(value))
            at = _number(text, at, digits, exponent)
        text[at] = _TAB
        at += 1
        starts[i + 1] = at
    return text[:at], starts


@inner_kernel
def _to_decimal(value: float) -> tuple[int, int]:
    """A short decimal that reads back as this positive float; 0 below 1e-270."""
    if value < 1e-270:
        return 0, 0
    magnitude = int(np.floor(np.log10(value)))
    digits = exponent = 0
    for places in range(15, 19):
        exponent = min(magnitude + 1 - places, _REACH)
        high, low = _times_power(value, 0.0, -exponent)
        digits = int(high) + int(np.rint(high - np.trunc(high) + low))
        if _to_float(digits, exponent) == value:
            break
    while digits % 10 == 0:
        digits //= 10
        exponent += 1
    return digits, exponent


@inner_kernel
def _to_float(digits: int, exponent: int) -> float:
    if exponent < -_REACH:
        return 0.0
    rounded = float(digits)
    high, low = _times_power(rounded, float(digits - int(rounded)), min(exponent, _REACH))
    return high + low


@inner_kernel
def _times_power(high: float, low: float, power: int) -> tuple[float, float]:
    """`(high + low) * 10**power` as a float and what its rounding lost."""
    ten_high, ten_low = _HIGH[power + _REACH], _LOW[power + _REACH]
    product = high * ten_high
    lost: float = _multiply_add(high, ten_high, -product)  # type: ignore[call-arg]
    return product, lost + (high * ten_low + low * ten_high)


@intrinsic
def _multiply_add(_context: Any, a: Any, b: Any, c: Any) -> Any:
    """`a * b + c`, rounded once."""
    return a(a, b, c), lambda _context, builder, _signature, arguments: builder.fma(*arguments)


@inner_kernel
def _number(text: Text, at: int, digits: int, exponent: int) -> int:
    """Write `digits * 10**exponent`, with an exponent only if very small or large."""
    magnitude = _width(digits) - 1 + exponent
    if -5 <= magnitude < 16:
        return _fixed(text, at, digits * 10 ** max(exponent, 0), max(-exponent, 0))
    at = _fixed(text, at, digits, magnitude - exponent)
    text[at], text[at + 1] = SMALL_E, MINUS
    return _fixed(text, at + 1 + (magnitude < 0), abs(magnitude), 0)


@inner_kernel
def _fixed(text: Text, at: int, digits: int, decimals: int) -> int:
    """Write digits with a point before the last `decimals` of them."""
    end = at + max(_width(digits), decimals + 1) + (decimals > 0)
    rest = np.uint64(digits)
    for place in range(end - 1, at - 1, -1):
        if decimals > 0 and place == end - 1 - decimals:
            text[np.uint64(place)] = POINT
        else:
            text[np.uint64(place)] = np.uint64(ZERO) + rest % np.uint64(10)
            rest //= np.uint64(10)
    return end


@inner_kernel
def _width(digits: int) -> int:
    width, bound = 1, 10
    while width < 19 and digits >= bound:
        width, bound = width + 1, bound * 10
    return width
