"""NumPy's, CuPy's and PyTorch's names and habits, where they are not the array API standard's."""

import inspect
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, NamedTuple

from . import _axes
from . import _elementwise as each
from ._functions import FUNCTIONS, Function
from ._special import SPECIAL
from ._steps import Operand, as_value, result_type, step
from ._trace import TraceError, Value, current


class Found(NamedTuple):
    values: Any
    indices: Any


def _is_pytorch() -> bool:
    return current().framework.name == "PyTorch"


def _extreme(total: Function, place: Function, pairwise: Function) -> Function:
    def function(x: Operand, /, axis: Any = None, *, keepdims: bool = False) -> Any:
        if axis is None or not _is_pytorch():
            return total(x, axis, keepdims=keepdims)
        if isinstance(axis, Value):
            return pairwise(x, axis)
        return Found(total(x, axis, keepdims=keepdims), place(x, axis, keepdims=keepdims))

    return function


def _scaled(function: Function) -> Function:
    def scaled(x: Operand, y: Operand, /, *, alpha: Operand = None) -> Value:
        return function(x, y if alpha is None else each.multiply(alpha, as_value(y, result_type(x, y))))

    return scaled


def _norm(x: Operand, /, ord: Any = None, axis: Any = None, *, keepdims: bool = False) -> Value:
    if ord is None or isinstance(ord, str) and ord == "fro":
        ord = 2
    elif len(_axes.axes_of(axis, len(as_value(x).axes))) > 1:
        raise TraceError("`norm` of a matrix with an ord cannot be fused; call vector_norm")
    return _axes.vector_norm(x, axis=axis, keepdims=keepdims, ord=ord)


def _dot(row: str) -> Function:
    def dot(x: Value, y: Value, /) -> Value:
        if len(x.axes) != len(y.axes) or row == "dotu" and len(x.axes) != 1:
            raise TraceError("a matrix product cannot be fused; for tall blocks call block_dotc or block_mul")
        for pair in zip(x.axes, y.axes):
            _axes.require_equal_lengths(*pair)
        return _axes.broadcast_dot(row, x, y, None)

    return dot


def _vecdot(x: Operand, y: Operand, /, *, axis: Any = -1) -> Value:
    """PyTorch's broadcasts first."""
    return _axes.broadcast_dot("dotc", x, y, axis)


def _to(x: Operand, /, dtype: Any = None, *, copy: bool = True) -> Value:
    return as_value(x) if dtype is None else each.astype(x, dtype)


def _to_only(dtype: str) -> Function:
    return lambda x, /: each.astype(x, dtype)


def _beside_nan(name: str) -> Function:
    return lambda x, y, /: step(name, result_type(x, y), x, y)


BINARY_OPERATORS: dict[str, Function] = {
    "add": each.add,
    "sub": each.subtract,
    "mul": each.multiply,
    "truediv": each.divide,
    "floordiv": each.floor_divide,
    "mod": each.remainder,
    "pow": each.pow,
    "matmul": _dot("dotu"),
    "and": each.bitwise_and,
    "or": each.bitwise_or,
    "xor": each.bitwise_xor,
    "eq": each.equal,
    "ne": each.not_equal,
    "lt": each.less,
    "le": each.less_equal,
    "gt": each.greater,
    "ge": each.greater_equal,
}
UNARY_OPERATORS: dict[str, Function] = {
    "neg": each.negative,
    "pos": each.positive,
    "abs": each.abs,
    "invert": each.bitwise_invert,
}

SYNONYMS = {
    "abs": "absolute fabs",
    "bitwise_invert": "bitwise_not",
    "clip": "clamp",
    "conj": "conjugate conj_physical",
    "divide": "div true_divide",
    "expand_dims": "unsqueeze",
    "from_polar": "polar",
    "max": "amax",
    "min": "amin",
    "positive": "copy clone",
    "pow": "power",
    "round": "rint around",
    "sign": "sgn",
    "trunc": "fix",
    "vector_norm": "linalg_vector_norm",
    "zeros_like": "empty_like",
    **{f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")},
}

#: PyTorch's methods that are named after a type.
CASTS = {
    "float": "float32",
    "double": "float64",
    "half": "float16",
    "cfloat": "complex64",
    "cdouble": "complex128",
}
CASTS |= {"int": "int32", "long": "int64", "bool": "bool"}

#: They give their argument itself, if it has the type already.
CONVERSIONS = {"to", "type", "asarray", "as_tensor", "contiguous", "resolve_conj", "resolve_neg", "detach"}

#: What SciPy, PyTorch and CuPy put before the name of a special function.
SPECIAL_PREFIXES = ["", "special_", "special_bessel_", "special_modified_bessel_"]
SPECIAL_PREFIXES += ["cupyx_scipy_", "cupyx_scipy_special_"]

VOCABULARY: dict[str, Function] = {
    **BINARY_OPERATORS,
    **UNARY_OPERATORS,
    **FUNCTIONS,
    **{prefix + name: function for name, function in SPECIAL.items() for prefix in SPECIAL_PREFIXES},
    **{other: FUNCTIONS[name] for name, others in SYNONYMS.items() for other in others.split()},
    **{name: _to_only(dtype) for name, dtype in CASTS.items()},
    **dict.fromkeys([*CONVERSIONS, "astype"], _to),
    **dict.fromkeys(["norm", "linalg_norm"], _norm),
    **dict.fromkeys(["sub", "subtract"], _scaled(each.subtract)),
    "add": _scaled(each.add),
    "dot": _dot("dotu"),
    "vdot": _dot("dotc"),
    "fmax": _beside_nan("max"),
    "fmin": _beside_nan("min"),
    "max": _extreme(_axes.max, _axes.argmax, each.maximum),
    "min": _extreme(_axes.min, _axes.argmin, each.minimum),
}

VOCABULARY["linalg_vecdot"] = _vecdot

#: Of one of the caller's arrays, they give a view.
REARRANGING = {
    *("reshape", "view", "ravel", "flatten", "squeeze", "flip", "broadcast_to", "expand"),
    *("transpose", "t", "permute", "permute_dims", "swapaxes", "moveaxis", "movedim"),
}

KEYWORDS = {"dim": "axis", "dims": "axis", "keepdim": "keepdims", "shifts": "shift", "p": "ord"}
KEYWORDS |= {"a_min": "min", "a_max": "max"}


def knows(name: str) -> bool:
    return name.removesuffix("_") in VOCABULARY or name in REARRANGING


def unknown(name: str) -> str:
    return f"`{name}` cannot be fused; call it outside the fused function, and pass its result in"


def may_give_its_argument(name: str, kwargs: dict[str, Any]) -> bool:
    return name in CONVERSIONS or name in CASTS or name == "astype" and not kwargs.get("copy", True)


def gives_a_view(name: str) -> bool:
    return name in ("real", "imag", "expand_dims", "unsqueeze") or name == "conj" and _is_pytorch()


def translated(name: str, args: Any, kwargs: dict[str, Any]) -> tuple[Function, dict[str, Any]]:
    """Argand's function for a call, and the keywords as that spells them."""
    if name not in VOCABULARY:
        raise TraceError(unknown(name))
    function, kwargs = VOCABULARY[name], {KEYWORDS.get(key, key): x for key, x in kwargs.items()}
    signature = inspect.signature(function)
    if _is_pytorch() and "keepdims" in signature.parameters and isinstance(args[-1], bool):
        own = function
        return lambda *args, **kwargs: own(*args[:-1], keepdims=args[-1], **kwargs), kwargs
    try:
        signature.bind(*args, **kwargs)
    except TypeError as error:
        raise TraceError(f"`{name}` cannot be fused with these arguments: {error}") from None
    return function, kwargs


_PATCHING = threading.RLock()


@contextmanager
def cupy_dispatching(cupy: Any, kind: type, handle: Callable[..., Any]) -> Iterator[None]:
    """CuPy has a protocol for its ufuncs only. For a while, its other functions hand on any call that has a `kind`."""

    def dispatching(name: str, function: Function) -> Function:
        @wraps(function)
        def either(*args: Any, **kwargs: Any) -> Any:
            if any(isinstance(x, kind) for x in (*args, *kwargs.values())):
                return handle(name, function, args, kwargs)
            return function(*args, **kwargs)

        return either

    with _PATCHING:
        found = [(module, *item) for module in (cupy, cupy.linalg) for item in vars(module).items()]
        originals = [(module, name, x) for module, name, x in found if knows(name) and inspect.isfunction(x)]
        for module, name, function in originals:
            setattr(module, name, dispatching(name, function))
        try:
            yield
        finally:
            for module, name, function in originals:
                setattr(module, name, function)
