"""`splitweight study`: the packaged workflow, without a checkout."""

import json
import os
import re
import sys
from argparse import ArgumentError, ArgumentParser
from pathlib import Path

import click
import yaml

from splitweight.errors import InputError
from splitweight.io.text import read_text

_PACKAGE = Path(__file__).parents[1]
# A wheel carries a copy of the workflow; an editable install lies in the checkout that has it.
WORKFLOW = _PACKAGE / "packaged" if (_PACKAGE / "packaged").is_dir() else _PACKAGE.parents[1]


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("directory", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.argument("options", metavar="[SNAKEMAKE OPTIONS]...", nargs=-1, type=click.UNPROCESSED)
def command(directory: Path, options: tuple[str, ...]) -> None:
    """Run the simulation study in DIR.

    DIR/config.yaml (or .yml), each --configfile and each --config are merged into the shipped
    config, in that order. Paths in them count from DIR. Other options after DIR go to Snakemake,
    which uses all cores unless told otherwise; `--profile slurm` and `--profile generic` name the
    shipped cluster profiles.

    \b
    splitweight study run1
    splitweight study run1 --config replicates=100 baobab.starts=50 --profile slurm
    """
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *arguments(directory, options)])


def arguments(directory: Path, options: tuple[str, ...]) -> list[str]:
    """Those for Snakemake, which would read only the last --config and the last --configfile."""
    parser = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="extend", default=[])
    parser.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    parser.add_argument("--profile", action="append", default=[])
    try:
        given, others = parser.parse_known_args(options)
    except ArgumentError as error:
        raise InputError(str(error)) from None
    own = [path for name in ("config.yaml", "config.yml") if (path := directory / name).is_file()]
    if len(own) > 1:
        raise InputError(f"{directory} has both config.yaml and config.yml; keep one")
    files = [str(path.resolve()) for path in map(Path, own + given.configfile) if _has_keys(path)]
    profiles = {path.name: str(path) for path in (WORKFLOW / "workflow/profiles").iterdir()}
    # On a cluster, --cores would cap the jobs at this machine's cores.
    is_local = not given.profile and not any(each.startswith("--executor") for each in others)
    return [
        *(["--configfile", *files] if files else []),
        *(["--config", *map(_setting, given.config)] if given.config else []),
        # The results' identities follow the code, and unlike its dates they ignore comments.
        *("--rerun-triggers", "mtime", "params", "input"),
        *(f"--profile={profiles.get(name, name)}" for name in given.profile),
        *("--snakefile", str(WORKFLOW / "Snakefile"), "--directory", str(directory)),
        *(["--cores", "all"] if is_local else []),
        "--rerun-incomplete",
        *others,
    ]


def _has_keys(path: Path) -> bool:
    """Refuse a config file that Snakemake would end in a traceback on."""
    if path.is_file() and not path.read_bytes().strip():
        return False
    try:
        keys = yaml.safe_load(read_text(path))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        raise InputError(f"{place}: this is not YAML: {getattr(error, 'problem', error)}") from None
    if not isinstance(keys, dict | None):
        raise InputError(f"{path}: expected lines such as `replicates: 10`")
    return bool(keys)


def _setting(pair: str) -> str:
    """Snakemake takes no dotted key, but does take the mapping that it stands for.

    >>> _setting("baobab.starts=5")
    'baobab={"starts": "5"}'
    """
    if not (found := re.fullmatch(r"(?s)([A-Za-z_]\w+)((?:\.[^.=]+)*)=(.*)", pair)):
        raise InputError(f"--config takes KEY=VALUE, with a key of the config, not {pair!r}")
    if not found[2]:
        return pair
    try:
        value = yaml.load(found[3], yaml.BaseLoader)
    except yaml.YAMLError:
        value = found[3]
    for key in reversed(found[2].split(".")[1:]):
        value = {key: value}
    return f"{found[1]}={json.dumps(value, ensure_ascii=False)}"
