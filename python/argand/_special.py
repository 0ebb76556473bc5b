"""The special functions over values and numbers, by SciPy's names."""

import math

from . import _elementwise as each
from ._dtypes import COMPLEX, REAL
from ._functions import Function
from ._steps import Operand, as_value, result_type, row
from ._values import Value, pinned

#: They are not real on the negative axis.
CUT = {"ln_gamma", "bessel_y0", "bessel_y1", "bessel_k0", "bessel_k1"}
#: The sign of each one's infinity at +0, where a real argument has a side.
POLES = {"gamma": 1, "ln_gamma": 1, "digamma": -1}


def _of_row(name: str) -> Function:
    def function(z: Operand, /) -> Value:
        z = as_value(z, result_type(z, at_least=REAL))
        [value] = row(name, z)
        if z.dtype.family == COMPLEX or name.startswith(("faddeeva", "hankel")):
            return value
        value = each.real(value)
        if name in POLES:
            infinity = each.divide(POLES[name], each.abs(z) if name in CUT else z)
            value = each.where(each.equal(z, 0), infinity, value)
        return each.where(each.less(z, 0), math.nan, value) if name in CUT else value

    return function


def _of_order(name: str, stem: str) -> Function:
    def function(v: Operand, z: Operand, /) -> Value:
        order = pinned(v)
        if isinstance(order, Value) or order not in (0, 1):
            given = "an array" if isinstance(order, Value) else order
            raise ValueError(f"`{name}` takes the number 0 or 1 as its order, not {given}")
        return _of_row(f"{stem}{int(order.real)}")(z)

    return function


SPECIAL: dict[str, Function] = {
    **{name: _of_row(name) for name in ("erf", "erfc", "erfcx", "erfi", "gamma", "digamma")},
    "wofz": _of_row("faddeeva"),
    "dawsn": _of_row("dawson"),
    "loggamma": _of_row("ln_gamma"),
    "psi": _of_row("digamma"),
    **{f"{kind}{order}": _of_row(f"bessel_{kind}{order}") for kind in "jyik" for order in (0, 1)},
    **{f"{kind}v": _of_order(f"{kind}v", f"bessel_{kind}") for kind in "jyik"},
    **{name: _of_order(name, f"{name}_") for name in ("hankel1", "hankel2")},
}
