"""CuPy loads one of argand's kernels by the manifest, as any CUDA runtime could. The package does not need this."""

import json
import math
from pathlib import Path

import cupy
import numpy as np

PTX = Path(__file__).resolve().parents[2] / "ptx"


def launch(name: str, n: int, **arguments: np.generic | cupy.ndarray) -> None:
    """Runs a contiguous kernel. An address shows neither type nor strides, so the arrays must be as it expects."""
    manifest = json.loads((PTX / "manifest.json").read_text())
    kernel = next(kernel for kernel in manifest["kernels"] if kernel["name"] == name)
    given = {"n": np.uint64(n), "scratch": cupy.zeros(kernel["scratch_bytes"], np.uint8), **arguments}
    tiles, most = math.ceil(n / kernel["rows_per_block"]), kernel["max_blocks"]
    if "turns" in kernel:
        most = max(math.ceil(tiles / kernel["turns"]) | 63, kernel["min_blocks"])
    blocks = max(min(tiles, most), 1)
    function = cupy.RawModule(path=str(PTX / kernel["module"])).get_function(name)
    function(
        (blocks, 1, 1), tuple(kernel["block"]), tuple(given[own["name"]] for own in kernel["parameters"])
    )


def main() -> None:
    host = np.random.default_rng(1).normal(size=200_002).astype(np.float32).view(np.complex64)
    x, exact = cupy.asarray(host), host.astype(np.complex128)
    y, total = cupy.empty_like(x), cupy.empty(1, np.complex64)
    launch("argand_tanh_cf32", x.size, x=x, out=y)
    np.testing.assert_allclose(y.get(), np.tanh(exact), rtol=2.4e-7)
    launch("argand_scale_cf32", x.size, alpha=np.complex64(2j), x=x, out=y)
    launch("argand_dotc_cf32", x.size, x=x, y=y, result=total)
    np.testing.assert_allclose(total.item(), np.vdot(exact, 2j * exact), rtol=1e-7)
    print("tanh, scale and dotc from the raw PTX agree with NumPy")


if __name__ == "__main__":
    main()
