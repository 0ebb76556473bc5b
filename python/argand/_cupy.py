"""CuPy. It uses the same stand-ins as NumPy, but lets them override only its ufuncs.

So while a fused function runs, CuPy's modules are given a class that wraps each function as it is looked up.
"""

import sys
import threading
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

from ._dtypes import named
from ._layouts import Layout
from ._library import Function
from ._native import Tensor
from ._nested import ATOMS, module_of
from ._numpy import NumPy, allocation
from ._stand_ins import STAND_INS
from ._thread import THREAD
from ._values import Shape

MODULES = ["cupy", "cupy.fft", "cupy.linalg", "cupy.random", "cupy.lib.stride_tricks", "cupyx"]
MODULES += [f"cupyx.scipy.{name}" for name in ("fft", "fftpack", "linalg", "ndimage", "signal", "special")]

#: These functions work on a stand-in itself, and so need no wrapper.
PASSIVE = {
    "get_array_module",
    "isscalar",
    "iscomplexobj",
    "isrealobj",
    "ndim",
    "shape",
    "size",
    "result_type",
}


def _stand_in_among(items: Any) -> Any:
    for x in items:
        if type(x) in STAND_INS or type(x) in (tuple, list) and (x := _stand_in_among(x)) is not None:
            return x
    return None


def _cannot_be_overridden(kind: Any) -> bool:
    """Whether CuPy's objects of this type are called with arrays, but have no override protocol."""
    return "function" in kind.__name__ or kind.__name__ in ("RawKernel", "ReductionKernel", "Fusion")


class _Wrapped:
    def __init__(self, function: Function) -> None:
        self.__wrapped__ = function

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        found = _stand_in_among([*args, *kwargs.values()])
        return (
            self.__wrapped__(*args, **kwargs)
            if found is None
            else found._call(self.__wrapped__, args, kwargs)
        )

    def __eq__(self, other: object) -> bool:
        return other is self or other is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)


class _Adding(_Wrapped):
    """Wraps the ufunc `add`, whose method `at` has no override protocol."""

    def at(self, /, *args: Any) -> None:
        _Wrapped(self.__wrapped__.at)(*args)  # type: ignore[attr-defined]


_wrapped, _adding = cache(_Wrapped), cache(_Adding)


class _Overridable(ModuleType):
    def __getattribute__(self, name: str) -> Any:
        found = ModuleType.__getattribute__(self, name)
        if name == "add" and THREAD.recording:
            return _adding(found)
        is_wrapped = (
            _cannot_be_overridden(type(found)) and THREAD.recording and name[0] != "_" and name not in PASSIVE
        )
        return _wrapped(found) if is_wrapped else found


ATOMS.add(_Overridable)


class CuPy(NumPy):
    name = "CuPy"
    divides_by_smiths_formula, wraps_indices = False, True
    blind_packages = NumPy.blind_packages - {"cupy", "cupyx"}
    scipy_package = "cupyx.scipy"
    state = None  # type: ignore[assignment]

    def __init__(self, module: Any) -> None:
        super().__init__(module)
        # Keep `cuda` at hand, because `_Overridable` slows every look-up in CuPy's module while a function
        # runs.
        self.array_types, self._cuda = {module.ndarray}, module.cuda
        self._callers, self._lock = 0, threading.Lock()
        self._changed, self._modules_seen = list[ModuleType](), 0
        self.stream = module.cuda.get_current_stream  # type: ignore[method-assign]

    def tensor(self, array: Any) -> Tensor:
        name, data = _name_of(array.dtype), array.data
        # CuPy's DLPack export asks the driver about the pointer, which would slow a small call.
        if array._c_contiguous:
            return Tensor.row_major(name, array.shape, array, data.ptr, data.device_id)
        if any(stride % array.itemsize for stride in array.strides):
            raise ValueError(f"the strides {array.strides} are not whole elements of {array.dtype}")
        # The work goes on the current stream, so there is nothing to wait for.
        capsule = array.__dlpack__(stream=-1)
        return Tensor(capsule, strides=[stride // array.itemsize for stride in array.strides])

    def empty(self, layout: Layout) -> tuple[Any, Tensor]:
        shape, dtype, *strided = allocation(layout)
        array = self.ndarray(shape, dtype)
        if array.data.device_id != layout.device:
            with self._cuda.Device(layout.device):
                array = self.ndarray(shape, dtype)
        if strided:
            array = self.view_of(array, layout, 0)
            return array, self.tensor(array)
        return array, Tensor.row_major(layout.dtype.name, shape, array, array.data.ptr, layout.device)

    def view_of(self, base: Any, layout: Layout, offset: int) -> Any:
        strides = tuple(layout.dtype.size * own for own in layout.strides)
        return self.ndarray(layout.shape, layout.dtype.name, base.data + offset, strides)

    def snapshot(self, array: Any) -> Any:
        thin = array[(*(slice(None) if stride else slice(1) for stride in array.strides), ...)]
        return self.module.broadcast_to(thin.copy("K"), array.shape)

    def specimen(self, layout: Layout, shape: Shape, strides: Shape) -> Any:
        with self._cuda.Device(layout.device):
            return super().specimen(layout, shape, strides)

    def own_flavour(self, shape: Shape) -> str:
        return ""

    def device_object(self, device: int | None) -> Any:
        return self._cuda.Device(device)

    def wait(self, device: int | None) -> None:
        self._cuda.Device(device).synchronize()

    def release_cached_memory(self) -> None:
        self.module.get_default_memory_pool().free_all_blocks()

    def is_blind(self, x: Any) -> bool:
        is_cupys = type(x) is not ModuleType and "cupy" in f"{type(x).__module__} {module_of(x)}"
        # A function that was imported by name is not looked up in its module, and so is never wrapped.
        return _cannot_be_overridden(type(x)) if is_cupys else super().is_blind(x)

    def call_recorded(self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        with self._lock:
            if not self._callers:
                # Finding the modules takes longer than recording a step, so do it only after an import.
                if self._modules_seen != len(sys.modules):
                    self._modules_seen, found = len(sys.modules), map(sys.modules.get, MODULES)
                    self._changed = [own for own in found if type(own) is ModuleType]
                for module in self._changed:
                    module.__class__ = _Overridable
            self._callers += 1
        try:
            return NumPy.call_recorded(self, recording, function, args, kwargs)
        finally:
            with self._lock:
                self._callers -= 1
                if not self._callers:
                    for module in self._changed:
                        module.__class__ = ModuleType


@cache
def _name_of(dtype: np.dtype[Any]) -> str:
    name = named(dtype).name
    if not dtype.isnative:
        raise ValueError(f"an array has the other byte order, {dtype.str}; convert it with .astype('{name}')")
    return name
