"""Accurate complex functions, and any formula as one kernel, on NumPy, CuPy, PyTorch and JAX arrays."""

import os

from . import _native, special
from ._functions import FUNCTIONS, Function
from ._fuse import Fused
from ._public import public
from ._trace import TraceError

__version__ = _native.VERSION
__all__ = ["TraceError", "fuse", "special"]
__all__ += list(FUNCTIONS)


def fuse(function: Function, /) -> Fused:
    """Makes a function of arrays run as one kernel. It may be written for NumPy, CuPy, PyTorch or argand.

    It is traced once for each set of types and ranks. Numbers that are arguments become parameters, and
    any others are constants.
    """
    return Fused(function)


globals().update({name: public(name, function, __name__) for name, function in FUNCTIONS.items()})

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.forked)
