"""Wraps each of argand's own functions, which work on a formula's values, as one that users call on arrays."""

from inspect import Parameter, Signature, signature
from typing import Any

import numpy as np

from ._calls import OWN
from ._libraries import NUMPY, library_of
from ._library import Asking, Function, Library, Rule
from ._native import call_at_once
from ._nested import mapped
from ._stand_ins import STAND_INS
from ._thread import THREAD
from ._values import Unfusable


def public(name: str, translate: Function, module: str) -> Function:
    parameters = [own.replace(annotation=own.empty) for own in signature(translate).parameters.values()]
    whole = Signature([*parameters, Parameter("out", Parameter.KEYWORD_ONLY, default=None)])

    def checked(*args: Any, **kwargs: Any) -> Any:
        try:
            whole.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{name}(): {error}") from None
        return translate(*args, **kwargs)

    def at_once(*args: Any, **kwargs: Any) -> Any:
        return _run(at_once, args, kwargs)

    def function(*args: Any, **kwargs: Any) -> Any:
        recording = THREAD.recording
        if recording is not None and recording.library.is_observing():
            library = recording.library
            for x in (*args, *kwargs.values()):
                if (
                    type(x) in library.handle_types
                    or library.sees_every_call
                    and isinstance(library, type(library_of(x)))
                ):
                    if library.learns_array_types:
                        _library_for((*args, *kwargs.values()))
                    with library.outside_its_observer():
                        return recording.call(at_once, args, kwargs)
        return _run(at_once, args, kwargs)

    for own in (function, at_once):
        own.__name__ = own.__qualname__ = name
        own.__module__ = module
        vars(own)["__signature__"] = whole
    function.__doc__ = translate.__doc__ or f"`{name}`, on the device that its arrays are on."
    OWN[at_once] = Rule(checked, Asking.NEVER)
    return function


def _library_for(items: Any) -> Library | None:
    """The one library of these arguments. Looking at each also adds its type to JAX's `array_types`."""
    found = None
    for x in items:
        library = library_of(x)
        if library is None:
            kind = type(x)
            library = (
                x._array.recording.library
                if kind in STAND_INS
                else _library_for(x)
                if kind is tuple
                else None
            )
        if library is not found and library and found:
            raise _mixed(found, library, items)
        found = found or library
    return found


def _mixed(one: Library, other: Library, items: Any) -> Exception:
    devices = {library.described(x).device for x in items if (library := library_of(x))}
    if len(devices) > 1:
        return ValueError(f"the arrays are on mixed devices: one is of {one.name}, and one of {other.name}")
    return TypeError(f"the arrays are of both {one.name} and {other.name}; convert one with from_dlpack")


def _run(function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
    """Runs one of argand's own functions at once, as a formula of its own."""
    library = library_of(args[0]) if args else None
    if library is None or library.learns_array_types:
        library = _library_for((*args, *kwargs.values())) or NUMPY
    try:
        return call_at_once(library.native, function, args, kwargs)
    except Unfusable as error:
        if twin := library.transformed:
            return _run_transformed(twin, function, args, kwargs)
        # The likeliest cause is an array of another library, for which this raises a clearer error.
        _library_for((*args, *kwargs.values()))
        raise TypeError(f"{function.__name__}(): {error}") from None
    except BufferError:
        return _run_on_copies(function, args, kwargs)


def _run_transformed(library: Library, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
    outer, THREAD.recording = THREAD.recording, None
    try:
        return call_at_once(library.native, function, args, kwargs)
    except Unfusable as error:
        raise TypeError(f"{function.__name__}(): {error}") from None
    finally:
        THREAD.recording = outer


def _run_on_copies(function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
    """Runs the call on copies of NumPy's arrays, and copies the results to `out`.

    DLPack counts strides in elements, so it cannot describe every field of a structured array.
    """

    def copied(x: Any) -> Any:
        return x.copy() if isinstance(x, np.ndarray) else x

    out = kwargs.get("out")
    results = function(*mapped(copied, args), **mapped(copied, kwargs))
    if out is None:
        return results
    for target, result in zip(*[x if isinstance(x, tuple | list) else [x] for x in (out, results)]):
        target[...] = result
    return out
