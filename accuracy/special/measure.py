"""Measures the special functions against Arb, and SciPy's beside them."""

import argparse
import math
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import argand.special
import numpy as np
import scipy.special
from flint import acb, arb
from inputs import aimed
from reference import TRUTHS, truth

BOUND, BOUND_OF_PARTS = 8, 32
ROOT = Path(__file__).parents[2]


@dataclass
class Case:
    z: complex
    value: acb
    size: arb


def by_name(module: Any, name: str) -> Any:
    if name[-1] in "01":
        return partial(getattr(module, name[:7] if name[0] == "h" else name[-2] + "v"), int(name[-1]))
    return getattr(module, {"faddeeva": "wofz", "dawson": "dawsn", "ln_gamma": "loggamma"}.get(name, name))


def ulp(size: arb, info: Any) -> arb:
    digits, exponent = size.mid().man_exp()
    return arb(2) ** (
        max(int(exponent) + int(digits).bit_length() - 1 if digits else -9999, info.minexp) - info.nmant
    )


def distance(found: float, true: arb, info: Any) -> arb:
    """An infinity stands for all that is beyond the range."""
    if math.isinf(found):
        return (float(info.max) - true * math.copysign(1, found)).max(0)
    return abs(found - true)


def error(case: Case, found: complex, info: Any) -> float:
    if math.isnan(found.real) or math.isnan(found.imag):
        return math.inf
    if abs(case.value) > 2 * arb(float(info.max)):
        return 0 if math.isinf(found.real) or math.isinf(found.imag) else math.inf
    re, im = distance(found.real, case.value.real, info), distance(found.imag, case.value.imag, info)
    return float(abs(acb(re.mid(), im.mid())) / ulp(case.size, info))


def error_of_parts(case: Case, found: complex, info: Any) -> float:
    pairs = [(found.real, case.value.real), (found.imag, case.value.imag)]
    return max(float(distance(own, true, info) / ulp(true, info)) for own, true in pairs) * (case.z.imag >= 0)


def measure(name: str, dtype: Any, count: int) -> dict[str, Any]:
    """Half of the inputs are aimed. The others climb from the worst of those."""
    rng, info, is_parts = np.random.default_rng(1), np.finfo(dtype), name.endswith(" parts")
    function, judge = name.split()[0], error_of_parts if is_parts else error
    judged: list[tuple[float, Case]] = []

    def attempt(points: Any) -> None:
        points = points[np.isfinite(points)]
        for z, found in zip(points.tolist(), by_name(argand.special, function)(points).tolist()):
            if known := truth(function, z):
                judged.append((judge(case := Case(z, *known), found, info), case))

    attempt(aimed(rng, count // 2, dtype))
    # SciPy gives up on large arguments, so it is judged where it answers, and only on moderate ones.
    moderate = [
        case for _, case in judged if 1e-30 < math.hypot(case.z.real, case.z.imag) < 30 and case.z.imag
    ]
    theirs = by_name(scipy.special, function)(np.array([case.z for case in moderate], dtype))
    peer = max(
        judge(case, found, info) for case, found in zip(moderate, theirs.tolist()) if np.isfinite(found)
    )
    for _ in range(5):
        starts = np.array([case.z for _, case in sorted(judged, key=lambda pair: -pair[0])[:20]])
        parts = rng.choice(starts, count // 10).view(float)
        with np.errstate(over="ignore"):
            attempt(
                (parts * (1 + rng.normal(size=parts.size) * 2.0 ** rng.uniform(-16, -3, parts.size)))
                .astype(info.dtype)
                .view(dtype)
            )
    worst, case = max(judged, key=lambda pair: pair[0])
    high = complex(case.value)
    return {
        "error": worst,
        "peer": peer,
        "z": case.z,
        "high": high,
        "low": complex(case.value - high),
        "size": float(case.size),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=float, default=1000, help="for each function and precision")
    parser.add_argument(
        "--write", action="store_true", help="rewrite docs/special.md's table, and the tests' worst inputs"
    )
    parser.add_argument("names", nargs="*", default=["faddeeva parts", *TRUTHS])
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        jobs = {
            name: [
                pool.submit(measure, name, dtype, int(options.inputs))
                for dtype in (np.complex64, np.complex128)
            ]
            for name in options.names
        }
        found = {name: [job.result() for job in both] for name, both in jobs.items()}

    table = (
        "| function | f32 | f64 | SciPy's f64 | worst f32 input | worst f64 input |\n" + "| --- " * 6 + "|\n"
    )
    cases = "# Written by `cargo xtask accuracy --special --write`. The values are Arb's, in two words.\n"
    for name, (single, double) in found.items():
        inputs = f"{np.complex64(single['z'])!s} | {double['z']}".replace("(", "").replace(")", "")
        table += (
            f"| {name} | {single['error']:.1f} | {double['error']:.1f} | {double['peer']:.0f} | {inputs} |\n"
        )
        for kind, worst in [("f32", single), ("f64", double)]:
            numbers = [part for key in ("z", "high", "low") for part in (worst[key].real, worst[key].imag)]
            cases += "\t".join([name, kind, *map(repr, [*numbers, worst["size"]])]) + "\n"
    print(table)
    if over := [
        name
        for name, both in found.items()
        if not all(worst["error"] <= (BOUND_OF_PARTS if " " in name else BOUND) for worst in both)
    ]:
        sys.exit(f"over their bounds: {', '.join(over)}")
    if options.write:
        page = ROOT / "docs/special.md"
        page.write_text(page.read_text().split("| function | f32")[0] + table)
        (ROOT / "complex/tests/numbers/worst_special_inputs.tsv").write_text(cases)


if __name__ == "__main__":
    main()
