"""Finds the library that an object is from. Each but NumPy is set up when its first array is seen."""

import sys
from functools import cache
from typing import Any

import numpy as np

from ._library import Library
from ._numpy import NumPy

NUMPY = NumPy(np)

#: The library of each type that `library_of` has seen, or `None` for a type that belongs to none.
_BY_TYPE: dict[type, Library | None] = dict.fromkeys(NUMPY.array_types, NUMPY)


@cache
def _opened(name: str) -> Library:
    if name == "cupy":
        from ._cupy import CuPy

        return CuPy(sys.modules[name])
    if name == "torch":
        from ._torch import PyTorch

        return PyTorch(sys.modules[name])
    from ._jax import Jax

    return Jax(sys.modules[name])


def library_of(x: Any) -> Library | None:
    """The library of a real array or of a PyTorch module, and `None` for anything else."""
    kind = type(x)
    if kind not in _BY_TYPE:
        cupy, torch, jax = map(sys.modules.get, ("cupy", "torch", "jax"))
        library: Any = None
        if cupy and kind is cupy.ndarray:
            library = _opened("cupy")
        elif torch and issubclass(kind, torch.Tensor | torch.nn.Module):
            library = _opened("torch")
        elif jax and isinstance(x, jax.Array):
            library = _opened("jax")
            library.meet(x)
        _BY_TYPE[kind] = library
    return _BY_TYPE[kind]
