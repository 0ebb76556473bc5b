"""Calling a function while its array operations are recorded."""

import sys
from functools import lru_cache, partial, update_wrapper
from types import FunctionType, MethodType, ModuleType
from typing import Any

from ._libraries import NUMPY, library_of
from ._library import Function, Library
from ._native import are_among
from ._recording import Recording
from ._survey import PLAIN, Survey
from ._thread import THREAD, Report

#: Arguments of these types hold no array of another library.
_FLAT = PLAIN | NUMPY.array_types | {ModuleType, type}


def _library_for(function: Function, args: Any, kwargs: dict[str, Any]) -> Library | None:
    """The library to record. NumPy comes last, since a recording of another leaves NumPy's calls alone."""
    found = None
    for x in args:
        if (library := library_of(x)) and library is not NUMPY:
            return library
        found = found or library
    if found and type(function) is FunctionType and are_among((*args, *kwargs.values()), _FLAT):
        return found
    survey = Survey(function, args, kwargs, NUMPY.array_types)
    for x in survey.given:
        if (library := library_of(x)) and library is not NUMPY:
            return library
        found = found or library
    # Where a recording sees every call, the arrays may be globals too.
    others = map(library_of, survey.outside)
    return found or next((library for library in others if library and library.sees_every_call), None)


class Fused:
    """A function whose array operations run as few kernels."""

    _library_for = staticmethod(_library_for)

    def __init__(self, function: Function, strict: bool) -> None:
        update_wrapper(self, function, updated=())
        self._function, self._is_strict = function, strict

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        torch = sys.modules.get("torch")
        # `torch.compile` traces into this branch, and so compiles the plain function.
        if torch is not None and torch.compiler.is_compiling():
            return self._function(*args, **kwargs)
        outer = THREAD.recording
        if outer is not None:
            was_strict, outer.is_strict = outer.is_strict, outer.is_strict or self._is_strict
            try:
                return self._function(*args, **kwargs)
            finally:
                outer.is_strict = was_strict
        library = self._library_for(self._function, args, kwargs)
        if library is None:
            return self._function(*args, **kwargs)
        library = library.transformed or library
        recording = THREAD.recording = Recording(library.native)
        if self._is_strict:
            recording.is_strict = True
        try:
            return library.call_recorded(recording, self._function, args, kwargs)
        finally:
            THREAD.recording = None

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> Any:
        found: Any = sys.modules.get(self.__module__)
        for name in getattr(self._function, "__qualname__", "").split("."):
            found = getattr(found, name, None)
        if found is self:
            # Pickle finds the plain function by its name, but as a decorator this object has taken that name.
            self._function.__qualname__ += ".__wrapped__"
        return Fused, (self._function, self._is_strict)

    def __repr__(self) -> str:
        return f"<fused function {getattr(self._function, '__name__', self._function)}>"


class _Unannounced:
    """A first base class, which keeps a module's own `__init_subclass__` from registering its fused subclass."""

    def __init_subclass__(cls) -> None:
        pass


@lru_cache(1024)
def _fused_class(kind: Any, strict: bool) -> Any:
    """The subclass of a PyTorch module's class whose calls are fused."""

    # This fuses `__call__` and not `forward`, which a module may have as an attribute of its own.
    def call(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return kind.__call__(self, *args, **kwargs)

    def reduce(self: Any, protocol: int) -> Any:
        # Pickle could not find this class by its name.
        return _blank_module, (kind, strict), self.__getstate__()

    members = {"__call__": Fused(call, strict), "__reduce_ex__": reduce, "_unfused_class": kind}
    # `torch.fx` tells its generated classes by their qualified names.
    members |= {"__module__": kind.__module__, "__qualname__": kind.__qualname__}
    if becomes := getattr(kind, "cls_to_become", None):
        # A lazy module changes its class at its first call.
        members["cls_to_become"] = _fused_class(becomes, strict)
    has_a_hook = isinstance(kind.__init_subclass__, MethodType)
    return type(kind)(kind.__name__, (_Unannounced, kind) if has_a_hook else (kind,), members)


def _blank_module(kind: type, strict: bool) -> Any:
    return object.__new__(_fused_class(vars(kind).get("_unfused_class", kind), strict))


def _fused_module(module: Any, strict: bool) -> Any:
    """A module with the very same attributes, so that a change to either is a change to both."""
    fused = _blank_module(type(module), strict)
    object.__setattr__(fused, "__dict__", vars(module))
    return fused


def fuse(function: Any = None, /, *, strict: bool = False) -> Any:
    """Makes a function's array operations run as few kernels. It does what the plain function does.

    What cannot be fused is a *break*, which the array's own library does. With `strict`, it raises `TraceError`.
    A PyTorch module gives a module, which shares its parameters and all its other attributes.
    """
    if function is None:
        return partial(fuse, strict=strict)
    if isinstance(function, staticmethod | classmethod):
        return type(function)(fuse(function.__func__, strict=strict))
    if not callable(function):
        raise TypeError(f"fuse() takes a function, not a {type(function).__name__}; pass `strict` by name")
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(function, torch.nn.Module):
        return _fused_module(function, strict)
    return Fused(function, strict)


def explain(function: Function, /, *args: Any, **kwargs: Any) -> Report:
    """Calls a function once, fused, and reports its `passes` and `breaks`. Print the report to see each."""
    outer, report = THREAD.report, Report()
    THREAD.report = report
    try:
        report.result = Fused(function, False)(*args, **kwargs)
    finally:
        THREAD.report = outer
    return report
