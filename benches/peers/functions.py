"""Times `Cpu`'s functions on one thread beside NumPy's and oneMKL's, and prints rows as JSON.

oneMKL's come from the `mkl` wheel, at high accuracy. Without it that column is missing.
"""

import ctypes
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import metadata
from statistics import median
from typing import Any

import argand
import numpy as np
from package import seconds

#: The array API standard's names, and oneMKL's where they are not the same.
FUNCTIONS = ["divide", "abs", "sqrt", "exp", "log", "log10", "pow"]
FUNCTIONS += [arc + name + h for arc in ("", "a") for h in ("", "h") for name in ("sin", "cos", "tan")]
IN_MKL = {"divide": "Div", "log": "Ln"}
HIGH_ACCURACY = ctypes.c_int64(2)
#: At the shorter length, a call from Python is much of a short function's time.
SHORT, LONG = 1 << 14, 1 << 17


def mkl(name: str, arrays: list[Any]) -> Callable[[], Any] | None:
    files = [file for wheel in metadata.distributions(name="mkl") for file in wheel.files or []]
    for file in files:
        if file.name.startswith("libmkl_rt.so"):
            prefix = "vmc" if arrays[0].dtype == np.complex64 else "vmz"
            function = ctypes.CDLL(str(file.locate()))[prefix + IN_MKL.get(name, name.title())]
            addresses = (x.ctypes.data_as(ctypes.c_void_p) for x in arrays)
            return partial(function, len(arrays[0]), *addresses, HIGH_ACCURACY)
    return None


def calls(name: str, inputs: list[Any]) -> list[Callable[[], Any] | None]:
    """Ours, NumPy's and oneMKL's."""
    out = getattr(np, name)(*inputs)
    ours, numpy = (partial(getattr(module, name), *inputs, out=out) for module in (argand, np))
    return [ours, numpy, mkl(name, [*inputs, out])]


def nanoseconds(timed: list[Callable[[], Any] | None], length: int) -> list[Any]:
    """For each element. The calls take turns, because a shared machine's speed drifts."""
    repeats = max(1, 4 * SHORT // length)
    turns = [[seconds(call, repeats, 3) if call else 0 for call in timed] for _ in range(7)]
    return [call and 1e9 * median(times) / length for call, times in zip(timed, zip(*turns))]


def row(name: str, parts: Any, dtype: Any) -> list[Any]:
    inputs = list(parts.view(complex).astype(dtype)[: getattr(np, name).nin])
    on_tiny = calls(name, [x * 1e-12 for x in inputs])[0]
    tiny, ours, *theirs = nanoseconds([on_tiny, *calls(name, inputs)], LONG)
    short, *their_short = nanoseconds(calls(name, [x[:SHORT] for x in inputs]), SHORT)
    best, best_short = (min(filter(None, times)) for times in (theirs, their_short))
    return [ours, *theirs, best / ours, best_short / short, ours / tiny]


def main() -> None:
    os.environ.update(RAYON_NUM_THREADS="1", MKL_THREADING_LAYER="SEQUENTIAL")
    parts = np.random.default_rng(1).uniform(-4, 4, (2, 2 * LONG))
    kinds = [("cf32", np.complex64), ("cf64", np.complex128)]
    json.dump(
        [[name, kind, *row(name, parts, dtype)] for kind, dtype in kinds for name in FUNCTIONS], sys.stdout
    )


if __name__ == "__main__":
    main()
