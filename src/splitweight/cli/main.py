"""The `splitweight` command."""

import signal
import sys
import threading
import warnings
from importlib import import_module
from typing import Any

import click

from splitweight import __version__
from splitweight.errors import InputError

COMMANDS = ["cluster", "embed", "distances", "simulate", "partition-test", "study"]


class Commands(click.Group):
    """Loads only the command that was asked for, and turns faults into one message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return import_module(f"splitweight.cli.{cmd_name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        if threading.current_thread() is threading.main_thread():
            for number in signal.SIGTERM, signal.SIGHUP:
                if signal.getsignal(number) is signal.SIG_DFL:  # not under nohup
                    signal.signal(number, _exit_cleanly)
        with warnings.catch_warnings():
            warnings.showwarning = _show_note
            try:
                return super().invoke(ctx)
            except BrokenPipeError:
                raise  # click ends quietly, as `| head` expects
            except OSError as error:
                place = f"{error.filename}: " if error.filename else ""
                raise click.ClickException(f"{place}{error.strerror or error}") from error
            except InputError as error:
                raise click.ClickException(str(error)) from error


def _exit_cleanly(number: int, _: object) -> None:
    """As an exception, so that half-written files are removed on the way out."""
    sys.exit(128 + number)


def _show_note(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"Note: {message}", err=True)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Cluster gene trees by their split weights, and test how well that works."""
