"""Prints src/special/any_order/coefficients.rs."""

from fractions import Fraction

import mpmath as mp
from fitting import Fit, constant, fitted, heading, terms

#: The terms of Debye's expansion, in each precision.
TERMS = (8, 16)

Polynomial = list[Fraction]


def riccati(count: int) -> list[Polynomial]:
    """v₁, v₂, …, from the lowest degree, in z·f′/f = ±R·(1 + (1 − P)·Σ vₖ(P) / (±R)ᵏ), with P = ν²/R².

    Bessel's equation says that g = z·f′/f has z·g′ + g² = R². Each power of R there gives the next v.
    """

    def less_p_times(v: Polynomial) -> Polynomial:
        return [own - lower for own, lower in zip([*v, Fraction()], [Fraction(), *v])]

    found = [[Fraction(-1, 2)]]
    for k in range(2, count + 1):
        total = [(2 - k - 2 * j) * c for j, c in enumerate(less_p_times(found[-1]))]
        for left, right in zip(found, reversed(found)):
            for i, a in enumerate(less_p_times(left)):
                for j, b in enumerate(right):
                    total[i + j] += a * b
        found.append([-c / 2 for c in total])
    return found


def debye() -> None:
    rows = list(enumerate(riccati(TERMS[1] + 1)[1:], 1))
    slopes = [c for _, row in rows for c in row]
    logarithms = [-c / (k + 2 * j) for k, row in rows for j, c in enumerate(row)]
    lengths = (TERMS[0] * (TERMS[0] + 3) // 2, TERMS[1] * (TERMS[1] + 3) // 2)
    for name, about, values in [
        ("LOGARITHM", "The polynomials l₁, l₂, … of Debye's expansion, one after another.", logarithms),
        ("SLOPE", "Likewise v₂, v₃, ….", slopes),
    ]:
        exact = [mp.mpf(c.numerator) / c.denominator for c in values]
        print(terms(name, about, exact.__getitem__, lengths))


def temme() -> None:
    def part(sign: int, square: mp.mpf) -> mp.mpf:
        return (mp.rgamma(1 + mp.sqrt(square)) + sign * mp.rgamma(1 - mp.sqrt(square))) / 2

    about = "The even part of 1/Γ(1 + μ), in μ²"
    print(fitted(Fit("EVEN_PART", about, lambda s: part(1, s), lambda _: 1, (0, 0.25), (5, 8))))
    about = "Its odd part over μ, likewise"
    print(fitted(Fit("ODD_PART", about, lambda s: part(-1, s) / mp.sqrt(s), lambda _: 1, (0, 0.25), (4, 8))))
    print(constant("HALF_LN_TAU", "ln(2π) / 2.", mp.ln(2 * mp.pi) / 2))


def airy() -> None:
    """DLMF 9.4."""
    for name, first in [("AIRY_EVEN", 0), ("AIRY_ODD", 1)]:
        series = [abs(mp.airyai(0, derivative=first))]
        for n in range(first + 3, 33, 3):
            series.append(series[-1] / (n * (n - 1)))
        slopes = [(3 * k + first) * c for k, c in enumerate(series)][1 - first :]
        about = f"The terms of Ai's series in z^(3k + {first}), without their sign, in z³."
        print(terms(name, about, series.__getitem__, (5, 9)))
        print(terms(f"{name}_SLOPE", "Likewise their derivatives.", slopes.__getitem__, (5, 9)))
    print(constant("INVERSE_ROOT_3", "1 / √3.", 1 / mp.sqrt(3)))


if __name__ == "__main__":
    print(heading("any_order"))
    debye()
    temme()
    airy()
