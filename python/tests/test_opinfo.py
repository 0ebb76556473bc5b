"""PyTorch's own samples of its functions, from the installed package. None may be wrong or refused."""

import argand
import pytest

pytestmark = [pytest.mark.only("torch"), pytest.mark.filterwarnings("ignore")]

#: The number of samples of each function at each type. A GPU takes only one, since it compiles a kernel for
#: each.
SAMPLES = 12
PARTS = 4


def known_functions(torch):
    from argand._torch_rules import rules

    pytest.importorskip("expecttest")
    from torch.testing._internal.common_methods_invocations import op_db

    known = rules()
    return [
        op
        for op in op_db
        if any(own in known for own in (op.op, op.method_variant)) or op.name.startswith("__")
    ]


def copied(torch, x):
    if isinstance(x, torch.Tensor) and x.layout == torch.strided and 0 not in x.stride():
        return torch.empty_strided(x.shape, x.stride(), dtype=x.dtype, device=x.device).copy_(x)
    return type(x)(copied(torch, own) for own in x) if type(x) in (list, tuple) else x


def assert_same(torch, found, expected):
    tolerance = {torch.float16: 1e-2, torch.float32: 1e-4, torch.complex64: 1e-4}.get(
        getattr(expected, "dtype", None)
    )
    bounds = {"rtol": tolerance, "atol": tolerance} if tolerance else {}
    if isinstance(expected, tuple | list):
        assert type(found) is type(expected)
        for pair in zip(found, expected, strict=True):
            assert_same(torch, *pair)
        return
    torch.testing.assert_close(found, expected, equal_nan=True, **bounds)
    if isinstance(expected, torch.Tensor) and expected.numel():
        moving = [k for k, length in enumerate(expected.shape) if length > 1]
        assert [found.stride(k) for k in moving] == [expected.stride(k) for k in moving]


@pytest.mark.parametrize("dtype", ["float32", "complex64", "float16", "int64", "uint8", "bool"])
@pytest.mark.parametrize("part", range(PARTS))
def test_pytorchs_samples(lib, dtype, part):
    torch, wrong, passes = lib.module, [], 0
    device, dtype = "cuda" if lib.is_on_gpu else "cpu", getattr(torch, dtype)
    for op in known_functions(torch)[part::PARTS]:
        if not op.supports_dtype(dtype, device):
            continue
        for sample, _ in zip(op.sample_inputs(device, dtype), range(1 if lib.is_on_gpu else SAMPLES)):
            for function in filter(None, [op.op, op.inplace_variant]):
                inputs = [copied(torch, sample.input) for _ in range(2)]
                try:
                    expected = function(inputs[0], *sample.args, **sample.kwargs)
                except (RuntimeError, TypeError):
                    continue
                try:
                    report = argand.explain(function, inputs[1], *sample.args, **sample.kwargs)
                    passes += report.passes
                    assert_same(torch, report.result, expected)
                    assert_same(torch, inputs[1], inputs[0])
                except Exception as error:  # noqa: BLE001
                    wrong.append(f"{op.name}, {sample.summary()}: {error!r}")
    assert not wrong, "\n".join(wrong)
    assert passes > 10


def derivatives(torch, function, sample, orders):
    """The gradients of a weighted sum of the results, and then those of a weighted sum of these gradients."""
    given = [sample.input, *sample.args, *sample.kwargs.values()]
    inputs = [x for x in torch.utils._pytree.tree_leaves(given) if getattr(x, "requires_grad", False)]
    results, found = function(sample.input, *sample.args, **sample.kwargs), []
    for _ in range(orders):
        results = [y for y in torch.utils._pytree.tree_leaves(results) if getattr(y, "requires_grad", False)]
        loss = sum(weighted(torch, y) for y in results)
        results = (
            torch.autograd.grad(loss, inputs, create_graph=True, materialize_grads=True)
            if results
            else [x * 0 for x in inputs]
        )
        found += results
    return found


def weighted(torch, y):
    weights = torch.arange(y.numel(), device=y.device).view(y.shape).cos()
    return (y * weights * (1 - 2j if y.is_complex() else 1)).real.sum()


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize("part", range(PARTS))
def test_the_gradients_of_pytorchs_samples(lib, dtype, part):
    torch, wrong, passes = lib.module, [], 0
    device, dtype = "cuda" if lib.is_on_gpu else "cpu", getattr(torch, dtype)
    for op in known_functions(torch)[part::PARTS]:
        if not (op.supports_autograd and dtype in op.supported_backward_dtypes(device)):
            continue
        orders = 1 if lib.is_on_gpu or not op.supports_gradgrad else 2
        for sample, _ in zip(
            op.sample_inputs(device, dtype, requires_grad=True), range(1 if lib.is_on_gpu else SAMPLES)
        ):
            try:
                expected = derivatives(torch, op.op, sample, orders)
            except (RuntimeError, TypeError):
                continue
            try:
                passes += argand.explain(op.op, sample.input, *sample.args, **sample.kwargs).passes
                for found, right in zip(
                    derivatives(torch, argand.fuse(op.op), sample, orders), expected, strict=True
                ):
                    # PyTorch's own derivatives may be NaNs where the true ones are finite.
                    torch.testing.assert_close(
                        found.where(right.isfinite(), right), right, equal_nan=True, rtol=1e-6, atol=1e-6
                    )
            except Exception as error:  # noqa: BLE001
                wrong.append(f"{op.name}, {sample.summary()}: {error!r}")
    assert not wrong, "\n".join(wrong)
    assert passes > 5
