"""A fused function gives what it gives unfused."""

import math

import argand
import numpy as np
import pytest
from common import MUTABLE, assert_close, assert_same_bits, normal
from hypothesis import given
from hypothesis import strategies as st

FORMULAS = {
    "split_step": lambda xp, z, v, dt: z * xp.exp(-1j * dt * (v + 0.3 * xp.abs(z) ** 2)),
    "shrink": lambda xp, z, v, t: xp.where(xp.abs(z) > t, z * (1 - t / abs(z)), 0),
    "decibels": lambda xp, z, v, t: 10 * xp.log10(xp.real(z) ** 2 + z.imag * z.imag + 1e-20),
    "chain": lambda xp, z, v, t: xp.tanh(z) * xp.exp(v) + xp.sqrt(z) / t - xp.arctan(v),
    "normalised": lambda xp, z, v, t: z / xp.linalg.norm(z),
    "centred": lambda xp, z, v, t: z - z.mean(1)[:, None] + xp.sum(z.conj() * v, axis=0, keepdims=True),
    "powers": lambda xp, z, v, t: z**3 + z**-1 + z**0.5 + z**t + 2**v + z**z,
    "masks": lambda xp, z, v, t: ((v > 0) & ~(z.real <= t) | (z == 0)).sum(0),
    "by_shape": lambda xp, z, v, t: z.sum(0) / z.shape[0] * len(v) + z.ndim,
    "views": lambda xp, z, v, t: (z[1:] - z[:-1]).sum(0) * z.T[:, 0] + z.reshape(-1)[2],
    "rolled": lambda xp, z, v, t: xp.roll(z * v, 1, 1) - xp.angle(z) * xp.clip(v, -t, t),
    "dots": lambda xp, z, v, t: xp.vdot(z[0], z[1]) + z[0] @ z[1],
    "scalars": lambda xp, z, v, t: z * math.sqrt(t) * (1 if t > 1 else 1j) + xp.zeros_like(z),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_code_for_its_library_runs_unchanged(lib, name):
    fused = argand.fuse(FORMULAS[name])
    for shape, t in [((3, 5), 0.25), ((4, 70), 1.5)]:
        z, v = normal(shape), normal(shape[1], np.float32)
        assert_close(lib.host(fused(lib.xp, lib.array(z), lib.array(v), t)), FORMULAS[name](np, z, v, t), 16)


@pytest.mark.only("torch")
def test_pytorchs_own_habits(lib):
    torch = lib.module

    def formula(z, v):
        largest, place = v.max(dim=1)
        turned = torch.polar(v.abs(), z.angle()).to(torch.complex128).mul_(2).unsqueeze(0)
        scaled = torch.add(z, z.sgn(), alpha=3).sum(1, True) / z.size(1)
        return (
            largest,
            place,
            turned,
            scaled,
            torch.max(v, -v).clamp(max=1).pow(2).double(),
            z.norm(p=1, dim=0),
        )

    operands = lib.array(normal((3, 5))), lib.array(normal((3, 5), np.float32, 1))
    for found, expected in zip(argand.fuse(formula)(*operands), formula(*operands), strict=True):
        torch.testing.assert_close(found, expected, rtol=1e-5, atol=1e-6)


def counting(function):
    traces = []
    return argand.fuse(lambda *args, **kwargs: (traces.append(0), function(*args, **kwargs))[1]), traces


def test_it_traces_once_for_each_set_of_types_and_ranks(lib):
    fused, traces = counting(lambda x, a, b=0: x * (2 * a) + b / x.shape[0])
    for n, a in [(3, 0.5), (7, 2.5), (2, -1.0)]:
        assert_close(lib.host(fused(lib.array(normal(n)), a, b=n)), normal(n) * (2 * a) + 1)
    assert len(traces) == 1
    fused(lib.array(normal((2, 2))), 0.5, b=1)
    fused(lib.array(normal(2, complex)), 0.5, b=1)
    assert len(traces) == 3


def test_a_number_whose_value_is_needed_traces_anew():
    fused, traces = counting(lambda x, a, n: sum(x / a for _ in range(n)) if a != 0 else x)
    x = normal(3)
    for a, n, expected, count in [
        (2.0, 2, x, 1),
        (4.0, 2, x / 2, 1),
        (0.0, 2, x, 2),
        (4.0, 4, x, 3),
        (1.0, 2, 2 * x, 3),
    ]:
        assert_close(fused(x, a, n), expected)
        assert len(traces) == count


def test_short_cuts_give_the_bits_of_the_short_functions():
    z, v = normal(99), normal(99, np.float32)
    squared, size, turned = argand.fuse(lambda z, v, a: (z**2, abs(z) ** 2, np.exp(a * v / 2)))(z, v, 4j)
    assert_same_bits(squared, argand.multiply(z, z))
    assert_same_bits(size, argand.norm_sqr(z))
    assert_same_bits(turned, argand.cis(2 * v))
    spiral = argand.fuse(lambda v, a: np.exp(a * v))
    for a in [1j, 1 + 1j, -2j]:
        assert_close(spiral(v, a), np.exp(a * v))


def update(x, r, p, alpha):
    x += alpha * p
    r -= alpha * x
    r[r.real > 1] = 0
    return x, (abs(r) ** 2).sum()


def stencil(x, r, p, alpha):
    r[1:-1] = x[2:] - alpha * x[:-2]
    r[0], r[-1] = 0, p[0]
    p[1:] *= 2
    return r, p


def local(x, r, p, alpha):
    y = x * 1
    same = y
    y *= alpha
    y[...] = y + same
    return y, same


@pytest.mark.only(*MUTABLE)
@pytest.mark.parametrize("function", [update, stencil, local])
def test_assignments_reach_the_callers_arrays(lib, function):
    expected = [normal(50, seed=seed) for seed in range(3)]
    operands = list(map(lib.array, expected))
    results = argand.fuse(function)(*operands, 0.5j)
    for found, right in zip([*results, *operands], [*function(*expected, 0.5j), *expected]):
        assert_close(lib.host(found), right)
    assert results[0] is {update: operands[0], stencil: operands[1], local: results[1]}[function]


def test_an_argument_that_is_read_after_its_alias_is_assigned_is_refused():
    x = normal(50)
    with pytest.raises(ValueError, match="`x` is assigned, and `r`"):
        argand.fuse(update)(x, x, x.copy(), 2.0)
    assert_same_bits(x, normal(50))
    argand.fuse(update)(x, x.copy(), x, 2.0)
    assert_close(x, 3 * normal(50))


def test_arrays_from_outside_nested_calls_and_containers(lib):
    window = lib.array([1.0, 2.0])
    inner = argand.fuse(lambda x: window * argand.exp(x))

    @argand.fuse
    def outer(pair, scale):
        return {"sum": inner(pair[0]) + pair[1], "more": [scale * 2, None]}

    found = outer((lib.array([0.0, 0.0]), 1), scale=3)
    assert lib.host(found["sum"]).tolist() == [2, 3] and found["more"] == [6, None]


def stale_view(x):
    part = x.real
    x += 1
    return part


@pytest.mark.parametrize(
    "function, words",
    [
        (lambda x: x if x.real.sum() > 0 else -x, "`if`.*use where"),
        (lambda x: np.fft.fft(x), "`fft` cannot be fused; call it outside"),
        (lambda x: x.cumsum(), "`cumsum` cannot be fused"),
        (lambda x: np.add.reduce(x), "`add.reduce` cannot be fused"),
        (lambda x: math.sqrt(x.real.sum()), "`float` of an array.*return the array"),
        (lambda x: x[x.real > 0], "mask.*use where"),
        (lambda x: (2 * x)[1:], "`slicing` of a computed array.*arguments"),
        (lambda x: np.array(x), "`asarray` or `array`"),
        (lambda x: np.round(x, 2), "`round` cannot be fused with these arguments"),
        (lambda x: np.exp(x, where=True), "`exp`.*where"),
        (lambda x: x[:, None] @ x[None], "matrix product"),
        (stale_view, "take the view again"),
    ],
)
def test_what_cannot_be_traced_is_named(function, words):
    x = normal(4)
    with pytest.raises(argand.TraceError, match=words):
        argand.fuse(function)(x)
    assert_same_bits(x, normal(4))


def test_a_stand_in_cannot_leave_its_call():
    kept = []
    argand.fuse(lambda x, a: kept.extend([x, x + 1, a]))(normal(2), 1.0)
    for stray in kept:
        for use in [
            lambda stray=stray: stray * 2,
            lambda stray=stray: argand.fuse(lambda x: x * stray)(normal(2)),
        ]:
            with pytest.raises(argand.TraceError, match="outside that call"):
                use()


def test_an_endless_function_is_refused():
    def long(x):
        for _ in range(10**9):
            x = x + x

    with pytest.raises(ValueError, match="may have at most 1000000"):
        argand.fuse(long)(normal(2))


def test_any_number_of_arrays(lib):
    arrays = [normal(2, seed=k) for k in range(300)]
    found = argand.fuse(lambda *xs: sum(xs))(*map(lib.array, arrays))
    assert_same_bits(lib.host(found), sum(arrays))


def formulas(depth):
    leaves = st.sampled_from(["z", "v", "a", "1.5", "2j"])
    if not depth:
        return leaves
    inner = formulas(depth - 1)
    unary = st.sampled_from(["-{}", "abs({})", "np.conj({})", "np.real({})", "np.tanh(abs({}))", "({})**2"])
    binary = st.sampled_from(
        ["({} + {})", "({} - {})", "({} * {})", "({} / (2 + abs({})))", "np.where(v > 0, {}, {})"]
    )
    return leaves | st.builds(str.format, unary, inner) | st.builds(str.format, binary, inner, inner)


@given(formula=formulas(4), seed=st.integers(0, 9))
def test_random_formulas(formula, seed):
    function = eval(f"lambda z, v, a: z + {formula}", {"np": np})
    operands = normal((3, 5), complex, seed), normal(5, float, seed + 1), 0.75
    np.testing.assert_allclose(argand.fuse(function)(*operands), function(*operands), rtol=1e-10, atol=1e-10)
