"""The rules for PyTorch's functions and methods. This module is imported only once a tensor has been seen."""

import math
from dataclasses import replace
from typing import Any

import torch

from . import _axes, _contractions, _fourier_rules, _indexing, _line_rules, _lines, _moves, _rules
from . import _elementwise as each
from ._dtypes import COMPLEX, DTYPES, INT64, REAL, TRUTH, WHOLE, named
from ._layouts import Layout
from ._library import Asking, Function, Rule
from ._rules import ELEMENTWISE, answered, cast, computed
from ._steps import Operand, family, row, step, with_derivatives_of
from ._subscripts import assign, assign_by, view_at
from ._values import PASS_INTS, Unfusable, Value, current, pinned, refuse_given

#: PyTorch's names for the standard's functions. Where none is listed, it has the standard's.
NAMES = {
    "subtract": "sub subtract",
    "multiply": "mul multiply",
    "negative": "neg negative",
    "abs": "abs absolute",
    "conj": "conj_physical",
    "sign": "sign sgn",
    "trunc": "trunc fix",
    "bitwise_invert": "bitwise_not __invert__",
    "equal": "eq __eq__",
    "not_equal": "ne not_equal __ne__",
    "less": "lt less __lt__",
    "less_equal": "le less_equal __le__",
    "greater": "gt greater __gt__",
    "greater_equal": "ge greater_equal __ge__",
    "pow": "pow __pow__",
    "floor_divide": "floor_divide __floordiv__",
    "remainder": "remainder __mod__",
    **{f"bitwise_{name}": f"bitwise_{name} __{name}__" for name in ("and", "or", "xor")},
    **{f"bitwise_{side}_shift": f"bitwise_{side}_shift __{side[0]}shift__" for side in ("left", "right")},
    **{f"a{name}": f"a{name} arc{name}" for name in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")},
}
#: The functions that return their argument, a view of it, or a copy of it in another shape.
VIEWS = "view view_as reshape reshape_as flatten unflatten ravel squeeze unsqueeze permute transpose swapaxes swapdims t"
VIEWS += (
    " movedim moveaxis expand expand_as broadcast_to select split chunk unbind view_as_real view_as_complex"
)
VIEWS += " real imag conj adjoint detach"
COPIES = "to type type_as clone contiguous resolve_conj resolve_neg float double half bfloat16 cfloat cdouble int long short bool"

TOO_LARGE = "a number is too large for the tensor's type"


def _refuse(condition: Any, cause: str) -> None:
    if condition:
        raise Unfusable(cause)


def _listed(dim: Any) -> Any:
    _refuse(isinstance(dim, tuple | list) and not dim, "its `dim` is empty")
    return dim


def _scaled(function: Function) -> Function:
    def scaled(x: Operand, other: Operand, *, alpha: Operand = None) -> Value:
        y = computed(other)
        return function(computed(x), y if alpha is None else each.multiply(computed(alpha), y))

    return scaled


def _dividing(function: Function) -> Function:
    def divided(x: Operand, y: Operand, /) -> Value:
        # On the CPU, PyTorch raises an error for an integer division by zero.
        if answered().family < REAL and current().answer.device is None:
            _refuse(isinstance(y, Value) or not y, "its divisor may be zero")
        return function(x, y)

    return divided


def _div(x: Operand, other: Operand, *, rounding_mode: str | None = None) -> Value:
    refuse_given(rounding_mode=rounding_mode == "trunc" or None)
    is_by_a_real_number = not isinstance(other, Value) and family(other) < COMPLEX == answered().family
    if is_by_a_real_number and current().answer.device is not None:
        # On a GPU, PyTorch multiplies by the reciprocal, which gives zeros other signs.
        inverse = each.divide(1, cast(other, answered().widened.part))
        factor = step(
            "join",
            answered().widened,
            inverse,
            each.where(each.less(inverse, 0), cast(-0.0, inverse.dtype), 0),
        )
        return _rules.multiply(computed(x), replace(factor, lies_on="real"))
    return (_dividing(ELEMENTWISE["floor_divide"]) if rounding_mode else ELEMENTWISE["divide"])(x, other)


def _compared(function: Function) -> Function:
    def compared(x: Operand, y: Operand, /) -> Value:
        def like(z: Operand) -> Any:
            shape, dtype = (
                (min(len(z.shape), 1), getattr(torch, z.dtype.name)) if isinstance(z, Value) else (0, None)
            )
            return torch.empty([1] * shape, dtype=dtype, device="meta") if dtype else z.example

        dtype = named(torch.result_type(like(x), like(y)))
        # PyTorch wraps a Python int round to the tensor's integer type before it compares them.
        x, y = (
            cast(z, INT64) if dtype.family == WHOLE == family(z) and not isinstance(z, Value) else z
            for z in (x, y)
        )
        return function(cast(x, dtype), cast(y, dtype))

    return compared


def _angle(z: Value, /) -> Value:
    if z.dtype.family == COMPLEX:
        return ELEMENTWISE["angle"](z)
    # PyTorch's angle of a real −0 is 0, not π.
    x = computed(z)
    return each.where(each.isnan(x), x, each.where(each.less(x, 0), cast(math.pi, x.dtype), 0))


def _pow(x: Operand, y: Operand, /) -> Value:
    is_reciprocal_root = not isinstance(y, Value) and y == -0.5
    return ELEMENTWISE["rsqrt"](x) if is_reciprocal_root else ELEMENTWISE["pow"](x, y)


def _swapped(function: Function) -> Function:
    return lambda y, x, /: function(x, y)


def _over(function: Function) -> Function:
    def total(
        input: Value, dim: Any = None, keepdim: Any = False, *, dtype: Any = None, **named: Any
    ) -> Value:
        dim, keepdim = named.pop("axis", dim), named.pop("keepdims", keepdim)
        refuse_given(**dict.fromkeys(named, True))
        return function(input, _listed(dim), keepdim)

    return total


def _own(function: Function) -> Function:
    return _over(lambda x, axis, keepdims: function(x, axis, keepdims=keepdims))


def _extreme(is_smallest: bool, pairwise: Function) -> Function:
    def extreme(input: Value, dim: Any = None, keepdim: Any = False) -> Any:
        if isinstance(dim, Value):
            return pairwise(input, dim)
        if dim is None:
            return (_axes.min if is_smallest else _axes.max)(input)
        # In a tie, only the element whose index is returned gets a gradient.
        axis = _moves.counted_from_the_front(dim, len(input.shape))
        found, value = _axes.search(input, dim, keepdim, is_smallest)
        is_named = each.equal(
            cast(_rules.places(input.shape, axis), INT64),
            found if keepdim else _moves.expanded(found, [axis]),
        )
        return [
            with_derivatives_of(value, _axes.sum(each.where(is_named, input, 0), axis, keepdims=keepdim)),
            found,
        ]

    return extreme


def _spread(function: Function) -> Function:
    def spread(
        input: Value, dim: Any = None, unbiased: Any = True, keepdim: Any = False, *, correction: Any = None
    ) -> Value:
        dim, unbiased = (None, dim) if isinstance(dim, bool) else (dim, unbiased)
        return function(input, _listed(dim), keepdim, int(unbiased) if correction is None else correction)

    return spread


def _vector_norm(
    x: Value, ord: Any = 2, dim: Any = None, keepdim: Any = False, *, dtype: Any = None
) -> Value:
    refuse_given(dtype=dtype)
    return _axes.vector_norm(
        x, axis=_listed(dim), keepdims=keepdim, ord=2 if pinned(ord) in ("fro", None) else ord
    )


def _norm(input: Value, p: Any = "fro", dim: Any = None, keepdim: Any = False, dtype: Any = None) -> Value:
    return _vector_norm(input, p, dim, keepdim, dtype=dtype)


def _below_the_maximum(input: Value, dim: Any) -> Value:
    """The input less its maximum, so that no exponential overflows. A softmax does not depend on that shift."""
    _refuse(dim is None, "it has no `dim`")
    x = computed(input)
    return each.subtract(x, with_derivatives_of(_axes.max(x, dim, keepdims=True), None))


def _softmax(input: Value, dim: Any, dtype: Any = None, *, _stacklevel: Any = None) -> Value:
    [weights] = row("exp", _below_the_maximum(input, dim))
    return each.divide(weights, _axes.sum(weights, dim, keepdims=True))


def _log_softmax(input: Value, dim: Any, dtype: Any = None, *, _stacklevel: Any = None) -> Value:
    x = _below_the_maximum(input, dim)
    return each.subtract(x, row("ln", _axes.sum(row("exp", x)[0], dim, keepdims=True))[0])


def _logsumexp(input: Value, dim: Any, keepdim: Any) -> Value:
    x = computed(input)
    _refuse(x.dtype.family == COMPLEX, "it is complex")
    most = with_derivatives_of(_axes.max(x, dim, keepdims=True), None)
    # An infinite maximum is not subtracted from itself, so that only its own gradient is a NaN, as in PyTorch.
    is_infinite = each.logical_and(each.isinf(x), each.equal(x, most))
    zeros = with_derivatives_of(each.zeros_like(x), each.multiply(x, math.nan))
    shifted = each.where(is_infinite, zeros, each.subtract(x, most))
    total = _axes.sum(row("exp", shifted)[0], dim, keepdims=keepdim)
    return each.add(row("ln", total)[0], _moves.reshaped(most, total.shape))


def _softplus(input: Value, beta: Operand = 1, threshold: Operand = 20) -> Value:
    x, beta = computed(input), computed(beta)
    y = each.multiply(x, beta)
    curved = each.divide(row("ln_1p", row("exp", y)[0])[0], beta)
    return each.where(each.greater(y, computed(threshold)), x, curved)


def _lerp(input: Value, end: Value, weight: Operand) -> Value:
    # Like PyTorch, start from the nearer end, so that a weight of 0 or 1 gives that end exactly.
    start, end, weight = map(computed, (input, end, weight))
    is_small = each.less(each.abs(weight), 0.5)
    part = each.where(is_small, weight, each.subtract(weight, 1))
    return each.add(each.where(is_small, start, end), each.multiply(part, each.subtract(end, start)))


def _distance(x: Value) -> Value:
    # PyTorch's sign of a NaN is 0, so a NaN passes on no gradient.
    size = each.abs(x)
    return with_derivatives_of(size, each.where(each.isnan(x), 0, size)) if family(x) == REAL else size


def _loss(penalty: Function) -> Rule:
    def check(input: Layout, target: Layout, reduction: str = "mean", **others: Any) -> None:
        refuse_given(**others)
        _refuse(input.shape != target.shape, "its shapes differ")
        _refuse(min(input.dtype.family, target.dtype.family) < REAL, "argand fuses it only for floats")

    def loss(input: Value, target: Value, reduction: str = "mean", **others: None) -> Value:
        wide = answered().widened
        x, y = (cast(z, wide.complex if family(z) == COMPLEX else wide) for z in (input, target))
        terms = penalty(each.subtract(x, y))
        return terms if reduction == "none" else {"mean": _axes.mean, "sum": _axes.sum}[reduction](terms)

    return Rule(loss, check=check)


def _activation(function: Function) -> Function:
    def activation(input: Value, inplace: bool = False) -> Value:
        refuse_given(inplace=inplace or None)
        return function(computed(input))

    return activation


def _pad(input: Value, pad: Any, mode: str = "constant", value: Any = None) -> Value:
    _refuse(mode != "constant", "argand pads only with a constant")
    pairs = list(zip(pinned(pad)[::2], pinned(pad)[1::2]))
    widths = [*[(0, 0)] * (len(input.shape) - len(pairs)), *reversed(pairs)]
    return _moves.padded(input, widths, cast(0 if value is None else value, input.dtype))


def _flip(input: Value, *listed: Any, dims: Any = None) -> Value:
    dims = pinned(dims if dims is not None else listed[0] if isinstance(listed[0], tuple | list) else listed)
    return _moves.flipped(input, _moves.axes_of(dims, len(input.shape)))


def _made(number: Operand) -> Function:
    return lambda *size, dtype=None, device=None: _rules.filled(current().answer.shape, number)


def _full(*arguments: Any, dtype: Any = None, device: Any = None, fill_value: Any = None) -> Value:
    number = arguments[-1] if fill_value is None else fill_value
    if answered().family == WHOLE and family(number) == REAL:
        # The trial call has no memory, and so does not check the number.
        held = answered().range
        _refuse(not held[0] <= pinned(number) <= held[-1], TOO_LARGE)
    return _rules.filled(current().answer.shape, number)


def _like(number: Operand) -> Function:
    return lambda x, *, dtype=None, device=None: _rules.filled(x.shape, number)


def _arange(*bounds: Any, dtype: Any = None, device: Any = None) -> Value:
    _refuse(any(isinstance(own, Value) for own in bounds), "a bound is a tensor")
    start, _, *rest = pinned(bounds if bounds[1:] else (0, *bounds))
    is_whole = all(isinstance(own, int) for own in (start, *rest))
    _refuse(
        not is_whole and answered().family < REAL or not current().answer.size,
        "it is empty, or rounds its bounds",
    )
    wide = INT64 if is_whole else DTYPES["float64"]
    places = cast(_rules.places(current().answer.shape, 0), wide)
    return each.add(each.multiply(places, cast(rest[0] if rest else 1, wide)), cast(start, wide))


def _masked_fill(input: Value, mask: Value, value: Operand) -> Value:
    return each.where(mask, cast(value, input.dtype), input)


def _bmm(x: Value, y: Value, /) -> Value:
    _refuse(x.shape[0] != y.shape[0], "its shapes do not fit")
    return _contractions.matmul(x, y)


def _diff(input: Value, n: Any = 1, dim: Any = -1, prepend: Operand = None, append: Operand = None) -> Value:
    return _line_rules.diff(input, n, dim, prepend, append)


def _cumprod(input: Value, dim: Any, *, dtype: Any = None) -> Value:
    x = computed(input)
    if answered().name in ("float32", "complex64") and current().answer.device is None:
        # On the CPU, PyTorch keeps the running product in f64, so it may leave the range of f32 and come
        # back.
        x = cast(x, DTYPES["complex128" if x.dtype.family == COMPLEX else "float64"])
    return _lines.cumulative_prod(x, axis=dim, dtype=x.dtype)


def _get_item(x: Value, index: Any, /) -> Value:
    # PyTorch takes an index of bytes as a mask, and a 0-d index as an int.
    items = index if type(index) is tuple else [index]
    for own in items:
        if isinstance(own, Value) and own.dtype != TRUTH:
            _refuse(own.dtype.size < 4, "an index is narrower than int32")
            _refuse(not own.shape, f"an index is not an int; {PASS_INTS}")
    return _indexing.get_item(x, index, ints_pick_at_once=True)


def _index_add(input: Value, dim: Any, index: Value, source: Value, *, alpha: Operand = None) -> Value:
    axis = _moves.counted_from_the_front(dim, len(input.shape))
    _refuse(
        len(index.shape) != 1 or source.shape != _moves.with_length(input.shape, axis, index.shape[0]),
        "its shapes do not fit",
    )
    terms = source if alpha is None else each.multiply(computed(alpha), computed(source))
    return _indexing.added(
        input, axis, _indexing.checked(index, input.shape[axis], from_the_end=False), terms
    )


def _scatter_add(input: Value, dim: Any, index: Value, src: Value) -> Value:
    for axis, (length, own) in enumerate(zip(index.shape, src.shape, strict=True)):
        _refuse(length > own, "its shapes do not fit")
        src = _moves.sliced(src, axis, 0, length)
    return _moves.reshaped(
        _indexing.added(_moves.flattened(input), 0, _indexing.along(input, dim, index), src), input.shape
    )


def _computing() -> dict[str, Function]:
    standard = ELEMENTWISE | {name: _compared(own) for name, own in _rules.COMPARISONS.items()}
    standard |= {name: _dividing(standard[name]) for name in ("floor_divide", "remainder", "fmod")}
    standard |= {name: _scaled(getattr(each, name)) for name in ("add", "subtract")}
    # PyTorch's sign of a NaN is 0.
    standard["sign"] = lambda x, /: (
        each.sign(x) if family(x) == COMPLEX else each.where(each.isnan(x), False, each.sign(x))
    )
    standard["angle"], standard["pow"] = _angle, _pow
    del standard["divide"], standard["cbrt"]
    return {
        **{name: function for own, function in standard.items() for name in NAMES.get(own, own).split()},
        **dict.fromkeys(["div", "divide", "true_divide"], _div),
        **{f"__r{name}__": _swapped(standard[own]) for name, own in [("sub", "subtract"), ("pow", "pow")]},
        **dict.fromkeys(["__rdiv__", "__rtruediv__"], _swapped(ELEMENTWISE["divide"])),
        **dict.fromkeys(["clamp", "clip"], lambda input, min=None, max=None: _rules.clip(input, min, max)),
        "clamp_min": lambda input, min: _rules.clip(input, min),
        "clamp_max": lambda input, max: _rules.clip(input, None, max),
        "nan_to_num": _rules.nan_to_num,
        "masked_fill": _masked_fill,
        "sigmoid": _rules.in_its_type(_rules.sigmoid),
        "relu": _activation(
            lambda x: with_derivatives_of(each.maximum(x, 0), each.where(each.less_equal(x, 0), 0, x))
        ),
        "softmax": _softmax,
        "log_softmax": _log_softmax,
        "logsumexp": _over(_logsumexp),
        "lerp": _lerp,
        "sinc": _rules.sinc,
        "outer": _rules.outer,
        "complex": lambda real, imag: step("join", answered(), real, imag),
        "polar": lambda abs, angle: row("from_polar", abs, angle)[0],
        "sum": _over(_rules.total),
        "mean": _over(_rules.mean),
        "prod": _over(_rules.product),
        **{
            name: _own(getattr(_axes, name.removeprefix("a") if name in ("amax", "amin") else name))
            for name in ("amax", "amin", "argmax", "argmin", "any", "all", "count_nonzero")
        },
        "max": _extreme(False, standard["maximum"]),
        "min": _extreme(True, standard["minimum"]),
        "var": _spread(_rules.variance),
        "std": _spread(_rules.deviation),
        "norm": _norm,
        **dict.fromkeys(["dot", "matmul", "__matmul__", "mv", "mm"], _contractions.matmul),
        "bmm": _bmm,
        "einsum": _contractions.einsum,
        "vdot": _rules.vdot,
        "cumsum": lambda input, dim, *, dtype=None: _line_rules.cumsum(input, dim),
        "cumprod": _cumprod,
        "index_select": lambda input, dim, index: _indexing.take(input, index, dim, from_the_end=False),
        "gather": lambda input, dim, index: _indexing.gathered(
            _moves.flattened(input), 0, _indexing.along(input, dim, index)
        ),
        "index_add": _index_add,
        "scatter_add": _scatter_add,
        "bincount": _indexing.bincount,
        **dict.fromkeys(
            ["cat", "concat", "concatenate"], lambda tensors, dim=0: _rules.concatenate(tensors, dim)
        ),
        "stack": lambda tensors, dim=0: _rules.stack(tensors, dim),
        "roll": lambda input, shifts, dims=None: _rules.roll(
            input, shifts, None if dims in ((), []) else dims
        ),
        "flip": _flip,
        "zeros_like": _like(False),
        "ones_like": _like(True),
        "full_like": lambda x, fill_value, *, dtype=None, device=None: _rules.filled(x.shape, fill_value),
        **dict.fromkeys(COPIES.split(), _rules.copied),
    }


def rules() -> dict[Function, Rule]:
    table: dict[Any, Rule] = {}
    for name, function in _computing().items():
        for owner in (torch, torch.Tensor):
            if callable(pure := getattr(owner, name, None)) and not isinstance(pure, type):
                takes_indices = name in ("index_select", "gather", "index_add", "scatter_add")
                table[pure] = Rule(
                    function, may_do_nothing=function is _rules.copied, takes_indices=takes_indices
                )
                in_place = f"__i{name[2:]}" if name.startswith("__") else f"{name}_"
                if hasattr(owner, in_place):
                    table[getattr(owner, in_place)] = Rule(function, pure=pure, takes_indices=takes_indices)
    tensor, functional, linalg = torch.Tensor, torch.nn.functional, torch.linalg
    view = Rule(_rules.regrouped, Asking.VIEW)
    for name in [*VIEWS.split(), "T", "mT", "H", "mH"]:
        for own in (getattr(owner, name, None) for owner in (torch, tensor)):
            table[own if own is None or callable(own) else own.__get__] = view
    functions: dict[Any, Function] = {
        torch.where: _rules.where,
        tensor.where: lambda x, condition, other: _rules.where(condition, x, other),
        functional.relu: table[torch.relu].translate,
        functional.silu: _activation(lambda x: each.multiply(x, _rules.sigmoid(x))),
        functional.softmax: _softmax,
        functional.log_softmax: _log_softmax,
        functional.softplus: _softplus,
        functional.pad: _pad,
        linalg.vector_norm: _vector_norm,
        linalg.norm: lambda x, ord=None, dim=None, keepdim=False: _rules.norm(x, ord, dim, keepdim),
        linalg.vecdot: lambda x, y, *, dim=-1: _axes.broadcast_dot("dotc", computed(x), computed(y), dim),
        **{
            getattr(torch.special, name): _rules.special(name)
            for name in ("erf", "erfc", "erfcx", "digamma", "psi", "gammaln", "i0", "i1")
        },
        **{
            getattr(owner, name): _rules.special(own)
            for name, own in [
                ("erf", "erf"),
                ("erfc", "erfc"),
                ("lgamma", "gammaln"),
                ("digamma", "digamma"),
                ("i0", "i0"),
            ]
            for owner in (torch, tensor)
        },
    }
    table |= {own: Rule(function) for own, function in functions.items()}
    factories = {"zeros": _made(False), "ones": _made(True), "full": _full}
    for name, function in factories.items():
        table[getattr(torch, name)] = table[getattr(tensor, f"new_{name}")] = Rule(function, Asking.FACTORY)
    table |= {
        torch.arange: Rule(_arange, Asking.FACTORY),
        functional.mse_loss: _loss(each.square),
        functional.l1_loss: _loss(_distance),
        view_at: view,
        tensor.__getitem__: Rule(_get_item, subscripts=True, takes_indices=True),
        **dict.fromkeys([torch.diff, tensor.diff], Rule(_diff, shortens=True)),
        assign_by: Rule(_rules.masked, pure=assign_by, check=_rules.check_masked),
        tensor.zero_: Rule(lambda x: _rules.assigned(x, False), pure=tensor.zero_),
        **{own: Rule(_rules.assigned, pure=own) for own in (assign, tensor.copy_, tensor.fill_)},
    }
    table.pop(None, None)
    return table | _fourier_rules.rules(torch.fft)
