"""PyTorch's gradients. Each result of a formula that needs one becomes a single node of PyTorch's graph.

A node keeps only the inputs that its derivative reads, and its backward pass computes the rest again. That pass is a
formula too, so it can have a node in its turn.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import torch

from . import _elementwise as each
from ._calls import Computed
from ._layouts import CONJUGATED, NEGATED, Layout, dense_strides, interned, slowest_first
from ._library import Formula, Library
from ._native import Array, Program, Tensor
from ._recording import leaves_of
from ._values import Graph, Value, current


@dataclass(eq=False)
class Mapping:
    """A function from some tensors to others, which can be differentiated."""

    inputs: Sequence[Layout]
    outputs: Sequence[Layout]
    build: Callable[[Sequence[Value]], Sequence[Value]]
    _adjoints: dict[object, "Compiled"] = field(default_factory=dict)

    def adjoint(self, library: Library, wanted: tuple[bool, ...], lazy: tuple[int, ...]) -> "Compiled":
        """From its inputs and a cotangent of each output, to the gradients that are wanted."""
        if known := self._adjoints.get((wanted, lazy)):
            return known

        def build(values: Sequence[Value]) -> list[Value]:
            xs, seeds, vjp = values[: len(wanted)], values[len(wanted) :], current().recorder.vjp
            pairs = list(zip(self.build(xs), seeds, strict=True))
            return [
                reduce(each.add, (replace(x, node=vjp(y.node, x.node, seed.node)) for y, seed in pairs))
                for x, is_wanted in zip(xs, wanted)
                if is_wanted
            ]

        seeds = [_dense(layout, own) for layout, own in zip(self.outputs, lazy, strict=True)]
        gradients = [_dense(layout, 0) for layout, is_wanted in zip(self.inputs, wanted) if is_wanted]
        made = self._adjoints[wanted, lazy] = Compiled(
            library, Mapping([*self.inputs, *seeds], gradients, build)
        )
        return made


def _dense(layout: Layout, lazy: int) -> Layout:
    strides = dense_strides(layout.shape, slowest_first(layout.strides))
    return interned(layout.dtype, layout.shape, strides, layout.device, lazy, False, "")


class Compiled:
    def __init__(self, library: Library, mapping: Mapping) -> None:
        self.library, self.mapping = library, mapping
        with Graph(library).building() as graph:
            for value in mapping.build([layout.build() for layout in mapping.inputs]):
                graph.recorder.give(value.node)
            self.program: Program = graph.recorder.finish()
        layouts = [*mapping.inputs, *mapping.outputs]
        self.reads = self.program.reads([Tensor.row_major(own.dtype.name, own.shape) for own in layouts])

    def run(self, tensors: Sequence[Any], numbers: list[Any]) -> list[Any]:
        """An input that it does not read may be `None`."""
        library, mapping = self.library, self.mapping
        device, made = mapping.outputs[0].device, [library.empty(layout)[0] for layout in mapping.outputs]
        filled = [
            _placeholder(library, layout) if x is None else x for x, layout in zip(tensors, mapping.inputs)
        ]
        stream = 0 if device is None else library.stream(device)
        self.program.run([*map(library.described, filled + made)], numbers, stream, library.lend)
        if torch.is_grad_enabled() and any(x.requires_grad for x in filled):
            _Node.apply(library, mapping, numbers, made, *filled)
        return made


def _placeholder(library: Library, layout: Layout) -> Any:
    one = interned(layout.dtype, (), (), layout.device, 0, False, "")
    return library.empty(one)[0].expand(layout.shape)


class _Node(torch.autograd.Function):
    """Its forward pass only adopts tensors that have been computed already."""

    @staticmethod
    def forward(
        ctx: Any, library: Library, mapping: Mapping, numbers: list[Any], made: list[Any], *inputs: Any
    ) -> Any:
        ctx.library, ctx.mapping, ctx.numbers, ctx.wanted = (
            library,
            mapping,
            numbers,
            ctx.needs_input_grad[4:],
        )
        reads = mapping.adjoint(library, ctx.wanted, (0,) * len(made)).reads
        read = [x if is_read else None for x, is_read in zip(inputs, reads)]
        # An inference tensor counts no writes, so PyTorch will not keep one.
        ctx.save_for_backward(*(x.clone() if x is not None and x.is_inference() else x for x in read))
        return tuple(made)

    @staticmethod
    def backward(ctx: Any, *seeds: Any) -> Any:
        library, mapping = ctx.library, ctx.mapping
        # A hook or a checkpoint may give a saved tensor back in another form.
        saved = [
            x if x is None else _with_laziness(x, layout.lazy)
            for x, layout in zip(ctx.saved_tensors, mapping.inputs)
        ]
        seeds = tuple(torch.zeros_like(seed) if seed._is_zerotensor() else seed for seed in seeds)
        adjoint = mapping.adjoint(library, ctx.wanted, tuple(map(_laziness, seeds)))
        gradients = iter(adjoint.run([*saved, *seeds], ctx.numbers))
        return None, None, None, None, *(next(gradients) if is_wanted else None for is_wanted in ctx.wanted)


def _laziness(x: Any) -> int:
    return int(CONJUGATED * x.is_conj() + NEGATED * x.is_neg())


def _with_laziness(x: Any, lazy: int) -> Any:
    if _laziness(x) == lazy:
        return x
    x = x.resolve_conj().resolve_neg()
    x = x.conj_physical().conj() if lazy & CONJUGATED else x
    return x.neg()._neg_view() if lazy & NEGATED else x


@dataclass(frozen=True)
class _Tracked:
    """A result that needs a gradient. It and its inputs are counted among the operands and then the new tensors."""

    place: int
    inputs: Sequence[int]
    #: For each, whether a gradient can reach it. Any other must get `None`, which an optimizer tells from zeros.
    are_reached: Sequence[bool]
    mapping: Mapping


def _tracked(formula: Formula, layouts: Sequence[Layout]) -> list[_Tracked]:
    """A result starts from any earlier one, so that hooks and gradients on that one see all its uses."""
    entries = formula.entries
    loads = [(k, step) for k, (step, _) in enumerate(entries) if isinstance(step, Layout)]
    known = {entry: (place, layout) for place, (entry, layout) in enumerate(loads)}
    made = enumerate(zip(formula.results[-len(layouts) :], layouts), len(loads))
    tracked = []
    for place, (result, layout) in sorted(made, key=lambda own: own[1][0]):
        if layout.flavour == "grad":
            needed, reached = {result}, {result}
            for entry in range(result, -1, -1):
                if entry in needed and entry not in known:
                    step, inputs = entries[entry]
                    needed.update(own for own in inputs if own >= 0)
                    reached.update(
                        own for k, own in enumerate(inputs) if entry in reached and _passes_on(step, k)
                    )
            starts = sorted(needed & set(known))
            build = _builder(entries, starts, sorted(needed - set(known)), result)
            mapping = Mapping([known[entry][1] for entry in starts], [layout], build)
            tracked.append(
                _Tracked(
                    place,
                    [known[entry][0] for entry in starts],
                    [entry in reached for entry in starts],
                    mapping,
                )
            )
            known[result] = place, layout
    return tracked


def _passes_on(step: Any, leaf: int) -> bool:
    """Whether a gradient goes through a step to one of its leaves. It does not under `no_grad`, or to a detached view."""
    return (
        not isinstance(step, Computed)
        or step.is_tracked
        and getattr(step.examples[leaf], "flavour", "") == "grad"
    )


def _builder(
    entries: Sequence[Any], starts: list[int], steps: list[int], result: int
) -> Callable[..., list[Value]]:
    def build(given: Sequence[Value]) -> list[Value]:
        values: dict[int, Any] = dict(zip(starts, given, strict=True))
        tracked = set(starts)
        for entry in steps:
            step, inputs = entries[entry]
            leaves = leaves_of(step, inputs, values)
            for k, leaf in enumerate(leaves):
                if inputs[k] in tracked and not _passes_on(step, k):
                    leaves[k] = replace(leaf, node=current().recorder.detached(leaf.node))
            values[entry] = step.build(*leaves)
            if step.is_tracked if isinstance(step, Computed) else tracked.intersection(inputs):
                tracked.add(entry)
        return [values[result]]

    return build


def tracking(
    library: Library,
    formula: Formula,
    operands: list[Array],
    numbers: list[Any],
    targets: list[Array],
    layouts: list[Layout],
) -> Callable[[list[Any]], None]:
    """Before a formula runs. What it gives is then called with the new tensors."""
    key = tuple(layout.flavour == "grad" for layout in layouts)
    if key not in formula.derivatives:
        formula.derivatives[key] = _tracked(formula, layouts)
    tracked: list[_Tracked] = formula.derivatives[key]
    # A call of one of argand's own functions has its arrays among its numbers.
    tensors, numbers = (
        [own.real for own in operands],
        [None if type(own) is Array else own for own in numbers],
    )
    for place in {place for own in tracked for place in own.inputs if place < len(operands) and targets}:
        if any(torch._C._is_alias_of(tensors[place], target.real) for target in targets):
            with torch.enable_grad():
                tensors[place] = tensors[place].clone()

    def track(made: list[Any]) -> None:
        every = tensors + made
        with torch.enable_grad():
            for own in tracked:
                inputs = [
                    every[k] if is_reached else every[k].detach()
                    for k, is_reached in zip(own.inputs, own.are_reached)
                ]
                _Node.apply(library, own.mapping, numbers, [every[own.place]], *inputs)

    return track
