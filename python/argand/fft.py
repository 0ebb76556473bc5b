"""Fourier transforms of any length, as in the array API standard."""

from ._fourier import FOURIER
from ._public import public

__all__ = list(FOURIER)

globals().update({name: public(name, function, __name__) for name, function in FOURIER.items()})
