"""The rules for JAX's primitives. JAX has promoted and broadcast their operands already."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from jax.extend.core import Literal

from . import _axes, _fourier, _jax_indexing, _lines, _moves, _rules
from . import _elementwise as each
from ._dtypes import COMPLEX, REAL, TRUTH, named
from ._functions import FUNCTIONS
from ._jax_indexing import require
from ._library import Function
from ._steps import Operand, as_value, family, row, step, with_derivatives_of
from ._values import Number, Unfusable, Value, current


def _of_floats(function: Function) -> Function:
    def of_floats(*operands: Value) -> Value:
        require(operands[0].dtype.family >= REAL)
        return function(*operands)

    return of_floats


def _plain(function: Function) -> Function:
    def plain(
        *operands: Value, accuracy: Any = None, out_dtype: Any = None, input_dtype: Any = None
    ) -> Value:
        require(out_dtype is None)
        return function(*operands)

    return plain


def _reduction(function: Function) -> Function:
    return lambda x, *, axes, **_: function(x, list(axes))


def _converted(x: Value, *, new_dtype: Any, **_: Any) -> Value:
    dtype = named(new_dtype)
    # JAX saturates a float that an integer type cannot hold, as argand's own `astype` does.
    return _rules.cast(x, dtype) if dtype.family >= REAL else each.astype(x, dtype)


def _broadcast(x: Value, *, shape: Any, broadcast_dimensions: Any, **_: Any) -> Value:
    thin = _moves.expanded(x, [axis for axis in range(len(shape)) if axis not in broadcast_dimensions])
    return _moves.broadcast_to(thin, shape)


def _reshape(x: Value, *, new_sizes: Any, dimensions: Any, **_: Any) -> Value:
    return _moves.reshaped(x if dimensions is None else _moves.permuted(x, dimensions), new_sizes)


def _slice(x: Value, *, start_indices: Any, limit_indices: Any, strides: Any) -> Value:
    ranges, part = [*map(range, start_indices, limit_indices, strides or [1] * len(x.shape))], x
    for axis, own in enumerate(ranges):
        part = _moves.sliced(part, axis, own.start, len(own), own.step)
    current().slices[part.node] = x, ranges
    return part


def _concatenate(*parts: Value, dimension: int) -> Value:
    """JAX writes a roll as two joined slices.

    This finds those, since a true roll reads x once and so fuses with an FFT.
    """
    cuts = [current().slices.get(part.node) for part in parts]
    if len(parts) == 2 and cuts[0] and cuts[1] and cuts[0][0].node is cuts[1][0].node:
        whole, places = cuts[0][0], parts[0].shape[dimension]
        length, rolled = whole.shape[dimension], [[*map(range, whole.shape)] for _ in parts]
        rolled[0][dimension], rolled[1][dimension] = range(length - places, length), range(length - places)
        if rolled == [cuts[0][1], cuts[1][1]]:
            return _moves.rotated(whole, dimension, places)
    return _moves.concatenated(parts, dimension)


def _fft(x: Value, *, fft_type: Any, fft_lengths: Any) -> Value:
    return _fourier.transformed(x, fft_type.name.lower(), fft_lengths, None, None, x.dtype)


def _dynamic_slice(x: Value, *starts: Any, slice_sizes: Any) -> Value:
    for axis, (start, length) in enumerate(zip(starts, slice_sizes, strict=True)):
        x = _moves.sliced(x, axis, min(max(int(start), 0), x.shape[axis] - length), length)
    return x


def _pad(x: Value, filling: Value, *, padding_config: Any) -> Value:
    require(not any(interior for _, _, interior in padding_config))
    return _moves.padded(x, [own[:2] for own in padding_config], filling)


def _above_the_cut(function: Function) -> Function:
    """XLA's roots take an imaginary part of −0 for +0."""
    return lambda z: function(
        step("join", z.dtype, each.real(z), each.add(each.imag(z), 0)) if family(z) == COMPLEX else z
    )


def _abs(x: Value) -> Value:
    """At a real 0, JAX's derivative is 1."""
    size = each.abs(x)
    return (
        with_derivatives_of(size, each.where(each.greater_equal(x, 0), x, each.negative(x)))
        if family(x) == REAL
        else size
    )


def _clamp(low: Value, x: Value, high: Value) -> Value:
    """At a bound, JAX's derivatives are all 0."""
    clipped = each.clip(x, low, high)
    is_at_a_bound = each.logical_or(each.equal(x, low), each.equal(x, high))
    return each.where(is_at_a_bound, with_derivatives_of(clipped, None), clipped)


def _truths(x: Value) -> Value:
    require(x.dtype == TRUTH)
    return x


def _select(which: Value, *cases: Value) -> Value:
    require(len(cases) == 2)
    return each.where(_truths(which), cases[1], cases[0])


def _product(x: Value, axes: list[int]) -> Value:
    """The product of a short vector, such as JAX uses for the scale of an FFT."""
    require(len(x.shape) == 1 and axes and x.shape[0] <= 8 and x.dtype.family >= REAL)
    return _moves.reshaped(reduce(each.multiply, [_moves.sliced(x, 0, k, 1) for k in range(x.shape[0])]), [])


def _integer_pow(x: Value, *, y: int) -> Value:
    return each.pow(x, y)


def _round(x: Value, *, rounding_method: Any) -> Value:
    return each.round(x) if rounding_method.name == "TO_NEAREST_EVEN" else row("round", x)[0]


_SAME_NAMES = "add cbrt exp exp2 expm1 log log1p sin cos tan sinh cosh tanh asin acos atan atan2"
_SAME_NAMES += " asinh acosh atanh floor ceil square pow real imag conj"
_RENAMED = {
    "sub": "subtract",
    "max": "maximum",
    "min": "minimum",
    "is_finite": "isfinite",
    "not": "bitwise_invert",
}
_RENAMED |= {
    "eq": "equal",
    "ne": "not_equal",
    "lt": "less",
    "le": "less_equal",
    "gt": "greater",
    "ge": "greater_equal",
}
_RENAMED |= {name: f"bitwise_{name}" for name in ("and", "or", "xor")}

PRIMITIVES: dict[str, Function] = {
    **{name: _plain(FUNCTIONS[_RENAMED.get(name, name)]) for name in [*_SAME_NAMES.split(), *_RENAMED]},
    "mul": _plain(_rules.multiply),
    "div": _plain(_of_floats(_rules.divide)),
    "rem": _plain(
        lambda x, y: each.fmod(x, y) if x.dtype.family >= REAL else each.where(y, each.fmod(x, y), x)
    ),
    "neg": _plain(_rules.negative),
    "abs": _plain(_abs),
    "sign": _plain(lambda x: with_derivatives_of(each.where(x, each.sign(x), x), None)),
    "sqrt": _plain(_above_the_cut(FUNCTIONS["sqrt"])),
    "rsqrt": _plain(_above_the_cut(FUNCTIONS["rsqrt"])),
    "logistic": _plain(_rules.sigmoid),
    "complex": _plain(lambda re, im: step("join", re.dtype.complex, re, im)),
    "clamp": _plain(_clamp),
    "copy": _plain(as_value),
    "stage": _plain(as_value),
    "integer_pow": _integer_pow,
    "round": _round,
    "select_n": _select,
    "convert_element_type": _converted,
    "broadcast_in_dim": _broadcast,
    "reshape": _reshape,
    "squeeze": lambda x, *, dimensions: _moves.reshaped(
        x, [n for k, n in enumerate(x.shape) if k not in dimensions]
    ),
    "transpose": lambda x, *, permutation: _moves.permuted(x, permutation),
    "rev": lambda x, *, dimensions: _moves.flipped(x, dimensions),
    "slice": _slice,
    "dynamic_slice": _dynamic_slice,
    "concatenate": _concatenate,
    "fft": _fft,
    "cumsum": _jax_indexing.running(_lines.cumulative_sum),
    "cumprod": _jax_indexing.running(_lines.cumulative_prod),
    "gather": _jax_indexing.gather,
    "scatter-add": _jax_indexing.scatter_add,
    "conv_general_dilated": _jax_indexing.convolution,
    "dot_general": _jax_indexing.dot_general,
    "stack": lambda *xs, axis: _moves.stacked(xs, axis),
    "pad": _pad,
    "iota": lambda *, dtype, shape, dimension, **_: _rules.places(shape, dimension),
    "reduce_prod": _reduction(_product),
    "reduce_sum": _reduction(lambda x, axes: _axes.sum(x, axes, dtype=x.dtype)),
    **{f"reduce_{name}": _reduction(getattr(_axes, name)) for name in ("max", "min")},
    **{
        name: lambda x, *, axes, index_dtype, own=name: getattr(_axes, own)(x, list(axes))
        for name in ("argmax", "argmin")
    },
    "reduce_or": _reduction(lambda x, axes: _axes.any(_truths(x), axes)),
    "reduce_and": _reduction(lambda x, axes: _axes.all(_truths(x), axes)),
}


def translated(
    name: str, operands: Sequence[Operand], types: Sequence[Any], parameters: dict[str, Any]
) -> list[Value]:
    """The results of a primitive. `types` has the abstract values of its operands."""
    is_index = [name == "dynamic_slice" and k > 0 for k in range(len(operands))]
    values = [x if keeps else _typed(x, own) for x, own, keeps in zip(operands, types, is_index)]
    if name == "jit":
        require(not any(parameters["donated_invars"]))
        require(
            all(
                type(own).__name__ == "UnspecifiedValue"
                for own in (*parameters["in_shardings"], *parameters["out_shardings"])
            )
        )
        return _interpreted(parameters["jaxpr"], values)
    if name == "custom_jvp_call":
        return _interpreted(parameters["call_jaxpr"], values)
    if name not in PRIMITIVES:
        raise Unfusable(f"argand has no step for `{name}`")
    return [PRIMITIVES[name](*values, **parameters)]


def _typed(x: Operand, aval: Any) -> Value:
    dtype = named(aval.dtype)
    return _rules.cast(x, dtype) if isinstance(x, Value | Number) or family(x) else as_value(x, dtype)


def _interpreted(jaxpr: Any, operands: Sequence[Value]) -> list[Value]:
    require(not jaxpr.consts)
    known: dict[Any, Any] = dict(zip(getattr(jaxpr, "jaxpr", jaxpr).invars, operands, strict=True))

    def read(variable: Any) -> Operand:
        if isinstance(variable, Literal):
            return {"b": bool, "c": complex, "i": int, "u": int}.get(variable.aval.dtype.kind, float)(
                variable.val
            )
        return known[variable]

    for equation in jaxpr.eqns:
        types = [own.aval for own in equation.invars]
        results = translated(equation.primitive.name, [*map(read, equation.invars)], types, equation.params)
        for variable, value in zip(equation.outvars, results, strict=True):
            require(value.shape == variable.aval.shape and 0 not in value.shape)
            known[variable] = _typed(value, variable.aval)
    return [_typed(read(variable), variable.aval) for variable in getattr(jaxpr, "jaxpr", jaxpr).outvars]
