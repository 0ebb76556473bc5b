"""NumPy. A fused function gets stand-ins for the arrays among its arguments, and inside them."""

import math
import sys
from collections.abc import Sequence
from functools import cached_property, lru_cache
from types import FunctionType
from typing import Any

import numpy as np
from numpy._core._ufunc_config import _extobj_contextvar as error_state  # type: ignore[attr-defined]
from numpy.lib.stride_tricks import as_strided

from . import _fourier_rules, _numpy_rules
from ._dtypes import named
from ._layouts import MOST_REMEMBERED, Layout, dense_strides, interned, reach
from ._library import Answer, Asking, Function, Library, Rule, numpy_type, real_of
from ._native import Array, are_among, names_only
from ._nested import Replacing, global_names, is_the_users, mapped, module_of, package_of
from ._recording import Recording
from ._stand_ins import STAND_INS, ArrayStandIn, StandIn, method, scipy_shows_its_transforms
from ._subscripts import assign, assign_by
from ._survey import PLAIN, Survey, looks_up_names
from ._thread import THREAD
from ._values import Shape, Unfusable

#: A result of one of these types cannot refer to an array's memory.
_INERT = (np.generic, int, float, complex, str, bytes, np.dtype, type(None), type(NotImplemented))


class NumPy(Library):
    name = "NumPy"
    # A subclass may mean more than its memory holds, as a masked array does.
    array_types = {np.ndarray, np.memmap}  # noqa: RUF012
    handle_types = STAND_INS
    blind_packages = frozenset(["cupy", "cupyx", "jax", "jaxlib", "numba", "torch"])
    scipy_package = "scipy"

    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.ndarray = module.ndarray
        self._calm: object = None
        self._modules = (np, module, sys.modules[__package__], math)

    @cached_property
    def _flat_types(self) -> set[Any]:
        return PLAIN | self.array_types

    def tensor(self, array: Any) -> Any:
        try:
            return array.__dlpack__(max_version=(1, 0))
        except BufferError:
            name = named(array.dtype).name
            if array.dtype.isnative:
                raise
        raise ValueError(
            f"an array has the other byte order, {array.dtype.str}; convert it with .astype('{name}')"
        )

    def empty(self, layout: Layout) -> tuple[Any, Any]:
        array: Any = np.ndarray(*allocation(layout))
        return array, array.__dlpack__()

    def view_of(self, base: Any, layout: Layout, offset: int) -> Any:
        strides = [layout.dtype.size * own for own in layout.strides]
        view: Any = np.ndarray(layout.shape, layout.dtype.name, base.ravel("K"), offset, strides)
        view.flags.writeable = not layout.is_read_only
        return view

    def snapshot(self, array: Any) -> Any:
        if all(array.strides):
            return array.copy("K")
        thin = array[tuple(slice(None) if stride else slice(1) for stride in array.strides)]
        return self.module.broadcast_to(thin.copy("K"), array.shape)

    def own_flavour(self, shape: Shape) -> str:
        return "" if shape else "scalar"

    def device_object(self, device: int | None) -> Any:
        return "cpu"

    def state(self) -> object:
        if error_state.get() is not self._calm:
            if {"raise", "call", "log"} & set(np.geterr().values()):
                raise Unfusable("`errstate` asks to hear of floating-point errors")
            self._calm = error_state.get()
        return None

    @cached_property
    def _rules(self) -> dict[Function, Rule]:
        return _numpy_rules.rules(np) | _numpy_rules.rules(self.module)

    def rule_for(self, function: Function) -> Rule | None:
        tables = [self._rules]
        for package in {NumPy.scipy_package, self.scipy_package}:
            for name, rules in [("special", _numpy_rules.special_rules), ("fft", _fourier_rules.rules)]:
                tables += [rules(module)] if (module := sys.modules.get(f"{package}.{name}")) else []
        return next((table[function] for table in tables if function in table), None)

    def specimen(self, layout: Layout, shape: Shape, strides: Shape) -> Any:
        if layout.flavour == "scalar":
            return numpy_type(layout.dtype).type(1)
        before = reach(shape, tuple(min(stride, 0) for stride in strides))
        ones = self.module.ones(reach(shape, strides) + 1, layout.dtype.name)[before:]
        return self.module.lib.stride_tricks.as_strided(
            ones, shape, [layout.dtype.size * own for own in strides]
        )

    def outline(self, layout: Layout) -> Any:
        # Only one element is allocated, so no call may read the elements of this array.
        if layout.flavour == "scalar":
            return numpy_type(layout.dtype).type(1)
        strides = [layout.dtype.size * own for own in layout.strides]
        return as_strided(
            np.ones(1, layout.dtype.name), layout.shape, strides, writeable=not layout.is_read_only
        )

    def ask(self, function: Function, asking: Asking, args: Any, kwargs: dict[str, Any]) -> Any:
        if asking is Asking.SMALL:
            _require_no_lost_imaginary_part(function, args, kwargs)
            return function(*args, **kwargs)
        first, name = args[0], function.__name__
        if name in ("reshape", "ravel"):
            return self._regrouped(function, first, args[1:], kwargs)
        if name == "imag" and first.ndim and first.dtype.kind != "c":
            raise Unfusable("it makes read-only zeros")
        # Outlines are NumPy's arrays even for CuPy, whose views have the same shapes and strides.
        return (getattr(np, name) if getattr(self.module, name, None) == function else function)(
            *args, **kwargs
        )

    def _regrouped(self, function: Function, first: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        """The trial call of `reshape` or `ravel`.

        Where NumPy cannot make a view it would copy, and so read the outline. This returns a new outline
        instead.
        """
        shape = args[0] if len(args) == 1 else args or kwargs.get("shape", -1)
        is_method, is_ravel = function is method(function.__name__), function.__name__ == "ravel"
        if (
            set(kwargs) - {"shape"}
            or args
            and is_ravel
            or len(args) > 1
            and not is_method
            or type(first) is not np.ndarray
        ):
            raise Unfusable("argand takes only an array and a shape, with no `order` or `copy`")
        shape = np.broadcast_to(False, first.shape).reshape(shape).shape
        try:
            if first.flags.c_contiguous or not is_ravel:
                return first.reshape(shape, copy=False)
        except ValueError:
            pass
        return self.outline(interned(named(first.dtype), shape, dense_strides(shape), None, 0, False, ""))

    def answer(self, result: Any, arrays: Sequence[Any]) -> Answer:
        dtype = named(result.dtype)
        if isinstance(result, np.generic):
            return Answer(interned(dtype, (), (), None, 0, False, "scalar"))
        if not result.dtype.isnative:
            raise Unfusable("it gives the other byte order")
        strides = tuple(stride // dtype.size for stride in result.strides)
        device = None if isinstance(result, np.ndarray) else result.device.id
        is_read_only = self.module is np and not result.flags.writeable
        layout, offset = interned(dtype, result.shape, strides, device, 0, is_read_only, ""), None
        for array in arrays:
            if type(array) is type(result) and _owner(array) is _owner(result):
                offset = _address(result) - _address(array)
        return Answer(layout, next((k for k, array in enumerate(arrays) if array is result), None), offset)

    def handle(self, array: Array) -> Any:
        return (ArrayStandIn if array.real is not None else self.handle_maker(array.layout))(array)

    def handle_maker(self, layout: Layout) -> Function:
        return StandIn if layout.flavour == "scalar" else ArrayStandIn

    def expose(self, recording: Recording, real: Any) -> None:
        if THREAD.recording is recording and type(real) in self.array_types:
            try:
                tensor = self.described(real)
            except (TypeError, ValueError, BufferError):
                # argand cannot describe a view of this type. Its base covers the same memory.
                return self.expose(recording, real.base)
            recording.exposed.append(tensor)

    def is_fusable(self, x: Any) -> bool:
        return type(x) is self.ndarray and x.dtype.kind in "biufc" or type(x) is np.memmap

    def is_blind(self, x: Any) -> bool:
        """Whether an object that the function reaches is from a library that would refuse stand-ins."""
        homes = {str(own).partition(".")[0] for own in (module_of(x), type(x).__module__)}
        return not homes.isdisjoint(self.blind_packages)

    def make_break(
        self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any], cause: str
    ) -> Any:
        handles, foreign, callbacks = {}, [], []

        def note(x: Any) -> Any:
            kind: Any = type(x)
            if kind in STAND_INS:
                handles[id(recording.real(x))] = x
            elif kind in self.array_types:
                foreign.append(x)
            elif callable(x) and not isinstance(x, type) or is_the_users(kind, ""):
                callbacks.append(x)
            return x

        def held(x: Any) -> Any:
            if id(x) in handles and not isinstance(x, np.generic):
                return handles[id(x)]
            if self.is_fusable(x) and all(_owner(x) is not _owner(other) for other in foreign):
                return recording.stand_in(x)
            if not isinstance(x, _INERT):
                for handle in handles.values():
                    self.expose(recording, handle._array.real)
            return x

        recording.note_break(getattr(function, "__name__", type(function).__name__), cause)
        recording.run()
        mapped(note, (args, kwargs))
        if callbacks:
            # The library hands the user's code real arrays, which that code may keep.
            for handle in handles.values():
                self.expose(recording, handle._array.real)
        try:
            result = recording.unrecorded(function, args, kwargs)
        finally:
            # The call may have changed its arguments' shapes or flags.
            for handle in handles.values():
                if type(handle) is ArrayStandIn:
                    handle._array.layout = None
        return result if getattr(function, "__name__", "") == "tolist" else mapped(held, result)

    def call_recorded(self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        if kwargs or not self._reaches_only(function, args):
            return self._call_surveyed(recording, function, args, kwargs)
        try:
            results = [function(*recording.with_stand_ins(args, ArrayStandIn))]
        except BaseException as error:
            recording.finish()
            _making_real(recording, function, {}).within([function, error])
            raise
        recording.finish()
        if type(results[0]) is ArrayStandIn and results[0]._array.recording is recording:
            results[0] = results[0]._array.real
            if not recording.has_handles:
                return results[0]
        return _taken_back(recording, function, results, [function], {})

    def _reaches_only(self, function: Any, args: Any) -> bool:
        """Whether a function can reach no arrays but its arguments, and all of those have numeric types."""
        if type(function) is not FunctionType or not are_among(args, self._flat_types, self._modules):
            return False
        for x in args:
            if type(x) is np.ndarray and x.dtype.kind not in "biufc":
                return False
        code = function.__code__
        return not looks_up_names(code) and names_only(function, global_names(code), PLAIN, self._modules)

    def _call_surveyed(self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        survey = Survey(function, args, kwargs, self.array_types)
        for blind in filter(self.is_blind, survey.outside):
            name = getattr(blind, "__name__", type(blind).__name__)
            recording.note_break(name, "it takes no stand-in, so the whole function runs plain")
            return function(*args, **kwargs)
        if not survey.is_complete:
            recording.write_at_once()
        outside, originals, made = [function, *survey.outside], dict[int, Any](), dict[int, Any]()
        reached = [x for x in outside if type(x) in self.array_types]
        del survey

        def stand_in(x: Any) -> Any:
            if id(x) not in made:
                # An array that the function can also reach by another name could change unseen, so it gets no
                # stand-in.
                is_reached = reached and any(self.module.may_share_memory(x, own) for own in reached)
                made[id(x)] = recording.stand_in(x) if self.is_fusable(x) and not is_reached else x
            return made[id(x)]

        holders, results = list[Any](), []
        try:
            given = Replacing(self.array_types, stand_in, package_of(function), originals)
            args, kwargs = [*map(given, args)], {name: given(x) for name, x in kwargs.items()}
            given(function)
            holders += given.visited.values()
            del given
            with scipy_shows_its_transforms():
                results.append(function(*args, **kwargs))
        except BaseException as error:
            holders += outside
            # A local that held the error would keep its traceback's arrays alive in a cycle.
            _making_real(recording, function, originals)(error)
            raise
        finally:
            del args, kwargs
            made.clear()
            try:
                recording.finish()
            finally:
                _making_real(recording, function, originals).within(holders)
        return _taken_back(recording, function, results, outside, originals)


def _require_no_lost_imaginary_part(function: Function, args: Any, kwargs: dict[str, Any]) -> None:
    """Leaves a cast of complex to real to the library with no trial call, which would repeat its warning."""
    name, source, dtype = getattr(function, "__name__", ""), args[:1], kwargs.get("dtype")
    if function in (assign, assign_by):
        source, dtype = args[-1:], args[0].dtype
    elif name == "astype" and args[1:]:
        dtype = args[1]
    elif name.endswith("_like"):
        source = args[1:2]
    is_complex = any(getattr(getattr(x, "dtype", None), "kind", "") == "c" for x in source)
    if is_complex and dtype is not None and np.dtype(dtype).kind in "iuf":
        raise Unfusable("it discards an imaginary part; take `.real` first")


def _making_real(recording: Recording, function: Function, originals: dict[int, Any]) -> Replacing:
    def real(x: Any) -> Any:
        return real_of(x) if x._array.recording is recording else x

    return Replacing(STAND_INS, real, package_of(function), originals)


def _taken_back(
    recording: Recording,
    function: Function,
    results: list[Any],
    outside: list[Any],
    originals: dict[int, Any],
) -> Any:
    """Returns the function's result with real arrays in it, and replaces stand-ins left elsewhere.

    The result comes in a list of one item, so that the caller holds no reference that keeps a stand-in alive.
    """
    results[0] = _making_real(recording, function, originals)(results[0])
    originals.clear()
    if recording.has_handles:
        _making_real(recording, function, {}).within(outside)
        recording.take_back()
    return results[0]


@lru_cache(MOST_REMEMBERED)
def allocation(layout: Layout) -> tuple[Any, ...]:
    """The arguments of `ndarray` for a new array."""
    if layout.strides == dense_strides(layout.shape):
        return layout.shape, numpy_type(layout.dtype)
    return (
        layout.shape,
        numpy_type(layout.dtype),
        None,
        0,
        [layout.dtype.size * own for own in layout.strides],
    )


def _owner(array: Any) -> Any:
    while getattr(array, "base", None) is not None:
        array = array.base
    return array


def _address(array: Any) -> int:
    return array.__array_interface__["data"][0] if isinstance(array, np.ndarray) else array.data.ptr
