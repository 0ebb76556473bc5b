"""A soliton keeps its shape under the nonlinear Schrödinger equation. NumPy's code, with one line added.

It runs on CuPy's arrays if there is a GPU, and else on NumPy's.
"""

import importlib.util
from typing import Any

import argand
import numpy as np


def kick(psi: Any, dt: float) -> Any:
    return psi * np.exp(1j * dt * np.abs(psi) ** 2)


@argand.fuse
def step(psi: Any, k: Any, dt: float) -> Any:
    """One kernel, with both its transforms."""
    spectrum = np.fft.fft(kick(psi, dt / 2)) * np.exp(-0.5j * dt * k**2)
    return kick(np.fft.ifft(spectrum), dt / 2)


def main() -> None:
    has_gpu = importlib.util.find_spec("cupy") and importlib.import_module("cupy").is_available()
    xp = importlib.import_module("cupy") if has_gpu else np
    x, dt = xp.linspace(-30, 30, 1 << 12, endpoint=False), 0.002
    k, psi = 2 * np.pi * xp.fft.fftfreq(x.size, 60 / x.size), 1 / xp.cosh(x) + 0j
    for _ in range(500):
        psi = step(psi, k, dt)
    error = float(argand.peak(psi - np.exp(0.5j) / xp.cosh(x))[1])
    print(f"On {xp.__name__}'s arrays, the soliton is {error:.1e} from the exact one")
    assert error < 1e-5


if __name__ == "__main__":
    main()
