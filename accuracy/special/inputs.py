"""Arguments that are aimed at the seams between methods, the zeros, the axes and the extremes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: The moduli at which a method changes, in either precision.
RADII = [0.5, 0.866, 1, 2, 4, 8, 9.5, 20, 2.0**10, 2.0**14, 2.0**24, 2.0**28, 2.0**32, 2.0**53, 2.0**61]
#: Likewise for a part, and then some zeros and the edges of overflow.
PARTS = [0.5, 3, 4, 4.57, 6.2832, 8, 9.01, 19.06, 1, 2, 1.46163, 0.50408, 0.89358, 2.19714, 2.40483, 3.83171]
PARTS += [9.4, 26.64, 35.04, 171.62, 91.9, 713.98]
#: The zeros beside which each function keeps all its digits.
ZEROS = {"ln_gamma": [1, 2], "digamma": [1.4616321449683623, -0.5040830082644554]}
LARGEST_ORDER = 10_000

Array = NDArray[Any]


@dataclass
class Source:
    """Each method gives `count` random numbers. The public ones give orders and arguments."""

    rng: np.random.Generator
    count: int
    info: Any

    def _uniform(self, low: Any, high: Any) -> Array:
        return self.rng.uniform(low, high, self.count)

    def _scattered(self, low: float, high: float) -> Array:
        return 2.0 ** self._uniform(low, high)

    def _among(self, values: Any) -> Array:
        return self.rng.choice(values, self.count)

    def _beside(self, values: Array) -> Array:
        return values * (1 + self._uniform(-1, 1) * self._scattered(-self.info.nmant - 2, -4))

    def _any_size(self) -> Array:
        return self._scattered(self.info.minexp - self.info.nmant, self.info.maxexp - 0.001)

    def _turn(self, right_angles: float = 1) -> Array:
        return np.exp(1j * self._uniform(0, right_angles * np.pi / 2))

    def _mixed(self, *kinds: Array) -> Array:
        return np.choose(self.rng.integers(len(kinds), size=self.count), kinds)

    def _in_any_quadrant(self, z: Array, exchanged: float) -> Array:
        parts = np.stack([z.real, z.imag], axis=1)
        parts = np.where(self.rng.random((self.count, 1)) < exchanged, parts[:, ::-1], parts)
        return np.ascontiguousarray(parts * self.rng.choice([-1, 1], (self.count, 2))).view(complex).ravel()

    def anywhere(self, _: str) -> tuple[Any, Array]:
        uniform, scattered, any_size, turn = self._uniform, self._scattered, self._any_size, self._turn()
        far = scattered(2, self.info.nmant - 3)
        ridge = far * np.pi / 2 / np.log(far)
        for _step in range(40):  # To where |Γ| is neither 0 nor infinite.
            log = np.log(ridge + 1j * far)
            ridge -= ((ridge - 0.5 + 1j * far) * (log - 1)).real / log.real
        z = self._mixed(
            uniform(0, 4) + 1j * uniform(0, 4),
            uniform(0, 30) * turn,
            scattered(-12, 12) * turn,
            self._beside(self._among(RADII)) * turn,
            self._beside(self._among(PARTS)) + 1j * uniform(0, 10),
            self._beside(self._among(PARTS)) + 1j * scattered(-60, 0),
            self._beside(self._among(np.arange(1, 200))) + 1j * any_size(),
            self._beside(self._among(np.arange(1, 60) / 8)) + 1j * scattered(-30, 0),
            uniform(0, 30) + 1j * scattered(-60, 0),
            uniform(0, 30) + 0j,
            any_size() + 0j,
            any_size() + 1j * any_size(),
            any_size() + 1j * uniform(0, 100),
            far + 1j * np.sqrt(far * far + uniform(-16, 80)),
            ridge + 1j * far,
        )
        return 0, self._in_any_quadrant(z, 0.5)

    def real(self, name: str) -> tuple[Any, Array]:
        x = self._mixed(
            self._uniform(0, 4),
            self._uniform(0, 30),
            self._scattered(-12, 20),
            self._beside(self._among(PARTS + RADII)),
            self._beside(self._among(np.arange(1, 200))),
            self._any_size(),
        )
        return 0, x * self._among([1] if name.startswith(("bessel_y", "bessel_k")) else [-1, 1]) + 0j

    def beside_an_axis(self, _: str) -> tuple[Any, Array]:
        along = self._mixed(self._uniform(0, 4), self._uniform(0, 30), self._scattered(-8, 10))
        slope = self._mixed(
            self._scattered(-8, -2),
            self._scattered(-30, -2),
            self._scattered(self.info.minexp + self.info.nmant + 12, -2),
        )
        return 0, self._in_any_quadrant(along + 1j * np.minimum(along, 1) * slope, 0.5)

    def beside_a_zero(self, name: str) -> tuple[Any, Array]:
        offset = self._mixed(self._scattered(-self.info.nmant - 2, -1), self._uniform(0, 0.3))
        return 0, self._among(ZEROS[name]) + offset * self._mixed(self._turn(4), self._among([-1, 1]))

    def of_airy(self, _: str) -> tuple[Any, Array]:
        size = self._mixed(self._uniform(0, 4), self._uniform(0, 16), self._scattered(-30, self.info.nmant))
        # The seams lie along the sixths of a turn.
        seam = np.exp(1j * np.pi / 3 * self._beside(self._among(np.arange(-3, 4))))
        return 0, size * self._mixed(self._turn(4), seam, self._among([-1, 1]))

    def of_an_order(self, name: str) -> tuple[Array, Array]:
        uniform, scattered = self._uniform, self._scattered
        # Arb takes long over the largest orders, so they are rare.
        size = np.where(
            uniform(0, 1) < 0.98,
            self._mixed(uniform(0, 3), uniform(0, 20), uniform(0, 70), scattered(4, 10)),
            scattered(10, 13.28),
        )
        halves = np.round(2 * size) / 2
        order = self._mixed(
            size,
            size,
            np.floor(size / 16),
            np.round(size),
            halves,
            self._beside(halves) + (halves == 0) * scattered(-80, 0),
        )
        order = np.minimum(np.round(size) if name.startswith("spherical") else order, LARGEST_ORDER)
        # The turning point's zone grows as the cube root.
        offset = np.cbrt(order + 8) * self._mixed(uniform(0, 14), uniform(0, 3))
        z = self._mixed(
            order + offset * self._turn(4),
            order + offset * self._turn(4),
            order + offset * self._among([-1, 1]) + 1j * scattered(-30, 0) * self._among([0, 1]),
            uniform(0, 3) * (order + 1) * self._turn(),
            uniform(0, 3.2) * self._turn(),
            uniform(0, 9) * self._turn(),
            uniform(0, 32) * self._turn(),
            uniform(0, 32) + 0j,
            scattered(-12, 24) * self._turn(),
            self._any_size() * self._mixed(self._turn(), self._among([1, 1j])),
            self._any_size() + 1j * uniform(0, 100),
        )
        is_modified = name.removesuffix("_scaled")[-2:] in ("_i", "_k")
        return order * self._among([1, 1, -1]), self._in_any_quadrant(z, 0.9 if is_modified else 0.1)
