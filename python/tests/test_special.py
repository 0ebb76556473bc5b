"""`argand.special`, beside SciPy."""

import argand
import numpy as np
import pytest
import scipy.special

WITH_ORDER = ["jv", "yv", "iv", "kv", "hankel1", "hankel2"]
CALLS = [(name, (order,)) for name in WITH_ORDER for order in (0, 1)]
CALLS += [(name, ()) for name in argand.special.__all__ if name not in WITH_ORDER]
REALS = np.array([-7.5, -2, -1.25, -0.0, 0, 1e-3, 0.7, 1, 3, 12.5, np.nan])


@pytest.mark.parametrize(("name", "order"), [call for call in CALLS if call[0][1] not in "01"])
def test_complex_arguments(lib, name, order):
    z = np.random.default_rng(1).uniform(-6, 6, 600).view(complex)
    found = lib.host(getattr(argand.special, name)(*order, lib.array(z)))
    np.testing.assert_allclose(found, getattr(scipy.special, name)(*order, z), rtol=1e-12)


@pytest.mark.parametrize(("name", "order"), CALLS)
def test_real_arguments(name, order):
    x = REALS[REALS != 0] if name.startswith("hankel") else REALS
    found, expected = (getattr(module, name)(*order, x) for module in (argand.special, scipy.special))
    assert found.dtype == expected.dtype
    np.testing.assert_allclose(found, expected, rtol=1e-13)


def test_types_and_out():
    z = np.array([1 + 2j], np.complex64)
    assert argand.special.gamma(np.array([4])).tolist() == pytest.approx([6])
    assert argand.special.wofz(z.real).dtype == np.complex64
    assert argand.special.erf(z, out=z) is z
    assert z[0] == pytest.approx(scipy.special.erf(1 + 2j), rel=1e-6)


@pytest.mark.parametrize("order", [2, 0.5, np.zeros(1)])
def test_another_order_is_refused(order):
    with pytest.raises(ValueError, match="0 or 1 as its order"):
        argand.special.jv(order, np.ones(1))


def test_scipys_functions_fuse():
    def profile(x, width):
        return scipy.special.wofz(x + 1j * width).real * scipy.special.jv(1, x) + scipy.special.psi(x)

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
        return module.erf(x) + module.erfcx(x) + module.digamma(x) + module.i1(x)

    found = lib.host(argand.fuse(lambda x: mixture(own, x))(lib.array(x)))
    np.testing.assert_allclose(found, mixture(scipy.special, x), rtol=1e-12)
