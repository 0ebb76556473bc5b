"""Trains the phases of a hologram in PyTorch, so that its far field shows a ring. `hologram.pgm` draws both.

It runs on the GPU if there is one.
"""

from pathlib import Path

import argand
import torch

SIDE = 256


@argand.fuse(strict=True)
def far_field(phases: torch.Tensor) -> torch.Tensor:
    """The far field's intensity, whose mean is 1."""
    field = torch.fft.fftshift(torch.fft.fft2(torch.exp(1j * phases), norm="ortho"))
    return torch.abs(field) ** 2


@argand.fuse(strict=True)
def misfit(phases: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
    return torch.mean((far_field(phases) - wanted) ** 2)


def main() -> None:
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(1)
    across = torch.linspace(-1, 1, SIDE)
    ring = torch.exp(-(((torch.hypot(across, across[:, None]) - 0.6) / 0.15) ** 2))
    wanted, phases = ring / ring.mean(), (2 * torch.pi * torch.rand(SIDE, SIDE)).requires_grad_()

    optimizer, first = torch.optim.Adam([phases], lr=0.2), misfit(phases, wanted).item()
    for _ in range(200):
        optimizer.zero_grad()
        misfit(phases, wanted).backward()
        optimizer.step()

    last = misfit(phases, wanted).item()
    panels = torch.cat([phases / (2 * torch.pi) % 1, far_field(phases) / wanted.max()], 1).detach()
    pixels = (255 * panels.clamp(0, 1)).byte().cpu().numpy()
    Path("hologram.pgm").write_bytes(f"P5 {2 * SIDE} {SIDE} 255\n".encode() + pixels.tobytes())
    print(f"Wrote hologram.pgm; the misfit fell from {first:.2f} to {last:.4f}")
    assert last < first / 100


if __name__ == "__main__":
    main()
