"""A Numba kernel calls one of argand's device functions.

It needs numba-cuda, and has run with numba-cuda 0.30.4, Numba 0.68 and NumPy 2.5.
"""

from pathlib import Path

import numpy as np

# That numba-cuda does not import without this old name, which NumPy 2.5 lacks.
vars(np).setdefault("row_stack", np.vstack)

from numba import cuda
from numba.cuda.cudadrv.devicearray import DeviceNDArray

PTX = Path(__file__).resolve().parents[2] / "ptx"

# Numba's own calling convention returns a status, and puts the result behind a pointer.
ADAPTER = (
    (PTX / "argand.h").read_text()
    + """
extern "C" __device__ int exp_for_numba(float *result, float re, float im) {
    float2 value = argand_exp_cf32(make_float2(re, im));
    result[0] = value.x;
    result[1] = value.y;
    return 0;
}
"""
)

exp = cuda.declare_device(
    "exp_for_numba",
    "complex64(float32, float32)",
    link=[cuda.CUSource(ADAPTER), str(PTX / "device_functions.ptx")],
)


@cuda.jit
def exponentials(x: DeviceNDArray, out: DeviceNDArray) -> None:
    k = cuda.grid(1)
    if k < x.size:
        out[k] = exp(x[k].real, x[k].imag)


def main() -> None:
    x = np.random.default_rng(1).uniform(-4, 4, 200_000).astype(np.float32).view(np.complex64)
    out = cuda.device_array_like(x)
    exponentials[x.size // 256 + 1, 256](cuda.to_device(x), out)
    np.testing.assert_allclose(out.copy_to_host(), np.exp(x.astype(np.complex128)), rtol=2.4e-7)
    print("Numba called argand_exp_cf32, and it agrees with NumPy")


if __name__ == "__main__":
    main()
