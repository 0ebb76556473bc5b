"""A fused function does what the plain function does, and what should fuse does."""

import copy
import dataclasses
import functools
import gc
import itertools
import math
import pickle
import sys
import types
import weakref
from concurrent.futures import ThreadPoolExecutor

import argand
import numpy as np
import pytest
import scipy.fft
import scipy.ndimage
import scipy.special
from common import MUTABLE, assert_close, assert_same_bits, normal
from twins import assert_like_plain

ALL, NUMPYS = "numpy cupy torch jax", "numpy cupy"
WRITABLE, NOT_TORCH = "numpy cupy torch", "numpy cupy jax"

#: Code in terms of z (complex, 4 × 6), v (6 floats), n (6 integers) and a number t. None of it may need a
#: break.
FUSING = [
    (ALL, "z * xp.exp(-1j * t * (v + 0.3 * xp.abs(z) ** 2))"),
    (ALL, "xp.where(xp.abs(z) > t, z * (1 - t / abs(z)), 0)"),
    (ALL, "10 * xp.log10(xp.real(z) ** 2 + z.imag * z.imag + 1e-20)"),
    (ALL, "xp.tanh(z) * xp.exp(v) + xp.sqrt(z) / t - xp.arctan(v)"),
    (ALL, "z - z.mean(1)[:, None] + xp.sum(z.conj() * v, axis=0, keepdims=True)"),
    (ALL, "z**3 + z**-1 + z**0.5 + z**t + 2**v + z**z"),
    (ALL, "((v > 0) & ~(z.real <= t) | (z == 0)).sum(0)"),
    (ALL, "z.sum(0) / z.shape[0] * len(v) + z.ndim + math.sqrt(t)"),
    (ALL, "(z[1:] - z[:-1]).sum(0) * z.T[:, 0] + z.reshape(-1)[2]"),
    (ALL, "xp.roll(z * v, 1, 1) - xp.angle(z) * xp.clip(v, -t, t)"),
    (ALL, "(2 * z)[1:, ::2].T.reshape(-1), (z * z).reshape(2, 12)[1, 3:9:2]"),
    (ALL, "xp.stack([v, -v, 2 * v], 1), xp.concatenate([z, z[:1] * v])"),
    (ALL, "xp.zeros_like(z) + xp.ones_like(v) * xp.full_like(v, t)"),
    (ALL, "xp.maximum(v, -v) + xp.minimum(v, v * v), xp.floor(v), xp.ceil(v), xp.round(v)"),
    (ALL, "xp.broadcast_to(v * 2, (3, 6)), xp.moveaxis(z * 2, 0, 1), (z * 2)[None].squeeze(0)"),
    (WRITABLE, "z / xp.linalg.norm(z), xp.vdot(z[0], z[1]) + z[0] @ z[1]"),
    (WRITABLE, "v.var(), z.real.std(1), v.prod(), z.prod(0), n.prod(), v.argmax(), (v > 0).any()"),
    (WRITABLE, "xp.nan_to_num(v / (n % 2)), xp.fft.fftshift(z * 2), xp.fft.ifftshift(z[:3] * 2)"),
    (
        WRITABLE,
        "xp.copysign(v, -v), xp.signbit(v), xp.nextafter(v, 2 * v), xp.logaddexp(v, -v), xp.hypot(v, v)",
    ),
    (WRITABLE, "n << 2, (n - 3) >> 1, n // 2, -n % 4, n & 6, n**2, n / 2, n * t"),
    (WRITABLE, "z.T * 2, xp.exp(z.T) + z.T, (z.T * 2).sum(0), z[::2] * 2, (z * 2).real"),
    (WRITABLE, "y = z * 2; y[0] = 1; y[:, 1] *= v[:4]; y.imag[...] = v; r = y.T, y"),
    (NUMPYS, "xp.zeros_like(z.T, shape=(3, 5)), xp.full_like(n, 7, shape=2)"),
    ("numpy", "np.ones_like(v, shape=()), np.ones_like(v, shape=0)"),
    (WRITABLE, "xp.outer(z[0], z[1].conj()), xp.outer(n, v), xp.outer(v > 0, n > 1)"),
    ("numpy", "np.sinc(z), np.sinc(n), np.sinc(v[0])"),
    ("torch", "z.sinc(), n.sinc()"),
    (
        NUMPYS,
        "xp.outer(z.T, v), xp.vdot(z, z * 2), xp.vdot(z.T, z), xp.deg2rad(v), xp.rad2deg(n)",
    ),
    (NUMPYS, "xp.hstack([z, z * 2]), xp.hstack((v, n, v[0])), xp.vstack([v, z]), xp.vstack([z.T, z.T * 2])"),
    ("numpy", "np.hstack([0, v, t]), np.vstack([t, v[0]]), np.hstack([z.T, z.T[:, :1]])"),
    (NUMPYS, "xp.take_along_axis(z, z.real.argmax(1)[:, None], 1), xp.take_along_axis(z, n - 3, None)"),
    (NUMPYS, "xp.take_along_axis(z.T, n[:, None] - 3, 1), xp.take_along_axis(z[:1], n.reshape(3, 2).T, 1)"),
    (NUMPYS, "xp.take_along_axis(z, n[None] % 4, 0), xp.take_along_axis(z.T, (z.real > 0).T * 1, 0)"),
    (
        "torch",
        "xp.nn.functional.mse_loss(z.abs(), z.real), xp.nn.functional.l1_loss(z[0], v, reduction='none')",
    ),
    ("torch", "xp.nn.functional.softplus(v, t), z.real.logsumexp(1), v.log_softmax(0), z.lerp(z * z, t)"),
    (NUMPYS, "y = z * 2; y.imag = v; z.real = 0; r = y"),
    (WRITABLE, "z += t * v; v -= z[0].real; v[v > 1] = 0; r = z, (abs(v) ** 2).sum()"),
    (WRITABLE, "v[1:-1] = v[2:] - t * v[:-2]; z[0], z[-1] = 0, v; z[1:] *= 2; r = v"),
    (
        WRITABLE,
        "re = z.real; a = re * z.conj().imag; z.imag[...] = a; b = re + z.imag; z *= 2; r = a, b, re + 1",
    ),
    (WRITABLE, "z[0] = 0; z[:, 0] = 0; r = z.flatten()"),
    (WRITABLE, "y = v * 1; same = y; y *= t; y[...] = y + same; r = y, same"),
    (WRITABLE, "xp.multiply(z, v, out=z), argand.tanh(z), argand.add(v, 1, out=v)"),
    (WRITABLE, "sum(row * k for k, row in enumerate(z * 2))"),
    (
        NOT_TORCH,
        "xp.pad(z * 2, ((1, 0), (2, 3))), xp.flip(z * 2, 1), (v * 2)[::-2], (v * 100).astype('int16')",
    ),
    (NUMPYS, "n.astype('uint16') * 30000 + 7, (n.astype('uint16') - 2).max(), n.astype('uint16') / 2"),
    (NUMPYS, "v + xp.arange(6) * xp.zeros(6) + xp.ones((2, 1)), v.sum() * 2, v[1] + 1"),
    ("jax", "v + xp.arange(6) * xp.zeros(6) + xp.ones((2, 1)), argand.tanh(z) * 2"),
    ("torch", "v + xp.arange(6, device=v.device) * xp.zeros(6, device=v.device) + v.new_ones(2, 1)"),
    ("torch", "xp.view_as_real(z * 2).flatten(1), xp.view_as_complex((v * 2).view(3, 2)).conj() * 2"),
    ("torch", "xp.nn.functional.pad(z * 2, (1, 2)), (z * 2).flip(0), (v * 2).chunk(2), v.half() / 100000"),
    ("torch", "v.max(dim=0), xp.polar(v.abs(), z.angle()).to(xp.complex64).mul_(2).unsqueeze(0)"),
    (
        "torch",
        "xp.add(z, z.sgn(), alpha=3).sum(1, True) / z.size(1), v.clamp(max=1).double().pow(2), z.norm(p=1, dim=0)",
    ),
    (
        "torch",
        "v.where(v > 0, 7.0), n.to(xp.uint8).sum() - 1000, v * v.double().sum(), xp.norm(z), v.to(z), v.softmax(0)",
    ),
    ("torch", "xp.roll(z, 1, ()), xp.roll(z, 1, 0), 1 / v.new_full((3,), 0.0), 1 / v.new_full((3,), -0.0)"),
    ("torch", "r = z.T.contiguous().mul_(2), v.contiguous().mul_(2), n.to(xp.uint8) < 256"),
]

#: Code in terms of the same operands, which needs a break or raises an error.
BREAKING = [
    (ALL, "z if z.real.sum() > 0 else -z"),
    (ALL, "xp.fft.ifft(xp.fft.fft(z * 2) * v) + 1"),
    (ALL, "(z * 2) @ (z.T + 1), xp.cumsum(v * 2, 0) * 2, xp.argsort(-v)"),
    (ALL, "math.sqrt((v * v).sum()) * z, (v * 2)[0].item(), (n * 2).tolist(), f'{n.sum()}'"),
    (ALL, "(v * 2)[v > 0] + 1, (z * 2)[n % 4]"),
    (
        ALL,
        "isinstance(t, float), np.isscalar(t), type(t), isinstance(v * 2, getattr(xp, 'ndarray', None) or xp.Tensor)",
    ),
    (ALL, "copy.deepcopy(v * 2) + 1"),
    (ALL, "z + v[:4]"),
    (ALL, "z.sum(2)"),
    (WRITABLE, "v += 1; raise KeyError(v.shape)"),
    (WRITABLE, "v += z[0]"),
    (WRITABLE, "y = z * 2; y.imag = v; a = z + 1; z.imag = 0; r = y, a + z"),
    (WRITABLE, "s = v[0]; s += 1; r = s"),
    (WRITABLE, "v[0] = 9; y = v * 2; y[n % 6] = 1; r = v.flatten(), y"),
    (WRITABLE, "y = z * 2; part = y.real; y += 1; r = part, xp.sort(part), y"),
    ("numpy torch", "v[n + 3]"),
    ("numpy torch", "n // (n % 2)"),
    ("numpy torch", "n ** (n - 3)"),
    (
        NUMPYS,
        "isinstance(v * 2, xp.ndarray), xp.isscalar(v.sum()), xp.iscomplexobj(z * 2), xp.dot(v, 2.0), (v * 2).strides",
    ),
    (NUMPYS, "w = xp.ones(6); a = v * w; w *= 3; r = a + v * w"),
    (NUMPYS, "w = xp.zeros(v.shape); w += v; w[1:] = v[1:] * 2; r = w"),
    (NUMPYS, "w = xp.asarray(v); a = v * 2; w += 1; v *= 2; r = a + v, w.sum()"),
    (NUMPYS, "n.astype('uint8') < 256, n.astype('uint8') == -1"),
    (NUMPYS, "n.astype('uint8') + 256"),
    ("numpy", "np.emath.sqrt(v), np.add.reduce(z * 2), np.round(v, 2), np.exp(v, where=v > 0, out=v * 0)"),
    (
        "numpy",
        "scipy.ndimage.gaussian_filter(v * 2, 1) * 2, scipy.special.erf(v) + scipy.special.jv(2.5, abs(v))",
    ),
    ("numpy", "np.array([v.sum(), v.max()]), np.linspace(v.min(), v.max(), n.max()), {n.sum(): 1}[15]"),
    ("numpy", "a = v * 2; flat = v.flat; flat[0] = 5; b = v * 2; flat[0] = 6; r = a + b"),
    (
        "numpy",
        "y = z * 2; y.shape = (6, 4); r = y + 1, np.ma.masked_less(v, 0).sum(), z.real.view('int32') + 1",
    ),
    ("numpy", "with np.errstate(all='raise'): r = v / 0"),
    ("numpy", "np.broadcast_to(v, (2, 6)).__iadd__(1)"),
    ("numpy", "list(ThreadPoolExecutor(2).map(lambda row: row.sum() * 2, z * 2))"),
    (
        "numpy",
        "np.zeros((v > 0).sum()), np.iterable(v.sum()), scipy.ndimage.gaussian_filter(v, v.std()), v.sum()[None]",
    ),
    ("numpy", "y = n.astype('int8'); y[0] = (n * 100).sum()"),
    ("numpy", "n[0] = float('nan')"),
    ("numpy", "np.take_along_axis(z, n[None], 0)"),
    ("numpy", "np.take_along_axis(z, n[:3, None], 1)"),
    ("numpy", "np.vdot(z, z[:3])"),
    ("numpy", "np.vstack([z, v[:4]])"),
    ("numpy", "np.outer(v, 2), np.hstack(z), np.hstack([[1, 2], v]), np.ones_like(v, shape=(0, 2))"),
    (
        "numpy",
        "rows = []; np.apply_along_axis(lambda row: rows.append(row) or 0, 1, z); z += 1; r = rows[0] * 1",
    ),
    (
        "numpy",
        "kept = []; v + type('K', (), dict(__array_ufunc__=None, __radd__=kept.append))(); v += 1; r = kept[0] * 1",
    ),
    ("numpy", "np.split(v * 2, np.array([2])), np.split(v * 2, n[2:4]), np.array_split(v * 2, n[2] + 1)"),
    ("numpy", "(z * 2).reshape(n[3] + 0, -1), np.broadcast_to(v[:1] * 2, n[3:4]), np.size(z, n[0] * 2)"),
    ("numpy", "np.flip(z * 2, n[0] * 2), np.expand_dims(v * 2, n[0] * 2), (z * 2).swapaxes(n[0] * 2, 1)"),
    ("torch", "(z * 2).reshape(n[3] + 0, -1), (z * 2).select(0, n[2] + 0), (v * 2).split(n[2] + 0)"),
    ("torch", "xp.real(input=v), xp.resolve_conj(input=z), xp.reshape(shape=(3, 8), input=z * 2)"),
    ("torch", "r = xp.max(z.real, 0, out=(v, n)).indices"),
    ("torch", "(v * 2)[1:5].view(xp.complex64)"),
    ("torch", "v[1:] += v[:-1]"),
    ("torch", "n.new_full((2,), 127.5, dtype=xp.int8)"),
    ("torch", "y = v.cpu() * 1; w = y.numpy(); y.mul_(2); a = w.copy(); b = y * 2; w += 1; r = a, b"),
    (
        "torch",
        "w = np.ones(6); y = v.cpu() * xp.from_numpy(w); w[:] = 0; xp.as_tensor(w).add_(y); r = y, w.copy()",
    ),
    ("cupy", "xp.get_array_module(v * 2) is xp, (v * 2).get(), xp.linalg.inv((z * 2)[:, :4])"),
    ("torch", "xp.equal(v * 1, v), v.sum(dim=()), xp.is_tensor(v * 2), xp.nn.Parameter(v * 2).sum()"),
    ("torch", "y = v * 2; y.unsqueeze_(0); r = y + 1, y.cpu().numpy()"),
    ("torch", "xp.vmap(lambda row: row.sum() * 2)(z * 2), xp.func.grad(lambda x: (x * x).sum())(v * 2)"),
    ("torch", "list(ThreadPoolExecutor(2).map(lambda row: row.sum() * 2, z * 2))"),
    (
        "jax",
        "lib.module.grad(lambda x: (x * x * v).sum())(v * 2), lib.module.nn.relu(v * 2), z.at[0].set(v * 2)",
    ),
    (
        "jax",
        "lib.module.lax.scan(lambda sum, x: (sum + x * v[0], sum), v[0] * 0, v * 2), np.exp(v * 2), xp.exp(2.0) * 2",
    ),
]


def function_of(lib, code):
    body = code if "r = " in code or "; " in code or " += " in code else f"r = {code}"
    space = {**globals(), "xp": lib.xp, "lib": lib, "copy": copy, "math": math, "scipy": scipy}
    space["ThreadPoolExecutor"] = ThreadPoolExecutor
    exec(f"def function(z, v, n, t):\n    {body}\n    return locals().get('r')", space)  # noqa: S102
    return space["function"]


def operands(lib, t=0.25):
    return lib.array(normal((4, 6))), lib.array(normal(6, np.float32, 1)), lib.array(np.arange(6)), t


def cases(table):
    return pytest.mark.parametrize("libraries, code", table, ids=[code[:60] for _, code in table])


def skip_unless(lib, libraries):
    if lib.name not in libraries:
        pytest.skip("it is not this library's code")


@cases(FUSING)
def test_it_fuses_and_does_what_the_plain_function_does(lib, libraries, code):
    skip_unless(lib, libraries)
    function = function_of(lib, code)
    for t in (0.25, 1.5):
        result = assert_like_plain(
            lib, function, lambda t=t: operands(lib, t), fused=argand.fuse(function, strict=True)
        )
        assert not isinstance(result, str), result
    assert argand.explain(function, *operands(lib)).passes


@cases(BREAKING)
def test_it_breaks_and_does_what_the_plain_function_does(lib, libraries, code):
    skip_unless(lib, libraries)
    if lib.is_on_gpu and "cupy" not in libraries and "numpy" in libraries:
        pytest.skip("on a GPU this faults, or is undefined")
    assert_like_plain(lib, function_of(lib, code), lambda: operands(lib))


@pytest.mark.parametrize(
    "code",
    [
        "xp.sqrt(1 - z**2)",
        "xp.sqrt(-1 * z)",
        "xp.log(z.conj() / -2)",
        "xp.sqrt(z.conj() + -9)",
        "xp.sqrt(-z)",
        "argand.abs(v) ** 2",
    ],
)
def test_zeros_keep_the_librarys_side_of_a_cut(lib, code):
    assert_like_plain(
        lib,
        function_of(lib, code),
        lambda: (lib.array([2 + 0j, -3 + 0j]), lib.array([complex(np.inf, np.nan)]), 0, 0),
    )


def test_it_sees_the_state_of_each_call(lib):
    state = types.SimpleNamespace(factor=1, noise=np.random.default_rng(1))
    fused = argand.fuse(lambda x: x * state.factor + lib.array(state.noise.normal(size=x.shape)))
    noise = np.random.default_rng(1)
    for state.factor in (1, 2.5, -3):
        assert_close(lib.host(fused(lib.array(np.ones(3)))), state.factor + noise.normal(size=3))


@dataclasses.dataclass
class Solver:
    psi: object
    parts: dict
    dt: float = 0.1

    def step(self, history):
        self.psi = self.psi * (1 - 1j * self.dt * self.parts["trap"][0])
        self.dt /= 2
        self.parts["latest"] = [abs(self.psi).sum()]
        history[0] = self.psi * 2
        history.append((self.psi + 1,))


def test_objects_are_arguments_and_keep_no_stand_in(lib):
    def make():
        return Solver(lib.array(normal(5)), {"trap": (lib.array(normal(5, np.float32)),)}), [None]

    assert_like_plain(lib, Solver.step, make, calls=3)
    solver, history = make()
    report = argand.explain(solver.step, history)
    assert (report.passes, report.breaks) == (1, [])


def test_no_stand_in_is_left_anywhere_else(lib):
    class Store:
        pass

    kept, cell = [], None

    def keep(x):
        nonlocal cell
        cell = x * 3
        Store.kept = {"deep": (x + 1,)}
        kept.append(x * 2)

    x = lib.array([1.0])
    argand.fuse(keep)(x)
    found = [kept[0], Store.kept["deep"][0], cell]
    assert [type(own) for own in found] == [type(x)] * 3
    assert [lib.host(own).item() for own in found] == [2, 2, 3]


def test_no_stand_in_is_left_in_a_set_or_a_key():
    found = argand.fuse(lambda x: ({x.sum()}, frozenset([x.max()]), {x.min(): x.mean()}))(
        np.array([1.0, 3.0])
    )
    assert found == ({4}, {3}, {1: 2})
    assert {type(own) for own in [*itertools.chain(*found), *found[2].values()]} == {np.float64}


@pytest.mark.parametrize("keywords", [{}, {"name": "x"}])
def test_no_stand_in_is_left_in_an_exception(lib, keywords):
    class Refusal(StopIteration):
        __slots__ = ["cause"]
        args = property(lambda self: StopIteration.args.__get__(self))

    def refuse(x, name=None):
        error = Refusal(x * 2, [x + 2])
        error.cause = x + 3
        raise error

    x = lib.array([1.0])
    with pytest.raises(Refusal) as raised:
        argand.fuse(refuse)(x, **keywords)
    found = [raised.value.value, raised.value.args[0], *raised.value.args[1], raised.value.cause]
    assert [type(own) for own in found] == [type(x)] * 4
    assert [lib.host(own).item() for own in found] == [2, 2, 3, 4]


@pytest.mark.parametrize("keywords", [{}, {"name": "x"}])
def test_a_handled_exception_is_freed_without_the_collector(lib, keywords):
    class Refusal(Exception):
        pass

    def refuse(x, name=None):
        raise Refusal(x * 2)

    gc.disable()
    try:
        argand.fuse(refuse)(lib.array([1.0]), **keywords)
    except Refusal as error:
        raised = weakref.ref(error)
    finally:
        gc.enable()
    assert raised() is None


@pytest.mark.only(*MUTABLE)
def test_an_argument_may_have_other_names(lib):
    def update(x, r):
        x += 1
        r *= x
        return x + r

    assert_like_plain(lib, update, lambda: [lib.array(normal(5))] * 2)
    assert_like_plain(lib, update, lambda: (x := lib.array(normal(5)), x[:1]))
    shared = lib.array([1.0, 2.0])

    def through_the_closure(x):
        before = x * 2
        shared[0] = 10
        x += 1
        return before + shared.sum()

    assert lib.host(argand.fuse(through_the_closure)(shared)).tolist() == [16, 18]


def test_a_break_has_its_line_and_cause(lib):
    def function(x):
        y = lib.xp.argsort(x.real * 2)
        return y * y + 1

    report = argand.explain(function, lib.array(normal(4)))
    assert_close(lib.host(report.result), np.argsort(normal(4).real) ** 2 + 1)
    line = f"test_fuse.py:{function.__code__.co_firstlineno + 1}: `.*sort` cannot be fused"
    assert (report.passes, len(report.breaks), len(str(report).splitlines())) == (2, 1, 3)
    with pytest.raises(argand.TraceError, match=line):
        argand.fuse(strict=True)(function)(lib.array(normal(4)))


@pytest.mark.only("torch")
def test_a_rotary_embedding_is_one_pass(lib):
    torch = lib.module

    def rotated(x, turns):
        pairs = torch.view_as_complex(x.float().reshape(*x.shape[:-1], -1, 2))
        return torch.view_as_real(pairs * turns.view(1, x.shape[1], 1, -1)).flatten(3).type_as(x)

    def by_halves(x, cos, sin):
        first, second = x[..., : x.shape[-1] // 2], x[..., x.shape[-1] // 2 :]
        return x * cos + torch.cat((-second, first), dim=-1) * sin

    x, angles = lib.array(normal((2, 5, 3, 8), np.float16)), lib.array(normal((5, 1, 8), np.float16))
    for function, args in [
        (rotated, (x, lib.array(normal((5, 4))))),
        (by_halves, (x, angles.cos(), angles.sin())),
    ]:
        assert_like_plain(lib, function, lambda args=args: args)
        report = argand.explain(function, *args)
        assert (report.passes, report.breaks) == (1, [])


def test_short_cuts_give_the_bits_of_the_short_functions():
    z, v = normal(99), normal(99, np.float32)
    squared, size, turned = argand.fuse(lambda z, v, a: (z**2, abs(z) ** 2, np.exp(a * v / 2)))(z, v, 4j)
    assert_same_bits(squared, argand.multiply(z, z))
    assert_same_bits(size, argand.norm_sqr(z))
    assert_same_bits(turned, argand.cis(2 * v))


def test_long_functions_and_many_arrays(lib):
    def long(*xs):
        total = sum(xs)
        for _ in range(3000 if lib.name != "jax" else 30):
            total = total * 0.5 + xs[0]
        return total

    arrays = [normal(2, seed=k) for k in range(300)]
    assert_close(lib.host(argand.fuse(long)(*map(lib.array, arrays))), 2 * arrays[0], 100)


def test_fused_functions_nest(lib):
    window = lib.array([1.0, 2.0])
    inner = argand.fuse(lambda x: window * argand.exp(x))
    report = argand.explain(
        lambda pair, scale: {"sum": inner(pair[0]) + scale}, (lib.array([0.0, 0.0]),), scale=3
    )
    assert (lib.host(report.result["sum"]).tolist(), report.passes) == ([4, 5], 1)


@pytest.mark.only("cupy", "torch", "jax")
def test_numpys_arrays_go_into_another_library(lib):
    xp = lib.xp
    convert = xp.from_numpy if lib.name == "torch" else xp.asarray
    assert lib.host(argand.fuse(lambda x: xp.abs(convert(x * 2)))(np.array([-1.0]))).tolist() == [2]


@pytest.mark.only("torch")
def test_a_tensor_that_numpy_changes_is_read_in_time_whatever_the_arguments_device(lib):
    weights = np.ones(3)
    shared = lib.xp.from_numpy(weights)

    def function(scale, x):
        before = shared * scale
        weights[:] = 0
        return before, x * scale

    before, _ = argand.fuse(function)(2.0, lib.array([1.0]))
    assert before.tolist() == [2, 2, 2]


@pytest.mark.only("gpu", "cupy")
def test_cupys_kernels_and_functions_by_name(lib):
    doubled = lib.module.ElementwiseKernel("T x", "T y", "y = x + x")
    fft = lib.module.fft.fft
    for function in (lambda x: doubled(x + 1) + 1, lambda x: fft(x + 1) + 1):
        assert_like_plain(lib, function, lambda: [lib.array(normal(4))])


def by_a_closure(x):
    return lambda: x.sum()


def by_a_class(x):
    return type("Holder", (), {"x": x, "__call__": lambda self: self.x.sum()})()


@pytest.mark.only(*MUTABLE)
@pytest.mark.parametrize(
    "reader",
    [
        by_a_closure,
        by_a_class,
        lambda x: functools.partial(sum, x),
        lambda x: itertools.starmap(sum, [(x,)]).__next__,
        lambda x: (x.sum() for _ in range(1)).__next__,
    ],
)
def test_a_write_is_seen_by_whatever_else_holds_the_array(lib, reader):
    def step(x, read):
        x += 1
        return read()

    x = lib.array([1.0, 2.0])
    assert float(argand.fuse(step)(x, reader(x))) == 5


@pytest.mark.only(*MUTABLE)
@pytest.mark.parametrize(
    "lookup",
    ["from fused_state import held", "held = globals()['he' + 'ld']", "held = eval('globals')()['held']"],
)
def test_a_write_is_seen_through_a_name_that_is_looked_up(lib, lookup, monkeypatch):
    state = types.ModuleType("fused_state")
    monkeypatch.setitem(sys.modules, state.__name__, state)
    state.held = lib.array([1.0, 2.0])
    exec(f"def step(x):\n x += 1\n {lookup}\n return held.sum()", vars(state))  # noqa: S102
    assert float(argand.fuse(state.step)(state.held)) == 5


def test_no_hook_of_an_object_runs_unasked(lib):
    class Settings:
        __slots__ = ("known", "unset")

        def __getattr__(self, name):
            return {"k": 3}[name]

    settings, dead = Settings(), weakref.proxy(set())
    function = eval("lambda x, s: x * s.k * settings.k if s else dead", {"settings": settings, "dead": dead})
    assert lib.host(argand.fuse(function)(lib.array([1.0]), settings)).tolist() == [9]


def test_containers_of_the_users_own_kinds():
    class Frozen(dict):
        def __setitem__(self, name, value):
            raise TypeError

    class Pair(tuple):
        def __new__(cls, a, b):
            return super().__new__(cls, (a, b))

    pair = Pair(np.ones(1), np.ones(1))
    pair.dt = 3
    report = argand.explain(lambda named: sum(named["pair"]) * named["pair"].dt, Frozen(pair=pair))
    assert (report.result.tolist(), report.passes) == ([6], 1)


@pytest.mark.only("torch")
def test_a_result_is_of_the_mode_that_it_was_computed_in(lib):
    def function(x):
        outside = x * 2
        with lib.module.inference_mode():
            x @ x
            return outside, x * 2

    assert [own.is_inference() for own in argand.fuse(function)(lib.array([1.0]))] == [False, True]
    doubled, x = argand.fuse(lambda x: x * 2), lib.array([1.0])
    assert not doubled(x).is_inference()
    with lib.module.inference_mode(), lib.module.enable_grad():
        assert doubled(x).is_inference()


@pytest.mark.only("torch")
def test_a_fused_module_is_a_module_with_the_same_state(lib):
    torch, x, seen = lib.module, lib.array(normal((4, 2), np.float64)), []
    nn = torch.nn
    plain = nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2), nn.Sigmoid(), nn.ReLU())
    twin, outer = nn.ModuleDict({"part": copy.deepcopy(plain)}), nn.ModuleDict({"part": argand.fuse(plain)})
    assert [*map(id, outer.parameters())] == [*map(id, plain.parameters())]
    for own in (twin, outer):
        own.to(x.device, torch.float64).part(x).square().sum().backward()
        own.eval()
    assert not plain.training and plain.train() and outer.part.training and outer.eval()
    torch.testing.assert_close(outer.state_dict(), twin.state_dict())
    torch.testing.assert_close(plain[1].weight.grad, twin.part[1].weight.grad)

    for copied in (copy.deepcopy(outer.part), pickle.loads(pickle.dumps(argand.fuse(outer.part)))):
        assert type(copied) is type(outer.part)
        torch.testing.assert_close(copied(x), twin.part(x))
        nn.init.zeros_(copied[0].weight)
    outer.part.register_forward_hook(lambda module, args, result: seen.append(result))
    report = argand.explain(outer.part, x)
    assert report.passes == 1
    torch.testing.assert_close([report.result, *seen], [twin.part(x)] * 2)
    with pytest.raises(argand.TraceError, match="batch_norm"):
        argand.fuse(plain[1], strict=True)(x)


@pytest.mark.only("torch")
def test_modules_that_make_their_own_classes_fuse_too(lib):
    torch, x = lib.module, lib.array(normal((4, 2), np.float32))
    plain = torch.nn.LazyLinear(2, device=x.device)
    lazy = argand.fuse(plain)
    torch.testing.assert_close(lazy(x), plain(x))
    assert type(lazy) is type(argand.fuse(torch.nn.Linear(2, 2)))
    traced = argand.fuse(torch.fx.symbolic_trace(torch.nn.Sigmoid()), strict=True)
    torch.testing.assert_close([traced(x), copy.deepcopy(traced)(x)], [x.sigmoid()] * 2)

    class Registered(torch.nn.Sigmoid):
        def __init_subclass__(cls, *, name):
            raise AssertionError(f"fusing registered {name}")

    torch.testing.assert_close(argand.fuse(Registered())(x), x.sigmoid())


def test_fuse_goes_above_other_kinds_of_method_and_takes_only_functions():
    class Scaler:
        factor = 2

        @argand.fuse
        @staticmethod
        def doubled(x):
            return x * 2

        @argand.fuse(strict=True)
        @classmethod
        def scaled(cls, x):
            return np.sort(x) if x.ndim > 1 else x * cls.factor

    for owner in (Scaler, Scaler()):
        assert owner.doubled(np.ones(1)) == owner.scaled(np.ones(1)) == 2
        with pytest.raises(argand.TraceError):
            owner.scaled(np.ones((1, 1)))
    with pytest.raises(TypeError, match="takes a function, not a bool"):
        argand.fuse(True)


@pytest.mark.only("torch")
@pytest.mark.parametrize(
    "code",
    [
        "v.masked_fill(v > 0, t)",
        "v.half().masked_fill_(v > 0, value=t)",
        "v.clamp(max=t), xp.clamp_min(v, -t)",
        "v.new_full((2,), t)",
        "z.new_full((2,), t * 1j)",
        "xp.full((2,), t, dtype=xp.float16, device=v.device)",
        "xp.full_like(v, t)",
        "v.fill_(t)",
        "xp.where(v > 0, v, t)",
        "xp.nn.functional.pad(v, (1, 1), value=t)",
        "v[v > 0] = t; r = v",
        "v[1:] = t; r = v",
    ],
)
def test_a_number_that_overflows_is_refused_as_pytorch_refuses_it(lib, code):
    function = function_of(lib, code)
    for t in (2.0, 1e300, 1e9, math.inf, 65000, 65530, 70000, np.float64(3), np.float64(1e300)):
        assert_like_plain(lib, function, lambda t=t: operands(lib, t))
    large = 6e4 if "half" in code or "float16" in code else 1e38
    assert not argand.explain(function, *operands(lib, large)).breaks


@pytest.mark.parametrize(
    "libraries, code, words",
    [
        (WRITABLE, "z[n[1] : n[3]]", r"`x\[...\]` cannot .*tolist"),
        (NUMPYS, "xp.roll(z, n[1])", "`roll` cannot .*tolist"),
        ("numpy torch", "z[n[1]]", "tolist"),
        (WRITABLE, "v[v > 0]", r"`x\[...\]` cannot .*a mask .*where"),
        (WRITABLE, "v[n > 1] = v[:4] * 2; r = v", r"`x\[...\] = y` cannot .*only a scalar .*where"),
        (WRITABLE, "v[n[:3]] = v[3:] * 2; r = v", "only to slices"),
        ("numpy", "np.sum(v, where=v > 0)", "fused: argand does not take its `where` argument"),
        ("numpy", "np.zeros_like(v, None, 'K', True)", "arguments in this form"),
        ("numpy", "np.round(v, 2)", "`decimals`"),
        ("numpy", "np.angle(z, deg=True)", "`deg`"),
        ("numpy", "np.asarray(v) * 2", ": a conversion to a plain array cannot"),
        ("numpy", "scipy.fft.fft2(z * 2, overwrite_x=True)", "`overwrite_x`"),
        ("torch", "(v * 2).data", "`data` cannot"),
        ("torch", "xp.div(v, 2, rounding_mode='trunc')", "`rounding_mode`"),
    ],
)
def test_a_break_is_told_in_the_users_words(lib, libraries, code, words):
    skip_unless(lib, libraries)
    function = function_of(lib, code)
    assert_like_plain(lib, function, lambda: operands(lib))
    with pytest.raises(argand.TraceError, match=words):
        argand.fuse(function, strict=True)(*operands(lib))


@pytest.mark.only("numpy")
@pytest.mark.parametrize("code", ["(z * 1j).astype(float)", "v[:] = z[0]; r = v", "z.sum(dtype='f4')"])
def test_a_lost_imaginary_part_warns_once(lib, code):
    function = function_of(lib, code)
    with pytest.warns(np.exceptions.ComplexWarning) as plain:
        function(*operands(lib))
    with pytest.warns(np.exceptions.ComplexWarning) as fused:
        argand.fuse(function)(*operands(lib))
    assert len(fused) == len(plain)
