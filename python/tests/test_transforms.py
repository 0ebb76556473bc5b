"""`grad`, `jvp` and `vmap`, in PyTorch and JAX. The plain function under the same transforms gives the right values."""

import subprocess
import sys

import argand
import numpy as np
import pytest
from common import normal

Z, X, PLACES = normal((4, 6), complex), normal((4, 6), float, 1), np.array([5, 0, 0, 3])
ZS, XS, MANY_PLACES = (
    normal((3, 4, 6), complex, 2),
    normal((4, 3, 6), float, 3),
    np.array([[5, 0, 0, 3], [1, 2, 2, 2], [0, 4, 1, 5]]),
)

pytestmark = pytest.mark.filterwarnings("ignore")


def scatter(xp, x, places):
    zeros = xp.zeros_like(x)
    return (
        zeros.index_add(1, places, x[:, :4]) if xp.__name__ == "torch" else zeros.at[:, places].add(x[:, :4])
    )


FUNCTIONS = {
    "functions": lambda xp, z, x, _: xp.where(x > 0, xp.tanh(z * x), xp.conj(z) / (z + x)) * 0.5 + abs(z),
    "moves": lambda xp, z, x, _: xp.concatenate([xp.roll(z, 2, 1)[::2].T.reshape(2, 6), x[1:] * z[0]]),
    "sums": lambda xp, z, x, _: (z * x).sum(0) * xp.amax(x) / xp.mean(abs(z) ** 2),
    "transforms": lambda xp, z, x, _: xp.fft.irfft(xp.fft.rfft(x) * xp.fft.fft2(z)[:, :4])[:, :4] ** 2,
    "scans": lambda xp, z, x, _: xp.cumsum(z, 1) * xp.cumprod(x, 0),
    "gathers": lambda xp, z, x, places: (z * x)[:, places] * z[:, places],
    "scatters": lambda xp, z, x, places: scatter(xp, x * z.real, places) * z,
    "products": lambda xp, z, x, _: z @ (xp.conj(z).T @ (z * x)),
}


def transforms_of(lib):
    return lib.module.func if lib.name == "torch" else lib.module


def uses(lib):
    t, xp = transforms_of(lib), lib.xp
    z, x, places, zs, xs, many = map(lib.array, (Z, X, PLACES, ZS, XS, MANY_PLACES))
    jit = getattr(t, "jit", lambda f: f)

    def loss(f):
        return lambda z, x, places=places: (abs(f(z, x, places) + 1) ** 2).sum()

    def jvp(f):
        return lambda z, x: t.jvp(f, (z, x), (zs[0], xs[:, 0]))

    def batch_loss(f):
        return lambda z, xs: xp.sin(t.vmap(loss(f), (None, 1))(z, xs) / 1e3).sum()

    return {
        "grad": lambda f: t.grad(loss(f), (0, 1))(z, x),
        "grad of jit": lambda f: jit(t.grad(jit(loss(f)), 1))(z, x),
        "jvp": lambda f: jit(jvp(lambda z, x: f(z, x, places)))(z, x),
        "vmap of all": lambda f: jit(t.vmap(f, (0, 1, 0)))(zs, xs, many),
        "vmap of each": lambda f: [
            t.vmap(f, (0, None, None))(zs, x, places),
            t.vmap(f, (None, 1, None))(z, xs, places),
            t.vmap(f, (None, None, 0))(z, x, many),
        ],
        "vmap of vmap": lambda f: t.vmap(t.vmap(f, (0, None, 0)), (None, 1, None))(zs, xs, many),
        "vmap of grad": lambda f: jit(t.vmap(t.grad(loss(f), (0, 1)), (0, None, 0)))(zs, x, many),
        "grad of vmap": lambda f: jit(t.grad(batch_loss(f), (0, 1)))(z, xs),
        "jvp of grad": lambda f: jit(jvp(t.grad(loss(f), (0, 1))))(z, x),
        "grad of grad": lambda f: t.grad(lambda z, x: (t.grad(loss(f), 1)(z, x) ** 2).sum(), (0, 1))(z, x),
    }


def assert_alike(lib, found, right):
    if isinstance(right, tuple | list):
        for own, other in zip(found, right, strict=True):
            assert_alike(lib, own, other)
    else:
        assert found.dtype == right.dtype
        right = lib.host(right)
        np.testing.assert_allclose(
            lib.host(found), right, rtol=1e-9, atol=1e-10 * abs(right).max(), strict=True
        )


@pytest.mark.only("torch", "jax")
@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_step_fuses_under_every_transform(lib, name):
    def plain(z, x, places):
        return FUNCTIONS[name](lib.xp, z, x, places)

    fused = argand.fuse(plain, strict=True)
    for use, outcome in uses(lib).items():
        print(use)
        assert_alike(lib, outcome(fused), outcome(plain))


@pytest.mark.only("jax")
def test_a_filter_fuses_under_every_transform(lib):
    def plain(z, x, _):
        return lib.xp.convolve(z.real[0], x[0, :3], "valid") ** 2

    for outcome in uses(lib).values():
        assert_alike(lib, outcome(argand.fuse(plain, strict=True)), outcome(plain))


@pytest.mark.only("torch", "jax")
def test_argands_own_functions_take_every_transform(lib):
    xp = lib.xp
    for outcome in uses(lib).values():
        assert_alike(
            lib,
            outcome(
                lambda z, x, places: (
                    argand.take(argand.fft.fft(argand.exp(z) * argand.cis(x)), places, 1) * argand.sum(x)
                )
            ),
            outcome(lambda z, x, places: xp.fft.fft(xp.exp(z + 1j * x))[:, places] * x.sum()),
        )


@pytest.mark.only("torch", "jax")
def test_a_batch_is_one_more_axis(lib):
    fused, reports = argand.fuse(lambda z: lib.xp.fft.fft(z * 2) + 1), []
    transforms_of(lib).vmap(lambda z: reports.append(argand.explain(fused, z)) or z)(lib.array(ZS))
    assert (reports[0].passes, reports[0].breaks) == (1, [])
    if lib.name == "jax":
        program = str(lib.module.make_jaxpr(lib.module.vmap(fused))(lib.array(ZS)))
        assert program.count("argand") == 1 and "scan" not in program and "fft" not in program


@pytest.mark.only("torch", "jax")
def test_what_no_example_reaches_is_not_batched(lib):
    def plain(z, x):
        y = z * 2
        return y * 3 if (x * x).sum() > 0 else y

    t, arrays = transforms_of(lib), (lib.array(ZS), lib.array(X))
    assert_alike(lib, *(t.vmap(own, (0, None))(*arrays) for own in (argand.fuse(plain), plain)))


@pytest.mark.only("torch", "jax")
def test_a_transform_inside_a_fused_function(lib):
    t, x = transforms_of(lib), lib.array(X)

    def made_with(exp):
        return lambda x: (t.vmap(t.grad(lambda row: exp(row * row).sum()))(x * 0.5) * x).sum()

    fused, plain = argand.fuse(made_with(argand.exp)), made_with(lib.xp.exp)
    assert_alike(lib, [fused(x), t.grad(fused)(x)], [plain(x), t.grad(plain)(x)])


@pytest.mark.only("torch")
def test_pytorchs_older_transforms_and_its_modes(lib):
    torch, x = lib.module, lib.array(X)

    def plain(x):
        with torch.no_grad():
            scale = (x * x).sum()
        y = x.T.contiguous()
        y *= torch.sin(x).detach().T
        return torch.fft.fft(y).abs() * scale * x.T

    def outcomes(f):
        jacobian, y = torch.autograd.functional.jacobian, x.clone().requires_grad_()
        return [
            jacobian(f, x, vectorize=True),
            torch.autograd.functional.hessian(lambda x: f(x).sum(), x, vectorize=True),
            torch.func.jacfwd(f)(x),
            torch.func.jacrev(f)(x),
            torch.autograd.grad(torch.vmap(f)(y.view(2, 2, 6)).sum(), y),
            torch.no_grad()(torch.vmap(f))(y.view(2, 2, 6)),
            torch.inference_mode()(torch.vmap(f))(x.view(2, 2, 6)),
        ]

    assert_alike(lib, outcomes(argand.fuse(plain)), outcomes(plain))
    z = lib.array(Z[0]).requires_grad_()
    checks = {"check_forward_ad": True, "check_batched_grad": True, "check_batched_forward_grad": True}
    assert torch.autograd.gradcheck(argand.special.wofz, [z], **checks)


@pytest.mark.only("jax")
def test_jaxs_own_checks_pass(lib):
    from jax.test_util import check_grads

    fused = argand.fuse(lambda z, x: FUNCTIONS["transforms"](lib.xp, z, x, None) / z[:, :4], strict=True)
    check_grads(lambda *own: fused(*map(lib.xp.asarray, own)), (lib.array(Z + 3), lib.array(X)), 2, eps=1e-5)
    check_grads(lambda z: argand.special.wofz(lib.xp.asarray(z)), (lib.array(Z),), 2, eps=1e-6)


@pytest.mark.only("jax")
def test_jaxs_kinks_and_custom_rules_are_its_own(lib):
    jax, jnp = lib.module, lib.xp
    straight_through = jax.custom_jvp(lambda x: jnp.round(x))
    straight_through.defjvp(lambda xs, tangents: (jnp.round(xs[0]), tangents[0]))
    x = lib.array([-1.0, 0.0, 0.25, 1.0])
    for f in [
        jnp.abs,
        jax.nn.relu,
        jax.jit(lambda x: straight_through(x) * x),
        lambda x: jnp.clip(x, 0, 1) + jnp.maximum(x, 0.25),
        lambda x: jax.lax.clamp(0.0, x, 1.0),
        lambda x: jnp.sign(x + 1j).real + abs(x * 1j),
        lambda x: jax.lax.stop_gradient(x * 2) * x,
    ]:
        assert_alike(lib, *(jax.jit(jax.jacobian(own))(x) for own in (argand.fuse(f), f)))


def test_a_first_call_may_mix_a_tracer_and_an_array():
    pytest.importorskip("jax")
    program = "import argand, jax; y = jax.numpy.ones(3); print(jax.jit(lambda x: argand.add(x, y))(2.0))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[3. 3. 3.]\n"


def test_a_first_fused_call_may_mix_an_array_and_a_tracer():
    pytest.importorskip("jax")
    program = "import argand, jax; y = jax.numpy.ones(3); add = argand.fuse(argand.add, strict=True)"
    program += "; print(jax.jit(lambda x: add(y, x))(2.0))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[3. 3. 3.]\n"


@pytest.mark.only("jax")
def test_jax_is_refused_a_derivative_by_an_order_in_one_line(lib):
    by_the_order = lib.module.grad(argand.special.jv)
    for function in (by_the_order, lib.module.jit(by_the_order)):
        with pytest.raises(RuntimeError, match=r"^`bessel_j` has a derivative in z, but none in its order"):
            function(lib.array(1.5), lib.array(2.0))
