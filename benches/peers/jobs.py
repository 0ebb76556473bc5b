"""Times the jobs of src/jobs.rs in CuPy, cupy.fuse, jax.jit and PyTorch, and prints milliseconds as JSON.

Each is written once, as its users would write it, over a module `xp` that is like NumPy.
"""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cupy
import jax
import torch

ALPHA = 0.5 + 0.25j
GIB = 1 << 30
Shape = tuple[int, ...]


def squared(xp: Any, z: Any) -> Any:
    return xp.real(z) * xp.real(z) + xp.imag(z) * xp.imag(z)


def residual(xp: Any, x: Any, r: Any, p: Any, q: Any) -> Any:
    left = r - ALPHA * q
    return x + ALPHA * p, left, xp.sum(squared(xp, left))


def jobs(n: int) -> dict[str, tuple[list[Shape], list[Shape], Callable[..., Any]]]:
    """The shapes of each one's complex operands and then of its real ones, and its formula."""
    flat, coils = (n,), (8, n // 8)
    return {
        "rotate": ([flat] * 2, [flat], lambda xp, x, h, phi: ALPHA * x * xp.conj(h) * xp.exp(1j * phi)),
        "split_step": ([flat], [flat], lambda xp, psi, v: psi * xp.exp(-0.01j * (v + 0.3 * squared(xp, psi)))),
        "shrink": ([flat], [], lambda xp, x: xp.where(xp.abs(x) > 0.5, x * (1 - 0.5 / xp.abs(x)), 0)),
        "decibels": ([flat], [], lambda xp, x: 10 * xp.log10(squared(xp, x) + 1e-20)),
        "chain": ([flat] * 2, [], lambda xp, x, y: xp.tanh(x) * xp.exp(y) + xp.sqrt(x)),
        "distance": ([flat] * 2, [], lambda xp, x, y: xp.sum(squared(xp, x - y))),
        "residual": ([flat] * 4, [], residual),
        "coils": ([coils] * 2, [], lambda xp, s, x: xp.sum(xp.conj(s) * x, axis=0)),
        "rss": ([coils], [], lambda xp, x: xp.sqrt(xp.sum(squared(xp, x), axis=0))),
        "polarisations": ([(4,), (n // 4, 4)], [], lambda xp, w, x: xp.sum(w * x, axis=1)),
        "spectrum": ([(n // 1024, 1024)], [], lambda xp, x: xp.sum(squared(xp, x), axis=0) * (1024 / n)),
        "direct_transform": (
            [(1, 65536)],
            [(8192, 1), (1, 65536)],
            lambda xp, v, k, x: xp.sum(v * xp.exp(1j * k * x), axis=1),
        ),
    }


def milliseconds(call: Callable[[], Any]) -> float | None:
    """The median of three batches after one to warm up. A batch is long enough to hide its last wait."""

    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            result = call()
        jax.block_until_ready(result)
        torch.cuda.synchronize()
        return (time.perf_counter() - start) * 1e3 / calls

    try:
        batch(1)
        calls = max(1, round(15 / batch(1)))
        return statistics.median(batch(calls) for _ in range(3))
    except (NotImplementedError, TypeError, ValueError, cupy.cuda.compiler.CompileException) as error:
        print(repr(error)[:200], file=sys.stderr)
        return None
    finally:
        cupy.get_default_memory_pool().free_all_blocks()
        torch.cuda.empty_cache()


def race(name: str, formula: Callable[..., Any], tensors: list[Any]) -> dict[str, float | None]:
    for_cupy, for_jax = [cupy.from_dlpack(x) for x in tensors], [jax.numpy.from_dlpack(x) for x in tensors]
    fused = cupy.fuse(kernel_name=name)(lambda *operands: formula(cupy, *operands))
    return {
        "CuPy": milliseconds(partial(formula, cupy, *for_cupy)),
        "cupy.fuse": milliseconds(partial(fused, *for_cupy)),
        "jax.jit": milliseconds(partial(jax.jit(partial(formula, jax.numpy)), *for_jax)),
        "PyTorch": milliseconds(partial(formula, torch, *tensors)),
    }


def main() -> None:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax.config.update("jax_enable_x64", True)
    answer: dict[str, Any] = {"versions": f"CuPy {cupy.__version__}, JAX {jax.__version__}, PyTorch {torch.__version__}"}
    for kind, pair, part in [("cf32", torch.complex64, torch.float32), ("cf64", torch.complex128, torch.float64)]:
        answer[kind] = {}
        for name, (complexes, reals, formula) in jobs(GIB // pair.itemsize).items():
            shapes = [(shape, pair) for shape in complexes] + [(shape, part) for shape in reals]
            answer[kind][name] = race(name, formula, [torch.randn(shape, dtype=dtype, device="cuda") for shape, dtype in shapes])
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
