"""CuPy loads argand's kernels by the manifest, and runs them on PyTorch's tensors."""

import json
import math
from pathlib import Path

import cupy
import numpy as np
import torch

PTX = Path(__file__).resolve().parents[2] / "ptx"
VALUES = {"u64": np.uint64, "cf32": np.complex64}


def launch(name: str, **arguments: complex | torch.Tensor) -> None:
    """Runs a packed kernel. Its arguments go by name, and tensors must be contiguous."""
    manifest = json.loads((PTX / "manifest.json").read_text())
    kernel = next(kernel for kernel in manifest["kernels"] if kernel["name"] == name)
    arguments["scratch"] = torch.zeros(kernel["scratch_bytes"], dtype=torch.uint8, device="cuda")
    values = []
    for parameter in kernel["parameters"]:
        value = arguments[parameter["name"]]
        if isinstance(value, torch.Tensor):
            values.append(np.uint64(value.data_ptr()))
        else:
            values.append(VALUES[parameter["type"]](value))
    blocks = min(math.ceil(values[0] / kernel["rows_per_block"]), kernel["max_blocks"])
    function = cupy.RawModule(path=str(PTX / kernel["module"])).get_function(name)
    function((max(blocks, 1), 1, 1), tuple(kernel["block"]), tuple(values))


def main() -> None:
    x = torch.randn(100_003, dtype=torch.complex64, device="cuda")
    y, total = torch.empty_like(x), torch.empty(1, dtype=torch.complex64, device="cuda")
    exact = x.cpu().numpy().astype(np.complex128)

    launch("argand_tanh_cf32", n=len(x), x=x, out=y)
    np.testing.assert_allclose(y.cpu().numpy(), np.tanh(exact), rtol=2.4e-7)
    launch("argand_scale_cf32", n=len(x), alpha=2j, x=x, out=y)
    launch("argand_dotc_cf32", n=len(x), x=x, y=y, result=total)
    np.testing.assert_allclose(total.item(), np.vdot(exact, 2j * exact), rtol=1e-7)
    print("tanh, scale and dotc on PyTorch's tensors agree with NumPy")


if __name__ == "__main__":
    main()
