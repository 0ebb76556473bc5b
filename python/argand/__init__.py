"""Accurate complex functions, and any formula as one kernel, on NumPy, CuPy, PyTorch and JAX arrays."""

import os

import numpy as _np

from . import _native, fft, special
from ._functions import FUNCTIONS
from ._fuse import explain, fuse
from ._gradients import grad, value_and_grad
from ._public import public
from ._thread import Report
from ._values import TraceError

__version__ = _native.VERSION
__all__ = ["Report", "TraceError", "explain", "fft", "fuse", "grad", "special", "value_and_grad"]
__all__ += list(FUNCTIONS)

globals().update({name: public(name, function, __name__) for name, function in FUNCTIONS.items()})

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.forked)

# PyO3 initializes a few things at their first use, under locks that a process forked at that moment would
# inherit. One call at import gets that over with.
fuse(lambda x: x + 1)(_np.ones(1))
