import numpy as np
import pytest

from splitweight.io.decimals import spell_numbers
from splitweight.trees.read import parse_trees

RNG = np.random.default_rng(1)
VALUES = [*RNG.random(5000).tolist(), *(10 ** RNG.uniform(-80, 80, 5000)).tolist()]


def spelled(values):
    return spell_numbers(np.array(values, dtype=float))[0].tobytes().decode().split()


@pytest.mark.parametrize("form", ["", ".3f", ".10f", ".20f", ".6e", ".16E", ".30g"])
def test_lengths_are_read_as_python_reads_them(form):
    numbers = [f"{value:{form}}" for value in VALUES]
    trees = parse_trees("".join(f"(a:{number});" for number in numbers))
    assert trees.length[::2].tolist() == [float(number) for number in numbers]


def test_numbers_read_back_exactly():
    powers = 10.0 ** np.arange(-200, 200)
    values = [*VALUES, *powers, *np.nextafter(powers, 0), *-np.nextafter(powers, np.inf)]
    assert [float(number) for number in spelled(values)] == values


def test_numbers_are_short():
    numbers = ["0", "12", "0.1", "-2.5", "0.0007", "0.00001", "1.5e-7", "1e20", "1000000000000000"]
    assert spelled([*map(float, numbers), np.nan]) == [*numbers, "NA"]
