"""Measures the special functions against Arb, and SciPy's beside them."""

import argparse
import math
import re
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import argand.special
import numpy as np
import reference
import scipy.special
from flint import acb, arb
from inputs import LARGEST_ORDER, ZEROS, Array, Source
from reference import AIRY, OF_AN_ORDER, TRUTHS, Truth, truth

ROOT = Path(__file__).parents[2]
REAL = [name for name in TRUTHS if re.fullmatch(r"erfc?|(ln_)?gamma|bessel_..", name)]


@dataclass(frozen=True)
class Kind:
    """A promise about some functions, and the inputs that it is tried on."""

    names: list[str]
    bound: float
    measure: reference.Measure
    inputs: Callable[[Source, str], tuple[Any, Array]]
    #: Its share of `--inputs`.
    share: float = 1
    #: Whether the promise covers z.
    covers: Callable[[complex], bool] = lambda _: True


def is_beside_an_axis(z: complex) -> bool:
    small, large = sorted([abs(z.real), abs(z.imag)])
    return 8 * small <= min(large, 1)


KINDS = {
    "complex": Kind(list(TRUTHS), 8, reference.whole, Source.anywhere),
    "real": Kind(REAL, 8, reference.whole, Source.real),
    "axes": Kind(
        list(TRUTHS), 64, reference.parts_along_an_axis, Source.beside_an_axis, 0.25, is_beside_an_axis
    ),
    "zeros": Kind(list(ZEROS), 32, reference.relative, Source.beside_a_zero),
    "parts": Kind(["faddeeva"], 32, reference.own_parts, Source.anywhere, covers=lambda z: z.imag >= 0),
    "airy": Kind(list(AIRY), 32, reference.whole, Source.of_airy, 0.5),
    "order": Kind(list(OF_AN_ORDER), 32, reference.whole, Source.of_an_order, 0.125),
}


@dataclass
class Case:
    order: float
    z: complex
    truth: Truth


def called(module: Any, name: str, order: Array, z: Array) -> Array | None:
    """By SciPy's name, if the module has that."""
    if name in AIRY:
        return module.airy(z)[list(AIRY).index(name)]
    if name in OF_AN_ORDER:
        name = re.sub("bessel_(.)", r"\1v", re.sub("(spherical_.)$", r"\1n", name)).replace("_scaled", "e")
        return getattr(module, name)(order, z) if hasattr(module, name) else None
    if name[-1] in "01":
        return getattr(module, name[:7] if name[0] == "h" else name[-2] + "v")(int(name[-1]), z)
    of_logarithm = "loggamma" if np.iscomplexobj(z) else "gammaln"
    return getattr(module, {"faddeeva": "wofz", "dawson": "dawsn", "ln_gamma": of_logarithm}.get(name, name))(
        z
    )


def ulp(size: arb, info: Any) -> arb:
    digits, exponent = size.mid().man_exp()
    return arb(2) ** (
        max(int(exponent) + int(digits).bit_length() - 1 if digits else -9999, info.minexp) - info.nmant
    )


def distance(found: float, true: arb, info: Any) -> arb:
    """An infinity stands for all that is beyond the range."""
    if math.isinf(found):
        return (float(info.max) - true * math.copysign(1, found)).max(0).mid()
    return abs(found - true).mid()


def error(true: Truth, found: complex, info: Any) -> float:
    if math.isnan(found.real) or math.isnan(found.imag):
        return math.inf
    if abs(true.value) > 2 * arb(float(info.max)):
        return 0 if math.isinf(found.real) or math.isinf(found.imag) else math.inf
    parts = [distance(found.real, true.value.real, info), distance(found.imag, true.value.imag, info)]
    distances = parts if len(true.sizes) == 2 else [abs(acb(*parts))]
    return max(float(own / ulp(size, info)) for own, size in zip(distances, true.sizes))


def measure(kind_name: str, name: str, dtype: Any, count: int) -> dict[str, Any]:
    """Half of the inputs are aimed. The others climb from the worst of those."""
    kind, rng, info = KINDS[kind_name], np.random.default_rng(1), np.finfo(dtype)
    count, judged = int(count * kind.share), list[tuple[float, Case]]()

    def results(module: Any, cases: list[Case]) -> list[tuple[float, Case]]:
        order, z = (
            np.array([case.order for case in cases], info.dtype),
            np.array([case.z for case in cases], dtype),
        )
        found = called(module, name, order, z.real.copy() if kind_name == "real" else z)
        pairs = zip([] if found is None else found.tolist(), cases)
        # SciPy gives up on large arguments, so it is judged only where it answers.
        return [
            (error(case.truth, own, info), case)
            for own, case in pairs
            if module is argand.special or np.isfinite(own)
        ]

    def attempt(order: Any, z: Array) -> None:
        cases = []
        with np.errstate(over="ignore"):
            points = zip(
                np.broadcast_to(order, z.shape).astype(info.dtype).tolist(), z.astype(dtype).tolist()
            )
        for own, point in points:
            if np.isfinite(point) and kind.covers(point) and (known := truth(name, own, point, kind.measure)):
                known.value = acb(known.value.real) if kind_name == "real" else known.value
                cases.append(Case(own, point, known))
        judged.extend(results(argand.special, cases))

    def nudged(values: Array) -> Array:
        return values * (1 + rng.normal(size=values.size) * 2.0 ** rng.uniform(-16, -3, values.size))

    attempt(*kind.inputs(Source(rng, count // 2, info), name))
    reach = 30 if name not in OF_AN_ORDER else 1000
    moderate = [
        case
        for _, case in judged
        if 1e-30 < math.hypot(case.z.real, case.z.imag) < reach and abs(case.order) < reach
    ]
    theirs = results(
        scipy.special,
        [
            case
            for case in moderate
            if (case.z.imag or kind_name == "real") and 1e-100 < abs(case.truth.value) < 1e100
        ],
    )
    for _ in range(5):
        worst = [case for _, case in sorted(judged, key=lambda pair: -pair[0])[:20]]
        starts = [worst[k] for k in rng.integers(len(worst), size=count // 10)]
        order = np.clip([case.order for case in starts], -LARGEST_ORDER, LARGEST_ORDER)
        with np.errstate(over="ignore"):
            attempt(order, nudged(np.array([case.z for case in starts]).view(float)).view(complex))
    found, case = max(judged, key=lambda pair: pair[0])
    high = complex(case.truth.value)
    values = [part for z in (case.z, high, complex(case.truth.value - high)) for part in (z.real, z.imag)]
    numbers = [case.order, *values, *map(float, case.truth.sizes)]
    return {"error": found, "peer": max((own for own, _ in theirs), default=None), "numbers": numbers}


def table(found: dict[tuple[str, str], list[dict[str, Any]]], columns: dict[str, list[str]]) -> str:
    """Each column has the worst error in f32 and f64, and SciPy's in f64, of the kinds that it lists."""

    def cell(name: str, kinds: list[str]) -> str:
        for single, double in (found[kind, name] for kind in kinds if (kind, name) in found):
            peer = (
                ""
                if double["peer"] is None
                else f" ({double['peer']:.0f})"
                if double["peer"] < 1e6
                else " (over 10⁶)"
            )
            return f"{single['error']:.1f}, {double['error']:.1f}{peer}"
        return ""

    names = dict.fromkeys(name for kind, name in found if any(kind in kinds for kinds in columns.values()))
    rows = [["function", *columns], ["---"] * (1 + len(columns))]
    rows += [[name, *(cell(name, kinds) for kinds in columns.values())] for name in names]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=float, default=500, help="for each function and precision")
    parser.add_argument(
        "--write", action="store_true", help="rewrite docs/special.md's tables, and the tests' worst inputs"
    )
    parser.add_argument("names", nargs="*", help=f"functions, or of {', '.join(KINDS)}; by default all")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        jobs = {
            (kind, name): [
                pool.submit(measure, kind, name, dtype, int(options.inputs))
                for dtype in (np.complex64, np.complex128)
            ]
            for kind in KINDS
            for name in KINDS[kind].names
            if not options.names or {kind, name} & {*options.names}
        }
        found = {key: [job.result() for job in both] for key, both in jobs.items()}

    columns = {
        "complex": ["complex"],
        "real": ["real"],
        "beside an axis": ["axes"],
        "own digits": ["zeros", "parts"],
    }
    tables = table(found, columns) + "\n" + table(found, {"complex": ["order", "airy"]})
    cases = [
        (
            "\t".join([kind, name, precision, *map(repr, [KINDS[kind].bound, *worst["numbers"]])]),
            worst["error"] <= KINDS[kind].bound,
        )
        for (kind, name), both in found.items()
        for precision, worst in zip(("f32", "f64"), both)
    ]
    print(tables)
    if over := [line for line, is_within in cases if not is_within]:
        sys.exit("\n".join(["over their bounds:", *over]))
    if options.write:
        page = ROOT / "docs/special.md"
        page.write_text(page.read_text().split("| function | complex")[0] + tables)
        heading = "# Written by `cargo xtask accuracy --special --write`. The values are Arb's.\n"
        heading += "# Kind, function, precision, bound, order, z, the value in two words, and the size of it or of each part.\n"
        (ROOT / "complex/tests/numbers/worst_special_inputs.tsv").write_text(
            heading + "".join(f"{line}\n" for line, _ in cases)
        )


if __name__ == "__main__":
    main()
