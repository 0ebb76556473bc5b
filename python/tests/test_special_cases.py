"""Zeros, infinities, NaNs and large whole numbers, as the array API standard has them."""

import itertools
import math
import operator

import argand
import numpy as np
import pytest
from common import assert_close, normal

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

EDGES = [sign * x for x in (0.0, 0.25, 0.5, 1.0, 2.0, 3.0, 7.5, 2000.0, math.inf) for sign in (1, -1)] + [
    math.nan
]
FLOATS = [np.float16, np.float32, np.float64]

#: NumPy gives the standard's value for these at every pair of edges.
UNARY = "abs acos acosh asin asinh atan atanh ceil cos cosh exp expm1 floor log log1p log2 log10 negative"
UNARY += " reciprocal round sin sinh sqrt square tan tanh trunc isfinite isinf isnan"
BINARY = "add subtract multiply divide floor_divide remainder fmod pow atan2 hypot"
BINARY += " equal not_equal less less_equal greater greater_equal"


def assert_same_edges(found, expected):
    """Each element must be close, with the same infinities, NaNs and signs of zero."""
    assert found.dtype == expected.dtype
    if expected.dtype == bool:
        return np.testing.assert_array_equal(found, expected)
    np.testing.assert_allclose(found, expected, rtol=4 * np.finfo(expected.dtype).eps)
    np.testing.assert_array_equal(np.signbit(found[expected == 0]), np.signbit(expected[expected == 0]))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", UNARY.split())
def test_a_function_of_one_edge(lib, name, dtype):
    x = np.array(EDGES, dtype)
    assert_same_edges(lib.host(getattr(argand, name)(lib.array(x))), getattr(np, name)(x))


@pytest.mark.parametrize("dtype", FLOATS)
@pytest.mark.parametrize("name", BINARY.split())
def test_a_function_of_two_edges(lib, name, dtype):
    x, y = (np.array(own, dtype) for own in zip(*itertools.product(EDGES, EDGES)))
    assert_same_edges(lib.host(getattr(argand, name)(lib.array(x), lib.array(y))), getattr(np, name)(x, y))


@pytest.mark.parametrize("power", [0.5, -0.5, 2, 2.0, -1, 0, 3, -3, 4, math.inf])
def test_a_power_that_is_a_number(lib, power):
    def of_c(x):
        try:
            return math.pow(x, power)
        except ValueError:
            is_odd = power % 2 == 1
            return math.nan if x else math.copysign(math.inf, x if is_odd else 1)

    assert_same_edges(lib.host(argand.pow(lib.array(EDGES), power)), np.array([of_c(x) for x in EDGES]))


def test_the_sign_of_a_complex_nan_is_all_nan(lib):
    found = lib.host(
        argand.sign(lib.array([complex(math.inf, math.nan), complex(math.nan, 0), complex(-0.0, 0)]))
    )
    assert np.isnan(found[:2].view(float)).all() and found[2] == 0


def test_whole_remainders_are_exact(lib):
    pairs = [
        (a * x, b * y)
        for x in (2**53 + 1, 2**63 - 1, 6)
        for y in (2, 7, 2**60)
        for a in (1, -1)
        for b in (1, -1)
    ]
    x, y = (lib.array(own, np.int64) for own in zip(*pairs))
    for function, exact in [
        (argand.fmod, lambda x, y: abs(x) % abs(y) * (1 if x > 0 else -1)),
        (argand.rem_euclid, lambda x, y: x % abs(y)),
        (argand.remainder, operator.mod),
        (argand.floor_divide, operator.floordiv),
    ]:
        expected = np.array([exact(*pair) for pair in pairs], np.int64)
        np.testing.assert_array_equal(lib.host(function(x, y)), expected, strict=True)


@pytest.mark.parametrize("signed", [np.int8, np.int64])
def test_signed_and_unsigned_numbers_compare_exactly(lib, signed):
    limits = np.iinfo(signed)
    lefts = [0, 1, 2**53, 2**53 + 1, 2**63 - 1, 2**63, 2**64 - 1]
    rights = [y for y in (limits.min, -1, 0, 1, 2**53, 2**53 + 1, limits.max) if y <= limits.max]
    x, y = lib.array(lefts, np.uint64), lib.array([[y] for y in rights], signed)
    names = ["equal", "not_equal", "less", "less_equal", "greater", "greater_equal"]
    for name, exact in zip(
        names, [operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge]
    ):
        assert lib.host(getattr(argand, name)(x, y)).tolist() == [
            [exact(a, b) for a in lefts] for b in rights
        ]
        assert lib.host(getattr(argand, name)(y, x)).tolist() == [
            [exact(b, a) for a in lefts] for b in rights
        ]


@pytest.mark.parametrize(
    "one, other, axis",
    [
        ((3, 3), (3,), 0),
        ((3,), (3, 3), 0),
        ((3, 3), (3,), -1),
        ((2, 3, 4), (2, 3), 1),
        ((5, 3, 4), (3, 1), -2),
    ],
)
def test_vecdot_picks_the_axis_before_it_broadcasts(lib, one, other, axis):
    x, y = normal(one), normal(other, seed=1)
    try:
        expected = np.vecdot(x, y, axis=axis)
    except ValueError:
        with pytest.raises(ValueError, match="does not fit"):
            argand.vecdot(lib.array(x), lib.array(y), axis=axis)
    else:
        assert_close(lib.host(argand.vecdot(lib.array(x), lib.array(y), axis=axis)), expected)


def test_vecdot_does_not_broadcast_its_own_axis(lib):
    with pytest.raises(ValueError, match="lengths 3 and 1"):
        argand.vecdot(lib.array(normal((2, 3))), lib.array(normal((2, 1))))


@pytest.mark.parametrize("dtype", [np.int8, np.uint8, np.int16, np.int32, np.uint32])
def test_narrow_whole_numbers_divide_as_pythons_do(lib, dtype):
    ends = np.iinfo(dtype)
    near = [own + k for own in (ends.min, ends.min // 3, 0, 7, ends.max // 3, ends.max) for k in range(-2, 3)]
    numbers = [own for own in near if ends.min <= own <= ends.max]
    pairs = [(x, y) for x in numbers for y in numbers if y]
    x, y = (lib.array(own, dtype) for own in zip(*pairs))
    for function, exact in [(argand.remainder, operator.mod), (argand.floor_divide, operator.floordiv)]:
        expected = np.array([exact(*pair) for pair in pairs]).astype(dtype)
        np.testing.assert_array_equal(lib.host(function(x, y)), expected, strict=True)
        # One divisor for all has a loop of its own.
        for divisor in filter(None, numbers):
            expected = np.array([exact(own, divisor) for own, _ in pairs]).astype(dtype)
            np.testing.assert_array_equal(lib.host(function(x, divisor)), expected, strict=True)
