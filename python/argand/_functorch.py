"""Wraps a mapping as an `autograd.Function`, which `torch.func` and forward AD can transform."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch.autograd import forward_ad

from ._dtypes import REAL
from ._mappings import Mapping
from ._torch_tensors import launched, with_laziness

is_batched_by_autograd = torch._C._functorch.is_legacy_batchedtensor


def is_transformed() -> bool:
    return bool(torch._C._are_functorch_transforms_active() or forward_ad._current_level >= 0)


def applied(mapping: Mapping, numbers: list[Any], tensors: Sequence[Any], level: int = 1) -> Sequence[Any]:
    """Calls a mapping on tensors that any transform may have wrapped.

    `level` is the lowest level at which `torch.autograd`'s own batching, as for a vectorized Jacobian, may
    remain.
    """
    are_batched = [*map(is_batched_by_autograd, tensors)]
    if not any(are_batched):
        return _Mapped.apply(_Call(mapping, numbers), *tensors)
    # That older batching ignores a function's `vmap` rule, so its axis is unwrapped by hand. A tensor that is
    # not batched at this level gets an axis of length 1.
    wholes = [torch._remove_batch_dim(x, level, 1, 0) if own else x for x, own in zip(tensors, are_batched)]
    length = max(len(x) for x, own in zip(wholes, are_batched) if own)
    wholes = [x.expand(length, *x.shape[1:]) if own else x for x, own in zip(wholes, are_batched)]
    batched, axes = mapping.batched(tuple(0 if own else None for own in are_batched), length)
    made = applied(batched, numbers, wholes, level + 1)
    return [
        y if axis is None else y[0] if length == 1 else torch._add_batch_dim(y, 0, level)
        for y, axis in zip(made, axes)
    ]


@dataclass(frozen=True)
class _Call:
    """Hides the arguments that are not tensors from the transforms, which would search a tuple or a list."""

    mapping: Mapping
    numbers: list[Any]


class _Mapped(torch.autograd.Function):
    @staticmethod
    def forward(call: _Call, *inputs: Any) -> Any:
        tensors = [with_laziness(x, layout.lazy) for x, layout in zip(inputs, call.mapping.inputs)]
        return tuple(launched(call.mapping, call.numbers, tensors))

    @staticmethod
    def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
        ctx.call, *tensors = inputs
        ctx.set_materialize_grads(False)
        ctx.save_for_backward(*(x.clone() if x.is_inference() else x for x in tensors))
        ctx.save_for_forward(*tensors)

    @staticmethod
    def backward(ctx: Any, *seeds: Any) -> Any:
        mapping, given = ctx.call.mapping, [seed for seed in seeds if seed is not None]
        reached = set().union(*(own for own, seed in zip(mapping.sources, seeds) if seed is not None))
        wanted = tuple(own and k in reached for k, own in enumerate(ctx.needs_input_grad[1:]))
        if not any(wanted):
            return None, *(None for _ in wanted)
        adjoint = mapping.adjoint(wanted, tuple(None if seed is None else 0 for seed in seeds))
        gradients = iter(applied(adjoint, ctx.call.numbers, [*ctx.saved_tensors, *given]))
        return None, *(next(gradients) if is_wanted else None for is_wanted in wanted)

    @staticmethod
    def jvp(ctx: Any, _: Any, *tangents: Any) -> Any:
        mapping, tensors = ctx.call.mapping, ctx.saved_tensors
        moving = tuple(own is not None for own in tangents)
        moved, given = mapping.moved_by(moving), [*tensors, *(own for own in tangents if own is not None)]
        made = iter(applied(mapping.tangent(moving), ctx.call.numbers, given) if any(moved) else ())
        return tuple(
            next(made)
            if is_moved
            else mapping.library.empty(own)[0].zero_()
            if own.dtype.family >= REAL
            else None
            for own, is_moved in zip(mapping.outputs, moved)
        )

    @staticmethod
    def vmap(info: Any, in_dims: Any, call: _Call, *inputs: Any) -> Any:
        batched, axes = call.mapping.batched(in_dims[1:], info.batch_size)
        return _Mapped.apply(replace(call, mapping=batched), *inputs), tuple(axes)
