"""Prints src/cores/coefficients.rs."""

from collections.abc import Callable

import mpmath as mp
from fitting import PRECISIONS, Fit, Function, fitted, table, words


def series(term: Callable[[int], mp.mpf]) -> Function:
    return lambda z: mp.polyval([term(n) for n in reversed(range(90))], z)


def atanh_tail(first: int) -> Function:
    return series(lambda n: mp.mpf(1) / (2 * n + first))


FITS = [
    Fit("EXP", "(eʳ − 1 − r) / r²", series(lambda n: 1 / mp.fac(n + 2)),
        lambda r: r * r / mp.expm1(r), (-0.347, 0.347), (6, 10)),
    Fit("SHORT_EXP", "The same, for an eʳ from which 1 is not taken", series(lambda n: 1 / mp.fac(n + 2)),
        lambda r: r * r / mp.exp(r), (-0.347, 0.347), (5, 10)),
    Fit("SINH", "(sinh r − r) / r³, in r²", series(lambda n: 1 / mp.fac(2 * n + 3)),
        lambda z: z, (0, 0.1204), (2, 5)),
    Fit("COSH", "(cosh r − 1) / r², in r²", series(lambda n: 1 / mp.fac(2 * n + 2)),
        lambda z: z, (0, 0.1204), (3, 5)),
    Fit("SIN", "(sin r − r) / r³, in r²", series(lambda n: -(-1) ** n / mp.fac(2 * n + 3)),
        lambda z: z, (0, 0.69), (3, 6)),
    Fit("COS", "(cos r − 1) / r², in r²", series(lambda n: -(-1) ** n / mp.fac(2 * n + 2)),
        lambda z: z / mp.cos(mp.sqrt(z)), (0, 0.69), (4, 7)),
    Fit("ATANH", "(atanh s − s) / s³, in s²", atanh_tail(3),
        lambda z: z, (0, 0.0401), (3, 7)),
    Fit("ATAN", "(t − atan t) / t³, in −t²", atanh_tail(3),
        lambda z: -z, (-0.2501, 0), (5, 12)),
    Fit("ATANH_TAIL", "(atanh s − s − s³/3) / s⁵, in s²", atanh_tail(5),
        lambda z: z * z, (0, 0.0401), (3, 8)),
    Fit("ATAN_TAIL", "The same series for atan t, in −t²", atanh_tail(5),
        lambda z: z * z, (-0.2501, 0), (6, 12)),
    Fit("ATANH_FOR_POWERS", "(atanh s − s − s³/3) / s⁵ up to s = 3 − √8, in s²", atanh_tail(5),
        lambda z: z * z, (0, 0.02945), (3, 8)),
    Fit("LN", "(ln(1 + f) − f) / f², for f32 alone", lambda f: (mp.log1p(f) - f) / f**2,
        lambda f: f * f / mp.log1p(f), (-0.293, 0.4143), (9, 0)),
    Fit("FAST_ATAN", "(atan t − t) / t³ up to t = 1, in t², for f32 alone",
        lambda z: (mp.atan(mp.sqrt(z)) / mp.sqrt(z) - 1) / z, lambda z: z, (0, 1), (7, 0)),
]

# The name, the meaning, the value, the words, and the first word's trailing zero bits.
CONSTANTS = [
    ("LN_2", "ln 2", mp.ln2, 2, (0, 0)),
    ("HALF_LN_2", "ln 2 / 2, whose first word times any exponent is exact", mp.ln2 / 2, 2, (9, 12)),
    ("LOG2_E", "1 / ln 2", 1 / mp.ln2, 2, (0, 0)),
    ("LOG10_E", "1 / ln 10", 1 / mp.ln10, 2, (0, 0)),
    ("HALF_PI", "π / 2", mp.pi / 2, 2, (0, 0)),
    ("QUARTER_PI", "π / 4, whose first word times 3 is exact", mp.pi / 4, 2, (2, 2)),
    ("THIRD", "1 / 3", mp.mpf(1) / 3, 2, (0, 0)),
]


def main() -> None:
    print("//! Written by `complex/coefficients/cores.py`. Errors are relative, in units of 2^-precision.")
    print("\n#![allow(clippy::approx_constant)]\n\nuse super::table::Table;")
    for fit in FITS:
        print(fitted(fit))
    for name, about, value, count, zeros in CONSTANTS:
        print(table(name, f"{about}.", [words(value, count, *shape) for shape in zip(PRECISIONS, zeros)]))
    about = "π / 2 with a positive second word, so that subtracting 0 times it keeps a −0."
    print(table("QUADRANT", about, [words(mp.pi / 2, 3, bits, 0, "d") for bits in PRECISIONS]))

    with mp.workprec(1400):
        turns = int(mp.floor(mp.ldexp(1 / (2 * mp.pi), 64 * 19)))
    print("\n/// 1 / 2π in binary, after one word of zeros.\npub static TURNS_PER_RADIAN: [u64; 20] = [")
    for k in reversed(range(20)):
        print(f"    {(turns >> 64 * k) % 2**64:#018x},")
    print("];")


if __name__ == "__main__":
    main()
