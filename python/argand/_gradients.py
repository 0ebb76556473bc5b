"""Gradients for NumPy and CuPy, which have none of their own."""

import copy
import dataclasses
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, wraps
from typing import Any

import numpy as np

from ._dtypes import REAL
from ._fuse import Fused
from ._libraries import NUMPY, library_of
from ._library import Function, Library
from ._mappings import distinct
from ._nested import mapped
from ._numpy import NumPy
from ._public import public
from ._stand_ins import CONVERSION, STAND_INS, StandIn
from ._steps import as_value
from ._survey import Survey
from ._thread import THREAD
from ._values import TraceError, Value, current

_HOW_TO_FILL = (
    "To fill an array, make it by `zeros_like(x)` or `zeros_like(x, shape=...)`, where x is computed from the "
    "arguments that the gradient is by"
)


def _distinct(x: Value, /) -> Value:
    if x.dtype.family < REAL:
        raise TypeError(f"{x.dtype.name} has no gradient; use floats")
    return distinct(x)


def _by(loss: Value, x: Value, /) -> Value:
    if loss.dtype.family != REAL or any(length != 1 for length in loss.shape):
        raise TypeError(f"a loss is one real float, not {loss.dtype.name} of the shape {list(loss.shape)}")
    seeded = [(loss.node, as_value(1, loss.dtype).node)]
    return Value(current().recorder.vjp(seeded, x.node), x.dtype, x.shape)


_variable, _gradient = public("grad", _distinct, "argand"), public("grad", _by, "argand")


class _Differentiated(Fused):
    """A function that is recorded even if its arguments are all numbers."""

    @staticmethod
    def _library_for(function: Function, args: Any, kwargs: dict[str, Any]) -> Library:
        if library := Fused._library_for(function, args, kwargs):
            return library
        reached = map(library_of, Survey(function, args, kwargs, NUMPY.array_types).outside)
        return next((own for own in reached if isinstance(own, NumPy) and own is not NUMPY), NUMPY)


def _copied(container: Any, parameters: Iterable[str]) -> Any:
    """A shallow copy that keeps nothing which was computed from the parameters, since that would count as a constant."""
    new, attributes = copy.copy(container), getattr(container, "__dict__", {})
    if attributes is container:
        # This dict's items are its attributes.
        new.__dict__ = new
        return new

    def refuse_floats(x: Any) -> None:
        if isinstance(x, float | complex | np.inexact) or library_of(x) or type(x) in STAND_INS:
            raise TypeError(
                f"`{name}` of this {type(container).__name__} is not one of its parameters, but may have been "
                "computed from them, and would have no gradient; make it a property, or a parameter"
            )

    for name in attributes.keys() - parameters:
        if isinstance(getattr(type(container), name, None), cached_property):
            vars(new).pop(name)
        else:
            mapped(refuse_floats, attributes[name])
    return new


def _each(function: Function, parameters: Any) -> Any:
    """Like `mapped`, but it also goes into dataclasses and every kind of dict, and skips `None`."""

    def member(x: Any) -> Any:
        if issubclass(type(x), dict):
            new = _copied(x, [])
            for name, own in x.items():
                new[name] = _each(function, own)
        elif dataclasses.is_dataclass(type(x)):
            new = _copied(x, [field.name for field in dataclasses.fields(x)])
            for field in dataclasses.fields(x):
                # The class may be frozen.
                object.__setattr__(new, field.name, _each(function, getattr(x, field.name)))
        else:
            new = None if x is None else function(x)
        return new

    return mapped(member, parameters)


def _traced(x: Any) -> Any:
    """A parameter as a new variable of the recording."""
    recording = THREAD.recording
    library = recording and recording.library
    if type(x) is StandIn and x._array.real is not None:
        x = x._array.real
    if type(x) in STAND_INS:
        return _variable(x)
    if isinstance(library, NumPy):
        if isinstance(x, int | float | complex | np.number):
            return _variable(recording.stand_in(library.module.asarray(x)))
        if library.is_fusable(x):
            # The function may reach this array by another name too, under which it is a constant.
            return _variable(recording.stand_in(library.snapshot(x)))
    raise TypeError(
        f"argand differentiates by floats and by plain arrays of either NumPy or CuPy, but was given a "
        f"{type(x).__name__}. PyTorch and JAX have their own `grad`"
    )


def _require_deferred(variable: Any) -> None:
    if variable._array.real is not None:
        raise TraceError(
            "a part of the function had to run before its end, so it has no gradient: it is very long, makes "
            "overlapping windows, computes indices that must be checked, or writes to an array that is not "
            f"traced. {_HOW_TO_FILL}"
        )


def _called(function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
    """Calls the function, and adds advice to the breaks that an assignment to a plain array causes."""
    try:
        return function(*args, **kwargs)
    except (TraceError, ValueError) as error:
        # NumPy may wrap the failure to convert one element in an error of its own.
        cause = error.__cause__ if isinstance(error, ValueError) else error
        converts = any(own in str(cause) for own in (CONVERSION, "`float`", "`complex`"))
        if isinstance(cause, TraceError) and converts and _HOW_TO_FILL not in str(cause):
            raise TraceError(f"{cause}. {_HOW_TO_FILL}").with_traceback(error.__traceback__) from None
        raise


def value_and_grad(
    function: Function, /, argnums: int | Sequence[int] = 0, has_aux: bool = False
) -> Callable[..., Any]:
    """Makes a function that gives a real loss also give its gradient by an argument, or a tuple of those by several.

    An argument is an array or a float, or lists, tuples, dicts and dataclasses of them. The gradient by a complex one
    is ∂L/∂re + i·∂L/∂im. With `has_aux`, the function gives `(loss, aux)`, and the result is `((loss, aux), gradient)`.
    The whole function must fuse, and a break raises `TraceError`.
    """
    places = [argnums] if isinstance(argnums, int) else list(argnums)

    @wraps(function)
    def differentiated(*args: Any, **kwargs: Any) -> Any:
        given, variables = list(args), []
        for place in places:
            if not -len(args) <= place < len(args):
                raise TypeError(f"`argnums` names argument {place}, but the call has {len(args)} by position")
            variables.append(_each(_traced, given[place]))
            # The function gets a copy, so that its writes leave alone the value that the gradient is taken
            # by.
            given[place] = _each(_variable, variables[-1])
        value = _called(function, given, kwargs)
        _each(_require_deferred, variables)
        if has_aux and not (isinstance(value, tuple | list) and len(value) == 2):
            raise TypeError("with `has_aux`, the function must return a pair `(loss, aux)`")
        loss = value[0] if has_aux else value
        if type(loss) not in STAND_INS:
            advice = "; to return more, pass `has_aux=True`" * (type(value) is tuple and not has_aux)
            raise TypeError(
                f"a loss is an array that is computed from the arguments, not a {type(loss).__name__}{advice}"
            )

        def gradient(x: Any) -> Any:
            made = _gradient(loss, x)
            # That step may have been one too many for the recording.
            _require_deferred(x)
            return made

        gradients = tuple(_each(gradient, own) for own in variables)
        return value, gradients[0] if isinstance(argnums, int) else gradients

    return _Differentiated(differentiated, strict=True)


def grad(
    function: Function, /, argnums: int | Sequence[int] = 0, has_aux: bool = False
) -> Callable[..., Any]:
    """Like `value_and_grad`, without the loss. With `has_aux`, the result is `(gradient, aux)`."""
    both = value_and_grad(function, argnums, has_aux)

    @wraps(function)
    def differentiated(*args: Any, **kwargs: Any) -> Any:
        value, gradient = both(*args, **kwargs)
        return (gradient, value[1]) if has_aux else gradient

    return _Differentiated(differentiated, strict=True)
