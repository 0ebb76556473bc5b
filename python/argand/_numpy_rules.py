"""The rules for NumPy's functions, and for CuPy's of the same names."""

import copy
import inspect
import math
import operator
from typing import Any

import numpy as np

from . import _axes, _contractions, _fourier_rules, _indexing, _line_rules, _moves, _rules
from . import _elementwise as each
from ._dtypes import WHOLE
from ._library import Asking, Function, Rule
from ._special import FUSED
from ._stand_ins import attribute, method, scalar_of
from ._steps import Operand, family, own_type
from ._subscripts import assign, assign_by, view_at
from ._values import Number, Unfusable, Value, pinned, refuse_given

#: NumPy's older names, which CuPy has too.
SYNONYMS = {
    "pow": "power",
    "abs": "absolute",
    "conj": "conjugate",
    "round": "rint",
    "bitwise_invert": "invert",
}
SYNONYMS |= {f"bitwise_{side}_shift": f"{side}_shift" for side in ("left", "right")}
SYNONYMS |= {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")}


def _compared(function: Function) -> Function:
    def compared(x: Operand, y: Operand, /) -> Value:
        # Integers compare exactly, even with a Python int that the array's type cannot hold.
        if family(x) == family(y) == WHOLE:
            wide = [z if own_type(z) else each.astype(z, "int64") for z in (x, y)]
            is_held = all(own_type(z) or z.example in own_type(other).range for z, other in [(x, y), (y, x)])  # type: ignore[union-attr]
            return function(x, y) if is_held else function(*wide)
        return function(x, y)

    return compared


def _total(function: Function) -> Function:
    def total(
        a: Value, axis: Any = None, dtype: Any = None, out: None = None, keepdims: Any = False
    ) -> Value:
        return function(_unless(a, out=out), axis, keepdims)

    return total


def _spread(function: Function) -> Function:
    def spread(
        a: Value,
        axis: Any = None,
        dtype: Any = None,
        out: None = None,
        ddof: Any = 0,
        keepdims: Any = False,
        *,
        correction: Any = None,
    ) -> Value:
        return function(
            _unless(a, out=out, dtype=dtype), axis, keepdims, ddof if correction is None else correction
        )

    return spread


def _search(function: Function) -> Function:
    return lambda a, axis=None, out=None, keepdims=False: function(
        _unless(a, out=out), axis, keepdims=keepdims
    )


def _running(function: Function) -> Function:
    return lambda a, axis=None, dtype=None, out=None: function(_unless(a, out=out), axis)


def _cumulative(function: Function) -> Function:
    return lambda x, /, *, axis=None, dtype=None, include_initial=False: function(
        x, axis, include_initial=include_initial
    )


def _returning_its_target(function: Function) -> Function:
    def writing(target: Any, /, *args: Any) -> Any:
        function(target, *args)
        return target

    return writing


def _unless(a: Value, **unsupported: Any) -> Value:
    """Returns `a`, or refuses the call if an unsupported argument is not `None`."""
    refuse_given(**unsupported)
    return a


def _round(a: Value, decimals: Any = 0, out: None = None) -> Value:
    return each.round(_rules.computed(_unless(a, out=out, decimals=pinned(decimals) or None)))


def _clip(
    a: Value, a_min: Any = None, a_max: Any = None, out: None = None, *, min: Any = None, max: Any = None
) -> Value:
    return _rules.clip(_unless(a, out=out), min if a_min is None else a_min, max if a_max is None else a_max)


def _pad(array: Value, pad_width: Any, mode: str = "constant", *, constant_values: Any = 0) -> Value:
    if mode != "constant" or not isinstance(constant_values, Number | int):
        raise Unfusable("argand pads only with one constant")
    widths = np.broadcast_to(pinned(pad_width), (len(array.shape), 2)).tolist()
    return _moves.padded(array, widths, _rules.cast(constant_values, array.dtype))


def _like(number: Operand) -> Function:
    return lambda a, dtype=None, order="K", *, shape=None: _full_like(a, number, shape=shape)


def _full_like(
    a: Value, fill_value: Operand, dtype: Any = None, order: str = "K", *, shape: Any = None
) -> Value:
    lengths = a.shape if shape is None else np.atleast_1d(pinned(shape)).tolist()
    return _rules.filled(lengths, fill_value)


def _reshape(a: Value, /, *shape: Any, order: str = "C", **named: Any) -> Value:
    if order != "C" or set(named) - {"shape", "newshape"} or any(isinstance(own, str) for own in shape):
        raise Unfusable("it is not row-major")
    return _rules.regrouped(a)


def _flatten(a: Value, order: str = "C") -> Value:
    return _moves.flattened(_unless(a, order=None if order == "C" else order))


def _angle(z: Value, deg: Any = False) -> Value:
    return _rules.ELEMENTWISE["angle"](_unless(z, deg=deg or None))


def _times(factor: float) -> Function:
    return lambda x, /: each.multiply(_rules.computed(x), factor)


def _joined(ndim: int) -> Function:
    """The rule for `hstack` or `vstack`, which first give each array at least 1 or 2 axes."""

    def joined(tup: Any, *, dtype: Any = None) -> Value:
        values = [_rules.cast(x, _rules.answered()) for x in tup]
        values = [_moves.expanded(x, range(ndim - len(x.shape))) for x in values]
        return _rules.concatenate(values, int(len(values[0].shape) > 1 == ndim))

    return joined


#: The rules that serve both for `np.name(x)` and for the method `x.name()`.
BY_NAME: dict[str, Function] = {
    "sum": _total(_rules.total),
    "mean": _total(_rules.mean),
    "prod": _total(_rules.product),
    "var": _spread(_rules.variance),
    "std": _spread(_rules.deviation),
    **{name: _search(getattr(_axes, name)) for name in ("max", "min", "argmax", "argmin", "any", "all")},
    "round": _round,
    "clip": _clip,
    "dot": _contractions.dot,
    "cumsum": _running(_line_rules.cumsum),
    "cumprod": _running(_line_rules.cumprod),
    "take": lambda a, indices, axis=None: _indexing.take(a, indices, axis),
    "astype": _rules.copied,
    "copy": _rules.copied,
}

FUNCTIONS: dict[str, Function] = {
    **BY_NAME,
    "amax": BY_NAME["max"],
    "amin": BY_NAME["min"],
    "around": _round,
    "angle": _angle,
    "fabs": _rules.in_its_type(each.abs),
    "count_nonzero": _axes.count_nonzero,
    "vdot": _rules.vdot,
    "outer": _rules.outer,
    "sinc": _rules.sinc,
    **dict.fromkeys(["deg2rad", "radians"], _times(math.pi / 180)),
    **dict.fromkeys(["rad2deg", "degrees"], _times(180 / math.pi)),
    "hstack": _joined(1),
    "vstack": _joined(2),
    "take_along_axis": _indexing.take_along_axis,
    "matmul": _contractions.matmul,
    "einsum": _contractions.einsum,
    "cumulative_sum": _cumulative(_line_rules.cumsum),
    "cumulative_prod": _cumulative(_line_rules.cumprod),
    "convolve": _line_rules.convolve,
    "correlate": _line_rules.correlate,
    "unwrap": _line_rules.unwrap,
    "bincount": _indexing.bincount,
    "vecdot": lambda x, y, /, *, axis=-1: _axes.vecdot(_rules.computed(x), _rules.computed(y), axis=axis),
    "where": _rules.where,
    "nan_to_num": lambda x, copy=True, nan=None, posinf=None, neginf=None: _rules.nan_to_num(
        _unless(x, copy=None if copy else False), nan, posinf, neginf
    ),
    "concatenate": lambda arrays, /, axis=0, *, dtype=None: _rules.concatenate(arrays, axis),
    "stack": lambda arrays, axis=0, *, dtype=None: _rules.stack(arrays, axis),
    "roll": _rules.roll,
    "pad": _pad,
    "zeros_like": _like(False),
    "empty_like": _like(False),
    "ones_like": _like(True),
    "full_like": _full_like,
    "linalg.norm": lambda x, ord=None, axis=None, keepdims=False: _rules.norm(x, ord, axis, keepdims),
    "linalg.vector_norm": lambda x, /, *, axis=None, keepdims=False, ord=2: _axes.vector_norm(
        _rules.floating(x), axis=axis, keepdims=keepdims, ord=ord
    ),
}

#: The functions that always return views of an array.
VIEWS = "transpose permute_dims swapaxes moveaxis squeeze expand_dims flip flipud fliplr broadcast_to split array_split unstack"


def _found(module: Any, path: str) -> Any:
    for name in path.split("."):
        module = getattr(module, name, None)
    return module


def _rule(function: Function) -> Rule:
    takes_indices = function in (BY_NAME["take"], _indexing.take_along_axis)
    return Rule(function, may_do_nothing=function is _rules.copied, takes_indices=takes_indices)


def rules(module: Any) -> dict[Function, Rule]:
    """The table of rules for the module `numpy` or `cupy`."""
    elementwise = _rules.ELEMENTWISE | {name: _compared(own) for name, own in _rules.COMPARISONS.items()}
    named = {SYNONYMS.get(name, name): function for name, function in elementwise.items()} | FUNCTIONS
    if module.__name__ == "cupy":
        # Its `sinc` differs from NumPy's at whole numbers and at NaN.
        del named["sinc"]
    table = {_found(module, name): _rule(function) for name, function in named.items()}
    table |= {method(name): _rule(function) for name, function in BY_NAME.items()}
    for name, standard in _rules.OPERATORS.items():
        function = getattr(operator, f"__{name}__")
        table[function] = Rule(elementwise[standard])
        if in_place := getattr(operator, f"__i{name}__", None):
            table[in_place] = Rule(elementwise[standard], pure=function)

    add_at = inspect.unwrap(module.add).at
    view = Rule(_rules.only_a_view, Asking.VIEW)
    table |= {_found(module, name): view for name in VIEWS.split()}
    table |= {method(name): view for name in ("transpose", "swapaxes", "squeeze")}
    table |= {view_at: view, attribute("T"): view, attribute("mT"): view}
    for name, part in [("real", each.real), ("imag", each.imag)]:
        table[attribute(name)] = table[getattr(module, name)] = Rule(part, Asking.VIEW)
    for name, function in [("reshape", _reshape), ("ravel", _reshape)]:
        table[method(name)] = table[getattr(module, name)] = Rule(function, Asking.VIEW)
    table |= {
        operator.matmul: Rule(_contractions.matmul),
        operator.getitem: Rule(
            lambda x, index: _indexing.get_item(x, index), subscripts=True, takes_indices=True
        ),
        module.diff: Rule(_line_rules.diff, shortens=True),
        add_at: Rule(
            _indexing.add_at, pure=_returning_its_target(add_at), subscripts=True, takes_indices=True
        ),
        method("conj"): Rule(each.conj, may_do_nothing=True),
        method("conjugate"): Rule(each.conj, may_do_nothing=True),
        method("flatten"): Rule(_flatten),
        copy.copy: _rule(_rules.copied),
        scalar_of: _rule(_rules.copied),
        assign: Rule(_rules.assigned, pure=assign),
        assign_by: Rule(_rules.masked, pure=assign_by, check=_rules.check_masked),
    }
    if module is not np:
        table |= {
            own: _rule(_rules.copied) for own in (module.asarray, module.asanyarray, module.ascontiguousarray)
        }
    table.pop(None, None)
    return table | _fourier_rules.rules(module.fft)


def special_rules(special: Any) -> dict[Function, Rule]:
    """The table of rules for the module `scipy.special` or `cupyx.scipy.special`."""
    return {getattr(special, name): Rule(_rules.special(name)) for name in FUSED if hasattr(special, name)}
