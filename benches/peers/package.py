"""Times argand's Python package, and prints tables as JSON: `package.py gpu`, or `package.py cpu`."""

import json
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import argand
import numpy as np
from job_formulas import ALPHA, GIB, jobs

Rows = list[list[Any]]

#: The jobs that numexpr can do in one expression. Its `abs` of a complex number is complex.
EXPRESSIONS = {
    "rotate": f"{ALPHA} * a * conj(b) * exp(1j * c)",
    "split_step": "a * exp(-0.01j * (b + 0.3 * (a.real * a.real + a.imag * a.imag)))",
    "shrink": "where(abs(a).real > 0.5, a * (1 - 0.5 / abs(a).real), 0)",
    "decibels": "10 * log10(a.real * a.real + a.imag * a.imag + 1e-20)",
    "chain": "tanh(a) * exp(b) + sqrt(a)",
    "distance": "sum((a - b).real ** 2 + (a - b).imag ** 2)",
    "coils": "sum(conj(a) * b, axis=0)",
    "polarisations": "sum(a * b, axis=1)",
}


def seconds(call: Callable[[], Any], calls: int, runs: int, between: Callable[[], Any] = int) -> float:
    call()
    return statistics.median(timeit.repeat(call, between, repeat=runs, number=calls)) / calls


def products(steps: int) -> Callable[[Any, Any], Any]:
    def function(x: Any, y: Any) -> Any:
        for _ in range(steps):
            x = x * y
        return x

    return function


def on_the_gpu() -> dict[str, Rows]:
    import cupy
    import jax
    import torch
    from jobs import KINDS, milliseconds, operands, prepare

    prepare()
    whole = []
    for kind, pair, part in KINDS:
        for name, (complexes, reals, formula) in jobs(GIB // pair.itemsize).items():
            tensors, fused = operands(complexes, pair) + operands(reals, part), argand.fuse(formula)
            calls = [
                partial(fused, cupy, *map(cupy.from_dlpack, tensors)),
                partial(fused, torch, *tensors),
                partial(jax.jit(partial(fused, jax.numpy)), *map(jax.numpy.from_dlpack, tensors)),
            ]
            whole.append([name, kind, *map(milliseconds, calls)])

    small = []
    x = torch.randn(1024, dtype=torch.complex64, device="cuda")
    for name, count in [("tanh", 1), ("add", 2), ("sum", 1)]:
        calls = [
            partial(getattr(module, name), *[own] * count)
            for xp, own in [(cupy, cupy.from_dlpack(x)), (torch, x)]
            for module in (argand, xp)
        ]
        small.append([name, *(1e6 * seconds(call, 200, 31, torch.cuda.synchronize) for call in calls)])
    for steps in (3, 10, 100):
        plain = products(steps)
        calls = [partial(own, y, y) for y in (cupy.from_dlpack(x), x) for own in (argand.fuse(plain), plain)]
        timed = (1e6 * seconds(call, 600 // steps, 31, torch.cuda.synchronize) for call in calls)
        small.append([f"a function of {steps} steps", *timed])
    return {"jobs": whole, "calls": small}


def on_the_cpu() -> dict[str, Rows]:
    import numexpr

    rng, rows = np.random.default_rng(1), []
    for kind, pair, part in [("cf32", np.complex64, np.float32), ("cf64", np.complex128, np.float64)]:
        for name, (complexes, reals, formula) in jobs(1 << 22).items():
            arrays: list[Any] = [
                (rng.normal(size=shape) + 1j * rng.normal(size=shape)).astype(pair) for shape in complexes
            ]
            arrays += [rng.normal(size=shape).astype(part) for shape in reals]
            ours, plain = (
                seconds(partial(own, np, *arrays), 1, 7) for own in (argand.fuse(formula), formula)
            )
            by_numexpr = partial(numexpr.evaluate, EXPRESSIONS.get(name), dict(zip("abc", arrays)))
            rows.append(
                [
                    name,
                    kind,
                    1e3 * ours,
                    plain / ours,
                    seconds(by_numexpr, 1, 7) / ours if name in EXPRESSIONS else None,
                ]
            )

    script = (
        "import time, numpy; start = time.perf_counter(); import argand; print(time.perf_counter() - start)"
    )
    imports = [float(subprocess.check_output([sys.executable, "-c", script])) for _ in range(7)]
    return {
        "jobs": rows,
        "import": [
            [1e3 * statistics.median(imports), f"NumPy {np.__version__}, numexpr {numexpr.__version__}"]
        ],
    }


if __name__ == "__main__":
    json.dump({"gpu": on_the_gpu, "cpu": on_the_cpu}[sys.argv[1]](), sys.stdout)
