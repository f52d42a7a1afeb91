"""Reading and checking the study's config. Light on imports, as every job starts here."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from splitweight.analysis.options import Options
from splitweight.embed.scaling import SCALINGS
from splitweight.errors import InputError, unknown_name
from splitweight.io.names import parted
from splitweight.study.config_checks import (
    Config,
    at_key,
    check_dataset,
    check_experiment,
    check_inputs,
    check_method,
    check_names,
)
from splitweight.study.experiments.pairs.design import size_pairs
from splitweight.trees.options import ReadOptions

_SHIPPED = "shipped:"


def load_config(root: Path, given: Mapping[str, Any]) -> Config:
    """The config shipped under `root` with `given` merged in, checked and completed.

    Raises InputError naming the first key that is unknown or impossible.
    """
    shipped, schema = (
        yaml.load((root / name).read_text(encoding="utf-8"), yaml.CSafeLoader)
        for name in ("config/config.yaml", "workflow/schemas/config.schema.yaml")
    )
    # The round trip gives plain types, and parts the values that YAML anchors share.
    text = json.dumps(_merged(shipped, given), default=str)
    config = json.loads(text, parse_float=_number, parse_constant=str)
    _check_schema(config, Draft202012Validator(_with_library_choices(schema)))
    config = {"replace": False, "export": False} | config
    for section in ("experiments", "methods", "figures", "datasets"):
        config.setdefault(section, {})

    for name, experiment in config["experiments"].items():
        experiment["sample_sizes"] = size_pairs(
            experiment.get("sample_sizes", config["sample_sizes"])
        )
        check_experiment(f"experiments.{name}", experiment)
    for name, method in config["methods"].items():
        check_method(name, method)
    for name, dataset in config["datasets"].items():
        check_dataset(f"datasets.{name}", dataset)
        if "trees" not in dataset:
            continue
        paths = [dataset["trees"]] if isinstance(dataset["trees"], str) else dataset["trees"]
        dataset["trees"] = [
            str(root / "workflow/resources" / path.removeprefix(_SHIPPED))
            if path.startswith(_SHIPPED)
            else path
            for path in paths
        ]
    check_names(config, shipped)
    check_inputs(config)
    return config


def _number(text: str) -> float:
    """The schema takes 3.0 for an integer, so make it one."""
    return int(value) if (value := float(text)).is_integer() else value


def _merged(base: Any, given: Any) -> Any:
    """Mappings merge, anything else replaces, and null removes. `a.b: 1` is `a: {b: 1}`."""
    if not isinstance(given, Mapping):
        return None if given in ("null", "~") else given  # as `--config` passes it
    merged = dict(base) if isinstance(base, Mapping) else {}
    for dotted, value in given.items():
        key, _, rest = str(dotted).partition(".")
        merged[key] = _merged(merged.get(key), {rest: value} if rest else value)
    return {key: value for key, value in merged.items() if value is not None}


def _with_library_choices(schema: dict[str, Any]) -> dict[str, Any]:
    """The schema, with the options and scalings that the library declares."""
    datasets, methods = (
        schema["properties"][key]["additionalProperties"]["properties"]
        for key in ("datasets", "methods")
    )
    declared = Options.declared() | ReadOptions.declared()
    datasets |= {name: option.schema() for name, option in declared.items()}
    methods["scaling"] = {"enum": list(SCALINGS)}
    return schema


def _check_schema(config: Config, validator: Draft202012Validator) -> None:
    while errors := list(validator.iter_errors(config)):
        # A misspelt key also leaves the right one missing; the misspelling is the better clue.
        error = min(errors, key=lambda error: error.validator != "additionalProperties")
        if not _retype(config, error):
            with at_key(".".join(map(str, [*error.path, *_unknown_keys(error)[:1]]))):
                for key in _unknown_keys(error):
                    raise unknown_name("key", key, error.schema["properties"])
                raise InputError(error.message)


def _unknown_keys(error: ValidationError) -> list[str]:
    if error.validator != "additionalProperties":
        return []
    return [key for key in error.instance if key not in error.schema["properties"]]


def _retype(config: Config, error: ValidationError) -> bool:
    """Mend a type that `--config` cannot spell: nested values are text, and `run=a` is no list."""
    if error.validator != "type" or not error.path or isinstance(error.instance, list | dict):
        return False
    *parents, last = error.path
    holder: Any = config
    for key in parents:
        holder = holder[key]
    value = error.instance
    if error.validator_value == "array":
        is_names = isinstance(value, str) and "(" not in value
        holder[last] = parted(value) if is_names else [value]
    elif error.validator_value == "string" and type(value) is int:
        holder[last] = str(value)
    elif isinstance(value, str):
        with suppress(ValueError):
            holder[last] = json.loads(value.lower(), parse_float=_number, parse_constant=str)
    return type(holder[last]) is not type(value)
