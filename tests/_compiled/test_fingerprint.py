import pytest

from splitweight._compiled import fingerprint as module

FILES = {
    "job.py": """
from splitweight.maths import area
print(area(2))
""",
    "maths.py": '''
"""Shapes."""
import math
from splitweight import units
POWERS = [1, 1]
POWERS[1] = 2

def area(radius: float) -> float:
    """Of a circle."""
    from splitweight.late import rounded
    return rounded(math.pi * radius ** POWERS[1] * units.SCALE)  # the usual formula

def unused():
    return 7
''',
    "units.py": "SCALE = 10",
    "late.py": "def rounded(x, digits=3):\n    return round(x, digits)",
}


def fingerprint_with(folder, monkeypatch, old="", new=""):
    (package := folder / "splitweight").mkdir(parents=True)
    monkeypatch.setattr(module, "PACKAGE", package)
    assert any(old in text for text in FILES.values())
    for name, text in FILES.items():
        (package / name).write_text(text.replace(old, new))
    return module.fingerprint(package / "job.py")


@pytest.mark.parametrize(
    ("old", "new", "changes"),
    [
        ("the usual formula", "a comment", False),
        ('"""Of a circle."""', "", False),
        ("Shapes.", "Round shapes.", False),
        ("(radius: float) -> float", "(\n    radius: int,\n)", False),
        ("return 7", "return 8", False),
        ("import math", "import os, math", False),
        ("area(2)", "area(3)", True),
        ("math.pi *", "math.pi /", True),
        ("POWERS[1] = 2", "POWERS[1] = 3", True),
        ("SCALE = 10", "SCALE = 10.0", True),
        ("digits=3", "digits=4", True),
        ("import math", "import cmath as math", True),
    ],
)
def test_a_fingerprint_changes_with_behaviour_alone(tmp_path, monkeypatch, old, new, changes):
    before = fingerprint_with(tmp_path / "before", monkeypatch)
    assert (fingerprint_with(tmp_path / "after", monkeypatch, old, new) != before) == changes
