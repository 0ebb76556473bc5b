"""Times the programs of `src/programs.rs` in PyTorch, and prints milliseconds as JSON."""

import json
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from jobs import milliseconds


def sinkhorn(x: Any, rounds: int) -> Any:
    for _ in range(rounds):
        x = x / x.sum(1, keepdim=True)
        x /= x.sum(0)
    return x


def normalised(x: Any) -> Any:
    return x / torch.linalg.vector_norm(x, dim=1, keepdim=True)


def diffused(u: Any, steps: int) -> Any:
    for _ in range(steps):
        u = u * 0.25 + sum(u.roll(1, axis) + u.roll(-1, axis) for axis in range(u.ndim)) * 0.125
    return u


def filtered(x: Any) -> Any:
    out = torch.zeros_like(x)
    for k in range(16):
        out[:-15].add_(x[k : len(x) - 15 + k], alpha=1 / (1 + k))
    return out


SQUARE = (16_384, 16_384)
PROGRAMS: dict[str, tuple[tuple[int, ...], Callable[[Any], Any]]] = {
    **{f"{k} Sinkhorn rounds": ((2048, 2048), partial(sinkhorn, rounds=k)) for k in (5, 30, 50, 300)},
    "x * tanh(log(row))": (SQUARE, lambda x: x * x[0].log().tanh()),
    "tanh(log(row))[indices]": (SQUARE, lambda x: x[0].log().tanh()[(x * 1000).int()]),
    **{f"rows of {k}, normalised": (((1 << 28) // k, k), normalised) for k in (256, 4096, 16_384)},
    "softmax of rows of 4096": ((1 << 16, 4096), lambda x: x.softmax(1)),
    "6 steps of a 3-point stencil": ((1 << 28,), partial(diffused, steps=6)),
    "4 steps of a 7-point stencil": ((512, 512, 512), partial(diffused, steps=4)),
    "a 16-tap filter by slices": ((1 << 28,), filtered),
    "halves swapped, and one flipped": (SQUARE, lambda x: torch.cat([x[:, 8192:].flip(0), x[:, :8192]], 1)),
    "sums of 8×8 tiles, subtracted": ((2048, 8, 2048, 8), lambda x: x - x.sum((1, 3), keepdim=True)),
}


def main() -> None:
    answer = {
        name: milliseconds(partial(program, torch.randn(shape, device="cuda").abs() + 0.5))
        for name, (shape, program) in PROGRAMS.items()
    }
    json.dump(answer, sys.stdout)


if __name__ == "__main__":
    main()
