"""Options declared once, as fields: the API checks them, and the command and the config follow."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from splitweight.errors import InputError, unknown_name

_JSON_TYPES = {int: "integer", float: "number", bool: "boolean", str: "string", dict: "object"}


@dataclass(frozen=True)
class Option:
    """What values an option takes, and what it does."""

    kind: type
    help: str
    low: float = 0
    high: float = 1e12
    choices: Collection[str] = ()

    def checked(self, name: str, value: Any) -> Any:
        if self.choices and value not in self.choices:
            raise unknown_name(name, value, self.choices)
        if self.kind not in (int, float):
            return value
        is_whole = isinstance(value, Integral) or (isinstance(value, Real) and value % 1 == 0)
        fits = is_whole or (self.kind is float and isinstance(value, Real))
        if not fits or not self.low <= value <= self.high:
            number = "a whole number" if self.kind is int else "a number"
            limits = f"from {self.low}" + (f" to {self.high}" if self.high < 1e12 else "")
            raise InputError(f"{name} must be {number} {limits}, not {value!r}")
        return int(value) if is_whole else float(value)

    def schema(self) -> dict[str, Any]:
        if self.choices:
            return {"enum": list(self.choices)}
        if self.kind is list:
            return {"type": ["string", "array"], "minItems": 1, "items": {"type": "string"}}
        return {"type": _JSON_TYPES[self.kind], "minimum": self.low, "maximum": self.high}


def option(default: Any, kind: type, help: str, **limits: Any) -> Any:
    """A field of a dataclass of `Checked` options."""
    metadata = {"option": Option(kind, help, **limits)}
    if kind is dict:
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Checked:
    """Options that are checked as they are made. None stands for a default of None."""

    def __post_init__(self) -> None:
        for each in fields(self):
            if (value := getattr(self, each.name)) is not None or each.default is not None:
                checked = each.metadata["option"].checked(each.name, value)
                object.__setattr__(self, each.name, checked)

    @classmethod
    def declared(cls) -> dict[str, Option]:
        return {each.name: each.metadata["option"] for each in fields(cls)}
