"""Sums of products over some axes: `einsum`, and `@`. Only those that are bound by memory are fused."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import reduce
from typing import Any

from . import _axes, _blocks, _moves
from . import _elementwise as each
from ._dtypes import COMPLEX, REAL, TRUTH, DType
from ._rules import answered, cast, computed
from ._steps import step
from ._values import Unfusable, Value, current

#: A name for each of an array's axes.
Labels = Sequence[Hashable]

#: A sum of up to so many products is written out, and is then an elementwise step.
MOST_WRITTEN_OUT = 8

#: The most multiplications for each element that is read or written: first for a sum that is written out, and
#: then for a reduction. Beyond that a library's kernels are quicker, unless the call has at most `SMALL_CALL`
#: multiplications.
MOST_REUSE = (3.0, 1.0)
SMALL_CALL = 1 << 12

#: On a GPU, products of tall blocks have their own kernel. It is used for up to so many columns, and at least
#: so many rows.
MOST_COLUMNS = {"complex64": 16, "complex128": 8}
FEWEST_ROWS = 1 << 12


def contracted(dtype: DType, operands: Sequence[Value], labels: Sequence[Labels], result: Labels) -> Value:
    """Multiplies the operands, and sums over each label that `result` lacks.

    Axes with the same label must have the same length, or a length of 1.
    """
    lengths: dict[Hashable, int] = {}
    for x, own in zip(operands, labels, strict=True):
        if len(set(own)) < len(own):
            raise Unfusable("it takes a diagonal")
        for label, length in zip(own, x.shape, strict=True):
            if lengths.setdefault(label, length) == 1:
                lengths[label] = length
            if length not in (1, lengths[label]):
                raise Unfusable("its shapes do not fit")
    if dtype == TRUTH:
        raise Unfusable("its arrays are boolean")
    operands, summed = (
        [cast(cast(x, dtype), dtype.widened) for x in operands],
        [label for label in lengths if label not in result],
    )
    if product := _of_tall_blocks(operands, labels, result, lengths):
        return product

    products, terms = math.prod(lengths.values()), math.prod(lengths[label] for label in summed)
    moved = sum(math.prod(x.shape) for x in operands) + products // terms
    reuses = products > MOST_REUSE[terms > MOST_WRITTEN_OUT] * moved
    if products > SMALL_CALL and (reuses or dtype.family >= REAL and _suits_blas(labels, result, terms)):
        raise Unfusable("its library's product is quicker")
    order = [*result, *summed]
    factors = [_lined_up(x, own, order) for x, own in zip(operands, labels)]
    if terms > MOST_WRITTEN_OUT:
        return _axes.sum(
            reduce(each.multiply, factors), range(len(result), len(order)), dtype=factors[0].dtype
        )
    return _written_out(factors, len(result), [lengths[label] for label in summed])


def _suits_blas(labels: Sequence[Labels], result: Labels, terms: int) -> bool:
    """Whether this is a matrix product that BLAS does at least as fast.

    BLAS is slow on batches of tiny matrices.
    """
    shared = [all(label in own for own in labels) for label in result]
    if len(labels) != 2 or terms == 1 or all(shared):
        return False
    if current().typing.is_on_a_gpu(current().answer):
        return not any(shared) and terms > MOST_WRITTEN_OUT
    return not any(shared) or terms > MOST_WRITTEN_OUT // 2


def _lined_up(x: Value, labels: Labels, order: Labels) -> Value:
    x = _moves.permuted(x, sorted(range(len(labels)), key=lambda axis: order.index(labels[axis])))
    return _moves.expanded(x, [axis for axis, label in enumerate(order) if label not in labels])


def _written_out(factors: Sequence[Value], kept: int, lengths: Sequence[int]) -> Value:
    def picked(x: Value, number: int) -> Value:
        for axis, length in enumerate(lengths, kept):
            number, place = divmod(number, length)
            x = _moves.sliced(x, axis, place % x.shape[axis], 1)
        return _moves.reshaped(x, x.shape[:kept])

    total = None
    for number in range(math.prod(lengths)):
        *first, last = (picked(x, number) for x in factors)
        if total and first and last.dtype.family >= REAL:
            total = step("mul_add", last.dtype, reduce(each.multiply, first), last, total)
        else:
            term = reduce(each.multiply, [*first, last])
            # The sum starts from +0, as the libraries' sums do.
            total = each.add(total or 0, term) if lengths else term
    assert total
    return total


def _of_tall_blocks(
    operands: Sequence[Value], labels: Sequence[Labels], result: Labels, lengths: dict[Hashable, int]
) -> Value | None:
    is_a_product = len(operands) == len(result) == 2 == len(labels[0]) == len(labels[1]) and len(lengths) == 3
    if (
        not is_a_product
        or operands[0].dtype.family != COMPLEX
        or not current().typing.is_on_a_gpu(current().answer)
    ):
        return None
    [inner] = set(lengths) - set(result)
    tall, middle, _ = sorted(lengths, key=lambda label: -lengths[label])
    is_whole = all(
        x.shape == tuple(map(lengths.get, own)) and inner in own for x, own in zip(operands, labels)
    )
    if not is_whole or lengths[tall] < FEWEST_ROWS or lengths[middle] > MOST_COLUMNS[operands[0].dtype.name]:
        return None
    outer = sorted(result, key=lambda label: label != tall)
    x, y = (
        next(_lined_up(x, own, [inner, label]) for x, own in zip(operands, labels) if label in own)
        for label in outer
    )
    product = _blocks.block_dotu(x, y) if tall == inner else _blocks.block_mul(_moves.permuted(x, [1, 0]), y)
    return _lined_up(product, outer, result)


def matmul(x: Value, y: Value, /) -> Value:
    if len(x.shape) == 1 and x.shape == y.shape:
        return _axes.broadcast_dot("dotu", computed(x), computed(y), None)
    if x.shape[-1] != y.shape[-min(len(y.shape), 2)]:
        raise Unfusable("its shapes do not fit")
    own = [["row", "inner"][-len(x.shape) :], ["inner", "column"][: len(y.shape)]]
    batches = [range(2 - len(z.shape), 0) for z in (x, y)]
    result = [*max(batches, key=len), *own[0][:-1], *own[1][1:]]
    return contracted(answered(), [x, y], [[*batch, *labels] for batch, labels in zip(batches, own)], result)


def dot(x: Value, y: Value, /) -> Value:
    if not all(isinstance(z, Value) and len(z.shape) in (1, 2) for z in (x, y)):
        raise Unfusable("argand fuses it only for vectors and matrices")
    return matmul(x, y)


def einsum(equation: str, /, *operands: Any, optimize: Any = None) -> Value:
    operands = tuple(operands[0]) if isinstance(operands[0], tuple | list) else operands
    inputs, arrow, output = equation.replace(" ", "").partition("->")

    def labelled(letters: str, ndim: int) -> list[Hashable]:
        """The axes under an ellipsis are numbered back from its end."""
        before, dots, after = letters.partition("...")
        return [*before, *range(len(before + after) - ndim if dots else 0, 0), *after]

    labels = [labelled(own, len(x.shape)) for own, x in zip(inputs.split(","), operands, strict=True)]
    counts = Counter(label for own in labels for label in own)
    if not arrow:
        output = "..." + "".join(
            sorted(own for own, count in counts.items() if isinstance(own, str) and count == 1)
        )
    dotted = sum(isinstance(label, int) for label in counts)
    return contracted(answered(), operands, labels, labelled(output, dotted + len(output.replace(".", ""))))
