"""Each row of the table of operations has a derivative, which is right and does not lose digits."""

from functools import partial

import argand
import mpmath as mp
import numpy as np
import pytest
from argand import _native
from argand._dtypes import DTYPES
from argand._public import public
from argand._values import Value, current

RNG = np.random.default_rng(1)
TOTALS = {name for name, _, _, reduces in _native.functions() if reduces}
#: These rows need no derivative, because only the compiler's stages after `derive` put them in a graph.
OF_THE_CORES = {"carry", "merge_words", "untangle", "tangle"}


def noise(dtype, shape=(5,)):
    if dtype[0] in "iu":
        return RNG.integers(0, 4, shape).astype(dtype)
    return (
        RNG.uniform(0.2, 0.9, shape) + 1j * RNG.uniform(-2, 2, shape)
        if dtype[0] == "c"
        else RNG.uniform(0.2, 0.9, shape)
    ).astype(dtype)


def through(name, instance, output, argument, mode):
    """A row's output, or its `jvp` or `vjp` by one argument. It takes a seed, and then the row's arguments."""

    def translate(seed, *xs):
        recorder, x = current().recorder, xs[argument]
        arguments = [own.node for own in xs] + [recorder.index(x.node, 0)] * instance.is_indexed
        y = recorder.apply(instance, arguments, name in TOTALS)[output]
        if mode == "vjp":
            return Value(recorder.vjp([(y, seed.node)], x.node), x.dtype, x.shape)
        node = recorder.jvp(y, [(x.node, seed.node)]) if mode else y
        return Value(node, DTYPES[instance.gives[output]], x.shape * (name not in TOTALS))

    return public(name, translate, __name__)


@pytest.mark.parametrize("name", sorted(set(_native.row_names()) - OF_THE_CORES))
def test_every_row_has_its_derivatives(name):
    doubles = ("float64", "complex128")
    for instance in _native.instances(name):
        is_plain = all(own in doubles or own[0] in "iu" for own in instance.takes)
        pairs = [
            (j, k)
            for j, y in enumerate(instance.gives)
            for k, x in enumerate(instance.takes)
            if x in doubles and y in doubles
        ]
        if not is_plain or name == "convert" and instance.takes[0] == "complex128":
            continue
        xs = [noise(dtype) + (name == "acosh") for dtype in instance.takes]
        if len(xs) == 2 and name.startswith(("bessel", "hankel", "spherical")):
            # The order has no derivative.
            xs[0], pairs = (
                np.round(4 * xs[0]) if "spherical" in name else xs[0],
                [own for own in pairs if own[1]],
            )
        for output, k in pairs:
            value, jvp, vjp = (through(name, instance, output, k, mode) for mode in (None, "jvp", "vjp"))
            tangent = noise(instance.takes[k])
            ahead, behind = (
                value(tangent, *xs[:k], xs[k] + step * tangent, *xs[k + 1 :]) for step in (1e-6, -1e-6)
            )
            forward, cotangent = jvp(tangent, *xs), np.asarray(noise(instance.gives[output], ahead.shape))
            np.testing.assert_allclose(forward, (ahead - behind) / 2e-6, rtol=1e-6, atol=1e-7)
            assert np.vdot(vjp(cotangent, *xs), tangent).real == pytest.approx(
                np.vdot(cotangent, forward).real, rel=1e-12, abs=1e-13
            )


def gaussian(z):
    return 2 / mp.sqrt(mp.pi) * mp.exp(-z * z)


def faddeeva(z):
    return mp.exp(-z * z) * mp.erfc(-1j * z)


#: Each function's derivative, and the largest power of ten that its arguments reach, or `None` for the whole range.
EXACT = {
    argand.sqrt: (lambda z: 0.5 / mp.sqrt(z), None),
    argand.rsqrt: (lambda z: -0.5 / mp.sqrt(z) / z, None),
    argand.cbrt: (lambda z: mp.cbrt(z) / z / 3, None),
    argand.reciprocal: (lambda z: -1 / z**2, None),
    argand.log: (lambda z: 1 / z, None),
    argand.log1p: (lambda z: 1 / (1 + z), None),
    argand.log2: (lambda z: 1 / z / mp.log(2), None),
    argand.log10: (lambda z: 1 / z / mp.log(10), None),
    argand.asin: (lambda z: 1 / mp.sqrt(1 - z * z), None),
    argand.acos: (lambda z: -1 / mp.sqrt(1 - z * z), None),
    argand.atan: (lambda z: 1 / (1 + z * z), None),
    argand.asinh: (lambda z: 1 / mp.sqrt(1 + z * z), None),
    argand.acosh: (lambda z: 1 / mp.sqrt(z - 1) / mp.sqrt(z + 1), None),
    argand.atanh: (lambda z: 1 / (1 - z * z), None),
    argand.abs: (lambda z: mp.conj(z) / abs(z), None),
    argand.angle: (lambda z: -1j / z, None),
    argand.exp: (mp.exp, 3),
    argand.expm1: (mp.exp, 3),
    argand.exp2: (lambda z: 2**z * mp.log(2), 1.5),
    argand.exp10: (lambda z: 10**z * mp.log(10), 1.5),
    argand.sin: (mp.cos, 3),
    argand.cos: (lambda z: -mp.sin(z), 3),
    argand.tan: (lambda z: mp.sec(z) ** 2, 3),
    argand.sinh: (mp.cosh, 3),
    argand.cosh: (mp.sinh, 3),
    argand.tanh: (lambda z: mp.sech(z) ** 2, 3),
}
special = argand.special
SPECIAL = {
    special.erf: (gaussian, 1),
    special.erfc: (lambda z: -gaussian(z), 1),
    special.erfi: (lambda z: gaussian(1j * z), 1),
    special.wofz: (lambda z: 2j / mp.sqrt(mp.pi) - 2 * z * faddeeva(z), 6),
    special.erfcx: (lambda z: 2 * z * faddeeva(1j * z) - 2 / mp.sqrt(mp.pi), 6),
    special.dawsn: (lambda z: 1 - z * mp.sqrt(mp.pi) * mp.exp(-z * z) * mp.erfi(z), 1.3),
    special.gamma: (lambda z: mp.gamma(z) * mp.digamma(z), 1.3),
    special.loggamma: (mp.digamma, 3),
    special.digamma: (lambda z: mp.psi(1, z), 3),
    special.j0: (lambda z: -mp.besselj(1, z), 1.3),
    special.j1: (lambda z: mp.besselj(1, z, 1), 1.3),
    special.y1: (lambda z: mp.bessely(0, z) - mp.bessely(1, z) / z, 1.3),
    special.i1: (lambda z: mp.besseli(0, z) - mp.besseli(1, z) / z, 1.3),
    special.k1: (lambda z: -mp.besselk(0, z) - mp.besselk(1, z) / z, 1.3),
}


def worst_error(function, z, exact):
    """The worst error in epsilons, relative to the true derivative's modulus where the type holds that."""
    limits, worst = np.finfo(z.dtype), 0.0
    found = argand.grad(lambda z: argand.sum(argand.real(function(z))))(z).conj()
    with mp.workdps(60):
        for point, own in zip(z.tolist(), found.tolist()):
            right = exact(mp.mpmathify(point))
            if abs(right) < float(limits.max) / 16 and (z.dtype.kind == "c" or mp.im(right) == 0):
                error = float(abs(own - right) / max(abs(right), 16 * float(limits.tiny))) / float(limits.eps)
                worst = max(worst, np.nan_to_num(error, nan=np.inf))
    return worst


@pytest.mark.parametrize("dtype", ["complex64", "complex128", "float32", "float64"])
@pytest.mark.parametrize("function", [*EXACT, *SPECIAL], ids=lambda function: function.__name__)
def test_a_derivative_keeps_its_digits(function, dtype):
    (exact, reach), whole, rng = (
        (EXACT | SPECIAL)[function],
        np.log10(np.finfo(dtype).max) - 1,
        np.random.default_rng(2),
    )
    has_real_body = function in (special.erf, special.erfc, special.gamma, special.i1, special.k1)
    if (
        dtype[0] == "f"
        and function in (*SPECIAL, argand.angle, argand.exp10, argand.rsqrt)
        and not has_real_body
    ):
        pytest.skip("its real form is made of other rows")
    sizes = 10 ** np.concatenate(
        [rng.uniform(-whole, reach or whole, 30), rng.uniform(-1, min(reach or 2, 2), 60)]
    )
    turns = (
        np.exp(2j * np.pi * rng.random(len(sizes))) if dtype[0] == "c" else rng.choice([-1, 1], len(sizes))
    )
    z = (sizes * turns).astype(dtype)
    if dtype[0] == "f":
        with np.errstate(all="ignore"):
            z = z[np.isfinite(function(z))]
    assert worst_error(function, z, exact) < (8 if function in EXACT else 256)


def spherical(cylinder):
    return lambda n, z: mp.sqrt(mp.pi / 2) / mp.sqrt(z) * cylinder(n + 0.5, z)


OF_AN_ORDER = {
    special.jv: mp.besselj,
    special.yv: mp.bessely,
    special.iv: mp.besseli,
    special.kv: mp.besselk,
    special.hankel1: mp.hankel1,
    special.hankel2: mp.hankel2,
    special.jve: lambda v, z: mp.besselj(v, z) * mp.exp(-abs(z.imag)),
    special.yve: lambda v, z: mp.bessely(v, z) * mp.exp(-abs(z.imag)),
    special.ive: lambda v, z: mp.besseli(v, z) * mp.exp(-abs(z.real)),
    special.kve: lambda v, z: mp.besselk(v, z) * mp.exp(z),
    special.hankel1e: lambda v, z: mp.hankel1(v, z) * mp.exp(-1j * z),
    special.hankel2e: lambda v, z: mp.hankel2(v, z) * mp.exp(1j * z),
    special.spherical_jn: spherical(mp.besselj),
    special.spherical_yn: spherical(mp.bessely),
    special.spherical_in: spherical(mp.besseli),
    special.spherical_kn: spherical(mp.besselk),
    special.spherical_hankel1: spherical(mp.hankel1),
    special.spherical_hankel2: spherical(mp.hankel2),
}


@pytest.mark.parametrize("function", OF_AN_ORDER, ids=lambda function: function.__name__)
def test_the_gradient_in_z_at_any_order(function):
    is_spherical = "spherical" in function.__name__
    orders = np.array([0, 1, -3, 7] if is_spherical else [1e-9, 0.3, -3.3, 63.7])
    z, weight = np.array([1e-6 - 2e-6j, -2 + 1j, 3 - 0.5j, 60 + 2j]), 0.6 - 0.8j
    z[0] += is_spherical
    found = argand.grad(lambda z, v: argand.sum(argand.real(weight * function(v, z))))(z, orders)
    with mp.workdps(50):
        for v, point, own in zip(orders.tolist(), z.tolist(), found):
            step, exact = mp.mpf(1e-22), OF_AN_ORDER[function]
            here, along, across = (mp.re(weight * exact(v, point + step * way)) for way in (0j, 1, 1j))
            assert abs(own / complex((along - here + 1j * (across - here)) / step) - 1) < 1e-13


def test_a_bessel_functions_derivative_where_its_value_vanishes():
    orders, x = np.array([0, 1, 2, 2, 3.3]), np.array([0, 0, 0, 1e-200, 0])
    found = argand.grad(lambda x, v: argand.sum(special.jv(v, x)))(x, orders)
    np.testing.assert_allclose(found, [0, 0.5, 0, 2.5e-201, 0], rtol=1e-14)


@pytest.mark.parametrize("k", range(4))
def test_the_derivatives_of_airys_functions(k):
    exact = partial([mp.airyai, mp.airybi][k // 2], derivative=k % 2 + 1)
    assert worst_error(lambda z: special.airy(z)[k], np.array([0.1j, 2 - 1j, -9 + 1j]), exact) < 32


def test_a_derivative_by_the_order_is_refused():
    with pytest.raises(RuntimeError, match="`bessel_j` has a derivative in z, but none in its order"):
        argand.grad(lambda v: argand.sum(special.jv(v, 2.0)))(np.array([2.5]))
