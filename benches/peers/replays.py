"""Leaves the host's time out of a measurement."""

from collections.abc import Callable
from typing import Any

import torch


def replayed(call: Callable[[], Any], times: int = 1) -> Callable[[], Any]:
    """The replay of a CUDA graph that makes a call this many times."""
    call()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(times):
            call()
    return graph.replay
