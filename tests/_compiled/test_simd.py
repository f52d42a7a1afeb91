import os
import subprocess
import sys

import numpy as np
import pytest

from splitweight._compiled import simd
from splitweight._compiled.jit import kernel
from splitweight._compiled.simd import fill, lane, load, store

RNG = np.random.default_rng(1)


@kernel
def on_floats(x, y, out):
    a, b = load(x, 1, 16), load(y, 1, 16)  # not aligned
    for row, lanes in enumerate(
        (
            a + b,
            1.5 - a,
            a * b,
            a / b,
            simd.sqrt(a * a),
            simd.minimum(a, b),
            simd.maximum(a, 0.5),
            simd.where(a < b, a, 2.0),
            fill(x[0], 16),
        )
    ):
        store(out, 16 * row, lanes)
    masks = simd.bits(a <= b), simd.bits(a == b), simd.bits(a != b), simd.bits(a > b)
    return masks, simd.least(a), simd.greatest(a), simd.total(a), lane(a, 5)


@kernel
def on_words(x, y, out):
    a, b = load(x, 0, 8), load(y, 0, 8)
    each = (a + b, a & b, a | 5, a << 3, a >> 60, simd.count_bits(a), simd.transpose_bytes(a))
    for row, lanes in enumerate(each):
        store(out, 8 * row, lanes)
    return simd.total(a), simd.count_bits(x[0]), simd.first_bit(40)


@kernel
def through_halves(x, out):
    halves = simd.aligned_zeros(32, np.uint16)
    rounded = [simd.store_half(halves, 0, 32, i, x[i]) for i in range(32)]
    store(out, 0, simd.load_halves(halves, 0, 32))
    return rounded, halves.ctypes.data % 64


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_floats_as_in_numpy(dtype):
    x, y = RNG.normal(size=(2, 17)).astype(dtype)
    y[3] = x[3]
    masks, *folded = on_floats(x, y, out := np.empty((9, 16), dtype))
    a, b = x[1:], y[1:]
    expected = [a + b, 1.5 - a, a * b, a / b, np.sqrt(a * a), np.minimum(a, b), np.maximum(a, 0.5)]
    np.testing.assert_array_equal(out, [*expected, np.where(a < b, a, 2), np.full(16, x[0])])
    assert list(masks) == [mask @ (1 << np.arange(16)) for mask in (a <= b, a == b, a != b, a > b)]
    assert folded == pytest.approx([a.min(), a.max(), a.sum(), a[5]], rel=1e-5)


def test_words_as_in_numpy():
    a, b = RNG.integers(2**64, size=(2, 8), dtype=np.uint64)
    scalars = on_words(a, b, out := np.empty((7, 8), np.uint64))
    turned = a.view(np.uint8).reshape(8, 8).T.copy().view(np.uint64).ravel()
    np.testing.assert_array_equal(
        out, [a + b, a & b, a | 5, a << 3, a >> 60, np.bitwise_count(a), turned]
    )
    assert scalars == (a.sum(), int(a[0]).bit_count(), 3)


def test_halves_keep_eight_bits():
    x = RNG.normal(size=32)
    rounded, misalignment = through_halves(x, out := np.empty(32, np.float32))
    np.testing.assert_array_equal(out, rounded)
    np.testing.assert_allclose(out, x, rtol=2**-8)
    assert misalignment == 0


def test_on_a_processor_without_wide_vectors():
    env = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "not processor"]
    assert "4 passed" in subprocess.run(command, env=env, capture_output=True, text=True).stdout
