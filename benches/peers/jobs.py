"""Times the jobs in CuPy, cupy.fuse, jax.jit and PyTorch, and prints milliseconds as JSON."""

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
from job_formulas import GIB, Shape, jobs

KINDS = [("cf32", torch.complex64, torch.float32), ("cf64", torch.complex128, torch.float64)]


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


def operands(shapes: list[Shape], dtype: Any) -> list[Any]:
    return [torch.randn(shape, dtype=dtype, device="cuda") for shape in shapes]


def prepare() -> None:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax.config.update("jax_enable_x64", True)


def main() -> None:
    prepare()
    answer: dict[str, Any] = {
        "versions": f"CuPy {cupy.__version__}, JAX {jax.__version__}, PyTorch {torch.__version__}"
    }
    for kind, pair, part in KINDS:
        answer[kind] = {}
        for name, (complexes, reals, formula) in jobs(GIB // pair.itemsize).items():
            answer[kind][name] = race(name, formula, operands(complexes, pair) + operands(reals, part))
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
