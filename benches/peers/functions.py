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
from typing import Any

import argand
import numpy as np
from package import Rows, seconds

#: The array API standard's names, and oneMKL's where they are not the same.
FUNCTIONS = ["divide", "abs", "sqrt", "exp", "log", "log10", "pow"]
FUNCTIONS += [arc + name + h for arc in ("", "a") for h in ("", "h") for name in ("sin", "cos", "tan")]
IN_MKL = {"divide": "Div", "log": "Ln"}
HIGH_ACCURACY = ctypes.c_int64(2)
LENGTH = 1 << 14


def mkl(name: str, arrays: list[Any]) -> Callable[[], Any] | None:
    files = [file for wheel in metadata.distributions(name="mkl") for file in wheel.files or []]
    for file in files:
        if file.name.startswith("libmkl_rt.so"):
            prefix = "vmc" if arrays[0].dtype == np.complex64 else "vmz"
            function = ctypes.CDLL(str(file.locate()))[prefix + IN_MKL.get(name, name.title())]
            return partial(function, LENGTH, *(ctypes.c_void_p(x.ctypes.data) for x in arrays), HIGH_ACCURACY)
    return None


def main() -> None:
    os.environ.update(RAYON_NUM_THREADS="1", MKL_THREADING_LAYER="SEQUENTIAL")
    parts, rows = np.random.default_rng(1).uniform(-4, 4, (2, 2 * LENGTH)), Rows()
    for kind, dtype in [("cf32", np.complex64), ("cf64", np.complex128)]:
        for name in FUNCTIONS:
            inputs = list(parts.view(complex).astype(dtype)[: getattr(np, name).nin])
            out = getattr(np, name)(*inputs)
            calls = [partial(getattr(module, name), *inputs, out=out) for module in (argand, np)]
            ours, *theirs = (
                call and 1e9 * seconds(call, 4, 15) / LENGTH for call in [*calls, mkl(name, [*inputs, out])]
            )
            rows.append([name, kind, ours, *theirs, ours and min(filter(None, theirs)) / ours])
    json.dump(rows, sys.stdout)


if __name__ == "__main__":
    main()
