"""From values and numbers of any types to the steps of argand's table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, reduce
from itertools import zip_longest
from typing import Any

import numpy as np

from . import _native
from ._dtypes import BOOL, BYTE, COMPLEX, DTYPES, INT64, REAL, TRUTH, UINT64, WHOLE, DType, named, promoted
from ._trace import Axis, Slot, Value, current

#: A `Value`, a constant, or the `Slot` of a number.
Operand = Any

FAMILIES = [(bool | np.bool_, BOOL), (int | np.integer, WHOLE), (float | np.floating, REAL)]


def family(x: Operand) -> int:
    if isinstance(x, Value):
        return x.dtype.family
    number = x.example if isinstance(x, Slot) else x
    for types, own in [*FAMILIES, (complex | np.complexfloating, COMPLEX)]:
        if isinstance(number, types):
            return own
    raise TypeError(f"argand takes arrays and numbers, not a {type(number).__name__}")


def own_type(x: Operand) -> DType | None:
    """A Python number has none: it takes that of the arrays beside it."""
    if isinstance(x, Value):
        return x.dtype
    number = x.example if isinstance(x, Slot) else x
    has_one = isinstance(number, np.generic) and current().framework.numpy_scalars_have_types
    return named(number.dtype) if has_one else None


def result_type(*operands: Operand, at_least: int = BOOL) -> DType:
    framework = current().framework
    types = [dtype for dtype in map(own_type, operands) if dtype]
    dtype = reduce(lambda a, b: promoted(a, b, framework.whole_numbers_widen), types, TRUTH)
    wanted = max([at_least, *map(family, operands)])
    if dtype.family < min(wanted, REAL):
        dtype = INT64 if wanted == WHOLE else framework.default_float()
    return framework.held(dtype.complex if wanted == COMPLEX else dtype)


def as_value(x: Operand, dtype: DType | None = None) -> Value:
    """In this type, which is of no lower family, or else in its own."""
    dtype, trace = dtype or result_type(x), current()
    if isinstance(x, Value):
        return converted(x, dtype)
    if not isinstance(x, Slot):
        node = trace.once((repr(x), dtype), lambda: trace.recorder.constant(x, dtype.name))
    elif trace.framework.is_eager:
        node = trace.once((x.slot, dtype), lambda: trace.recorder.parameter(x.slot, dtype.name))
    elif trace.framework.held(dtype) == dtype:
        node = trace.once((x.slot, dtype), lambda: trace.operand(trace.compute(np.array, x, dtype.name)))
    else:
        return converted(as_value(x, trace.framework.held(dtype)), dtype)
    return Value(node, dtype)


def converted(x: Value, dtype: DType) -> Value:
    """The nearest number of another type."""
    stored = relabelled(x, BYTE) if x.dtype == TRUTH else x
    if dtype in (x.dtype, stored.dtype):
        return x if x.dtype == dtype else stored
    [node] = current().recorder.apply(instances("convert")[stored.dtype.name, dtype.name], [x.node])
    return Value(node, dtype, x.axes)


def relabelled(x: Value, dtype: DType) -> Value:
    """The low bytes of each whole number, as a type that is no larger."""
    return Value(current().recorder.truncate(x.node, dtype.name), dtype, x.axes)


def broadcast(values: Sequence[Value]) -> tuple[Axis, ...]:
    lined_up = zip_longest(*(reversed(value.axes) for value in values), fillvalue=Axis())
    return tuple(Axis().union(*axes) for axes in lined_up)[::-1]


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
    nodes, axes = [value.node for value in values], broadcast(values)
    if instance.is_indexed:
        nodes.append(recorder.index(nodes[-1], 0))
    given = recorder.apply(instance, nodes, bits(over))
    return [Value(node, DTYPES[own], without(axes, over)) for node, own in zip(given, instance.gives)]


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
    return converted(x, current().framework.held(like.complex if x.dtype.family == COMPLEX else like.part))


def selected(holds: Value, yes: Value, no: Value) -> Value:
    node = current().recorder.select(holds.node, yes.node, no.node)
    return Value(node, yes.dtype, broadcast([holds, yes, no]))


def shaped_like(x: Value, model: Value) -> Value:
    """Broadcast to another's shape, without reading that."""
    if broadcast([x, model]) == x.axes:
        return x
    index = Value(current().recorder.index(model.node, 0), UINT64, model.axes)
    return selected(truth("equal", UINT64, index, 0), x, x)


def bits(axes: Sequence[int]) -> int:
    return sum(1 << axis for axis in axes)


def without(axes: tuple[Axis, ...], over: Sequence[int]) -> tuple[Axis, ...]:
    return tuple(axis for k, axis in enumerate(axes) if k not in over)
