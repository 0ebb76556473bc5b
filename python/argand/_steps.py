"""From values and numbers of any types to the steps of argand's table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import zip_longest
from typing import Any

import numpy as np

from . import _native
from ._dtypes import (
    BOOL,
    BYTE,
    COMPLEX,
    DTYPES,
    INT64,
    REAL,
    TRUTH,
    WHOLE,
    DType,
    named,
    promoted,
)
from ._values import Number, Shape, Value, current

#: A `Value`, a `Number`, or a constant.
Operand = Any

FAMILIES = [(bool | np.bool_, BOOL), (int | np.integer, WHOLE), (float | np.floating, REAL)]


def family(x: Operand) -> int:
    if isinstance(x, Value):
        return x.dtype.family
    number = x.example if isinstance(x, Number) else x
    for types, own in [*FAMILIES, (complex | np.complexfloating, COMPLEX)]:
        if isinstance(number, types):
            return own
    raise TypeError(f"argand takes arrays and numbers, not a {type(number).__name__}")


def own_type(x: Operand) -> DType | None:
    """A Python number has none: it takes that of the arrays beside it."""
    if isinstance(x, Value):
        return x.dtype
    number = x.example if isinstance(x, Number) else x
    has_one = isinstance(number, np.generic) and current().typing.numpy_scalars_have_types
    return named(number.dtype) if has_one else None


def result_type(*operands: Operand, at_least: int = BOOL) -> DType:
    typing = current().typing
    types = [dtype for dtype in map(own_type, operands) if dtype]
    dtype = reduce(lambda a, b: promoted(a, b, typing.whole_numbers_widen), types, TRUTH)
    wanted = max([at_least, *map(family, operands)])
    if dtype.family < min(wanted, REAL):
        dtype = INT64 if wanted == WHOLE else typing.default_float()
    return typing.held(dtype.complex if wanted == COMPLEX else dtype)


def as_value(x: Operand, dtype: DType | None = None) -> Value:
    """In this type, which is of no lower family, or else in its own."""
    dtype, graph = dtype or result_type(x), current()
    if isinstance(x, Value):
        return converted(x, dtype)
    example = x.example if isinstance(x, Number) else x
    if dtype.family == WHOLE and int(example) not in dtype.range:
        raise OverflowError(f"{example} does not fit {dtype.name}")
    if not isinstance(x, Number):
        node = graph.once((repr(x), dtype), lambda: graph.recorder.constant(x, dtype.name))
    elif graph.typing.is_eager:
        node = graph.once((x.place, dtype), lambda: graph.recorder.parameter(x.place, dtype.name))
    elif graph.typing.held(dtype) == dtype and dtype.name != "bfloat16":
        node = graph.once((x.place, dtype), lambda: graph.operand(dtype, (), x.place).node)
    else:
        return converted(as_value(x, graph.typing.held(dtype.widened)), dtype)
    return Value(node, dtype)


def converted(x: Value, dtype: DType) -> Value:
    """The nearest number of another type."""
    if x.dtype == dtype:
        return x
    stored = replace(x, dtype=BYTE) if x.dtype == TRUTH else x
    if stored.dtype == dtype:
        return stored
    [node] = current().recorder.apply(instances("convert")[stored.dtype.name, dtype.name], [x.node])
    return Value(node, dtype, x.shape)


def relabelled(x: Value, dtype: DType) -> Value:
    """The low bytes of each whole number, as a type that is no larger."""
    return Value(current().recorder.truncate(x.node, dtype.name), dtype, x.shape)


def broadcast(values: Sequence[Value]) -> Shape:
    """The shape that they have together, if they fit. The builder refuses them if not."""
    lined_up = zip_longest(*(reversed(value.shape) for value in values), fillvalue=1)
    return tuple(next((length for length in lengths if length != 1), 1) for lengths in lined_up)[::-1]


@cache
def instances(name: str) -> dict[tuple[str, ...], _native.Instance]:
    return {tuple(instance.types): instance for instance in _native.instances(name)}


def steps(name: str, dtype: DType, operands: Sequence[Operand], over: Sequence[int] = ()) -> list[Value]:
    """A row at one type: its outputs, or its totals over some axes."""
    instance, recorder = instances(name)[(BYTE if dtype == TRUTH else dtype).name,], current().recorder
    values = []
    for operand, taken in zip(operands, map(DTYPES.__getitem__, instance.takes), strict=True):
        if family(operand) > taken.family:
            raise TypeError(f"`{name}` takes {taken.name} where it was given {result_type(operand).name}")
        values.append(as_value(operand, taken))
    nodes, shape = [value.node for value in values], broadcast(values)
    if instance.is_indexed:
        nodes.append(recorder.index(nodes[-1], 0))
    given = recorder.apply(instance, nodes, bits(over))
    return [Value(node, DTYPES[own], without(shape, over)) for node, own in zip(given, instance.gives)]


def step(name: str, dtype: DType, *operands: Operand) -> Value:
    [value] = steps(name, dtype, operands)
    return replace(value, dtype=TRUTH) if dtype == TRUTH else value


def arithmetic(name: str, x: Operand, y: Operand, at_least: int = BOOL) -> Value:
    """A real operand beside a complex one stays real, which is shorter and keeps infinities."""
    dtype = result_type(x, y, at_least=at_least)
    x, y = (as_value(z, dtype if family(z) == COMPLEX else dtype.part) for z in (x, y))
    return Value(current().recorder.arithmetic(name, x.node, y.node), dtype, broadcast([x, y]))


def truth(name: str, dtype: DType, *operands: Operand) -> Value:
    return replace(step(name, dtype, *operands), dtype=TRUTH)


def row(name: str, *operands: Operand, over: Sequence[int] | None = None) -> list[Value]:
    """A row of floating types, at the narrowest that holds its operands. A half type is rounded once."""
    known = instances(name)
    taken = next(iter(known.values())).takes
    dtype = result_type(*(x for x, own in zip(operands, taken) if DTYPES[own].family >= REAL), at_least=REAL)
    for wide in (dtype, dtype.widened, dtype.widened.complex):
        if (wide.name,) in known:
            results = steps(name, wide, operands, over or ())
            return [narrowed(x, dtype) for x in results] if over is None else results
    raise TypeError(f"`{name}` takes real numbers, not {dtype.name}")


def narrowed(x: Value, like: DType) -> Value:
    """A floating result, in the precision of its operands."""
    if x.dtype.family < REAL:
        return x
    return converted(x, current().typing.held(like.complex if x.dtype.family == COMPLEX else like.part))


def selected(holds: Value, yes: Value, no: Value) -> Value:
    node = current().recorder.select(holds.node, yes.node, no.node)
    return Value(node, yes.dtype, broadcast([holds, yes, no]))


def bits(axes: Sequence[int]) -> int:
    return sum(1 << axis for axis in axes)


def without(shape: Shape, over: Sequence[int]) -> Shape:
    return tuple(length for k, length in enumerate(shape) if k not in over)


def with_derivatives_of(x: Value, like: Value | None) -> Value:
    """x's elements, which change as those of a smoother or a safer form do. Without one they are constants."""
    if x.dtype.family < REAL:
        return x
    return Value(current().recorder.detached(x.node, like.node if like else None), x.dtype, x.shape)
