"""Fits polynomials with mpmath, and prints numbers as the `Table`s of src/cores/table.rs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import mpmath as mp

mp.mp.prec = 400
PRECISIONS = (24, 53)
NODES = 120

Function = Callable[[mp.mpf], mp.mpf]
Interval = tuple[float, float]


@dataclass(frozen=True)
class Fit:
    name: str
    about: str
    target: Function
    #: Turns an error of the polynomial into a relative error of the result.
    weight: Function
    interval: Interval
    lengths: tuple[int, int]
    #: For f32, if that needs less.
    single_interval: Interval | None = None


def rounded(value: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(bits):
        return +value


@cache
def samples(target: Function, weight: Function, interval: Interval) -> list[tuple[mp.mpf, mp.mpf, mp.mpf]]:
    low, high = map(mp.mpf, interval)
    nodes = [low + (high - low) * mp.sin(mp.pi * (k + 0.5) / (2 * NODES)) ** 2 for k in range(NODES)]
    return [(z, weight(z), target(z)) for z in nodes]


def polynomial(fit: Fit, length: int, bits: int) -> tuple[list[mp.mpf], mp.mpf]:
    """The coefficients, and their worst relative error in units of 2^-bits.

    It is a weighted least-squares fit on Chebyshev nodes, which comes close to minimax. Coefficients are
    rounded from the lowest degree up, and the rest are fitted again after each, so that they absorb its
    rounding error.
    """
    points = samples(fit.target, fit.weight, bits == 24 and fit.single_interval or fit.interval)
    moments = [mp.fsum(w * w * z**n for z, w, _ in points) for n in range(2 * length)]
    rows = [
        [*moments[n : n + length], mp.fsum(w * w * z**n * y for z, w, y in points)] for n in range(length)
    ]
    # Eliminating from the highest degree leaves each coefficient in terms of those below it.
    for pivot in reversed(range(length)):
        for row in rows[:pivot]:
            factor = row[pivot] / rows[pivot][pivot]
            row[:] = [own - factor * other for own, other in zip(row, rows[pivot])]
    coefficients: list[mp.mpf] = []
    for degree, row in enumerate(rows):
        coefficients.append(rounded((row[-1] - mp.fdot(row, coefficients)) / row[degree], bits))
    return coefficients, max(abs(w * (mp.polyval(coefficients[::-1], z) - y)) for z, w, y in points) * 2**bits


def words(value: mp.mpf, count: int, bits: int, zeros: int = 0, rounding: str = "n") -> list[mp.mpf]:
    found = [mp.mpf(value, prec=bits - zeros, rounding=rounding)]
    while len(found) < count:
        found.append(rounded(value - sum(found), bits))
    return found


def table(name: str, about: str, rows: list[list[mp.mpf]]) -> str:
    single, double = (", ".join(repr(float(value)) for value in row) for row in rows)
    return (
        f"\n/// {about}\n"
        f"pub const {name}: Table<{len(rows[0])}, {len(rows[1])}> = Table {{\n"
        f"    single: [{single}],\n    double: [{double}],\n}};"
    )


def fitted(fit: Fit) -> str:
    found = [polynomial(fit, length, bits) for length, bits in zip(fit.lengths, PRECISIONS)]
    errors = " and ".join(mp.nstr(error, 2) for values, error in found if values)
    return table(fit.name, f"{fit.about}. Error: {errors}.", [values for values, _ in found])


def terms(name: str, about: str, term: Callable[[int], mp.mpf], lengths: tuple[int, int]) -> str:
    rows = [[rounded(term(n), bits) for n in range(length)] for length, bits in zip(lengths, PRECISIONS)]
    return table(name, about, rows)


def constant(name: str, about: str, value: mp.mpf, count: int = 2) -> str:
    return table(name, about, [words(value, count, bits) for bits in PRECISIONS])


def heading(script: str) -> str:
    return (
        f"//! Written by `complex/coefficients/{script}.py`. Errors are in units of 2^-precision.\n\n"
        "#![allow(clippy::approx_constant, clippy::excessive_precision)]\n\nuse crate::cores::table::Table;"
    )
