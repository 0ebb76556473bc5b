"""`argand.special`, beside SciPy."""

from functools import partial

import argand
import numpy as np
import pytest
import scipy.special

WITH_ORDER = [name + form for name in ("jv", "yv", "iv", "kv", "hankel1", "hankel2") for form in ("", "e")]
SPHERICAL = [f"spherical_{kind}n" for kind in "jyik"]
CALLS = [(name, (order,)) for name in WITH_ORDER for order in (0, 1, 4, 2.75, -0.25)]
CALLS += [(name, (order,)) for name in SPHERICAL for order in (0, 3)]
CALLS += [(name, ()) for name in argand.special.__all__ if name not in WITH_ORDER and "spherical" not in name]
REALS = np.array([-7.5, -2, -1.25, -0.0, 0, 1e-3, 0.7, 1, 3, 12.5, np.nan])


@pytest.mark.parametrize("name", sorted({name for name, _ in CALLS if name[1] not in "01"} - {"gammaln"}))
def test_complex_arguments(lib, name):
    z = np.random.default_rng(1).uniform(-6, 6, 600).view(complex)
    for order in (order for own, order in CALLS if own == name):
        found = getattr(argand.special, name)(*order, lib.array(z))
        found = [lib.host(own) for own in found] if name == "airy" else lib.host(found)
        np.testing.assert_allclose(found, getattr(scipy.special, name)(*order, z), rtol=1e-12)


@pytest.mark.parametrize(("name", "order"), CALLS)
def test_real_arguments(name, order):
    # Some of SciPy's functions give NaN at 0, although they have a limit there.
    x = REALS if name[0] != "h" and name[-1] != "e" and order in [(), (0,), (1,)] else REALS[REALS != 0]
    found, expected = (
        np.array(getattr(module, name)(*order, x)) for module in (argand.special, scipy.special)
    )
    assert found.dtype == expected.dtype
    np.testing.assert_allclose(found, expected, rtol=1e-13)


def test_orders_broadcast_and_may_be_of_any_real_type(lib):
    z = np.linspace(1, 150, 40) + 0.5j
    for orders in (np.arange(-5, 120, 7), np.linspace(-9, 120, 14)):
        found = lib.host(argand.special.jv(lib.array(orders[:, None]), lib.array(z)))
        np.testing.assert_allclose(found, scipy.special.jv(orders[:, None], z), rtol=1e-11)
    assert lib.host(argand.special.kv(2.5, lib.array(z.astype(np.complex64)))).dtype == np.complex64


@pytest.mark.parametrize("name", SPHERICAL)
def test_spherical_derivatives(name):
    n, x = np.arange(5)[:, None], np.array([0.3, 2, 17] + [0] * (name[-2] in "ji"))
    found, expected = (
        getattr(module, name)(n, x, derivative=True) for module in (argand.special, scipy.special)
    )
    np.testing.assert_allclose(found, expected, rtol=1e-13)


def test_spherical_hankel_functions():
    z = np.array([0.5, 3 + 2j, -4 - 1j])
    j, y = scipy.special.spherical_jn(2, z), scipy.special.spherical_yn(2, z)
    np.testing.assert_allclose(argand.special.spherical_hankel1(2, z), j + 1j * y, rtol=1e-13)
    np.testing.assert_allclose(argand.special.spherical_hankel2(2, z), j - 1j * y, rtol=1e-13)


def test_types_and_out():
    z = np.array([1 + 2j], np.complex64)
    assert argand.special.gamma(np.array([4])).tolist() == pytest.approx([6])
    assert argand.special.wofz(z.real).dtype == np.complex64
    assert argand.special.erf(z, out=z) is z
    assert z[0] == pytest.approx(scipy.special.erf(1 + 2j), rel=1e-6)


@pytest.mark.parametrize(
    ("name", "order", "error", "message"),
    [
        ("jv", 20_000, ValueError, "orders up to ±10016, not 20000"),
        ("kve", 1j, TypeError, "a real order"),
        ("spherical_jn", 0.5, ValueError, "a whole order, not 0.5"),
    ],
)
def test_an_order_that_is_not_taken_is_refused(name, order, error, message):
    with pytest.raises(error, match=message):
        getattr(argand.special, name)(order, np.ones(1))


@pytest.mark.parametrize("order", [20_000, np.array([3, 20_000])])
def test_scipy_is_left_any_order_that_may_be_beyond_the_limit(order):
    x = np.array([19_000.0, 20_100.0])
    report = argand.explain(lambda order, x: scipy.special.jv(order, x + 1), order, x)
    assert "the order of `jv`" in report.breaks[0]
    np.testing.assert_array_equal(report.result, scipy.special.jv(order, x + 1))


def test_scipys_functions_fuse():
    def profile(x, width):
        return scipy.special.wofz(x + 1j * width).real * scipy.special.jv(1, x) + scipy.special.kve(2.5, x)

    x = np.linspace(0.1, 9, 50)
    np.testing.assert_allclose(argand.fuse(profile)(x, 0.5), profile(x, 0.5), rtol=1e-12)


def test_a_librarys_own_functions_fuse(lib):
    names = {
        "numpy": "scipy.special",
        "cupy": "cupyx.scipy.special",
        "torch": "torch.special",
        "jax": "jax.scipy.special",
    }
    own = pytest.importorskip(names[lib.name])
    x = np.linspace(0.1, 9, 50)

    def mixture(module, x):
        return module.erf(x) + module.erfcx(x) + module.digamma(x) + module.i1(x) + module.gammaln(x)

    found = lib.host(argand.fuse(lambda x: mixture(own, x))(lib.array(x)))
    np.testing.assert_allclose(found, mixture(scipy.special, x), rtol=1e-12)


@pytest.mark.parametrize("name", ["jv", "yv", "ive", "kv", "hankel1", "hankel2"])
def test_a_fused_bessel_function_keeps_scipys_side_of_the_cut(name):
    def on_the_cut(z):
        return getattr(scipy.special, name)(0.3, -z)

    z = np.array([2 + 0j])
    np.testing.assert_allclose(argand.fuse(on_the_cut, strict=True)(z), on_the_cut(z), rtol=1e-13)


def test_the_type_does_not_depend_on_the_orders_value():
    for x in (np.ones(1, np.float16), np.ones(1, np.float32)):
        for kind in (float, np.int64):
            assert len({argand.special.jv(kind(order), x).dtype for order in range(3)}) == 1
    assert argand.special.jv(np.int64(1), x).dtype == np.float64


def test_a_half_type_does_not_round_the_order():
    torch = pytest.importorskip("torch")
    found = argand.special.spherical_jn(301, torch.tensor([320.0]).bfloat16(), True)
    assert found.item() == pytest.approx(scipy.special.spherical_jn(301, 320.0, True), rel=1e-2)
    assert argand.special.jv(1500.5, torch.tensor([-1600.0]).half()).isnan()


def test_the_spherical_functions_take_keywords_but_no_array_of_choices():
    x = np.array([2.0])
    np.testing.assert_allclose(argand.special.spherical_jn(n=2, z=x), scipy.special.spherical_jn(2, x))
    with pytest.raises(TypeError, match="True or False"):
        argand.special.spherical_jn(2, x, np.array(False))


def test_the_gradient_is_nan_on_a_cut():
    for function in (partial(argand.special.jv, 2.5), partial(argand.special.yv, 2), argand.special.loggamma):
        gradient = argand.grad(lambda x, function=function: argand.sum(function(x)))(np.array([-2.5, 1]))
        assert np.isnan(gradient).tolist() == [True, False]
