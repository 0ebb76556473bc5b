"""Gradients of whole functions: PyTorch's through `fuse`, and `argand.grad` for NumPy and CuPy."""

import collections
import dataclasses
import functools

import argand
import numpy as np
import pytest
import scipy.special

RNG = np.random.default_rng(1)
Z = RNG.normal(size=(4, 6)) + 1j * RNG.normal(size=(4, 6))
X = RNG.normal(size=(4, 6))


def tracked(lib, *arrays):
    return [lib.array(own).requires_grad_() for own in arrays]


def hologram(xp, z, x):
    field = xp.fft.ifft2(xp.fft.fft2(xp.exp(1j * x)) * z)
    return ((abs(field[1:, ::2]) ** 2 - 1) ** 2).mean() + xp.where(x > 0, xp.sqrt(x), x).sum()


def smooth(torch, z, x):
    y = torch.tanh(z * x).cumsum(1) / (1 + z.real**2).sum(0)
    y[1:3] *= z.conj()[:2]
    return torch.fft.rfft(y.imag).T, y.abs().amax(1)


def assert_like_plain(lib, function, use=None):
    """`use` makes a list of tensors from the results and the inputs. By default they are the gradients."""
    torch = lib.module

    def gradients(results, inputs):
        loss = sum(
            (own.abs() ** 2).sum()
            for own in (results if isinstance(results, tuple) else [results])
            if own.requires_grad
        )
        return torch.autograd.grad(loss, inputs, materialize_grads=True)

    def outcome(own):
        inputs = tracked(lib, Z, X)
        return list((use or gradients)(own(*inputs), inputs))

    for _ in range(2):
        torch.testing.assert_close(outcome(argand.fuse(function)), outcome(function))


@pytest.mark.only("torch")
def test_pytorchs_own_checks_pass_with_no_break(lib):
    torch, fused = lib.module, argand.fuse(smooth, strict=True)
    assert torch.autograd.gradcheck(lambda *own: fused(torch, *own), tracked(lib, Z, X), fast_mode=True)
    assert torch.autograd.gradgradcheck(lambda *own: fused(torch, *own), tracked(lib, Z, X), fast_mode=True)
    assert torch.autograd.gradgradcheck(argand.special.wofz, tracked(lib, Z), fast_mode=True)
    assert torch.autograd.gradcheck(lambda z: argand.to_polar(z.conj()), tracked(lib, Z), fast_mode=True)


@pytest.mark.only("torch")
def test_a_history_is_cut_just_where_pytorch_cuts_it(lib):
    torch = lib.module

    class Doubling(torch.autograd.Function):
        forward = staticmethod(lambda ctx, x: x + 0)
        backward = staticmethod(lambda ctx, g: 2 * g)

    def unwatched(z, x):
        y = z * x
        with torch.no_grad():
            scale, part = y.abs().sum(), y[1]
        return y * scale + y.detach() * part

    def written_unwatched(z, x):
        y = z + x
        with torch.no_grad():
            y *= 3
        return y * x

    def after_a_step(z, x):
        with torch.no_grad():
            x -= 0.5
        return z * x

    def filled(z, x):
        y = torch.zeros_like(z)
        y[1:] = z[1:] * x[:3]
        y += x
        return y

    def with_a_new_part(z, x):
        y = z * 2
        y.imag = x * x
        return y

    functions = [with_a_new_part, unwatched, written_unwatched, after_a_step, filled]
    functions += [
        lambda z, x: Doubling.apply(x * x) * z,
        lambda z, x: (z * 2).view(-1)[3:].real,
        lambda z, x: torch.sort(x * x).values * z,
    ]
    for function in functions:
        assert_like_plain(lib, function)


@pytest.mark.only("torch")
def test_a_state_that_the_function_changes_is_kept_as_it_was(lib):
    def step(x, state):
        y = (x * (state + 1)).sum()
        state *= 2
        return y

    [x] = tracked(lib, X)
    argand.fuse(step, strict=True)(x, lib.array(X)).backward()
    np.testing.assert_array_equal(lib.host(x.grad), X + 1)


@pytest.mark.only("torch")
def test_a_tensor_that_serves_only_as_a_constant_gets_no_gradient(lib):
    torch = lib.module

    def with_a_teacher(z, x):
        with torch.no_grad():
            target = x * 2
        return (z.real - target) ** 2

    for function in [with_a_teacher, lambda z, x: z.real * (x > 0), lambda z, x: z.real * (x * 2).detach()]:
        z, x = tracked(lib, Z, X)
        argand.fuse(function, strict=True)(z, x.sqrt()).sum().backward()
        assert z.grad is not None and x.grad is None
    with torch.inference_mode():
        constant = lib.array(X) * 1
    argand.fuse(lambda x, c: ((x - c) ** 2).sum())(x, constant).backward()
    assert not x.grad.any()


@pytest.mark.only("torch")
def test_each_result_has_its_own_node(lib):
    def staged(z, x):
        first = z * x
        return first, (first * z).abs().sum(), x.sin().sum(), (x > 0).sum()

    def use(results, inputs):
        first, second, apart, count = results
        seen = [first.is_leaf, count.requires_grad]
        for own in (first, inputs[0]):
            own.register_hook(seen.append)
        apart.backward()
        second.backward()
        return [*seen, *(own.grad for own in inputs)]

    assert_like_plain(lib, staged, use)


@pytest.mark.only("torch")
def test_it_keeps_only_the_inputs_that_it_reads(lib):
    torch, (z, x), saved = lib.module, tracked(lib, Z, X), []
    y = x + 0
    with torch.autograd.graph.saved_tensors_hooks(lambda own: saved.append(own) or own, lambda own: own):
        argand.fuse(lambda z, y: torch.tanh(z * 2).exp() + y)(z, y)
    assert [own.data_ptr() for own in saved] == [z.data_ptr()]
    result = argand.fuse(lambda y: (y * y).sum())(y)
    y += 1
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        result.backward()


@pytest.mark.only("torch")
def test_the_backward_pass_repeats_no_transform(lib):
    torch, (z, x) = lib.module, tracked(lib, Z, X)
    loss = argand.fuse(lambda z, x: (torch.fft.ifft(torch.fft.fft(x * x) * z.detach()).abs() ** 2).sum())(
        z, x
    )
    [kept] = [
        own
        for own in loss.grad_fn.saved_tensors
        if own is not None and own.data_ptr() not in (z.data_ptr(), x.data_ptr())
    ]
    np.testing.assert_allclose(lib.host(kept), np.fft.ifft(np.fft.fft(X * X) * Z))


@pytest.mark.only("torch")
def test_checkpoints_and_transforms(lib):
    torch = lib.module
    from torch.utils.checkpoint import checkpoint

    def loss(z, x):
        return hologram(torch, z, x.abs())

    inputs, fused = tracked(lib, Z, X), argand.fuse(loss)
    right = torch.autograd.grad(loss(*inputs), inputs)
    for reentrant in (False, True):
        inputs = tracked(lib, Z, X)
        checkpoint(fused, *inputs, use_reentrant=reentrant).backward()
        torch.testing.assert_close([own.grad for own in inputs], right)
    torch.testing.assert_close(torch.func.grad(fused, (0, 1))(*inputs), right)


@pytest.mark.only("torch")
@pytest.mark.filterwarnings("ignore")
def test_a_gradient_is_never_lost_in_compiled_code(lib):
    scripted = lib.module.jit.CompilationUnit("def f(x):\n    return x * 3\n").f
    with pytest.raises(RuntimeError):
        argand.fuse(lambda x: scripted(x * x))(*tracked(lib, X))
    with pytest.raises(ValueError, match="cannot go to `out`"):
        argand.sin(*tracked(lib, X), out=lib.array(X))


@pytest.mark.only("torch", "gpu")
def test_a_graph_captures_both_passes(lib):
    torch, inputs, fused = lib.module, tracked(lib, Z, X), argand.fuse(hologram, strict=True)
    graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        torch.autograd.grad(fused(torch, *inputs), inputs)
    with torch.cuda.graph(graph, stream=stream):
        found = torch.autograd.grad(fused(torch, *inputs), inputs)
    inputs[1].detach().abs_()
    graph.replay()
    torch.testing.assert_close(found, torch.autograd.grad(hologram(torch, *inputs), inputs))


@pytest.mark.only("numpy", "cupy")
@pytest.mark.filterwarnings("ignore")
def test_grad_gives_the_slopes_of_the_plain_function(lib):
    z, x = lib.array(Z), lib.array(X)
    loss, (by_z, by_x) = argand.value_and_grad(hologram, (1, 2))(lib.xp, z, x)
    assert float(loss) == pytest.approx(hologram(np, Z, X))
    dz, dx = Z[::-1] * 1e-6, X[::-1] * 1e-6
    rise = (hologram(np, Z + dz, X + dx) - hologram(np, Z - dz, X - dx)) / 2
    assert np.vdot(lib.host(by_z), dz).real + np.vdot(lib.host(by_x), dx) == pytest.approx(rise, rel=1e-5)


@pytest.mark.only("numpy", "cupy")
def test_grad_takes_containers_writes_and_itself(lib):
    def loss(own):
        own["x"] *= own["x"]
        return (own["x"][1:] * 3).sum()

    given = {"x": lib.array([1.0, 2.0]), "unused": [lib.array([1j])]}
    found = argand.grad(loss)(given)
    assert [lib.host(own).tolist() for own in (found["x"], found["unused"][0], given["x"])] == [
        [0, 12],
        [0],
        [1, 2],
    ]
    slope = argand.grad(lambda x: (x**3).sum())
    assert lib.host(argand.grad(lambda x: slope(x).sum())(given["x"])).tolist() == [6, 12]


def test_grads_refusals_name_their_cause():
    for function, x, error, cause in [
        (lambda z: z.sum(), Z, TypeError, "one real float, not complex128"),
        (lambda x: x * x, X, TypeError, r"of the shape \[4, 6\]"),
        (lambda x: x.sum() * 1.0, np.arange(3), TypeError, "int64 has no gradient"),
        (lambda x: x * x, "2", TypeError, "given a str"),
        (lambda x: x * x, 2, TypeError, "int64 has no gradient"),
        (lambda x: (x.sum(), x), X, TypeError, "has_aux=True"),
        (lambda x: np.sort(x).sum(), X, argand.TraceError, "`sort` cannot be fused"),
        (lambda x: float(x.sum()), X, argand.TraceError, "cannot be fused"),
        (lambda x: sum(x.sum() for _ in range(5000)), X, argand.TraceError, "very long"),
    ]:
        with pytest.raises(error, match=cause):
            argand.grad(function)(x)


@pytest.mark.only("numpy", "cupy")
def test_another_name_of_a_parameter_is_a_constant(lib):
    class Fit:
        w, y = lib.array(X), lib.array(X * X)

        def loss(self, w):
            return ((w - self.y) ** 2 + w * self.w).sum()

    fit, right = Fit(), 2 * (X - X * X) + X
    np.testing.assert_allclose(lib.host(argand.grad(fit.loss)(fit.w)), right)
    inside = argand.fuse(lambda fit: argand.grad(fit.loss)(fit.w), strict=True)
    np.testing.assert_allclose(lib.host(inside(fit)), right)
    rows = lib.array(X)
    found = argand.grad(lambda w: (w * rows).sum())(rows[0])
    np.testing.assert_allclose(lib.host(found), X.sum(0))


@pytest.mark.only("numpy", "cupy")
def test_grad_takes_numbers_dataclasses_and_any_dict(lib):
    @dataclasses.dataclass(frozen=True)
    class Model:
        gain: object
        parts: object
        bias: object = None

    x = lib.array(X)
    for gain in (0.5, np.float32(0.5), np.float64(1.5), 1 + 2j):
        found = argand.grad(lambda a: (abs(a * x) ** 2).sum())(gain)
        assert found.dtype == np.asarray(gain).dtype
        assert complex(found) == pytest.approx(2 * gain * (X * X).sum())
    given = Model(3.0, collections.OrderedDict(w=x))
    found = argand.grad(lambda own: own.gain * (own.parts["w"] ** 2).sum())(given)
    assert (type(found), type(found.parts), found.bias) == (Model, collections.OrderedDict, None)
    assert given.parts["w"] is x and float(found.gain) == pytest.approx((X * X).sum())
    np.testing.assert_allclose(lib.host(found.parts["w"]), 6 * X)


def test_grad_sees_no_stale_attribute_of_its_parameters():
    class Attributes(dict):
        def __init__(self, **items):
            super().__init__(items)
            self.__dict__ = self

    @dataclasses.dataclass
    class Model:
        w: object

        @functools.cached_property
        def square(self):
            return self.w * self.w

    w = np.array([1.0, 2.0])
    assert argand.grad(lambda p: (p.w * p["w"]).sum())(Attributes(w=w)).w.tolist() == [2, 4]
    model = Model(w)
    assert model.square.tolist() == [1, 4]
    assert argand.grad(lambda p: (p.w + p.square).sum())(model).w.tolist() == [3, 5]
    model.twice = 2 * w
    with pytest.raises(TypeError, match="`twice` of this Model"):
        argand.grad(lambda p: (p.w + p.twice).sum())(model)


def test_grad_passes_on_what_else_the_function_returns():
    def loss(x):
        return (x * x).sum(), {"twice": x * 2}

    (value, aux), gradient = argand.value_and_grad(loss, has_aux=True)(X)
    same, also = argand.grad(loss, has_aux=True)(X)
    assert value == pytest.approx(loss(X)[0]) and type(aux["twice"]) is np.ndarray
    np.testing.assert_allclose([gradient, same, aux["twice"], also["twice"]], [2 * X] * 4)
    with pytest.raises(TypeError, match="must return a pair"):
        argand.grad(np.sum, has_aux=True)(X)


@pytest.mark.parametrize(
    "write", ["y[:2] = x", "y[0] = x[0]; y[1] = x[1]", "y[:2] += x", "np.add.at(y, np.arange(2), x)"]
)
@pytest.mark.parametrize("loss", ["y.sum()", "y.sum() + (0 * x).sum()"])
@pytest.mark.parametrize("dtype", ["float", "complex"])
def test_filling_a_plain_array_under_grad_says_what_to_do(write, loss, dtype):
    def gradient(new):
        space = {"np": np}
        exec(f"def loss(x):\n y = {new}\n {write}\n return ({loss}).real", space)  # noqa: S102
        return argand.grad(space["loss"])(np.ones(2))

    with pytest.raises(argand.TraceError, match="zeros_like"):
        gradient(f"np.zeros(3, {dtype})")
    assert gradient(f"np.zeros_like(x, {dtype}, shape=3)").tolist() == [1, 1]


@pytest.mark.only("torch")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    "code",
    [
        "F.mse_loss(x, y, reduction='none')",
        "F.l1_loss(x, y, reduction='none')",
        "F.softplus(x) + F.softplus(y, -2, 5)",
        "torch.stack([x, y]).logsumexp(0)",
        "torch.stack([x, y]).log_softmax(0)",
        "torch.stack([x.lerp(y, weight) for weight in (0, 0.25, 0.5, 1)])",
        "torch.outer(x, y)",
        "x.sinc()",
    ],
)
def test_composite_functions_have_pytorchs_special_values_and_kinks(lib, code, dtype):
    torch, edges = lib.module, np.array([0, 0.1, -1, 20, 21, 200, -200, np.inf, -np.inf, np.nan], dtype)
    function = eval(f"lambda x, y: {code}", {"torch": torch, "F": torch.nn.functional})

    def outcome(own):
        inputs = tracked(lib, np.repeat(edges, len(edges)), np.tile(edges, len(edges)))
        result = own(*inputs)
        return result, torch.autograd.grad(result.sum(), inputs, materialize_grads=True)

    (found, slopes), (right, rights) = outcome(argand.fuse(function, strict=True)), outcome(function)
    torch.testing.assert_close(found, right, equal_nan=True)
    for slope, right in zip(slopes, rights):
        # PyTorch's own derivatives may be NaNs where the true ones are finite.
        torch.testing.assert_close(slope.where(~right.isnan(), right), right, equal_nan=True)


def test_the_slope_of_sinc_does_not_cancel_near_zero():
    x = np.array([0, 1e-12, 1e-5, 0.15, 0.17, 2.5])
    right = -np.pi * scipy.special.spherical_jn(1, np.pi * x)
    np.testing.assert_allclose(argand.grad(lambda x: np.sinc(x).sum())(x), right, rtol=1e-14)
