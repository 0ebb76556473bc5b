"""The special functions and their derivatives, in Arb's ball arithmetic."""

import math
from collections.abc import Callable
from functools import partial

from flint import acb, arb, ctx

#: A function's value and its derivative.
Truth = Callable[[acb], tuple[acb, acb]]

I = acb(0, 1)


def slope_of_erf(z: acb) -> acb:
    return 2 / arb.pi().sqrt() * (-z * z).exp()


def erfcx(z: acb) -> tuple[acb, acb]:
    value = (z * z).exp() * z.erfc()
    return value, 2 * z * value - 2 / arb.pi().sqrt()


def dawson(z: acb) -> tuple[acb, acb]:
    value = z.erfi() / slope_of_erf(I * z)
    return value, 1 - 2 * z * value


def hankel1(z: acb, order: int) -> acb:
    """J + iY would cancel."""
    return 2 / (arb.pi() * I ** (order + 1)) * (-I * z).bessel_k(order)


def hankel2(z: acb, order: int) -> acb:
    return 2 * z.bessel_j(order) - hankel1(z, order)


def cylinder(function: Callable[[acb, int], acb], sign: int, order: int, z: acb) -> tuple[acb, acb]:
    value = function(z, order)
    return value, sign * function(z, order - 1) - order * value / z


#: In the upper half plane.
TRUTHS: dict[str, Truth] = {
    "faddeeva": lambda z: erfcx(-I * z),
    "erf": lambda z: (z.erf(), slope_of_erf(z)),
    "erfc": lambda z: (z.erfc(), slope_of_erf(z)),
    "erfcx": erfcx,
    "erfi": lambda z: (z.erfi(), slope_of_erf(I * z)),
    "dawson": dawson,
    "gamma": lambda z: (z.gamma(), z.gamma() * z.digamma()),
    "ln_gamma": lambda z: (z.lgamma(), z.digamma()),
    "digamma": lambda z: (z.digamma(), trigamma(z)),
    **{
        f"{stem}{order}": partial(cylinder, function, -1 if stem == "bessel_k" else 1, order)
        for stem, function in [
            ("bessel_j", acb.bessel_j),
            ("bessel_y", acb.bessel_y),
            ("bessel_i", acb.bessel_i),
            ("bessel_k", acb.bessel_k),
            ("hankel1_", hankel1),
            ("hankel2_", hankel2),
        ]
        for order in (0, 1)
    },
}


def trigamma(z: acb) -> acb:
    """Arb would sum its way from far on the left."""
    return (arb.pi() / z.sin_pi()) ** 2 - trigamma(1 - z) if z.real < 0 else z.polygamma(1)


def truth(name: str, z: complex) -> tuple[acb, arb] | None:
    """The value, and the size that its error is measured by. There is none at a pole."""
    is_mirrored = math.copysign(1, z.imag) < 0 and name != "faddeeva"
    if is_mirrored and name.startswith("hankel"):
        name = f"hankel{3 - int(name[6])}{name[7:]}"
    point = acb(z.conjugate() if is_mirrored else z)
    for ctx.prec in (128, 400, 1400, 5000):
        value, slope = TRUTHS[name](point)
        size = abs(value) + min(1.0, math.hypot(z.real / 2, z.imag / 2) * 2) * abs(slope)
        accuracy = size.rel_accuracy_bits() > 10 and value.rad() < size.mid() * 2.0**-70
        if accuracy and (
            name != "faddeeva"
            or min(value.real.rel_accuracy_bits(), value.imag.rel_accuracy_bits()) > 70
            or ctx.prec == 5000
        ):
            return value.conjugate() if is_mirrored else value, size.mid()
    return None
