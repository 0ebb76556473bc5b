"""Times ordinary calls with and without `argand.fuse`, and prints rows as JSON.

usage: sweep.py gpu|cpu [WORD...]     beside PyTorch, or NumPy on one core; only the cases that have a word
"""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import argand
import numpy as np
import sweep_cases
from sweep_cases import Case

Call = Callable[[], Any]

#: The calls in one CUDA graph, so that a short kernel is not timed with the graph's own launch.
CALLS_IN_A_GRAPH = 10


def microseconds(calls: list[Call], wait: Call) -> list[float]:
    """The median of five batches of each call. They take turns, because a shared machine's speed drifts."""

    def batch(call: Call, count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            call()
        wait()
        return (time.perf_counter() - start) * 1e6 / count

    counts = [max(2, round(4000 / min(batch(call, 1) for _ in range(3)))) for call in calls]
    turns = [[batch(call, count) for call, count in zip(calls, counts)] for _ in range(5)]
    return [statistics.median(times) for times in zip(*turns)]


def operand(xp: Any, normal: Callable[[Any], Any], convert: Callable[[Any, Any], Any], own: Any) -> Any:
    kind, x = own[0], normal(own[1:])
    if kind == "nan":
        return x * np.nan
    if kind == "indices":
        return convert(abs(x) * 1e5, xp.int64) % 1000
    # No truth value holds, so that a search for one cannot end early.
    return x > 100 if kind == "bool" else convert(abs(x) * 20 if "int" in kind else x, getattr(xp, kind))


def plain_and_fused(case: Case, xp: Any, operands: list[Any]) -> list[Call]:
    return [partial(own, xp, *operands) for own in (case.function, argand.fuse(case.function, strict=True))]


def check(case: Case, xp: Any, right: Any, found: Any) -> None:
    both_are_nan = xp.isnan(right) & xp.isnan(found)
    size = abs(right * 1.0).max()
    assert (both_are_nan | (abs(found * 1.0 - right * 1.0) <= 1e-2 * size)).all(), case.name


def beside_pytorch(case: Case) -> list[Any]:
    import torch
    from replays import replayed

    normal = partial(torch.randn, device="cuda")
    calls = plain_and_fused(case, torch, [operand(torch, normal, torch.Tensor.to, x) for x in case.operands])
    check(case, torch, *(call() for call in calls))
    theirs, ours, their_graph, our_graph = microseconds(
        [*calls, *(replayed(call, CALLS_IN_A_GRAPH) for call in calls)], torch.cuda.synchronize
    )
    return [case.name, theirs, ours / theirs, their_graph / CALLS_IN_A_GRAPH, our_graph / their_graph]


def beside_numpy(case: Case) -> list[Any]:
    normal = partial(np.random.default_rng(1).standard_normal, dtype=np.float32)
    calls = plain_and_fused(case, np, [operand(np, normal, np.ndarray.astype, x) for x in case.operands])
    check(case, np, *(call() for call in calls))
    theirs, ours = microseconds(calls, lambda: None)
    return [case.name, theirs, ours / theirs]


def main() -> None:
    processor, *words = sys.argv[1:]
    os.environ["RAYON_NUM_THREADS"] = "1"
    cases, timed = (
        (sweep_cases.on_a_gpu(), beside_pytorch)
        if processor == "gpu"
        else (sweep_cases.on_a_cpu(), beside_numpy)
    )
    chosen = [case for case in cases if not words or any(word in case.name for word in words)]
    json.dump([timed(case) for case in chosen], sys.stdout)


if __name__ == "__main__":
    main()
