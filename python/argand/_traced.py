"""The stand-ins that a fused function gets for its arrays and numbers."""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

import numpy as np

from . import _axes, _dialects
from . import _elementwise as each
from ._dtypes import BOOL, COMPLEX, DTYPES, DType
from ._frameworks import framework_of
from ._functions import Function
from ._steps import Operand, family, shaped_like
from ._trace import Axis, Slot, Trace, TraceError, Value, current


class UnknownAttribute(TraceError, AttributeError):
    pass


class StandIn:
    """It takes over each library's functions, by that library's own protocol."""

    def __array_ufunc__(self, ufunc: Any, method: str, *args: Any, **kwargs: Any) -> Any:
        if method != "__call__":
            return called(f"{ufunc.__name__}.{method}", None, args, kwargs)
        if not kwargs and all(isinstance(x, Number) or np.isscalar(x) for x in args):
            return Number.of(ufunc, *args)
        return called(ufunc.__name__, ufunc, args, kwargs)

    def __array_function__(self, function: Function, types: Any, args: Any, kwargs: Any) -> Any:
        return called(function.__name__, function, args, kwargs)

    def __cupy_override_elementwise_kernel__(self, kernel: Any, *args: Any, **kwargs: Any) -> Any:
        return called(kernel.name.removeprefix("cupy_"), kernel, args, kwargs)

    @classmethod
    def __torch_function__(cls, function: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        name = function.__name__
        return called(name.strip("_") if name.startswith("__") else name, function, args, kwargs or {})


class Number(Slot, StandIn):
    """Arithmetic on it is Python's own, done again at each call. Whatever needs its value pins that."""

    @staticmethod
    def of(function: Function, *arguments: Any) -> Any:
        trace = current()
        number = Number(trace, trace.compute(function, *arguments))
        if isinstance(number.example, tuple):
            return tuple(Number.of(operator.getitem, number, k) for k in range(len(number.example)))
        return number

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if callable(getattr(self.example, name)):
            return lambda *args: Number.of(lambda x, *rest: getattr(x, name)(*rest), self, *args)
        return Number.of(getattr, self, name) if name in ("real", "imag") else getattr(self.example, name)

    def __bool__(self) -> bool:
        return self.trace.pin(Number.of(bool, self))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        return np.array(self.trace.pin(self), dtype)

    def __array_function__(self, function: Function, types: Any, args: Any, kwargs: Any) -> Any:
        return NotImplemented if Traced in types else function(*pinned(args), **pinned(kwargs))


class Traced(StandIn):
    """An array. It is one of the caller's, in a slot, or else has been computed."""

    def __init__(self, trace: Trace, value: Value | None = None, slot: int | None = None) -> None:
        self._trace, self._slot, self._value, self._version = trace, slot, value, 0
        #: For a view of a computed value: the array that it looks at, and which version.
        self._base: tuple[Traced, int] | None = None
        #: For a view of the caller's array: that, and the index.
        self._cut: tuple[Traced, Any] | None = None

    def _read(self) -> Value:
        self._trace.require_current()
        if self._base:
            self._base[0]._read()
            if self._base[0]._version != self._base[1]:
                raise TraceError("a view is used after its array was assigned; take the view again")
        if self._slot is None or self._version:
            assert self._value
            return self._value if self._slot is None else shaped_like(self._value, self._stored())
        stored = self._stored()
        self._trace.recorder.read(stored.node)
        return self._lazily(stored)

    def _stored(self) -> Value:
        assert self._slot is not None
        return Value(self._trace.operand(self._slot), self._dtype, self._axes)

    def _lazily(self, x: Value) -> Value:
        """Between a PyTorch tensor's values and its memory, either way."""
        assert self._slot is not None
        lazy = self._trace.tensor(self._slot).lazy
        x = each.conj(x) if lazy & 1 else x
        return each.negative(x) if lazy & 2 else x

    def _assign(self, x: Operand, is_any_cast: bool = False) -> "Traced":
        self._trace.require_current()
        if not self._trace.framework.is_eager:
            raise ValueError("JAX's arrays are read-only; use the result instead")
        if self._base:
            raise TraceError(
                "a view of a part, or of a computed array, cannot be assigned; compute the whole array"
            )
        if family(x) > self._dtype.family and (family(x) == COMPLEX or not is_any_cast):
            raise TypeError(
                f"the output is {self._dtype.name}, which cannot hold {each.positive(x).dtype.name}"
            )
        value = each.as_type(x, self._dtype)
        if self._slot is None:
            self._value = shaped_like(value, self._read())
        else:
            self._trace.recorder.assign(self._stored().node, self._lazily(value).node)
            self._trace.assigned.append(self._slot)
            self._value = value
        self._version += 1
        return self

    def _viewed(self, value: Value) -> "Traced":
        view = Traced(self._trace, value)
        view._base = (self, self._version)
        return view

    def _rearranged(self, name: str, function: Function, *args: Any, **kwargs: Any) -> "Traced":
        """The caller's library makes this view at each call, and it is one more operand."""
        if self._slot is None or self._version:
            raise TraceError(
                f"`{name}` of a computed array cannot be fused; apply it to the arguments instead"
            )
        trace, (args, kwargs) = self._trace, pinned((args, kwargs))
        slot = trace.compute(lambda array: function(array, *args, **kwargs), Slot(trace, self._slot))
        trace.names[slot] = f"a view of {trace.names[self._slot]}"
        return Traced(trace, slot=slot)

    @property
    def _dtype(self) -> DType:
        return self._read().dtype if self._slot is None else DTYPES[self._trace.tensor(self._slot).dtype]

    @property
    def _axes(self) -> tuple[Axis, ...]:
        if self._slot is None:
            return self._read().axes
        return tuple(Axis([(self._slot, k)]) for k in range(self._trace.tensor(self._slot).ndim))

    @property
    def dtype(self) -> Any:
        return self._trace.framework.own(self._dtype)

    @property
    def ndim(self) -> int:
        return len(self._axes)

    @property
    def shape(self) -> tuple[Number, ...]:
        return tuple(Number(self._trace, _axes.length(axis)) for axis in self._axes)

    @property
    def size(self) -> Any:
        if self._trace.framework.name == "PyTorch":
            return lambda dim=None: self.shape if dim is None else self.shape[dim]
        return self.numel()

    @property
    def device(self) -> Any:
        return self._trace.given[min(self._trace.tensors)].device

    def dim(self) -> int:
        return self.ndim

    def numel(self) -> Any:
        return Number.of(lambda *lengths: math.prod(lengths), *self.shape)

    def is_complex(self) -> bool:
        return self._dtype.family == COMPLEX

    def __len__(self) -> int:
        if not self.ndim:
            raise TypeError("an array of no axes has no len")
        return operator.index(self.shape[0])

    def __iter__(self) -> Any:
        return (self[k] for k in range(len(self)))

    def __array_namespace__(self, *, api_version: str | None = None) -> Any:
        import argand

        return argand

    def __getattr__(self, name: str) -> Any:
        if name in ("real", "imag"):
            return called(name, None, [self], {})
        if name in ("T", "mT", "H", "mH"):
            return self._rearranged(name, getattr, name)
        if name.startswith("_") or not _dialects.knows(name):
            raise UnknownAttribute(_dialects.unknown(name))

        def on_the_array(array: Any, *args: Any, **kwargs: Any) -> Any:
            return getattr(array, name)(*args, **kwargs)

        return lambda *args, **kwargs: called(name, on_the_array, (self, *args), kwargs)

    def __getitem__(self, index: Any) -> "Traced":
        if isinstance(index, Traced) or framework_of(index):
            if family(unwrapped(index)) == BOOL:
                raise TraceError("indexing by a mask has a shape that depends on the data; use where")
            return invoke(_axes.take, (self, index, 0), {})
        items = _basic(index)
        if all(item in (None, ..., slice(None)) for item in items):
            if None not in items:
                return self
            at, left = items.index(...), self.ndim - items.count(slice(None))
            spelled = [*items[:at], *[slice(None)] * left, *items[at + 1 :]]
            if left >= 0:
                added = [k for k, item in enumerate(spelled) if item is None]
                return self._viewed(_axes.expand_dims(self._read(), added))
        view = self._rearranged("slicing", operator.getitem, items)
        view._cut = (self, items)
        return view

    def __setitem__(self, index: Any, x: Any) -> None:
        if isinstance(index, Traced) or framework_of(index):
            mask, value = unwrapped(index), unwrapped(x)
            if family(mask) != BOOL or len(mask.axes) != self.ndim or isinstance(value, Value) and value.axes:
                raise TraceError("an index of arrays can be assigned only as `x[mask] = number`; use where")
            self._assign(each.where(mask, each.as_type(value, self._dtype), self._read()))
        # `x[1:] += y` has assigned that very view already.
        elif not (isinstance(x, Traced) and x._cut and x._cut[0] is self and x._cut[1] == _basic(index)):
            self[index]._assign(unwrapped(x), is_any_cast=True)

    def __repr__(self) -> str:
        return f"<an array of {self._dtype.name} and {self.ndim} axes, in a fused function>"

    def __bool__(self) -> NoReturn:
        raise TraceError(
            "`if`, `while`, `and` or `or` on an array cannot be fused; use where(condition, a, b), & and |"
        )

    def __array__(self, dtype: Any = None, copy: Any = None) -> NoReturn:
        raise TraceError("`asarray` or `array` of an array cannot be fused; use it as it is, or its astype")


def _basic(index: Any) -> tuple[Any, ...]:
    """With an ellipsis, so that NumPy gives a view even of one element."""
    items = pinned(index if isinstance(index, tuple) else (index,))
    for item in items:
        if isinstance(item, bool) or not (
            item is None or item is ... or isinstance(item, slice | int | np.integer)
        ):
            raise TraceError(
                f"an index with a {type(item).__name__} among its parts cannot be fused; use take"
            )
    return items if ... in items else (*items, ...)


def mapped(function: Callable[[Any], Any], x: Any) -> Any:
    """Applies a function to each leaf of nested tuples, lists, dictionaries and slices."""
    if isinstance(x, dict):
        return {key: mapped(function, item) for key, item in x.items()}
    if isinstance(x, slice):
        return slice(*mapped(function, (x.start, x.stop, x.step)))
    if isinstance(x, tuple | list) and not isinstance(x, DType):
        items = [mapped(function, item) for item in x]
        return getattr(type(x), "_make", type(x))(items)
    return function(x)


def pinned(x: Any) -> Any:
    return mapped(lambda leaf: leaf.trace.pin(leaf) if isinstance(leaf, Number) else leaf, x)


def wrapped(x: Any) -> Any:
    """An array that the function found for itself is one more operand, and the same one at each call."""
    framework, trace = framework_of(x), current()
    if framework is None:
        return x
    if framework is not trace.framework and trace.framework.is_eager:
        raise TypeError(f"a {framework.name} array is used among {trace.framework.name} arrays; convert it")

    def capture() -> Traced:
        slot = trace.compute(lambda: x)
        trace.names[slot] = "an array from outside the function"
        return Traced(trace, slot=slot)

    return trace.once(id(x), capture)


def unwrapped(x: Any) -> Operand:
    x = wrapped(x)
    return x._read() if isinstance(x, Traced) else x


def invoke(function: Function, args: Any, kwargs: dict[str, Any], out: Any = None) -> Any:
    """Calls one of argand's functions on stand-ins."""
    trace, result = current(), function(*map(unwrapped, args), **{k: unwrapped(x) for k, x in kwargs.items()})
    if out is None:
        return mapped(partial(Traced, trace), result)
    outputs, results = (list(x) if isinstance(x, tuple | list) else [x] for x in (out, result))
    outputs = list(map(wrapped, outputs))
    if len(outputs) != len(results) or not all(isinstance(output, Traced) for output in outputs):
        raise TypeError(f"`out` must be {'an array' if len(results) == 1 else f'{len(results)} arrays'}")
    assigned = [output._assign(value) for output, value in zip(outputs, results)]
    return tuple(assigned) if isinstance(result, tuple) else assigned[0]


def called(name: str, original: Function | None, args: Any, kwargs: dict[str, Any]) -> Any:
    """A call of NumPy, CuPy or PyTorch that has a stand-in among its arguments."""
    leaves: list[Any] = []
    mapped(leaves.append, (args, kwargs))
    if original and not _dialects.knows(name) and not any(isinstance(leaf, Traced) for leaf in leaves):
        return original(*pinned(args), **pinned(kwargs))
    kwargs = dict(kwargs)
    args = [kwargs.pop("input"), *args] if "input" in kwargs else args
    first: Any = wrapped(args[0]) if args else None
    out = kwargs.pop("out", None)
    if name in _dialects.REARRANGING and original:
        return first._rearranged(name, original, *args[1:], **kwargs)
    if name.endswith("_"):
        name, out = name[:-1], first
    function, kwargs = _dialects.translated(name, args, kwargs)
    result = invoke(function, args, kwargs, out)
    if out is None and isinstance(first, Traced):
        if _dialects.may_give_its_argument(name, kwargs) and result._dtype == first._dtype:
            return first
        if _dialects.gives_a_view(name):
            return first._viewed(result._read())
    return result


def _define_operators() -> None:
    def define(kind: type, name: str, method: Function) -> None:
        setattr(kind, f"__{name}__", method)

    def binary(name: str, function: Function) -> None:
        def either(x: Any, y: Any) -> Any:
            if any(isinstance(z, Traced) or framework_of(z) for z in (x, y)):
                return invoke(function, (x, y), {})
            is_number = all(isinstance(z, Number | int | float | complex | np.generic) for z in (x, y))
            return Number.of(getattr(operator, f"__{name}__"), x, y) if is_number else NotImplemented

        def in_place(x: Traced, y: Any) -> Any:
            return invoke(function, (x, y), {}, x if x._trace.framework.is_eager else None)

        define(StandIn, name, either)
        if hasattr(operator, f"__i{name}__"):
            define(StandIn, f"r{name}", lambda y, x: either(x, y))
            define(Traced, f"i{name}", in_place)

    def unary(name: str, function: Function) -> None:
        define(Traced, name, lambda x: invoke(function, (x,), {}))
        define(Number, name, lambda x: Number.of(getattr(operator, name), x))

    def conversion(name: str, function: Function) -> None:
        def refuse(*_: Any) -> NoReturn:
            raise TraceError(
                f"`{name}` of an array needs its value now; return the array, or use NumPy's function"
            )

        define(Number, name, lambda x, *rest: function(x.trace.pin(x), *rest))
        define(Traced, name, refuse)

    for name, function in _dialects.BINARY_OPERATORS.items():
        binary(name, function)
    for name, function in _dialects.UNARY_OPERATORS.items():
        unary(name, function)
    conversions: list[Function] = [
        int,
        float,
        complex,
        round,
        operator.index,
        math.floor,
        math.ceil,
        math.trunc,
    ]
    for function in conversions:
        conversion(function.__name__, function)
    for function in (hash, format, str):
        define(Number, function.__name__, lambda x, *rest, own=function: own(x.trace.pin(x), *rest))


_define_operators()
