"""Prints src/special/real/coefficients.rs."""

import mpmath as mp
from fitting import Fit, Function, constant, fitted, heading

#: The functions take long at the precision that the fits need, and are wanted to far less.
PRECISION = 140


def briefly(function: Function) -> Function:
    return mp.workprec(PRECISION)(function)


def flat(_: mp.mpf) -> mp.mpf:
    return mp.mpf(1)


def unfolded(t: mp.mpf, centre: int) -> mp.mpf:
    """The x that has t = (x − centre) / (x + centre)."""
    return centre * (1 + t) / (1 - t)


def error_functions() -> list[Fit]:
    def scaled_erfc(t: mp.mpf) -> mp.mpf:
        x = unfolded(t, 3)
        return mp.erfc(x) * mp.exp(x * x) * (x + 3)

    return [
        Fit(
            "ERF",
            "−ln(erfc x) / x − 1",
            briefly(lambda x: -mp.ln(mp.erfc(x)) / x - 1),
            briefly(lambda x: x * mp.erfc(x) / mp.erf(x)),
            (0, 6.125),
            (8, 23),
            (0, 4.125),
        ),
        Fit(
            "ERFC",
            "(x + 3)·exp(x²)·erfc x, in (x − 3) / (x + 3)",
            briefly(scaled_erfc),
            briefly(lambda t: 1 / scaled_erfc(t)),
            (-1, 0.803),
            (10, 22),
            (-1, 0.545),
        ),
    ]


def gamma_functions() -> list[Fit]:
    def between_zeros(t: mp.mpf) -> mp.mpf:
        return mp.loggamma(2 + t) / (t * (t + 1))

    def tail(square: mp.mpf) -> mp.mpf:
        x = 1 / mp.sqrt(square)
        return x * (mp.loggamma(x) - (x - 0.5) * mp.ln(x) + x - mp.ln(2 * mp.pi) / 2)

    return [
        Fit(
            "LN_GAMMA",
            "ln Γ(2 + t) / (t·(t + 1))",
            between_zeros,
            lambda t: 1 / between_zeros(t),
            (-1, 1),
            (12, 27),
        ),
        Fit(
            "STIRLING_TAIL",
            "x times what Stirling's formula lacks, in 1/x²",
            tail,
            mp.sqrt,
            (0, 1 / 9),
            (3, 10),
        ),
    ]


def bessel(order: int) -> list[Fit]:
    zero = mp.besseljzero(order, 1)
    print(constant(f"J{order}_ZERO", f"The first positive zero of J{order}.", zero, 3))

    def near_j(shifted: mp.mpf) -> mp.mpf:
        x = mp.sqrt(shifted + 8)
        return mp.besselj(order, x) / x**order / (x * x - zero * zero)

    def near_y(shifted: mp.mpf) -> mp.mpf:
        x = mp.sqrt(shifted + 8)
        singular = 2 / mp.pi * (mp.ln(x) * mp.besselj(order, x) - order / x)
        return (mp.bessely(order, x) - singular) / x**order

    def near_i(square: mp.mpf) -> mp.mpf:
        return mp.besseli(order, mp.sqrt(square)) / mp.sqrt(square) ** order

    def far_i(inverse: mp.mpf) -> mp.mpf:
        return mp.besseli(order, 1 / inverse) * mp.exp(-1 / inverse) / mp.sqrt(inverse)

    def far_k(z: mp.mpc) -> mp.mpc:
        """√z·eᶻ·K(z), by DLMF 10.39.6."""
        return mp.sqrt(mp.pi / 2) * (2 * z) ** (order + 0.5) * mp.hyperu(order + 0.5, 2 * order + 1, 2 * z)

    def modulus(inverse: mp.mpf) -> mp.mpf:
        return 2 / mp.pi * abs(far_k(-1j / inverse))

    def phase(inverse: mp.mpf) -> mp.mpf:
        return (mp.arg(far_k(-1j / inverse)) / inverse - (4 * order - 1) / 8) / inverse**2

    near, far = (-8, 8), (0, 1 / 4)
    return [
        Fit(
            f"J{order}",
            f"J{order}(x) / (x^{order}·(x² − zero²)), in x² − 8",
            briefly(near_j),
            briefly(lambda s: 1 / near_j(s)),
            near,
            (7, 11),
        ),
        Fit(
            f"Y{order}",
            f"The regular part of Y{order}(x) / x^{order}, in x² − 8",
            briefly(near_y),
            lambda _: 2 + 6 * order,
            near,
            (8, 12),
        ),
        Fit(f"MODULUS{order}", f"√x·|J{order} + i·Y{order}|, in 1/x", briefly(modulus), flat, far, (6, 17)),
        Fit(
            f"PHASE{order}",
            "x³ times what its angle has beyond x − (2ν + 1)·π/4 + (4ν² − 1)/8x, in 1/x",
            briefly(phase),
            lambda inverse: 16 * inverse**2,
            far,
            (6, 20),
        ),
        Fit(
            f"NEAR_I{order}",
            f"I{order}(x) / x^{order}, in x²",
            briefly(near_i),
            briefly(lambda s: 1 / near_i(s)),
            (0, 64),
            (10, 15),
        ),
        Fit(
            f"FAR_I{order}",
            f"√x·I{order}(x) / eˣ, in 1/x",
            briefly(far_i),
            lambda _: 2.5,
            (0, 1 / 8),
            (6, 23),
        ),
        Fit(
            f"FAR_K{order}",
            f"√x·eˣ·K{order}(x), in (x − 1) / (x + 1)",
            briefly(lambda t: far_k(unfolded(t, 1))),
            flat,
            (0, 1),
            (10, 23),
        ),
    ]


if __name__ == "__main__":
    print(heading("real_special"))
    for fit in [*error_functions(), *gamma_functions(), *bessel(0), *bessel(1)]:
        print(fitted(fit))
