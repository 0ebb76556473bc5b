"""Values against mpmath and NumPy, and types against the array API standard."""

import itertools
from fractions import Fraction

import argand
import mpmath
import numpy as np
import pytest
from argand._functions import FUNCTIONS
from common import COMPLEX, REAL, assert_close, assert_same_bits, normal
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

mpmath.mp.prec = 300

BY_MPMATH = {
    **{name: getattr(mpmath, name) for name in ["sqrt", "cbrt", "exp", "expm1", "log", "log1p", "log10"]},
    **{
        a + name + h: getattr(mpmath, a + name + h)
        for a in ["", "a"]
        for name in ["sin", "cos", "tan"]
        for h in ["", "h"]
    },
    "exp2": lambda z: mpmath.power(2, z),
    "exp10": lambda z: mpmath.power(10, z),
    "log2": lambda z: mpmath.log(z, 2),
    "rsqrt": lambda z: 1 / mpmath.sqrt(z),
    "reciprocal": lambda z: 1 / z,
    "abs": abs,
    "angle": mpmath.arg,
    "sign": mpmath.sign,
}
PARTS = st.floats(2**-20, 8, width=32) | st.floats(-8, -(2**-20), width=32)


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("name", BY_MPMATH)
@given(re=PARTS, im=PARTS)
def test_a_complex_function_is_within_4_ulp(name, dtype, re, im):
    found, exact = (
        getattr(argand, name)(np.array([complex(re, im)], dtype))[0],
        BY_MPMATH[name](mpmath.mpc(re, im)),
    )
    assert abs(mpmath.mpc(complex(found)) - exact) <= 4 * float(np.finfo(dtype).eps) * abs(exact)


def plain(z):
    return np.abs(z.real) + np.abs(z.imag)


ANY_FLOAT = {
    **{
        name: getattr(np, name)
        for name in ["add", "subtract", "multiply", "divide", "pow", "equal", "not_equal"]
    },
    **{
        name: getattr(np, name)
        for name in ["negative", "positive", "square", "conj", "real", "imag", "round"]
    },
    **{name: getattr(np, name) for name in ["isnan", "isinf", "isfinite", "zeros_like", "ones_like"]},
    **{name: getattr(np, name) for name in BY_MPMATH if hasattr(np, name) and name != "cbrt"},
    "norm_sqr": lambda z: np.abs(z) ** 2,
    "mul_conj": lambda x, y: x.conj() * y,
    "div_or_zero": np.divide,
    "scale": np.multiply,
    "axpy": lambda a, x, y: a * x + y,
    "mul_add": lambda x, y, z: x * y + z,
    "axpby": lambda a, b, x, y: a * x + b * y,
    "axpbypcz": lambda a, b, c, x, y, z: a * x + b * y + c * z,
    "mult": lambda a, x, y: a * x * y,
    "dotc": np.vdot,
    "dotu": np.dot,
    "nrm2": np.linalg.norm,
    "asum": lambda z: plain(z).sum(),
    "iamax": lambda z: plain(z).argmax(),
    "peak": lambda z: (np.abs(z).argmax(), np.abs(z).max()),
    "vecdot": np.vecdot,
    "vector_norm": np.linalg.vector_norm,
}
ONLY_REAL = {
    **{name: getattr(np, name) for name in ["floor", "ceil", "trunc", "atan2", "hypot", "fmod", "cbrt"]},
    **{name: getattr(np, name) for name in ["remainder", "floor_divide", "maximum", "minimum", "clip"]},
    **{name: getattr(np, name) for name in ["less", "less_equal", "greater", "greater_equal"]},
    "rem_euclid": lambda x, y: x % np.abs(y),
    "exp10": lambda x: 10**x,
    "rsqrt": lambda x: x**-0.5,
    "complex": lambda re, im: re + 1j * im,
    "cis": lambda t: np.exp(1j * t),
    "from_polar": lambda r, t: r * np.exp(1j * t),
}
ONLY_COMPLEX = {"mul_accurate": np.multiply, "to_polar": lambda z: (np.abs(z), np.angle(z))}
CASES = [(ANY_FLOAT, COMPLEX + REAL), (ONLY_REAL, REAL), (ONLY_COMPLEX, COMPLEX)]


def operands_of(name, dtype):
    count = argand_arity(name)
    return [normal(37, dtype, seed) for seed in range(count)]


def argand_arity(name):
    parameters = getattr(argand, name).__signature__.parameters.values()
    return 3 if name == "clip" else sum(own.kind == own.POSITIONAL_ONLY for own in parameters)


@pytest.mark.parametrize(
    "name, reference, dtype",
    [
        pytest.param(*case, dtype, id=f"{case[0]}-{dtype.__name__}")
        for table, types in CASES
        for case in table.items()
        for dtype in types
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_function_agrees_with_numpy_and_has_one_set_of_bits(lib, name, reference, dtype):
    function, operands = getattr(argand, name), operands_of(name, dtype)
    on_numpy, expected, found = function(*operands), reference(*operands), function(*map(lib.array, operands))
    for own, right, theirs in zip(
        *(x if isinstance(x, tuple) else (x,) for x in (on_numpy, expected, found))
    ):
        assert_close(own, right, 16)
        assert type(theirs) is type(lib.array([0.0])) or lib.name == "numpy"
        np.testing.assert_array_equal(lib.host(theirs), own, strict=True)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name.startswith("fast_")])
def test_a_fast_function_is_near_the_accurate_one(lib, name):
    short = name.removeprefix("fast_")
    accurate = {**ANY_FLOAT, **ONLY_REAL, "mul": np.multiply, "div": np.divide, "powc": np.pow}[short]
    operands = operands_of(name, np.float32 if short == "cis" else np.complex64)
    assert_close(lib.host(getattr(argand, name)(*map(lib.array, operands))), accurate(*operands), 200)


def test_rows_with_coefficients_of_their_own_types(lib):
    x, y = normal(9), normal(9, seed=1)
    u, v = map(lib.host, argand.rot(0.6, 0.8j, lib.array(x), lib.array(y)))
    assert_close(u, 0.6 * x + 0.8j * y)
    assert_close(v, 0.6 * y + 0.8j * x)
    assert_close(lib.host(argand.log_base(3.0, lib.array(x))), np.log(x) / float(np.log(3)))
    assert_close(lib.host(argand.expf(3.0, lib.array(x))), 3.0**x)
    assert_close(lib.host(argand.mix(0, 2**30 << 32, lib.array(x))), x * (1j ** np.arange(9)).astype(x.dtype))
    np.testing.assert_array_equal(lib.host(argand.axpy(0, lib.array(x * np.nan), lib.array(y))), y)


def test_every_function_has_a_test():
    elsewhere = "rot log_base expf mix where astype full_like expand_dims roll take"
    elsewhere += " block_dotc block_dotu block_mul block_axpby"
    elsewhere += " correlate cumulative_sum cumulative_prod recurrence scatter_add"
    named = {*BY_MPMATH, *ANY_FLOAT, *ONLY_REAL, *ONLY_COMPLEX, *WHOLE, *TOTALS, *elsewhere.split()}
    assert {name for name in FUNCTIONS if not name.startswith("fast_")} == named


WHOLE = [
    "add",
    "subtract",
    "multiply",
    "remainder",
    "floor_divide",
    "maximum",
    "less",
    "equal",
    "abs",
    "sign",
]
WHOLE += [
    "negative",
    "floor",
    *(f"{kind}_{name}" for kind in ("bitwise", "logical") for name in ("and", "or", "xor")),
]
WHOLE += ["bitwise_invert", "logical_not"]
WHOLE_TYPES = [np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.int64, np.uint64]


@pytest.mark.parametrize("name", WHOLE)
@given(data=st.data(), dtype=st.sampled_from(WHOLE_TYPES))
def test_whole_numbers_are_numpys(name, data, dtype):
    operands = [data.draw(arrays.arrays(dtype, 9)) for _ in range(argand_arity(name))]
    if name in ("remainder", "floor_divide"):
        operands[1][operands[1] == 0] = 3
    with np.errstate(all="ignore"):
        assert_same_bits(getattr(argand, name)(*operands), getattr(np, name)(*operands))


@pytest.mark.parametrize(
    "name", ["maximum", "minimum", "sign", "isinf", "isnan", "remainder", "floor_divide", "less_equal"]
)
def test_special_values_are_numpys(name):
    values = np.array([0.0, 1.0, 0.1, -2.5, np.inf, -np.inf, np.nan])
    operands = [values[:, None], values][: argand_arity(name)]
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(getattr(argand, name)(*operands), getattr(np, name)(*operands))


ALL_TYPES = [np.bool_, *WHOLE_TYPES, np.float16, *REAL, *COMPLEX]


def test_promotion_is_numpys():
    for one, other in itertools.product(ALL_TYPES, repeat=2):
        x = np.array([1, 0, 1], one)
        for y in [np.array([1, 1, 0], other), other(1), True, 3, 2.5, 1j]:
            assert_same_bits(argand.add(x, y), x + y)
            assert_same_bits(argand.where(x, y, x), np.where(x, y, x))


def test_astype_is_numpys():
    for one, other in itertools.product(ALL_TYPES, repeat=2):
        x = np.array([0, 1.75, 2.5, 100]).astype(one)
        if x.dtype.kind == "c" and np.dtype(other).kind not in "cb":
            with pytest.raises(TypeError, match="take its real"):
                argand.astype(x, other)
        else:
            assert_same_bits(argand.astype(x, other), x.astype(other))
    wide = np.array([-1, 300, 2**40])
    for narrow in WHOLE_TYPES:
        assert_same_bits(argand.astype(wide, narrow), wide.astype(narrow))
    assert_same_bits(argand.full_like(wide, 2.5, np.float32), np.full(3, 2.5, np.float32))


@pytest.mark.only("torch")
def test_pytorchs_own_types(lib):
    torch = lib.module
    z = lib.array(normal(100)).to(torch.complex32)
    found = argand.tanh(z)
    assert found.dtype == torch.complex32
    expected = np.tanh(lib.host(z.to(torch.complex64)).astype(complex))
    np.testing.assert_allclose(lib.host(found.to(torch.complex64)), expected, rtol=2**-10)
    assert (argand.abs(z).dtype, argand.sum(z).dtype, argand.multiply(z, 2j).dtype) == (
        torch.half,
        z.dtype,
        z.dtype,
    )
    assert argand.exp(z.real.to(torch.bfloat16)).dtype == torch.bfloat16
    counts = lib.array([1, 4])
    assert argand.sqrt(counts).dtype == argand.multiply(counts, np.float64(2)).dtype == torch.float32


@pytest.mark.only("jax")
def test_jax_keeps_to_32_bits_and_compiles(lib):
    jax, x = lib.module, normal((3, 5))
    with jax.enable_x64(False):
        z = lib.array(x)
        assert argand.argmax(argand.abs(z)).dtype == np.int32
        assert_close(lib.host(argand.multiply(z, np.float64(2))), 2 * x)
        assert_close(
            lib.host(argand.mean(argand.take(z, lib.array([-1, 0], np.int32), 1))), x[:, [-1, 0]].mean()
        )
        assert_close(lib.host(jax.jit(lambda z: 2 * argand.tanh(z + 1))(z)), 2 * np.tanh(x + 1))
        assert_close(lib.host(jax.vmap(argand.sum)(z)), x.sum(1))


TOTALS = ["sum", "mean", "max", "min", "argmax", "argmin", "any", "all", "count_nonzero"]


@pytest.mark.parametrize("name", TOTALS)
@given(data=st.data(), shape=arrays.array_shapes(min_dims=0, max_dims=4), keepdims=st.booleans())
def test_totals_are_numpys(name, data, shape, keepdims):
    dtype = data.draw(st.sampled_from([np.bool_, np.int8, np.uint8, np.int64, np.float32, np.float64]))
    x = data.draw(arrays.arrays(dtype, shape, elements=st.integers(0, 1 if dtype == np.bool_ else 9)))
    one = st.integers(-len(shape), len(shape) - 1) if shape else st.none()
    axis = data.draw(
        st.none() | one if name.startswith("arg") else st.none() | one | arrays.valid_tuple_axes(len(shape))
    )
    assert_close(
        getattr(argand, name)(x, axis=axis, keepdims=keepdims),
        getattr(np, name)(x, axis=axis, keepdims=keepdims),
    )


@pytest.mark.parametrize("axis", [None, 0, -1, (0, 2)])
def test_a_sum_is_rounded_once(lib, axis):
    x = normal((50, 3, 70), np.float32) * np.float32(2) ** np.arange(-10, 11, 10, dtype=np.float32)[:, None]
    exact = np.vectorize(lambda value: Fraction(float(value)), otypes=[object])(x).sum(axis)
    assert_same_bits(lib.host(argand.sum(lib.array(x), axis=axis)), np.asarray(exact).astype(np.float32))


def test_moving_elements(lib):
    x, places = normal((4, 5)), np.array([[4, -1], [0, -5]])
    for shift, axis in [(1, 0), (-7, -1), ((1, 2), (0, 1))]:
        assert_same_bits(lib.host(argand.roll(lib.array(x), shift, axis)), np.roll(x, shift, axis))
    assert_same_bits(lib.host(argand.take(lib.array(x), lib.array(places), axis=1)), x.take(places, 1))
    assert not lib.host(argand.take(lib.array(x), lib.array([4, -5]), axis=0)).any()
    assert_same_bits(lib.host(argand.expand_dims(lib.array(x), axis=-1)), x[..., None])


@pytest.mark.parametrize("dtype", COMPLEX)
def test_products_of_tall_blocks(lib, dtype):
    x, y, s = normal((3000, 5), dtype), normal((3000, 3), dtype, 1), normal((5, 3), dtype, 2)
    for function, operands, expected in [
        (argand.block_dotc, (x, y), x.conj().T @ y),
        (argand.block_dotu, (x, y), x.T @ y),
        (argand.block_mul, (x, s), x @ s),
        (lambda x, s, y: argand.block_axpby(2j, x, s, 0.5, y), (x, s, y), 2j * x @ s + 0.5 * y),
    ]:
        assert_close(function(*operands), expected, 50)
        assert_same_bits(lib.host(function(*map(lib.array, operands))), function(*operands))
    block = lib.array(x)
    gram = lib.host(argand.block_dotc(block, block))
    assert (gram == gram.conj().T).all()
    if lib.name != "jax":
        argand.block_mul(block, lib.array(gram), out=block)
        assert_close(lib.host(block), x @ gram, 50)
    with pytest.raises(ValueError, match=r"`s` has the shape \[3000, 3\]"):
        argand.block_mul(block, lib.array(y))


def test_numbers_alone():
    assert_same_bits(argand.sqrt(-4 + 0j), np.complex128(2j))
    assert_same_bits(argand.add(np.float32(1), 2), np.float32(3))
