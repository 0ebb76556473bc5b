"""The errors of argand's Fourier transforms, beside SciPy's and, if CuPy finds a GPU, cuFFT's.

usage: fft.py [PROCESSES]

An error is the norm of the difference from SciPy's result in long double, over that result's norm, on lines of noise.
"""

import importlib.util
import multiprocessing
import sys
from typing import Any

import argand
import numpy as np
import scipy.fft

#: The transforms of 1 and 2 elements round alike everywhere.
LENGTHS = [
    *range(3, 1101),
    2048,
    3125,
    4093,
    4096,
    6561,
    8191,
    10_000,
    16_384,
    17 << 10,
    65_537,
    10**5,
    999_983,
    1 << 20,
]
TYPES = {"cf32": np.complex64, "cf64": np.complex128}


def errors(length: int) -> list[list[float]]:
    """For each type: argand's, and then each peer's."""
    transforms: list[Any] = [argand.fft.fft, scipy.fft.fft]
    if importlib.util.find_spec("cupy") and (cupy := importlib.import_module("cupy")).is_available():
        transforms.append(lambda x: cupy.fft.fft(cupy.asarray(x)).get())
    rng, shape, found = np.random.default_rng(length), (-(-16_384 // length), length), []
    for dtype in TYPES.values():
        x: Any = (rng.normal(size=shape) + 1j * rng.normal(size=shape)).astype(dtype)
        right = scipy.fft.fft(x.astype(np.clongdouble))
        found.append([float(np.linalg.norm(own(x) - right) / np.linalg.norm(right)) for own in transforms])
    return found


def main() -> None:
    assert np.finfo(np.longdouble).nmant >= 63, "the reference needs a long double"
    with multiprocessing.get_context("spawn").Pool(int(sys.argv[1]) if sys.argv[1:] else None) as pool:
        table = np.array(pool.map(errors, LENGTHS, 8))
    is_better = True
    for kind, rows in zip(TYPES, table.swapaxes(0, 1)):
        means, ratios = np.exp(np.log(rows).mean(0)), rows[:, 0] / rows[:, 1:].min(1)
        spelled = ", ".join(f"{name} {mean:.3g}" for name, mean in zip(["argand", "SciPy", "cuFFT"], means))
        worst = ", ".join(f"{ratios[k]:.2f} at {LENGTHS[k]}" for k in np.argsort(-ratios)[:5])
        print(
            f"{kind}: geometric means {spelled}; argand's largest {rows[:, 0].max():.3g}; over the better peer {worst}"
        )
        is_better &= means[0] < means[1:].min() and ratios.max() <= 1.5
    sys.exit(not is_better)


if __name__ == "__main__":
    main()
