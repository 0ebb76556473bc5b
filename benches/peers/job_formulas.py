"""The jobs of src/jobs.rs. Each is written once, as its users would write it, over a module `xp` that is like NumPy."""

from collections.abc import Callable
from typing import Any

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
    frequencies, samples = (8192, 65536) if n >= 1 << 26 else (n >> 12, 1 << 12)
    return {
        "rotate": ([flat] * 2, [flat], lambda xp, x, h, phi: ALPHA * x * xp.conj(h) * xp.exp(1j * phi)),
        "split_step": (
            [flat],
            [flat],
            lambda xp, psi, v: psi * xp.exp(-0.01j * (v + 0.3 * squared(xp, psi))),
        ),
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
            [(1, samples)],
            [(frequencies, 1), (1, samples)],
            lambda xp, v, k, x: xp.sum(v * xp.exp(1j * k * x), axis=1),
        ),
    }
