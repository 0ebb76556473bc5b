"""Arguments that are aimed at the seams between methods, the zeros, the axes and the extremes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

#: The moduli at which a method changes, in either precision.
RADII = [0.5, 1, 2, 4, 8, 9.5, 20, 2.0**10, 2.0**14, 2.0**24, 2.0**28, 2.0**32, 2.0**53, 2.0**61]
#: Likewise for a part, and then some zeros and the edges of overflow.
PARTS = [0.5, 4.57, 6.2832, 8, 9.01, 19.06, 1, 2, 1.46163, 0.50408, 0.89358, 2.19714, 2.40483, 3.83171]
PARTS += [9.4, 26.64, 35.04, 171.62, 91.9, 713.98]


def aimed(rng: np.random.Generator, count: int, dtype: Any) -> NDArray[Any]:
    info = np.finfo(dtype)

    def uniform(low: float, high: float) -> NDArray[Any]:
        return rng.uniform(low, high, count)

    def scattered(low: float, high: float) -> NDArray[Any]:
        return 2.0 ** uniform(low, high)

    def beside(values: Any) -> NDArray[Any]:
        return rng.choice(values, count) * (1 + uniform(-1, 1) * scattered(-info.nmant - 2, -4))

    def any_size() -> NDArray[Any]:
        return scattered(info.minexp - info.nmant, info.maxexp - 0.001)

    turn, far = np.exp(1j * uniform(0, np.pi / 2)), scattered(2, info.nmant - 3)
    ridge = far * np.pi / 2 / np.log(far)
    for _ in range(40):  # To where |Γ| is neither 0 nor infinite.
        log = np.log(ridge + 1j * far)
        ridge -= ((ridge - 0.5 + 1j * far) * (log - 1)).real / log.real
    kinds = [
        uniform(0, 4) + 1j * uniform(0, 4),
        uniform(0, 30) * turn,
        scattered(-12, 12) * turn,
        beside(RADII) * turn,
        beside(PARTS) + 1j * uniform(0, 10),
        beside(PARTS) + 1j * scattered(-60, 0),
        beside(np.arange(1, 200)) + 1j * any_size(),
        beside(np.arange(1, 60) / 8) + 1j * scattered(-30, 0),
        uniform(0, 30) + 1j * scattered(-60, 0),
        uniform(0, 30) + 0j,
        any_size() + 0j,
        any_size() + 1j * any_size(),
        any_size() + 1j * uniform(0, 100),
        far + 1j * np.sqrt(far * far + uniform(-16, 80)),
        ridge + 1j * far,
    ]
    z = np.choose(rng.integers(len(kinds), size=count), kinds)
    parts = np.stack([z.real, z.imag], axis=1)
    parts = np.where(rng.random((count, 1)) < 0.5, parts, parts[:, ::-1]) * rng.choice([-1, 1], (count, 2))
    return np.ascontiguousarray(parts, info.dtype).view(dtype).ravel()
