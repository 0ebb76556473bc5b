"""Prints src/special/coefficients.rs."""

import mpmath as mp
from fitting import PRECISIONS, constant, heading, rounded, table, terms, words

#: The step of Faddeeva's trapezoidal rule, and the nodes that it takes, for each precision.
RULES = [(mp.mpf(11) / 16, 7), (mp.mpf(1) / 2, 13)]


def harmonic(n: int) -> mp.mpf:
    return mp.fsum(1 / mp.mpf(k) for k in range(1, n + 1))


def hankel(order: int, n: int) -> mp.mpf:
    """DLMF 10.17.1."""
    return mp.fprod(mp.mpf(4 * order**2 - (2 * k - 1) ** 2) / (8 * k) for k in range(1, n + 1))


def power_series(order: int, n: int) -> mp.mpf:
    return 1 / (4**n * mp.fac(n) * mp.fac(n + order))


def partial_fractions(order: int, count: int) -> tuple[list[mp.mpf], list[mp.mpf], mp.mpf]:
    """The t and w of Σ w / (z + t) ≈ √(2z/π)·eᶻ·K(z) − 1, for |z| ≥ 1 on the right, and its largest error.

    It interpolates at points of the boundary, each chosen where the fit before was worst. K is a
    Stieltjes transform, so the poles come out on the negative axis.
    """
    boundary = [mp.expjpi(mp.mpf(k) / 40) for k in range(1, 20)] + [mp.mpc(0, 1.1**k) for k in range(70)]
    with mp.workprec(160):
        truth = {z: mp.sqrt(2 * z / mp.pi) * mp.exp(z) * mp.besselk(order, z) - 1 for z in boundary}
    errors, points = {z: abs(value) for z, value in truth.items()}, []
    for n in range(1, count + 1):
        points.append(max(errors, key=errors.__getitem__))
        rows = [[z**k for k in range(n)] + [-truth[z] * z**k for k in range(n + 1)] for z in points]
        system = mp.matrix([[part(entry) for entry in row] for row in rows for part in (mp.re, mp.im)])
        solution = list(mp.lu_solve(system[:, : 2 * n], -system[:, 2 * n]))
        above, below = solution[:n][::-1], [1, *solution[n:][::-1]]
        errors = {z: abs(mp.polyval(above, z) / mp.polyval(below, z) - truth[z]) for z in boundary}
    poles = sorted(mp.polyroots(below, maxsteps=200, extraprec=200))
    residues = [mp.polyval(above, pole) / mp.polyval(below, pole, derivative=True)[1] for pole in poles]
    return [-pole for pole in poles], residues, max(errors.values())


def faddeeva() -> None:
    print(table("STEP", "The step h of the trapezoidal rule.", [[step] for step, _ in RULES]))
    nodes = [[step * k / 2 for k in range(2 * count)] for step, count in RULES]
    about = "The squares of the multiples t of h / 2, which are exact."
    print(table("SQUARED_NODES", about, [[t * t for t in row] for row in nodes]))
    weights = [
        [rounded((2 if t else 1) * step / mp.pi * mp.exp(-t * t), bits) for t in row]
        for row, (step, _), bits in zip(nodes, RULES, PRECISIONS)
    ]
    print(table("WEIGHTS", "2h/π · exp(−t²) for the same t, and half of that for 0.", weights))
    rates = [[rounded(2 * mp.pi / step, bits)] for (step, _), bits in zip(RULES, PRECISIONS)]
    print(table("RATE", "2π / h.", rates))
    print(
        terms(
            "ERFI", "erfi(z) / z, in z².", lambda n: 2 / mp.sqrt(mp.pi) / (mp.fac(n) * (2 * n + 1)), (9, 16)
        )
    )


def gamma() -> None:
    about = "B₂ₙ / (2n·(2n − 1)) from n = 1."
    print(terms("STIRLING", about, lambda n: mp.bernoulli(2 * n + 2) / ((2 * n + 2) * (2 * n + 1)), (4, 11)))
    print(terms("DIGAMMA", "B₂ₙ / 2n from n = 1.", lambda n: mp.bernoulli(2 * n + 2) / (2 * n + 2), (4, 10)))
    print(constant("PI", "π.", +mp.pi))
    print(constant("LN_PI", "ln π.", mp.ln(mp.pi)))
    print(constant("STIRLING_CONSTANT", "(ln 2π − 1) / 2.", (mp.ln(2 * mp.pi) - 1) / 2))


def zeros_of_gamma_functions() -> None:
    def taylor_of_digamma(x: mp.mpf, n: int) -> mp.mpf:
        return (-1) ** (n + 1) * mp.zeta(n + 1, x) if n else mp.digamma(x)

    for x in (1, 2):
        about = f"ln Γ({x} + t) / t."
        lengths = (8, 17) if x == 1 else (6, 13)
        series = [taylor_of_digamma(x, n) / (n + 1) for n in range(lengths[1])]
        print(terms(f"LN_GAMMA_AT_{x}", about, series.__getitem__, lengths))
    for side, guess, shift, lengths in [("POSITIVE", 1.46, 1, (8, 17)), ("NEGATIVE", -0.504, 2, (7, 15))]:
        zero = mp.findroot(mp.digamma, guess)
        print(constant(f"{side}_ZERO", f"The {side.lower()} zero of ψ nearest the origin.", zero, 3))
        series = [taylor_of_digamma(zero + shift, n + 1) for n in range(lengths[1])]
        about = f"(ψ(x + t) − ψ(x)) / t, where x is {shift} more than that."
        print(terms(f"DIGAMMA_BEYOND_{side}_ZERO", about, series.__getitem__, lengths))


def bessel(order: int) -> None:
    def rest_of_k(n: int) -> mp.mpf:
        return ((harmonic(n) + harmonic(n + order)) / 2 - mp.euler + mp.ln2) * power_series(order, n)

    about = f"I{order}(z) / (z/2)^{order}, in z²."
    print(terms(f"I{order}_SERIES", about, lambda n: power_series(order, n), (8, 12)))
    about = f"The series of K{order} that has no logarithm, in z², on the same scale."
    print(terms(f"K{order}_SERIES", about, rest_of_k, (6, 10)))
    about = f"Hankel's coefficients of order {order}, of %s index."
    print(terms(f"HANKEL{order}_EVEN", about % "even", lambda n: hankel(order, 2 * n), (6, 13)))
    print(terms(f"HANKEL{order}_ODD", about % "odd", lambda n: hankel(order, 2 * n + 1), (6, 13)))
    fits = [partial_fractions(order, count) for count in (6, 16)]
    errors = " and ".join(mp.nstr(fit[2] * 2**bits, 2) for fit, bits in zip(fits, PRECISIONS))
    for k, (name, about) in enumerate([("POLES", f"t. Error: {errors}"), ("RESIDUES", "w")]):
        rows = [[rounded(value, bits) for value in fit[k]] for fit, bits in zip(fits, PRECISIONS)]
        print(table(f"K{order}_{name}", f"Of K{order}'s partial fractions, the {about}.", rows))


def main() -> None:
    print(heading("complex_special"))
    faddeeva()
    gamma()
    zeros_of_gamma_functions()
    bessel(0)
    bessel(1)
    for name, count, bits in zip(("f32", "f64"), (7, 14), PRECISIONS):
        cosines = [words(mp.cospi(mp.mpf(2 * k + 1) / (4 * count)), 2, bits) for k in reversed(range(count))]
        print(f"\n/// The cosines of the middles of {count} equal parts of a right angle, in two words.")
        print(f"pub static COSINES_{name.upper()}: [[{name}; 2]; {count}] = [")
        print("".join(f"    {[float(word) for word in pair]},\n" for pair in cosines) + "];")


if __name__ == "__main__":
    main()
