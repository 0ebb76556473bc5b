"""Times filters, scans and scatters of 2^25 cf32 elements beside their peers, and prints rows as JSON."""

import json
import math
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import argand
import cupy
import cupyx.scipy.ndimage
import torch
from jobs import milliseconds
from replays import replayed

N = 1 << 25
Call = Callable[[], Any]
#: A job's name, argand's call, and each peer's by its name. The first of those gives the right result.
Job = tuple[str, Call, Mapping[str, Call]]

BY_HAND = cupy.RawModule(code=Path(__file__).with_suffix(".cu").read_text())


def noise(*shape: int, dtype: Any = torch.complex64) -> Any:
    return torch.randn(shape, dtype=dtype, device="cuda")


def filters() -> Iterator[Job]:
    x, taps = noise(N), noise(64, dtype=torch.float32)

    def fir() -> Any:
        y = torch.empty_like(x[63:])
        BY_HAND.get_function("fir")(
            (N // 2304 + 1,), (256,), (x.data_ptr(), taps.data_ptr(), y.data_ptr(), N)
        )
        return y

    yield "a FIR of 64 taps", partial(argand.correlate, x, taps), {"by hand": fir}
    frames = x.view(-1, 1024)
    for count in (8, 16):
        bank = noise(count, 1024, dtype=torch.float32)

        def summed(bank: Any = bank) -> Any:
            return sum(frames[j : len(frames) - len(bank) + 1 + j] * row for j, row in enumerate(bank))

        yield (
            f"a polyphase front end of {count} taps",
            partial(argand.correlate, frames, bank, axis=0),
            {"PyTorch": summed},
        )
    image, window = x.view(-1, 4096), noise(9, 9, dtype=torch.float32)

    def conv2d() -> Any:
        parts = torch.view_as_real(image).permute(2, 0, 1)[:, None]
        return torch.nn.functional.conv2d(parts, window[None, None])

    peers = {
        "CuPy": lambda: cupyx.scipy.ndimage.correlate(*map(cupy.from_dlpack, (image, window)))[4:-4, 4:-4],
        "PyTorch": conv2d,
    }
    yield "a 9×9 window", partial(argand.correlate, image, window, axis=(0, 1)), peers


def unwrapped(phases: Any) -> Any:
    steps = phases - torch.nn.functional.pad(phases[:-1], (1, 0))
    return phases - 2 * math.pi * torch.round(steps * (0.5 / math.pi)).cumsum(0)


def scans() -> Iterator[Job]:
    lengths = [(N,), (N >> 16, 1 << 16), (N >> 12, 4096), (N // 1000, 1000), (N >> 6, 64), (N // 5, 5)]
    for shape, axis in [
        *((own, -1) for own in lengths),
        *((own, 0) for own in lengths[1:]),
        ((N >> 8, 16, 16), 1),
    ]:
        x = noise(*shape)
        peers = {"CuPy": partial(cupy.cumsum, cupy.from_dlpack(x), axis)}
        peers |= {"PyTorch": partial(torch.cumsum, x, axis)} if axis == -1 or shape[-1] >= 4096 else {}
        yield (
            f"a running sum of {shape} along {axis % len(shape)}",
            partial(argand.cumulative_sum, x, axis=axis),
            peers,
        )
    phases = noise(2 * N, dtype=torch.float32) * 2
    peers = {"PyTorch": partial(unwrapped, phases), "CuPy": partial(cupy.unwrap, cupy.from_dlpack(phases))}
    yield "unwrapping 2^26 phases", partial(argand.fuse(unwrapped, strict=True), phases), peers

    x = noise(N)
    yield "a first-order IIR filter", partial(argand.recurrence, 0.9, x), {}
    poles = torch.sgn(noise(4096)) * 0.99
    yield "4096 complex poles, along rows", partial(argand.recurrence, poles[:, None], x.view(4096, -1)), {}
    yield "4096 complex poles, down columns", partial(argand.recurrence, poles, x.view(-1, 4096), axis=0), {}


def counted(z: Any) -> Any:
    return argand.scatter_add(1, (32 * (z.real**2 + z.imag**2)).clamp(max=255).int(), 256)


def scatters() -> Iterator[Job]:
    x = noise(N)

    def histogram() -> Any:
        counts = torch.zeros(256, dtype=torch.int32, device="cuda")
        BY_HAND.get_function("histogram")((1056,), (256,), (x.data_ptr(), counts.data_ptr(), N))
        return counts

    yield "a histogram of 256 bins", partial(argand.fuse(counted, strict=True), x), {"by hand": histogram}
    side, rows = 2048, torch.arange(128, device="cuda")
    corners = torch.randint(side - 128, (N >> 14, 2, 1, 1), device="cuda")
    patches = ((corners[:, 0] + rows[:, None]) * side + corners[:, 1] + rows).flatten()
    places = {
        f"{bins} bins at random": (torch.randint(bins, (N,), device="cuda"), bins)
        for bins in (1 << 16, 1 << 20, side**2)
    }
    for name, (at, bins) in (places | {"patches of 128² in 2048²": (patches, side**2)}).items():

        def added(is_deterministic: bool, at: Any = at, bins: int = bins) -> Any:
            torch.use_deterministic_algorithms(is_deterministic)
            sums = x.new_zeros(bins).index_add_(0, at, x)
            torch.use_deterministic_algorithms(False)
            return sums

        peers = {"index_add_": partial(added, False), "deterministic": partial(added, True)}
        yield f"a scatter to {name}", partial(argand.scatter_add, x, at, bins), peers


def rows() -> Iterator[list[Any]]:
    x, y = noise(N), noise(N)
    copy = milliseconds(partial(y.copy_, x)) or math.nan
    for jobs in (filters, scans, scatters):
        for name, ours, peers in jobs():
            for peer in [*peers.values()][:1]:
                found, right = (torch.from_dlpack(call()).to(torch.complex64) for call in (ours, peer))
                assert torch.dist(found, right) < 1e-3 * torch.linalg.norm(right), name
            own, theirs = (
                # The shortest jobs take less time than Python does to launch them.
                milliseconds(replayed(ours)) or math.nan,
                {key: milliseconds(call) for key, call in peers.items()},
            )
            beside = ", ".join(f"{key} {1e3 * time:.0f}" for key, time in theirs.items() if time)
            yield [name, 1e3 * own, copy / own, beside]


if __name__ == "__main__":
    json.dump(list(rows()), sys.stdout)
