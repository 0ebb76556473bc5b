"""A *mapping* is a function of arrays that can be differentiated and batched, for PyTorch or for JAX.

Its derivatives and its batched form are mappings too, so the transforms nest in any order.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, TypeVar

from . import _elementwise as each
from ._dtypes import REAL
from ._layouts import Layout, dense_strides, interned, slowest_first
from ._library import Library
from ._moves import broadcast_to, permuted, reshaped, sliced
from ._native import Program, Tensor
from ._steps import as_value, with_derivatives_of
from ._values import Graph, Value, current

Flags = tuple[bool, ...]
T = TypeVar("T")


def remembered(method: Callable[..., T]) -> Callable[..., T]:
    """Caches a method's results in the mapping itself. `functools.cache` would keep every mapping alive."""

    @wraps(method)
    def recall(mapping: "Mapping", *args: Any) -> T:
        if (method, args) not in mapping.derived:
            mapping.derived[method, args] = method(mapping, *args)
        return mapping.derived[method, args]

    return recall


@dataclass(eq=False, repr=False)
class Mapping:
    library: Library
    inputs: Sequence[Layout]
    outputs: Sequence[Layout]
    build: Callable[[Sequence[Value]], Sequence[Value]]
    #: For each output, the places of the inputs that it is computed from.
    sources: Sequence[set[int]]
    derived: dict[object, Any] = field(default_factory=dict, init=False)

    def __repr__(self) -> str:
        return f"<formula of {len(self.inputs)} arrays>"

    @cached_property
    def program(self) -> Program:
        with Graph(self.library).building() as graph:
            for value in self.build([layout.build() for layout in self.inputs]):
                graph.recorder.give(value.node)
            return graph.recorder.finish()

    @cached_property
    def reads(self) -> list[bool]:
        """Whether the mapping reads the elements of each input. A derivative often needs only some of them."""
        outlines = [Tensor.row_major(own.dtype.name, own.shape) for own in (*self.inputs, *self.outputs)]
        return self.program.reads(outlines)[: len(self.inputs)]

    def moved_by(self, are_moving: Flags) -> Flags:
        """Which outputs have a tangent, given which inputs have one."""
        return tuple(
            layout.dtype.family >= REAL and any(are_moving[k] for k in own)
            for layout, own in zip(self.outputs, self.sources)
        )

    @remembered
    def tangent(self, are_moving: Flags) -> "Mapping":
        """The forward-mode derivative.

        It takes the inputs, and then a tangent for each that is flagged. It gives those of the outputs in
        `moved_by`.
        """
        count, moving, moved = len(self.inputs), places(are_moving), places(self.moved_by(are_moving))

        def build(values: Sequence[Value]) -> list[Value]:
            ys, seeded = self.build(values[:count]), _pairs([values[k] for k in moving], values[count:])
            return [_like(ys[k], current().recorder.jvp(ys[k].node, seeded)) for k in moved]

        return Mapping(
            self.library,
            [*self.inputs, *(dense(self.inputs[k]) for k in moving)],
            [dense(self.outputs[k]) for k in moved],
            build,
            [
                self.sources[k] | {n for n, x in enumerate(moving, count) if x in self.sources[k]}
                for k in moved
            ],
        )

    @remembered
    def adjoint(self, are_wanted: Flags, seeds: tuple[int | None, ...]) -> "Mapping":
        """The reverse-mode derivative.

        It takes the inputs and some outputs' cotangents, and gives the wanted gradients. For each output,
        `seeds` has the `Layout.lazy` of its cotangent, or `None` if it has no cotangent.
        """
        count, wanted = len(self.inputs), places(are_wanted)
        seeded = {k: lazy for k, lazy in enumerate(seeds) if lazy is not None}

        def build(values: Sequence[Value]) -> list[Value]:
            ys = self.build(values[:count])
            pairs = _pairs([ys[k] for k in seeded], values[count:])
            return [_like(values[k], current().recorder.vjp(pairs, values[k].node)) for k in wanted]

        paths = [self.sources[k] | {n} for n, k in enumerate(seeded, count)]
        return Mapping(
            self.library,
            [*self.inputs, *(dense(self.outputs[k], lazy) for k, lazy in seeded.items())],
            [dense(self.inputs[k]) for k in wanted],
            build,
            [{own for path in paths if k in path for own in path} for k in wanted],
        )

    @remembered
    def transposed(self, are_linear: Flags, are_seeded: Flags) -> "Mapping":
        """The transpose that JAX asks for.

        Unlike `adjoint`, it neither conjugates nor takes the linear inputs.
        """
        adjoint = self.adjoint(are_linear, tuple(0 if own else None for own in are_seeded))
        given = [k for k in range(len(adjoint.inputs)) if k not in places(are_linear)]

        def build(values: Sequence[Value]) -> list[Value]:
            rest = iter(values)
            xs = [_zeros(own) if is_linear else next(rest) for own, is_linear in zip(self.inputs, are_linear)]
            return [*map(each.conj, adjoint.build([*xs, *map(each.conj, rest)]))]

        sources = [{n for n, k in enumerate(given) if k in own} for own in adjoint.sources]
        return Mapping(self.library, [adjoint.inputs[k] for k in given], adjoint.outputs, build, sources)

    @remembered
    def batched(self, axes: tuple[int | None, ...], length: int) -> tuple["Mapping", list[int | None]]:
        """The mapping for a batch along `axes` of the inputs, and each output's batch axis: 0 or `None`."""
        wholes = {k: axis for k, axis in enumerate(axes) if axis is not None}
        new_axes = [0 if own.intersection(wholes) else None for own in self.sources]

        def build(values: Sequence[Value]) -> list[Value]:
            xs, pairs = list(values), []
            for k, axis in wholes.items():
                whole = permuted(xs[k], [axis, *(own for own in range(len(xs[k].shape)) if own != axis)])
                xs[k] = distinct(reshaped(sliced(whole, 0, 0, 1), whole.shape[1:]))
                pairs.append((xs[k].node, whole.node))
            return [
                y
                if axis is None
                else Value(current().recorder.batch(y.node, pairs), y.dtype, (length, *y.shape))
                for y, axis in zip(self.build(xs), new_axes)
            ]

        def widened(layout: Layout, axis: int | None) -> Layout:
            if axis is None:
                return layout
            shape = (*layout.shape[:axis], length, *layout.shape[axis:])
            return interned(
                layout.dtype, shape, dense_strides(shape), layout.device, layout.lazy, False, layout.flavour
            )

        inputs, outputs = [*map(widened, self.inputs, axes)], [*map(widened, self.outputs, new_axes)]
        return Mapping(self.library, inputs, outputs, build, self.sources), new_axes

    def keeping(self, are_wanted: Flags) -> tuple["Mapping", "Mapping"]:
        """Two variants: the first also returns the values worth saving, and the second takes them as inputs."""
        return self, self


def places(flags: Sequence[bool]) -> list[int]:
    return [k for k, flag in enumerate(flags) if flag]


def dense(layout: Layout, lazy: int = 0) -> Layout:
    strides = dense_strides(layout.shape, slowest_first(layout.strides))
    return interned(layout.dtype, layout.shape, strides, layout.device, lazy, False, "")


def _pairs(values: Sequence[Value], seeds: Sequence[Value]) -> list[tuple[Any, Any]]:
    return [(value.node, seed.node) for value, seed in zip(values, seeds, strict=True)]


def _like(value: Value, node: Any) -> Value:
    return Value(node, value.dtype, value.shape)


def distinct(x: Value) -> Value:
    """x as a new node, so that a derivative or a batch can tell it from other uses of the same value."""
    return replace(x, node=current().recorder.detached(x.node, x.node))


def _zeros(layout: Layout) -> Value:
    return with_derivatives_of(broadcast_to(as_value(0, layout.dtype), layout.shape), None)
