"""Under another tracer, or with gradients, a fused function is still right."""

import argand
import numpy as np
import pytest
from common import assert_close, normal


def plain(x):
    y = x * 2
    y += 1
    return (y * x).sum(-1)


@pytest.mark.only("torch")
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "name", ["compile", "vmap", "jvp", "dual", "grad", "backward", "make_fx", "trace", "fake"]
)
def test_under_pytorchs(lib, name):
    torch = lib.module
    from torch._subclasses import FakeTensorMode
    from torch.autograd import forward_ad
    from torch.fx.experimental.proxy_tensor import make_fx

    x, other = (lib.array(normal((3, 4), float, seed)) for seed in range(2))

    def dual(f):
        with forward_ad.dual_level():
            return forward_ad.unpack_dual(f(forward_ad.make_dual(x, other))).tangent

    def fake(f):
        with FakeTensorMode() as mode:
            return torch.tensor(f(mode.from_tensor(x)).shape[0] * 1.0).shape

    uses = {
        "compile": lambda f: torch.compile(f, fullgraph=True, backend="aot_eager")(x),
        "vmap": lambda f: torch.vmap(f)(x),
        "jvp": lambda f: torch.func.jvp(f, (x,), (other,)),
        "dual": dual,
        "grad": lambda f: torch.func.grad(f)(x[0]),
        "backward": lambda f: torch.autograd.grad(f(y := x.clone().requires_grad_()).sum(), y),
        "make_fx": lambda f: make_fx(lambda x: f(x))(x)(other),
        "trace": lambda f: torch.jit.trace(lambda x: f(x), x)(other),
        "fake": fake,
    }
    torch.testing.assert_close(uses[name](argand.fuse(plain)), uses[name](plain))


@pytest.mark.only("torch")
def test_argands_own_functions_refuse_a_tracer_that_they_would_deceive(lib):
    from torch._subclasses import FakeTensorMode

    x = lib.array([[1.0]])
    with FakeTensorMode() as mode, pytest.raises(TypeError, match="another tracer"):
        argand.exp(mode.from_tensor(x))


@pytest.mark.only("torch")
@pytest.mark.filterwarnings("ignore")
def test_a_module_with_parameters_scripts_and_functions_of_its_own(lib):
    torch = lib.module
    compiled = torch.compile(lambda x: x - 1, backend="aot_eager")
    scripted = torch.jit.CompilationUnit("def tripled(x):\n    return x.mul_(3)\n").tripled

    class Scale(torch.autograd.Function):
        @staticmethod
        def forward(context, x, weight):
            context.save_for_backward(x)
            return x * weight

        @staticmethod
        def backward(context, gradient):
            return None, gradient * context.saved_tensors[0]

    class Layer(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.weight = torch.nn.Parameter(lib.array([2.0, 3.0]))

        def forward(self, x):
            before = x + 1
            return Scale.apply(compiled(scripted(x) * before), self.weight) * self.weight

    layer, x = Layer(), lib.array([1.0, 2.0])
    found, expected = (
        torch.autograd.grad(own(x.clone()).sum(), layer.weight) for own in (argand.fuse(layer), layer)
    )
    torch.testing.assert_close(found, expected)
    with torch.no_grad():
        report = argand.explain(lambda x: x * layer.weight + 1, x)
    assert (report.result.tolist(), report.breaks) == ([3, 7], [])


@pytest.mark.only("jax")
@pytest.mark.parametrize("name", ["jit", "vmap", "grad", "grad of jit", "vmap of jit", "jit of grad"])
def test_under_jaxs(lib, name):
    def transformed(f):
        for own in reversed(name.split(" of ")):
            f = getattr(lib.module, own)(f)
        return lib.host(f(lib.array(normal((3, 4) if "vmap" in name else 4, float))))

    assert_close(transformed(argand.fuse(plain)), transformed(plain))


@pytest.mark.only("jax")
def test_jaxs_arrays_mix_with_numpys_and_keep_to_32_bits(lib):
    with lib.module.enable_x64(False):
        found = argand.fuse(lambda x: x * np.arange(2.0) * np.float64(2) + 1)(
            lib.array([3.0, 4.0], np.float32)
        )
    assert (found.dtype, found.tolist()) == (np.float32, [1, 9])
