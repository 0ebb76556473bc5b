"""Accurate complex functions, and any formula as one kernel, on NumPy, CuPy, PyTorch and JAX arrays."""

import os
from inspect import Parameter, Signature, signature
from typing import Any

from . import _native
from ._functions import FUNCTIONS, Function
from ._fuse import Fused
from ._trace import TraceError
from ._traced import invoke

__version__ = _native.VERSION
__all__ = ["TraceError", "fuse"]
__all__ += list(FUNCTIONS)


def fuse(function: Function, /) -> Fused:
    """Makes a function of arrays run as one kernel. It may be written for NumPy, CuPy, PyTorch or argand.

    It is traced once for each set of types and ranks. Numbers that are arguments become parameters, and
    any others are constants.
    """
    return Fused(function)


def _public(name: str, function: Function) -> Fused:
    def traced(*args: Any, **kwargs: Any) -> Any:
        try:
            whole.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{name}(): {error}") from None
        out = kwargs.pop("out", None)
        return invoke(function, args, kwargs, out)

    parameters = [own.replace(annotation=own.empty) for own in signature(function).parameters.values()]
    whole = Signature([*parameters, Parameter("out", Parameter.KEYWORD_ONLY, default=None)])
    traced.__name__ = traced.__qualname__ = name
    traced.__doc__ = function.__doc__ or f"`{name}`, on the device that its arrays are on."
    vars(traced)["__signature__"] = whole
    return Fused(traced)


globals().update({name: _public(name, function) for name, function in FUNCTIONS.items()})

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.forked)
