"""What docs/architecture.md says of the source."""

import ast
import inspect
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from sklearn.utils.estimator_checks import check_estimator

import splitweight
from splitweight.analysis.options import Options
from splitweight.clusterers.methods import METHODS
from splitweight.trees.options import ReadOptions

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "src/splitweight"
LAYERS = [
    "errors",
    "_compiled",
    "io",
    "trees",
    "simulate",
    "embed",
    "clusterers",
    "partition",
    "analysis",
    "report",
    "study",
    "cli",
]
MODULES = {
    path.relative_to(PACKAGE): list(ast.walk(ast.parse(path.read_bytes())))
    for path in sorted(PACKAGE.rglob("*.py"))
}


def layers_imported(nodes):
    modules = (node.module.split(".") for node in nodes if isinstance(node, ast.ImportFrom))
    return {parts[1] for parts in modules if parts[0] == "splitweight" and parts[1:]}


def test_a_package_imports_only_those_above_it():
    for path, nodes in MODULES.items():
        if (layer := path.parts[0].removesuffix(".py")) != "__init__":
            allowed = LAYERS[: LAYERS.index(layer) + 1]
            if layer == "clusterers":  # it knows only matrices
                allowed = ["errors", "_compiled", "clusterers"]
            assert layers_imported(nodes) <= set(allowed), path


def test_imports_are_of_the_kind_that_fingerprints_follow():
    by_name = set()
    for path, nodes in MODULES.items():
        for node in nodes:
            if isinstance(node, ast.Import):
                assert not any(each.name.startswith("splitweight") for each in node.names), path
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, path
                assert node.module != "splitweight" or node.names[0].name == "__version__", path
            if isinstance(node, ast.Name) and node.id in ("import_module", "__import__"):
                by_name.add(path.as_posix())
    # No result comes from the first; the plan takes the fingerprints of the others' modules.
    assert by_name == {"cli/main.py", "study/kinds.py", "study/methods/calling.py"}


@pytest.mark.parametrize(
    ("function", "options"), [("cluster_trees", Options), ("read_trees", ReadOptions)]
)
def test_the_api_and_the_docs_have_the_declared_options(function, options):
    parameters = inspect.signature(getattr(splitweight, function)).parameters
    defaults = {name: each.default for name, each in list(parameters.items())[1:-1]}
    for data in "outgroup", "loci", "species", "threads":  # no options of the method
        assert not defaults.pop(data, None)
    assert defaults == {name: None if v == {} else v for name, v in asdict(options()).items()}
    manual = (ROOT / "docs/clustering.md").read_text()
    for name in defaults:
        assert re.search(rf"\| `--?{name.replace('_', '-').removesuffix('s')}", manual), name


def test_the_docs_have_every_method_and_public_name():
    methods, api = ((ROOT / f"docs/{page}.md").read_text() for page in ("method", "api"))
    assert [name for name in METHODS if f"`{name}`" not in methods] == []
    assert [name for name in splitweight.__all__ if f"`{name}" not in api] == []


def test_public_names_are_typed_and_load_late(tmp_path):
    code = "import splitweight as sw, sys; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
    code = "import splitweight as sw; reveal_type(sw.cluster_trees(sw.read_trees('x')).k)"
    (tmp_path / "use.py").write_text(code)
    command = [sys.executable, "-m", "mypy", tmp_path / "use.py"]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert re.search(r'Revealed type is "(builtins\.)?int"', checked.stdout)


def test_the_recommended_scaling_is_a_transformer():
    checks = check_estimator(splitweight.RelativeScaler(), on_fail=None)
    assert [check["check_name"] for check in checks if check["status"] == "failed"] == []
