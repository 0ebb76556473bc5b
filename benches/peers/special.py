"""Times the special functions beside their peers, and prints rows as JSON: `special.py gpu`, `real`, `orders` or `cpu`."""

import json
import os
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import argand
import numpy as np
from job_formulas import GIB
from package import Rows, seconds

PLAIN = ["wofz", "erf", "erfc", "erfcx", "erfi", "dawsn", "gamma", "loggamma", "digamma"]
REAL = ["erf", "erfc", "gamma", "gammaln", *(kind + order for kind in "jyik" for order in "01")]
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


def real_on_the_gpu() -> Rows:
    import torch
    from jobs import milliseconds, prepare

    # PyTorch has no Γ, and its users write this.
    peers = {
        "erf": torch.erf,
        "erfc": torch.erfc,
        "gamma": lambda x: torch.lgamma(x).exp_(),
        "gammaln": torch.lgamma,
    }
    peers |= {"i0": torch.special.i0, "i1": torch.special.i1}
    peers |= {name: getattr(torch.special, f"bessel_{name}") for name in ("j0", "j1", "y0", "y1")}
    peers |= {name: getattr(torch.special, f"modified_bessel_{name}") for name in ("k0", "k1")}
    prepare()
    rows = []
    for kind, dtype in [("f32", torch.float32), ("f64", torch.float64)]:
        # It has every method's range, so each warp takes them all.
        x = 12 * torch.rand(GIB // dtype.itemsize, dtype=dtype, device="cuda")
        for name, peer in peers.items():
            times = [milliseconds(partial(own, x)) for own in (getattr(argand.special, name), peer)]
            ours, theirs = (ms and 2 * GIB / ms / 1e6 for ms in times)
            rows.append([name, kind, ours, theirs, ours and theirs and ours / theirs])
    return rows


def of_any_order(count: int) -> Iterator[tuple[str, str, list[Any]]]:
    """A label, a name and its arguments. Each element has its own order, and the parts of z are as large."""
    rng = np.random.default_rng(1)
    for top in (5, 30, 100):
        order, z = rng.uniform(0, top, count), rng.uniform(-top, top, 2 * count).view(complex)
        for name in ("jv", "yv", "iv", "kv", "hankel1", "spherical_jn"):
            whole = name.startswith("spherical")
            yield f"{name}, orders to {top}", name, [order.astype(int) if whole else order, z]
    yield "airy", "airy", [rng.uniform(-10, 10, 2 * count).view(complex)]


def in_both_precisions(arguments: list[Any]) -> list[list[Any]]:
    return [
        [x.astype(pair if x.dtype == complex else real) for x in arguments]
        for real, pair in [("f", "F"), ("d", "D")]
    ]


def orders_on_the_gpu() -> Rows:
    import scipy.special
    import torch
    from jobs import milliseconds, prepare

    prepare()
    rows, count, few = [], 1 << 22, 1 << 13
    for title, name, arguments in of_any_order(count):
        theirs = seconds(partial(getattr(scipy.special, name), *(x[:few] for x in arguments)), 1, 5) / few
        row: list[Any] = [title]
        for own in in_both_precisions(arguments):
            ms = milliseconds(
                partial(getattr(argand.special, name), *(torch.from_numpy(x).cuda() for x in own))
            )
            row += [ms and 1e6 * ms / count, ms and theirs / (ms / 1e3 / count)]
        rows.append(row)
    return rows


def on_the_cpu() -> Rows:
    import scipy.special

    os.environ["RAYON_NUM_THREADS"] = "1"
    rng, rows = np.random.default_rng(1), []
    z, x = rng.uniform(-4, 4, 1 << 17).view(complex), rng.uniform(0, 12, 1 << 16)
    calls = [(label(name, order), name, order, [z]) for name, order in CALLS]
    calls += [(f"{name}(x)", name, [], [x]) for name in REAL]
    calls += [(title, name, [], arguments) for title, name, arguments in of_any_order(1 << 14)]
    for title, name, order, arguments in calls:
        row: list[Any] = [title]
        for own in in_both_precisions(arguments):
            # SciPy's spherical functions take only whole types as their order.
            peers = [arguments[0], *own[1:]] if name.startswith("spherical") else own
            ours, theirs = (
                seconds(partial(getattr(module, name), *order, *given), 1, 7)
                for module, given in [(argand.special, own), (scipy.special, peers)]
            )
            row += [1e9 * ours / own[0].size, theirs / ours]
        rows.append(row)
    return rows


if __name__ == "__main__":
    modes = {"gpu": on_the_gpu, "real": real_on_the_gpu, "orders": orders_on_the_gpu, "cpu": on_the_cpu}
    json.dump(modes[sys.argv[1]](), sys.stdout)
