"""The special functions of a formula's values and numbers, by SciPy's names."""

import math
from typing import Any

from . import _elementwise as each
from ._dtypes import COMPLEX, REAL
from ._functions import RESULTS
from ._library import Function
from ._native import MAX_ORDER
from ._steps import Operand, as_value, family, narrowed, result_type, row
from ._values import Value, current, pinned


def _floating(z: Operand, *others: Operand) -> Value:
    """Converts z to a precision that the library has a complex type for, so that all functions agree."""
    dtype = current().typing.held(result_type(z, *others, at_least=REAL).complex)
    return as_value(z, dtype if family(z) == COMPLEX else dtype.part)


def _undefined_where(holds: Value, value: Value) -> Value:
    """Makes the value NaN where a condition holds.

    It multiplies by NaN, so that the derivative is NaN there too.
    """
    return each.multiply(value, each.where(holds, math.nan, as_value(1, value.dtype)))


def _is_complex(name: str, z: Operand) -> bool:
    return family(z) == COMPLEX or name == "faddeeva" or "hankel" in name


def _of_row(name: str) -> Function:
    def function(z: Operand, /) -> Value:
        [value] = row(name, _floating(z))
        return value if _is_complex(name, z) else each.real(value)

    return function


def _digamma(z: Operand, /) -> Value:
    z = _floating(z)
    value = _of_row("digamma")(z)
    # The sign of a real zero says which side of the pole it is on: digamma(±0) is ∓∞.
    return value if family(z) == COMPLEX else each.where(each.equal(z, 0), each.divide(-1, z), value)


def _loggamma(z: Operand, /) -> Value:
    z = _floating(z)
    [value] = row("ln_gamma", z)
    return value if family(z) == COMPLEX else _undefined_where(each.less(z, 0), value)


def _gammaln(z: Operand, /) -> Value:
    """ln|Γ| of a real argument."""
    if family(z) == COMPLEX:
        raise TypeError("`gammaln` takes real numbers; `loggamma` takes complex ones")
    return _of_row("ln_gamma")(z)


def _airy(z: Operand, /) -> tuple[Value, ...]:
    """Ai, Ai′, Bi and Bi′."""
    return tuple(_of_row(f"airy_{name}")(z) for name in ("ai", "ai_prime", "bi", "bi_prime"))


def _checked(name: str, order: Operand) -> Any:
    """Returns the order, after checking it if it is a number.

    In an array, an order out of range gives NaN instead.
    """
    if family(order) == COMPLEX:
        raise TypeError(f"`{name}` takes a real order, not a complex one")
    order = pinned(order)
    if not isinstance(order, Value) and abs(float(order)) > MAX_ORDER:
        raise ValueError(f"`{name}` takes orders up to ±{MAX_ORDER}, not {order}")
    return order


def _cylinder(name: str, stem: str, form: str) -> Function:
    def function(v: Operand, z: Operand, /) -> Value:
        order = _checked(name, v)
        z = _floating(z, order)
        if not form and not isinstance(order, Value) and order in (0, 1):
            return _of_row(f"{stem}{'_' * ('hankel' in stem)}{int(order)}")(z)
        [value] = row(stem + form, order, z)
        if _is_complex(stem, z):
            return value
        is_on_cut = each.less(z, 0)
        if stem in ("bessel_j", "bessel_i"):
            # At an integer order, J and I have no branch cut.
            order = as_value(order, z.dtype.widened)
            is_on_cut = each.logical_and(is_on_cut, each.not_equal(order, each.floor(order)))
        return _undefined_where(is_on_cut, each.real(value))

    scaling = f", times exp({_EXPONENTS[stem]})" if form else ""
    function.__doc__ = f"`{stem}` of a real order v up to ±{MAX_ORDER}{scaling}."
    return function


def _spherical(name: str, kind: str) -> Function:
    below, above = {"i": (1, 1), "k": (-1, -1)}.get(kind, (1, -1))

    def of_order(order: Operand, z: Value) -> Value:
        [value] = row(f"spherical_{kind}", order, z)
        return value if _is_complex(kind, z) else each.real(value)

    def function(n: Operand, z: Operand, derivative: bool = False) -> Value:
        order = _checked(name, n)
        if not isinstance(order, Value) and order % 1 > 0:
            raise ValueError(f"`{name}` takes a whole order, not {order}")
        if isinstance(derivative, Value):
            raise TypeError(f"`{name}` takes True or False for `derivative`, not an array or a tracer")
        z = _floating(z, order)
        if not pinned(derivative):
            return of_order(order, z)
        # DLMF 10.51.1 and 10.51.4. At n = 0 the term of order −1 has the weight 0, but must be left out,
        # because it has a pole at z = 0.
        order, wide = as_value(order, z.dtype.widened.part), as_value(z, z.dtype.widened)
        lower = each.where(each.equal(order, 0), 0, of_order(each.subtract(order, 1), wide))
        share = each.divide(order, each.add(each.add(order, order), 1))
        higher = each.multiply(
            each.multiply(each.subtract(1, share), above), of_order(each.add(order, 1), wide)
        )
        return narrowed(each.add(each.multiply(each.multiply(share, below), lower), higher), z.dtype)

    function.__doc__ = (
        f"The spherical Bessel function `{kind}` of a whole order n up to ±{MAX_ORDER}, or its derivative."
    )
    return function


_EXPONENTS = {
    "bessel_j": "−|Im z|",
    "bessel_y": "−|Im z|",
    "bessel_i": "−|Re z|",
    "bessel_k": "z",
    "hankel1": "−iz",
    "hankel2": "iz",
}
_STEMS = {**{f"{kind}v": f"bessel_{kind}" for kind in "jyik"}, "hankel1": "hankel1", "hankel2": "hankel2"}
_SPHERICAL = {
    **{f"spherical_{kind}n": kind for kind in "jyik"},
    **{f"spherical_hankel{k}": f"hankel{k}" for k in "12"},
}

#: The functions that also serve as rules for SciPy's own, in a fused function.
FUSED: dict[str, Function] = {
    **{name: _of_row(name) for name in ("erf", "erfc", "erfcx", "erfi", "gamma")},
    "wofz": _of_row("faddeeva"),
    "dawsn": _of_row("dawson"),
    "loggamma": _loggamma,
    "gammaln": _gammaln,
    "digamma": _digamma,
    "psi": _digamma,
    **{f"{kind}{order}": _of_row(f"bessel_{kind}{order}") for kind in "jyik" for order in (0, 1)},
    **{name: _cylinder(name, stem, "") for name, stem in _STEMS.items()},
    **{f"{name}e": _cylinder(f"{name}e", stem, "_scaled") for name, stem in _STEMS.items()},
}
SPECIAL = {**FUSED, "airy": _airy, **{name: _spherical(name, kind) for name, kind in _SPHERICAL.items()}}
RESULTS["airy"] = 4
