"""The library's declared options, as those of a command."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

import click

from splitweight.cli.output import check_output
from splitweight.io.options import Checked, Option
from splitweight.trees.options import ReadOptions, listed_taxa
from splitweight.trees.sources import input_files

if TYPE_CHECKING:
    from splitweight.trees.treeset import TreeSet

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

trees_argument = click.argument(
    "sources", metavar="TREES...", nargs=-1, required=True, type=click.Path()
)

threads_option = click.option(
    "--threads",
    type=click.IntRange(1, 64),
    metavar="N",
    help="By default, the cores that are free to use. The result does not depend on it.",
)


def options_of(declaring: type[Checked]) -> Decorator:
    """Give a command an option for each field."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for name, option in reversed(declaring.declared().items()):
            command = _as_click(name, option, getattr(declaring, name, None))(command)
        return command

    return decorate


def read_for(output: str, sources: tuple[str, ...], options: dict[str, Any]) -> "TreeSet":
    """The trees, unless the output would overwrite one of their files."""
    from splitweight.trees.read import read_trees

    reading = ReadOptions(**options)
    check_output(output, input_files(sources, reading))
    reading = replace(reading, taxa=listed_taxa(reading.taxa))
    return read_trees(sources, **asdict(reading), progress=True)


def _as_click(name: str, option: Option, default: Any) -> Decorator:
    flag = f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
    if option.kind is dict:
        settings: dict[str, Any] = {"multiple": True, "callback": _pairs, "metavar": "NAME=VALUE"}
        return click.option(flag.removesuffix("s"), name, help=option.help, **settings)
    if option.kind is bool:
        settings = {"is_flag": True}
    elif option.choices:
        settings = {"type": click.Choice(list(option.choices))}
    elif option.kind is int:
        settings = {"type": click.IntRange(min=int(option.low)), "metavar": "N"}
    elif option.kind is float:
        settings = {"type": click.FloatRange(min=option.low), "metavar": "X"}
    else:
        settings = {"metavar": "FILE|A,B,..."}
    shown = bool(default)
    return click.option(flag, help=option.help, default=default, show_default=shown, **settings)


def _pairs(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, Any]:
    parameters = {}
    for pair in given:
        name, equals, value = pair.partition("=")
        if not (name and equals):
            raise click.BadParameter(f"{pair!r} is not NAME=VALUE")
        try:
            parameters[name] = json.loads({"True": "true", "False": "false"}.get(value, value))
        except ValueError:
            parameters[name] = value
    return parameters
