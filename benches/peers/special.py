"""Times the special functions beside their peers, and prints rows as JSON: `special.py gpu`, or `special.py cpu`."""

import json
import os
import sys
from functools import partial
from typing import Any

import argand
import numpy as np
from job_formulas import GIB
from package import Rows, seconds

PLAIN = ["wofz", "erf", "erfc", "erfcx", "erfi", "dawsn", "gamma", "loggamma", "digamma"]
#: Each name, and any order.
CALLS: list[tuple[str, list[int]]] = [(name, []) for name in PLAIN]
CALLS += [(name, [order]) for name in ("jv", "yv", "iv", "kv", "hankel1", "hankel2") for order in (0, 1)]


def label(name: str, order: list[int]) -> str:
    return f"{name}({''.join(f'{v}, ' for v in order)}z)"


def on_the_gpu() -> Rows:
    import cupy
    import cupyx.scipy.special
    import jax.scipy.special
    import torch
    from jobs import KINDS, milliseconds, prepare

    def rate(module: Any, name: str, order: list[int], z: Any, wrap: Any = partial) -> float | None:
        """None where the library lacks the function, or takes no complex numbers."""
        ms = hasattr(module, name) and milliseconds(partial(wrap(partial(getattr(module, name), *order)), z))
        return 2 * GIB / ms / 1e6 if ms else None

    prepare()
    rows = []
    for kind, pair, _ in KINDS:
        z = 8 * torch.rand(GIB // pair.itemsize, dtype=pair, device="cuda") - (4 + 4j)
        for name, order in CALLS:
            ours = rate(argand.special, name, order, z)
            theirs = [
                rate(cupyx.scipy.special, name, order, cupy.from_dlpack(z)),
                rate(jax.scipy.special, name, order, jax.numpy.from_dlpack(z), jax.jit),
                rate(torch.special, name, order, z),
            ]
            best = max(filter(None, theirs), default=None)
            rows.append([label(name, order), kind, ours, *theirs, ours and best and ours / best])
    return rows


def on_the_cpu() -> Rows:
    import scipy.special

    os.environ["RAYON_NUM_THREADS"] = "1"
    z, rows = np.random.default_rng(1).uniform(-4, 4, 1 << 17).view(complex), []
    for name, order in CALLS:
        row: list[Any] = [label(name, order)]
        for own in (z.astype(np.complex64), z):
            calls = [
                partial(getattr(module, name), *order, own) for module in (argand.special, scipy.special)
            ]
            ours, theirs = (seconds(call, 1, 7) for call in calls)
            row += [1e9 * ours / z.size, theirs / ours]
        rows.append(row)
    return rows


if __name__ == "__main__":
    json.dump({"gpu": on_the_gpu, "cpu": on_the_cpu}[sys.argv[1]](), sys.stdout)
