"""Products of tall blocks."""

from ._dtypes import COMPLEX
from ._steps import Operand, as_value, narrowed, result_type, step
from ._values import Value, current

__all__ = ["block_axpby", "block_dotc", "block_dotu", "block_mul"]


def _product(x: Operand, y: Operand, conjugates: bool | None) -> Value:
    dtype = result_type(x, y)
    if dtype.family != COMPLEX:
        raise TypeError(f"a product of blocks takes complex numbers, not {dtype.name}")
    x, y = as_value(x, dtype.widened), as_value(y, dtype.widened)
    if len(x.shape) != 2 or len(y.shape) != 2:
        raise ValueError(
            f"a product's factors have two axes each, not {len(x.shape)} and {len(y.shape)}; see [:, None]"
        )
    node = current().recorder.product(x.node, y.node, conjugates)
    return narrowed(Value(node, x.dtype, (x.shape[conjugates is not None], y.shape[1])), dtype)


def block_dotc(x: Operand, y: Operand, /) -> Value:
    """xᴴ·y, with an error that does not grow with the rows. Of an array with itself it is exactly Hermitian."""
    return _product(x, y, True)


def block_dotu(x: Operand, y: Operand, /) -> Value:
    """xᵀ·y, with an error that does not grow with the rows."""
    return _product(x, y, False)


def block_mul(x: Operand, s: Operand, /) -> Value:
    """x·s, for a tall x and a small s."""
    return _product(x, s, None)


def block_axpby(alpha: Operand, x: Operand, s: Operand, beta: Operand, y: Operand, /) -> Value:
    """alpha·x·s + beta·y. Where beta is 0, y is ignored, even if it holds NaNs."""
    product = block_mul(x, s)
    return step("axpby", result_type(alpha, product, beta, y), alpha, beta, product, y)
