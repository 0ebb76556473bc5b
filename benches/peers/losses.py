"""Times losses with their gradients beside their peers, and prints rows as JSON.

argand fuses each on PyTorch's tensors, and its gradients are checked against PyTorch's.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

import argand
import jax
import torch
from jobs import milliseconds
from spectral_jobs import Job, intensity, long_convolution, multislice, sense


def fit(xp: Any, amplitudes: Any, phases: Any, seen: Any) -> Any:
    return intensity(amplitudes * xp.exp(1j * phases) - seen).sum()


def mod_relu(xp: Any, z: Any, bias: Any) -> Any:
    size = abs(z)
    return intensity(xp.where(size + bias > 0, (size + bias) * z / size, 0)).sum()


def gains(xp: Any, first: Any, second: Any, model: Any, seen: Any) -> Any:
    return intensity(first * model * xp.conj(second) - seen).sum()


def cauchy(xp: Any, residues: Any, poles: Any, nodes: Any) -> Any:
    return intensity((residues / (nodes - poles)).sum(-1)).sum()


def hologram(xp: Any, phases: Any, transfers: Any, wanted: Any) -> Any:
    fields = xp.fft.ifft2(xp.fft.fft2(xp.exp(1j * phases)) * transfers)
    return ((intensity(fields) - wanted) ** 2).sum()


def ptychography(xp: Any, probe: Any, slices: Any, transfer: Any, seen: Any) -> Any:
    return ((multislice(xp, probe, slices, transfer) - seen) ** 2).sum()


def unrolled_sense(xp: Any, images: Any, coils: Any, sampled: Any) -> Any:
    return intensity(sense(xp, images, coils, sampled) - images[:, 0]).sum()


def state_space(xp: Any, signals: Any, kernels: Any) -> Any:
    return (long_convolution(xp, signals, kernels) ** 2).sum()


#: Each with how many of its first operands want a gradient.
LOSSES = [
    (Job(fit, [("r", 1 << 26), ("r", 1 << 26), ("c", 1 << 26)]), 2),
    (Job(mod_relu, [("c", 65536, 1024), ("r", 1024)]), 2),
    (Job(gains, [("c", 128, 1, 1), ("c", 1, 128, 1), *[("c", 128, 128, 4096)] * 2]), 2),
    (Job(cauchy, [("c", 256, 1, 64), ("c", 256, 1, 64), ("c", 4096, 1)]), 2),
    (Job(hologram, [("r", 2048, 2048), ("c", 8, 2048, 2048), ("r", 8, 2048, 2048)]), 1),
    (Job(ptychography, [("c", 256, 256), ("r", 4, 256, 256, 256), ("c", 256, 256), ("r", 256, 256, 256)]), 2),
    (Job(unrolled_sense, [("c", 32, 1, 320, 320), ("c", 32, 16, 320, 320), ("r", 320)]), 2),
    (Job(state_space, [("r", 32, 512, 4096), ("r", 512, 4096)]), 2),
]


def gradients(loss: Callable[..., Any], tensors: list[Any], count: int) -> Any:
    return torch.autograd.grad(loss(torch, *tensors), tensors[:count])


def peak_bytes(call: Callable[[], Any]) -> int:
    """Beyond the operands'."""
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    call()
    return int(torch.cuda.max_memory_allocated() - before)


def compiled_milliseconds(loss: Callable[..., Any], tensors: list[Any], count: int) -> float | None:
    try:
        return milliseconds(partial(gradients, torch.compile(loss), tensors, count))
    except (RuntimeError, AssertionError) as error:
        print(f"torch.compile fails on {loss.__name__}: {error!r:.200}", file=sys.stderr)
        return None


def rows() -> Iterator[list[Any]]:
    types = {"c": torch.complex64, "r": torch.float32}
    for (loss, operands), count in LOSSES:
        tensors = [torch.randn(shape, dtype=types[kind], device="cuda") for kind, *shape in operands]
        jitted = jax.jit(jax.value_and_grad(partial(loss, jax.numpy), tuple(range(count))))
        in_jax = milliseconds(partial(jitted, *map(jax.numpy.from_dlpack, tensors)))
        for tensor in tensors[:count]:
            tensor.requires_grad_()
        plain, fused = (
            partial(gradients, own, tensors, count) for own in (loss, argand.fuse(loss, strict=True))
        )
        for found, right in zip(fused(), plain()):
            assert torch.dist(found, right) < 1e-2 * torch.linalg.norm(right), loss.__name__
        ours, memory = milliseconds(fused), peak_bytes(fused) / peak_bytes(plain)
        peers = [in_jax, milliseconds(plain), compiled_milliseconds(loss, tensors, count)]
        assert ours and in_jax
        yield [loss.__name__, ours, *peers, min(filter(None, peers)) / ours, in_jax / ours, memory]


if __name__ == "__main__":
    json.dump(list(rows()), sys.stdout)
