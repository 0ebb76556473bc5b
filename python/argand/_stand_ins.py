"""What a fused function holds in the place of a NumPy or CuPy array.

A stand-in is not a subclass of the array's type, because compiled code would then read its memory without the
recording knowing. It only reports that type as its `__class__`, so that `isinstance` holds. Every use of it
then comes through one of the libraries' override protocols.
"""

import copy
import math
import operator
import sys
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np

from . import _native
from ._library import Function, numpy_type, real_of
from ._native import Array
from ._rules import OPERATORS
from ._subscripts import assign, assign_by, view_at

#: The attributes and functions that need only an array's layout, and so cause no break.
METADATA = {"shape", "ndim", "size", "dtype", "itemsize", "nbytes", "strides"}
ASKING_FOR_METADATA = {np.shape, np.ndim, np.size, np.result_type, np.iscomplexobj, np.isrealobj, np.can_cast}

#: What a break is called when NumPy asks for a stand-in's memory, as `asarray` and `plain[...] = x` do.
CONVERSION = "a conversion to a plain array"


@cache
def method(name: str) -> Function:
    def function(x: Any, /, *args: Any, **kwargs: Any) -> Any:
        return getattr(x, name)(*args, **kwargs)

    function.__name__ = name
    return function


@cache
def attribute(name: str) -> Function:
    def function(x: Any, /) -> Any:
        return getattr(x, name)

    function.__name__ = name
    return function


def scalar_of(x: Any, /) -> Any:
    return x[()]


def outline(array: Array) -> Any:
    """An array with the same metadata. Its elements must not be read."""
    return array.real if array.real is not None else array.recording.library.outline(array.layout)


class StandIn(_native.StandIn):
    """Stands for a NumPy scalar. The subclass `ArrayStandIn` adds what only arrays have."""

    __slots__ = ()
    # With `__getitem__` alone, NumPy would take it for an empty sequence.
    __iter__: Any = None

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        array = self._array
        if array.real is not None:
            return type(array.real)
        is_scalar = array.layout.flavour == "scalar"
        return numpy_type(array.layout.dtype).type if is_scalar else array.recording.library.module.ndarray

    def __getattr__(self, name: str) -> Any:
        array = self._array
        if name == "shape" and array.real is None:
            return array.layout.shape
        if name in METADATA:
            return getattr(outline(array), name)
        if name == "device" and array.real is None:
            return array.recording.library.device_object(array.layout.device)
        if name == "device":
            return array.real.device
        if name.startswith("__array_") or not hasattr(self.__class__, name):
            raise AttributeError(f"'{self.__class__.__name__}' object has no attribute '{name}'")
        if callable(getattr(self.__class__, name)):
            return lambda *args, **kwargs: self._call(method(name), (self, *args), kwargs)
        return self._call(attribute(name), (self,), {})

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("real", "imag") and type(self) is ArrayStandIn and self.dtype.kind == "c":
            getattr(self, name)[...] = value
        else:
            self._call(setattr, (self, name, value), {})

    def __array_ufunc__(self, ufunc: Any, how: str, /, *args: Any, **kwargs: Any) -> Any:
        result = self._call(ufunc if how == "__call__" else getattr(ufunc, how), args, kwargs)
        return None if how == "at" else result

    def __array_function__(self, function: Function, types: Any, args: Any, kwargs: Any) -> Any:
        takes_an_axis = function is np.size and any(type(x) in STAND_INS for x in args[1:])
        if function in ASKING_FOR_METADATA and not kwargs and not takes_an_axis:
            return function(*[outline(x._array) if type(x) in STAND_INS else x for x in args])
        return self._call(function, tuple(args), kwargs)

    def __cupy_override_elementwise_kernel__(self, kernel: Any, /, *args: Any, **kwargs: Any) -> Any:
        return self._call(kernel, args, kwargs)

    def __cupy_override_reduction_kernel__(
        self, kernel: Any, axis: Any, dtype: Any, out: Any, keepdims: Any
    ) -> Any:
        return self._call(kernel, (self, axis, dtype, out, keepdims), {})

    def __array_namespace__(self, /, **kwargs: Any) -> Any:
        return self._array.recording.library.module

    def _exposed(self, what: str) -> Any:
        """The real array, for code that is not recorded."""
        real, array = real_of(self), self._array
        array.recording.note_break(what, "other code takes the array's memory")
        array.recording.library.expose(array.recording, real)
        return real

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy:
            self._array.recording.note_break(CONVERSION, "it needs the values")
        return np.array(real_of(self) if copy else self._exposed(CONVERSION), dtype, copy=copy)

    def __buffer__(self, flags: int, /) -> memoryview:
        return memoryview(self._exposed(CONVERSION))

    def __dlpack__(self, /, **kwargs: Any) -> Any:
        return self._exposed("from_dlpack").__dlpack__(**kwargs)

    def __dlpack_device__(self) -> Any:
        return real_of(self).__dlpack_device__()

    def __cupy_get_ndarray__(self) -> Any:
        return self._exposed("a kernel")

    def __reduce_ex__(self, protocol: Any, /) -> Any:
        return real_of(self).__reduce_ex__(protocol)

    def __copy__(self) -> Any:
        return self._call(copy.copy, (self,), {})

    def __deepcopy__(self, memo: Any) -> Any:
        return self.__copy__()

    def __hash__(self) -> int:
        return self._call(hash, (self,), {})

    def __getitem__(self, index: Any) -> Any:
        return self._call(operator.getitem, (self, index), {})


class ArrayStandIn(StandIn):
    __slots__ = ()
    __hash__ = None  # type: ignore[assignment]

    def __len__(self) -> int:
        return self.shape[0] if self.shape else len(outline(self._array))

    def __iter__(self) -> Any:
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, x: Any) -> bool:
        return self._call(operator.contains, (self, x), {})

    def __getitem__(self, index: Any) -> Any:
        items = _basic(index)
        if items is None:
            return self._call(operator.getitem, (self, index), {})
        if ... in items:
            return self._call(view_at, (self, items), {})
        # With an ellipsis, NumPy gives a view even of a single element.
        view = self._call(view_at, (self, (*items, ...)), {})
        return (
            view
            if view.ndim or view._array.recording.library.module is not np
            else self._call(scalar_of, (view,), {})
        )

    def __setitem__(self, index: Any, x: Any) -> None:
        items = _basic(index)
        if items is None:
            self._call(assign_by, (self, index, x), {})
            return
        view = self._call(view_at, (self, items if ... in items else (*items, ...)), {})
        # Two cases need the library's own `setitem`, for its errors. Assigning to a single element accepts
        # only a number, where a 0-d view also accepts an array of one element. And NumPy refuses a scalar
        # whose value an integer type cannot hold.
        may_not_fit = type(x) is StandIn and view.dtype.kind in "iu" and not np.can_cast(x.dtype, view.dtype)
        if may_not_fit or not view.ndim and ... not in items and np.ndim(x):
            self._call(operator.setitem, (self, index, x), {})
        else:
            self._call(assign, (view, x), {})


def _basic(index: Any) -> tuple[Any, ...] | None:
    """The items of a basic index, which selects a view, or `None` for an advanced index."""
    items = index if type(index) is tuple else (index,)
    is_basic = all(
        x is None or x is ... or type(x) in (int, slice) or issubclass(type(x), np.integer) for x in items
    )
    return items if is_basic else None


STAND_INS = frozenset([StandIn, ArrayStandIn])


class _ScipysBackend:
    """A backend for `scipy.fft`, which would otherwise convert a stand-in to a real array."""

    __ua_domain__ = "numpy.scipy.fft"

    @staticmethod
    def __ua_function__(function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        is_ours = args and type(args[0]) in STAND_INS
        return args[0]._call(function, tuple(args), kwargs) if is_ours else NotImplemented


def scipy_shows_its_transforms() -> AbstractContextManager[Any]:
    module = sys.modules.get("scipy.fft")
    return module.set_backend(_ScipysBackend) if module else nullcontext()


def _define_operators() -> None:
    _call = StandIn._call

    def forward(function: Function) -> Function:
        return lambda *args: _call(args[0], function, args)

    def reflected(function: Function) -> Function:
        return lambda y, x: _call(y, function, (x, y))

    for name in [*OPERATORS, "matmul"]:
        function = getattr(operator, f"__{name}__")
        in_place = getattr(operator, f"__i{name}__", None)
        if f"__{name}__" not in vars(_native.StandIn):
            setattr(StandIn, f"__{name}__", forward(function))
            if in_place:
                setattr(StandIn, f"__r{name}__", reflected(function))
        if in_place:
            setattr(ArrayStandIn, f"__i{name}__", forward(in_place))
    needing_values: list[Function] = [
        bool,
        int,
        float,
        complex,
        round,
        divmod,
        format,
        str,
        repr,
        operator.index,
    ]
    needing_values += [math.floor, math.ceil, math.trunc]
    for function in needing_values:
        setattr(StandIn, f"__{function.__name__}__", forward(function))
    StandIn.__rdivmod__ = reflected(divmod)  # type: ignore[attr-defined]


_define_operators()
