"""The kinds of experiment that the workflow's shared rules serve.

A kind is a module `experiments/NAME.py`, a module `figures/NAME.py` and a section of the config.
Both functions of the first get `seed` and the section's keys:

- `score_replicate(replicate, ...)` yields rows of its `COLUMNS`, and `summarise(rows)` makes the
  table; or, for work without replicates, `tables(...)` gives it at once.
- `draw(table)`, in the second, gives the figure.

The table, the figure and the section are called NAME, unless the first module sets `TABLES`,
`FIGURES` or `SECTION`. With several, the functions give and take them in that order.
"""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

_HERE = Path(__file__).parent


class Kind(NamedTuple):
    name: str
    section: str
    tables: tuple[str, ...]
    figures: tuple[str, ...]
    is_replicated: bool

    def path(self, folder: str) -> Path:
        """Its module in `experiments` or `figures`."""
        return _HERE / folder / f"{self.name}.py"

    def module(self, folder: str) -> Any:
        return import_module(f"{__package__}.{folder}.{self.name}")


def _declared(path: Path) -> Kind:
    """Read from the source, since every job starts here and importing takes seconds."""
    body, name = ast.parse(path.read_bytes()).body, path.stem
    values = {ast.unparse(n.targets[0]): n.value for n in body if isinstance(n, ast.Assign)}
    declared: dict[str, Any] = {"SECTION": name, "TABLES": (name,), "FIGURES": (name,)}
    declared |= {key: ast.literal_eval(values[key]) for key in declared.keys() & values.keys()}
    section, tables, figures = declared.values()
    functions = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    return Kind(name, section, tables, figures, "score_replicate" in functions)


KINDS = {path.stem: _declared(path) for path in sorted(_HERE.glob("experiments/[!_]*.py"))}
