"""Ordinary calls, on ordinary shapes and types. Each is one function of NumPy's or PyTorch's arrays."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Any, NamedTuple

#: An operand's type, and then its shape. Indices are int64s below 1000, and "nan" is a float32 that is all NaN.
Operand = tuple[Any, ...]
Function = Callable[..., Any]


class Case(NamedTuple):
    name: str
    #: Of the library's module, and then the operands.
    function: Function
    operands: list[Operand]


ELEMENTWISE: dict[str, Function] = {
    "tanh": lambda xp, x: xp.tanh(x),
    "exp": lambda xp, x: xp.exp(x),
    "x * x + 1": lambda xp, x: x * x + 1,
}
WHOLE_REDUCTIONS: dict[str, Function] = {
    "sum": lambda xp, x: x.sum(),
    "max": lambda xp, x: x.max(),
    "argmax": lambda xp, x: x.argmax(),
    "any": lambda xp, x: (x > 200).any(),
}


def along(name: str, axes: tuple[int, ...]) -> Function:
    return lambda xp, x: getattr(xp, name)(x, axes if axes[1:] else axes[0])


def sizes(largest: int) -> Iterator[Case]:
    for exponent in range(3, largest + 1):
        for name, function in [("tanh", ELEMENTWISE["tanh"]), ("sum", WHOLE_REDUCTIONS["sum"])]:
            yield Case(f"{name} of 10^{exponent} float32", function, [("float32", 10**exponent)])


def types(n: int, floats: list[str]) -> Iterator[Case]:
    for dtype in [*floats, "uint8", "int32", "int64"]:
        for name, function in (ELEMENTWISE | WHOLE_REDUCTIONS).items():
            if "float" in dtype or name not in ("tanh", "exp"):
                yield Case(f"{name} of {dtype}", function, [(dtype, n)])
    for dtype in [*floats, "complex64"]:
        yield Case(f"norm of {dtype}", lambda xp, x: xp.linalg.norm(x), [(dtype, n)])
    yield Case("sum of NaNs", WHOLE_REDUCTIONS["sum"], [("nan", n)])
    yield Case("any of bool", lambda xp, x: x.any(), [("bool", n)])
    yield Case("int32 // 7", lambda xp, x: x // 7, [("int32", n)])
    yield Case("float64 ** 1.7", lambda xp, x: abs(x) ** 1.7, [("float64", n)])


def axes(shape: tuple[int, ...], n: int) -> Iterator[Case]:
    for count in range(1, len(shape)):
        for over in combinations(range(len(shape)), count):
            for name in ["sum", "amax", *(["argmax"] if count == 1 else [])]:
                yield Case(f"{name} of {shape} over {over}", along(name, over), [("float32", *shape)])
    for length in (3, 33, 1000, 5001):
        for axis, lines in enumerate(["columns of rows", "rows"]):
            for name in ("sum", "amax"):
                operand = ("float32", n // length, length)
                yield Case(f"{name} of {lines} of {length}", along(name, (axis,)), [operand])


def layouts(side: int, bias_type: str, images: tuple[int, ...]) -> Iterator[Case]:
    functions: dict[str, Function] = {
        "x + x.T": lambda xp, x: x + x.T,
        "x.T * 2": lambda xp, x: x.T * 2,
        "every second column": lambda xp, x: x[:, ::2] * 2,
        "without the edges": lambda xp, x: x[1:-1, 1:-1] * 2,
        "plus a row": lambda xp, x: x + x[0],
        "plus a column": lambda xp, x: x + x[:, :1],
        "roll": lambda xp, x: xp.roll(x, 5, 1),
        "roll of rows": lambda xp, x: xp.roll(x, 5, 0),
    }
    for length in (side, side + 1):
        for name, function in functions.items():
            yield Case(f"{name}, {length}²", function, [("float32", length, length)])
    bias = (bias_type, images[1], 1, 1)
    yield Case(f"{bias_type} {images} plus a bias", lambda xp, x, y: x + y, [(bias_type, *images), bias])
    for width in (1, 16, 1000):
        operands = [("float32", 1000, width), ("indices", side**2 // width)]
        yield Case(f"a gather of rows of {width}", lambda xp, x, rows: x[rows], operands)


def on_a_gpu() -> Iterator[Case]:
    images = (256, 512, 7, 7)
    yield from sizes(8)
    yield from types(10**8, ["float16", "bfloat16", "float32", "float64"])
    yield from axes(images, 10**8)
    yield from layouts(8192, "float16", (2048, *images[1:]))
    for length in (128, 4096):
        operand = ("float32", 10**8 // length, length)
        yield Case(f"softmax of rows of {length}", lambda xp, x: xp.softmax(x, 1), [operand])


def on_a_cpu() -> Iterator[Case]:
    """At a size that stays in the cache, where NumPy is at its quickest, and at one that does not."""
    yield from sizes(7)
    for exponent, images, side in [(6, (16, 512, 7, 7), 1024), (7, (256, 512, 7, 7), 4096)]:
        n = 10**exponent
        for case in [*types(n, ["float32", "float64"]), *axes(images, n), *layouts(side, "float32", images)]:
            yield case._replace(name=f"about 10^{exponent}: {case.name}")
