"""CuPy loads argand's kernels by the manifest, and runs them on PyTorch's tensors."""

import json
import math
from pathlib import Path

import cupy
import numpy as np
import torch

PTX = Path(__file__).resolve().parents[2] / "ptx"
VALUES = {"cf32": np.complex64, "cf64": np.complex128, "f32": np.float32, "f64": np.float64}
DTYPES = {
    "cf32": torch.complex64,
    "cf64": torch.complex128,
    "f32": torch.float32,
    "f64": torch.float64,
}


def as_stored(tensor: torch.Tensor, parameter: dict[str, str], length: int) -> torch.Tensor:
    """The tensor, or for an input a copy, whose memory holds its values in their order.

    An address shows neither strides nor PyTorch's lazy conjugation and negation.
    """
    name, dtype = parameter["name"], DTYPES[parameter["type"]]
    if (tensor.dtype, tensor.numel()) != (dtype, length):
        found = f"{tensor.numel()} of {tensor.dtype}"
        raise ValueError(f"{name} must be {length} of {dtype}, but is {found}")
    if tensor.device != torch.device("cuda", torch.cuda.current_device()):
        raise ValueError(f"{name} is on {tensor.device}, not on the current GPU")
    stored = tensor.resolve_conj().resolve_neg().contiguous()
    if parameter["as"] == "output" and stored is not tensor:
        raise ValueError(f"{name} must be contiguous, and not lazily conjugated or negated")
    return stored


def launch(name: str, n: int, **arguments: complex | torch.Tensor) -> None:
    """Runs a contiguous kernel on PyTorch's current stream. Its arguments go by name."""
    manifest = json.loads((PTX / "manifest.json").read_text())
    kernel = next(kernel for kernel in manifest["kernels"] if kernel["name"] == name)
    tensors: list[torch.Tensor] = []  # Keeps copies and scratch until the launch is queued.
    values: list[object] = [np.uint64(n)]
    for parameter in kernel["parameters"][1:]:
        if parameter["as"] == "value":
            values.append(VALUES[parameter["type"]](arguments[parameter["name"]]))
            continue
        if parameter["as"] == "scratch":
            tensors.append(torch.zeros(kernel["scratch_bytes"], dtype=torch.uint8, device="cuda"))
        else:
            is_total = parameter["as"] == "output" and kernel["scratch_bytes"] > 0
            tensors.append(as_stored(arguments[parameter["name"]], parameter, 1 if is_total else n))
        values.append(np.uint64(tensors[-1].data_ptr()))
    blocks = max(min(math.ceil(n / kernel["rows_per_block"]), kernel["max_blocks"]), 1)
    with cupy.cuda.Device(torch.cuda.current_device()):
        function = cupy.RawModule(path=str(PTX / kernel["module"])).get_function(name)
        stream = cupy.cuda.Stream.from_external(torch.cuda.current_stream())
        function((blocks, 1, 1), tuple(kernel["block"]), tuple(values), stream=stream)


def main() -> None:
    x = torch.randn(317, 317, dtype=torch.complex64, device="cuda")
    y, total = torch.empty_like(x), torch.empty(1, dtype=torch.complex64, device="cuda")
    n, exact = x.numel(), x.cpu().numpy().astype(np.complex128)

    for tensor, same in [(x, exact), (x.conj(), exact.conj()), (x.T, exact.T)]:
        launch("argand_tanh_cf32", n, x=tensor, out=y)
        np.testing.assert_allclose(y.cpu().numpy(), np.tanh(same), rtol=2.4e-7)
    for unfit in [y.conj(), y.T, y[1:], y.to(torch.complex128), y.cpu()]:
        np.testing.assert_raises(ValueError, launch, "argand_tanh_cf32", n, x=x, out=unfit)
    with torch.cuda.stream(torch.cuda.Stream()):
        launch("argand_scale_cf32", n, alpha=2j, x=x, out=y)
        launch("argand_dotc_cf32", n, x=x, y=y, result=total)
        np.testing.assert_allclose(total.item(), np.vdot(exact, 2j * exact), rtol=1e-7)
    print("tanh, scale and dotc on PyTorch's tensors agree with NumPy")


if __name__ == "__main__":
    main()
