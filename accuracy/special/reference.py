"""The special functions and their derivatives, in Arb's ball arithmetic."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flint import acb, arb, ctx

#: A function's value and its derivative.
Pair = tuple[acb, acb]

I = acb(0, 1)
PRECISIONS = (128, 400, 1400, 5000, 20000, 50000)


def slope_of_erf(z: acb) -> acb:
    return 2 / arb.pi().sqrt() * (-z * z).exp()


def erfcx(z: acb) -> Pair:
    value = (z * z).exp() * z.erfc()
    return value, 2 * z * value - 2 / arb.pi().sqrt()


def faddeeva(z: acb) -> Pair:
    value, slope = erfcx(-I * z)
    return value, -I * slope


def dawson(z: acb) -> Pair:
    value = z.erfi() / slope_of_erf(I * z)
    return value, 1 - 2 * z * value


def trigamma(z: acb) -> acb:
    """Arb would sum its way from far on the left."""
    return (arb.pi() / z.sin_pi()) ** 2 - trigamma(1 - z) if z.real < 0 else z.polygamma(1)


def hankel1(z: acb, order: acb) -> acb:
    """J + iY would cancel."""
    return 2 / arb.pi() * (-(order + 1) / 2).exp_pi_i() * (-I * z).bessel_k(order)


def hankel2(z: acb, order: acb) -> acb:
    return 2 * z.bessel_j(order) - hankel1(z, order)


CYLINDERS: dict[str, Callable[[acb, acb], acb]] = {
    "bessel_j": acb.bessel_j,
    "bessel_y": acb.bessel_y,
    "bessel_i": acb.bessel_i,
    "bessel_k": acb.bessel_k,
    "hankel1": hankel1,
    "hankel2": hankel2,
}


def plain(name: str, order: float | acb, z: acb) -> Pair:
    function, order = CYLINDERS[name], acb(order)
    value = function(z, order)
    return value, (-1 if name == "bessel_k" else 1) * function(z, order - 1) - order * value / z


def scaled(name: str, order: float, z: acb) -> Pair:
    """Where the factor is not analytic, it counts as a constant."""
    value, slope = plain(name, order, z)
    rate = {"bessel_k": acb(1), "hankel1": -I, "hankel2": I}.get(name, acb(0))
    factor = (rate * z if rate != 0 else -abs(z.real if name == "bessel_i" else z.imag)).exp()
    return value * factor, (slope + rate * value) * factor


def spherical(name: str, order: float, z: acb) -> Pair:
    (value, slope), factor = plain(name, acb(order) + 0.5, z), (arb.pi() / 2).sqrt() / z.sqrt()
    return value * factor, (slope - value / (2 * z)) * factor


def airy(k: int, z: acb) -> Pair:
    values = z.airy()
    return values[k], z * values[k - 1] if k % 2 else values[k + 1]


#: In the upper half plane.
TRUTHS: dict[str, Callable[[acb], Pair]] = {
    "faddeeva": faddeeva,
    "erf": lambda z: (z.erf(), slope_of_erf(z)),
    "erfc": lambda z: (z.erfc(), -slope_of_erf(z)),
    "erfcx": erfcx,
    "erfi": lambda z: (z.erfi(), slope_of_erf(I * z)),
    "dawson": dawson,
    "gamma": lambda z: (z.gamma(), z.gamma() * z.digamma()),
    "ln_gamma": lambda z: (z.lgamma(), z.digamma()),
    "digamma": lambda z: (z.digamma(), trigamma(z)),
    **{
        f"{name}{'_' * name[-1].isdigit()}{order}": partial(plain, name, order)
        for name in CYLINDERS
        for order in (0, 1)
    },
}
AIRY = {
    name: partial(airy, k) for k, name in enumerate(["airy_ai", "airy_ai_prime", "airy_bi", "airy_bi_prime"])
}
OF_AN_ORDER: dict[str, Callable[[float, acb], Pair]] = {
    **{name: partial(plain, name) for name in CYLINDERS},
    **{f"{name}_scaled": partial(scaled, name) for name in CYLINDERS},
    **{f"spherical_{name.removeprefix('bessel_')}": partial(spherical, name) for name in CYLINDERS},
}


@dataclass
class Truth:
    value: acb
    #: What the error is measured by: that of the whole, or that of each part.
    sizes: list[arb]


#: From the value, min(1, |z|) times the derivative, and z.
Measure = Callable[[acb, acb, complex], list[arb]]


def whole(value: acb, slope: acb, _: complex) -> list[arb]:
    return [abs(value) + abs(slope)]


def relative(value: acb, *_: object) -> list[arb]:
    return [abs(value)]


def own_parts(value: acb, *_: object) -> list[arb]:
    return [abs(value.real), abs(value.imag)]


def parts_along_an_axis(value: acb, slope: acb, z: complex) -> list[arb]:
    slope *= I if abs(z.imag) > abs(z.real) else 1
    return [abs(value.real) + abs(slope.real), abs(value.imag) + abs(slope.imag)]


def truth(name: str, order: float, z: complex, measure: Measure) -> Truth | None:
    """There is none at a pole."""
    is_mirrored = math.copysign(1, z.imag) < 0 and name != "faddeeva"
    if is_mirrored:
        name = name.replace("hankel1", "hankel2") if "hankel1" in name else name.replace("hankel2", "hankel1")
    function = partial(OF_AN_ORDER[name], order) if name in OF_AN_ORDER else (TRUTHS | AIRY)[name]
    point = acb(z.conjugate() if is_mirrored else z)
    # Arb's series lose about this many bits, until its asymptotic ones take over.
    least = min(abs(order), math.hypot(z.real / 2, z.imag / 2))
    for ctx.prec in (bits for bits in PRECISIONS if least < bits <= max(5000, 20 * least)):
        value, slope = function(point)
        sizes = measure(value, slope * min(1.0, math.hypot(z.real / 2, z.imag / 2) * 2), z)
        radii = [value.rad()] if len(sizes) == 1 else [value.real.rad(), value.imag.rad()]
        if all(
            size.rel_accuracy_bits() > 10 and radius <= size.mid() * 2.0**-70
            for size, radius in zip(sizes, radii)
        ):
            return Truth(value.conjugate() if is_mirrored else value, [size.mid() for size in sizes])
    return None
