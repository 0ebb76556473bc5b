"""All of argand's own functions by name. They take a formula's values and numbers, and `_public` wraps them."""

from inspect import Parameter, Signature
from typing import Any

from . import _axes, _blocks, _elementwise, _lines, _native
from ._library import Function
from ._steps import Operand, row

#: The public names of those rows of the table of operations that the array API standard or NumPy names
#: otherwise.
RENAMED = {
    "arg": "angle",
    "exp_m1": "expm1",
    "inv": "reciprocal",
    "join": "complex",
    "ln": "log",
    "ln_1p": "log1p",
    "log": "log_base",
    "fast_ln": "fast_log",
    "fast_arg": "fast_angle",
}

#: The rows that need no function of their own, because an operator or one of the standard's functions covers
#: them.
COVERED = {
    *("sub", "mul", "mul_real", "div", "neg", "re", "im", "split", "swap", "scale_real"),
    *("powi", "powf", "powc", "rem", "round_ties_even"),
}

TOTALS_OPTIONS = [
    Parameter("axis", Parameter.POSITIONAL_OR_KEYWORD, default=None),
    Parameter("keepdims", Parameter.KEYWORD_ONLY, default=False),
]

#: How many arrays each row gives.
RESULTS: dict[str, int] = {}


def _of_row(name: str, parameters: list[str], is_total: bool) -> Function:
    def function(*operands: Operand, axis: Any = None, keepdims: bool = False) -> Any:
        operands, axis = operands[: len(parameters)], [*operands[len(parameters) :], axis][0]
        results = _axes.totals(name, operands, axis, keepdims) if is_total else row(name, *operands)
        return results[0] if len(results) == 1 else tuple(results)

    own = [Parameter(parameter, Parameter.POSITIONAL_ONLY) for parameter in parameters]
    vars(function)["__signature__"] = Signature(own + TOTALS_OPTIONS * is_total)
    return function


def _all() -> dict[str, Function]:
    functions = {}
    for name, parameters, results, is_total in _native.functions():
        if name not in COVERED:
            functions[RENAMED.get(name, name)] = _of_row(name, parameters, is_total)
            RESULTS[RENAMED.get(name, name)] = results
    for module in (_elementwise, _axes, _blocks, _lines):
        functions.update((name, getattr(module, name)) for name in module.__all__)
    return functions


FUNCTIONS = _all()
