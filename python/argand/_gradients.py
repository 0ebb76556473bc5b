"""Gradients for NumPy and CuPy, which have none of their own."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from ._dtypes import REAL
from ._fuse import Fused
from ._libraries import NUMPY, library_of
from ._library import Function
from ._mappings import distinct
from ._nested import mapped
from ._public import public
from ._stand_ins import STAND_INS
from ._steps import as_value
from ._values import TraceError, Value, current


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


def _checked(x: Any) -> Any:
    if type(x) not in STAND_INS and (library_of(x) is NUMPY or type(x).__module__ == "cupy"):
        raise TypeError(
            "an array has no gradient if the function also reaches it by another name, if a fused function made it "
            "without its arguments, or if it is a NumPy scalar; pass `np.array(x)` from outside"
        )
    if type(x) not in STAND_INS:
        raise TypeError(
            f"argand differentiates by NumPy's and CuPy's arrays, but was given a {type(x).__name__}. "
            "PyTorch and JAX have their own `grad`"
        )
    return _variable(x)


def value_and_grad(function: Function, /, argnums: int | Sequence[int] = 0) -> Callable[..., Any]:
    """Makes a function that gives a real loss also give its gradient by an argument, or a tuple of those by several.

    An argument is an array, or lists, tuples and dicts of them. The gradient by a complex one is ∂L/∂re + i·∂L/∂im.
    The whole function must fuse, and a break raises `TraceError`.
    """
    places = [argnums] if isinstance(argnums, int) else list(argnums)

    @wraps(function)
    def differentiated(*args: Any, **kwargs: Any) -> Any:
        given, variables = list(args), []
        for place in places:
            if not -len(args) <= place < len(args):
                raise TypeError(f"`argnums` names argument {place}, but the call has {len(args)} by position")
            variables.append(mapped(_checked, given[place]))
            # The function gets a copy, so that its writes leave alone the value that the gradient is taken
            # by.
            given[place] = mapped(_variable, variables[-1])
        loss = function(*given, **kwargs)
        if type(loss) not in STAND_INS:
            raise TypeError(
                f"a loss is an array that is computed from the arguments, not a {type(loss).__name__}"
            )

        def gradient(x: Any) -> Any:
            made = _gradient(loss, x)
            if x._array.real is not None:
                raise TraceError(
                    "a part of the function had to run before its end, so it has no gradient: it is very long, makes "
                    "overlapping windows, computes indices that must be checked, or writes to an array that other code can see"
                )
            return made

        gradients = tuple(mapped(gradient, own) for own in variables)
        return loss, gradients[0] if isinstance(argnums, int) else gradients

    return Fused(differentiated, strict=True)


def grad(function: Function, /, argnums: int | Sequence[int] = 0) -> Callable[..., Any]:
    """Like `value_and_grad`, without the loss."""
    both = value_and_grad(function, argnums)
    return Fused(wraps(function)(lambda *args, **kwargs: both(*args, **kwargs)[1]), strict=True)
