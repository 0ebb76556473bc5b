"""The types of elements, and the array API standard's rules for mixing them."""

import builtins
from typing import Any, NamedTuple

import numpy as np

BOOL, WHOLE, REAL, COMPLEX = range(4)


class DType(NamedTuple):
    name: str
    family: int
    part_bits: int

    @property
    def size(self) -> int:
        return self.part_bits // (4 if self.family == COMPLEX else 8)

    @property
    def is_unsigned(self) -> bool:
        return self.name.startswith("u")

    @property
    def range(self) -> "builtins.range":
        """The values that an integer type can hold."""
        least = 0 if self.is_unsigned else -(1 << self.part_bits - 1)
        return range(least, least + (1 << self.part_bits))

    @property
    def part(self) -> "DType":
        return DTYPES[f"float{self.part_bits}"] if self.family == COMPLEX else self

    @property
    def complex(self) -> "DType":
        """The narrowest complex type that holds every value of this floating-point type."""
        return DTYPES["complex64" if self.name == "bfloat16" else f"complex{2 * self.part_bits}"]

    @property
    def widened(self) -> "DType":
        """The type that arithmetic is done in: single precision for the half types, and otherwise this type."""
        single = DTYPES["complex64" if self.family == COMPLEX else "float32"]
        return single if self.part_bits == 16 and self.family >= REAL else self


DTYPES = {
    dtype.name: dtype
    for dtype in [
        DType("bool", BOOL, 8),
        *(DType(f"int{bits}", WHOLE, bits) for bits in (8, 16, 32, 64)),
        *(DType(f"uint{bits}", WHOLE, bits) for bits in (8, 16, 32, 64)),
        DType("bfloat16", REAL, 16),
        *(DType(f"float{bits}", REAL, bits) for bits in (16, 32, 64)),
        *(DType(f"complex{2 * bits}", COMPLEX, bits) for bits in (16, 32, 64)),
    ]
}
TRUTH, BYTE = DTYPES["bool"], DTYPES["uint8"]
INT32, INT64, UINT64 = (DTYPES[name] for name in ("int32", "int64", "uint64"))


def named(dtype: Any) -> DType:
    """The type for any library's spelling of it: `np.float32`, `torch.cfloat`, `"c8"`, `complex`."""
    if isinstance(dtype, DType):
        return dtype
    name = str(dtype).removeprefix("torch.")
    if name not in DTYPES and name == str(dtype):
        name = np.dtype(dtype).name
    if name not in DTYPES:
        raise TypeError(f"argand does not support the type {name}")
    return DTYPES[name]


def promoted(a: DType, b: DType, whole_numbers_widen: bool) -> DType:
    """The common type of two. The standard leaves that of an integer and a float to each library.

    With `whole_numbers_widen`, as in NumPy, the float grows to hold the integer: int32 and float32 give
    float64.
    """
    low, high = sorted([a, b], key=lambda dtype: (dtype.family, dtype.part_bits))
    if low == high or low.family == BOOL:
        return high
    if high.family == WHOLE:
        if low.is_unsigned == high.is_unsigned:
            return high
        bits = max(dtype.part_bits * (1 + dtype.is_unsigned) for dtype in (low, high))
        return DTYPES.get(f"int{bits}", DTYPES["float64"])
    if low.family == WHOLE:
        if not whole_numbers_widen:
            return high
        low = DTYPES[f"float{min(2 * low.part_bits, 64)}"]
    if low.part == high.part:
        return high
    part = DTYPES[f"float{max(low.part_bits, high.part_bits, 32)}"]
    return part.complex if high.family == COMPLEX else part
