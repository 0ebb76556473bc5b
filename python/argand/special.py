"""The error, gamma, Bessel and Airy functions of real or complex arguments, by SciPy's names."""

from ._public import public
from ._special import SPECIAL

__all__ = list(SPECIAL)

globals().update({name: public(name, function, __name__) for name, function in SPECIAL.items()})
