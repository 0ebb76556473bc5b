"""Times argand's Fourier transforms beside their peers, and prints rows as JSON: `spectral.py jobs|plain|cpu`."""

import importlib.util
import json
import math
import os
import statistics
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import argand
import numpy as np
from spectral_jobs import JOBS, OTHER, PLAIN

BYTES = 512 << 20


def jobs() -> Iterator[list[Any]]:
    """Each is checked against PyTorch's result. argand runs the same function, fused, on PyTorch's tensors."""
    import cupy
    import jax
    import torch
    from jobs import milliseconds

    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    types = {"c": torch.complex64, "r": torch.float32}
    for function, operands in JOBS:
        tensors = [torch.randn(shape, dtype=types[kind], device="cuda") for kind, *shape in operands]
        plain, fused = (
            partial(function, torch, *tensors),
            partial(argand.fuse(function, strict=True), torch, *tensors),
        )
        right, start = plain(), time.perf_counter()
        found, first = fused(), time.perf_counter() - start
        assert torch.dist(found, right) < 1e-3 * torch.linalg.norm(right), function.__name__
        del found, right
        peers = [
            milliseconds(partial(function, cupy, *map(cupy.from_dlpack, tensors))),
            milliseconds(
                partial(jax.jit(partial(function, jax.numpy)), *map(jax.numpy.from_dlpack, tensors))
            ),
            milliseconds(plain),
        ]
        ours, passes = milliseconds(fused), argand.explain(function, torch, *tensors).passes
        yield [function.__name__, ours, *peers, ours and min(filter(None, peers)) / ours, str(passes), first]


def plain() -> Iterator[list[Any]]:
    """cuFFT is called through PyTorch. Neither scales."""
    import torch
    from jobs import milliseconds

    for name, kind, lengths in PLAIN + OTHER:
        dtype = torch.complex64 if kind == "cf32" else torch.complex128
        dtype = dtype.to_real() if name == "rfftn" else dtype
        shape = (*lengths[:-1], lengths[-1] // 2 + 1) if name == "irfftn" else lengths
        x = torch.randn((BYTES // dtype.itemsize // math.prod(shape), *shape), dtype=dtype, device="cuda")
        axes, norm = tuple(range(1, x.ndim)), "forward" if name == "irfftn" else "backward"
        ours = milliseconds(partial(getattr(argand.fft, name), x, axes=axes, norm=norm))
        theirs = milliseconds(partial(getattr(torch.fft, name), x, dim=axes, norm=norm))
        yield [name[:-1], kind, "×".join(map(str, lengths)), ours, theirs, ours and theirs and theirs / ours]


def on_the_cpu() -> Iterator[list[Any]]:
    """On 32 MiB, and on as many threads as the machine has. oneMKL is called through PyTorch, if that has it."""
    import scipy.fft

    def median_ms(call: Callable[[], Any]) -> float:
        return 1e3 * statistics.median(timeit.repeat(call, number=1, repeat=15))

    torch: Any = importlib.util.find_spec("torch") and importlib.import_module("torch")
    torch = torch if torch and torch.backends.mkl.is_available() else None
    rng = np.random.default_rng(1)
    cases = [("fftn", (n,)) for n in (64, 1000, 1009, 1024, 4096, 1 << 16, 1 << 20)]
    for name, lengths in [*cases, ("fftn", (512, 512)), ("rfftn", (4096,)), ("irfftn", (2049,))]:
        for kind, size in [("cf32", 8), ("cf64", 16)]:
            shape = ((32 << 20) // size // math.prod(lengths), *lengths)
            x: Any = (rng.normal(size=shape) + 1j * rng.normal(size=shape)).astype(f"c{size}")
            x, axes = x.real.copy() if name == "rfftn" else x, tuple(range(1, x.ndim))
            ours = median_ms(partial(getattr(argand.fft, name), x, axes=axes))
            scipys = median_ms(partial(getattr(scipy.fft, name), x, axes=axes, workers=-1))
            mkls = torch and median_ms(partial(getattr(torch.fft, name), torch.from_numpy(x), dim=axes))
            yield [name[:-1], kind, "×".join(map(str, lengths)), ours, scipys, mkls, scipys / ours]


if __name__ == "__main__":
    json.dump(list({"jobs": jobs, "plain": plain, "cpu": on_the_cpu}[sys.argv[1]]()), sys.stdout)
