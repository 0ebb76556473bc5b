"""Prints argand/__init__.pyi for the installed package. The functions come from a table, so their stubs do too."""

import inspect

import argand
from argand._functions import FUNCTIONS, RESULTS

HEAD = '''"""Written by python/stubs.py."""

import builtins
from collections.abc import Callable, Sequence
from typing import Any, ParamSpec, TypeAlias, TypeVar

_A = TypeVar("_A")
_P = ParamSpec("_P")
_Number: TypeAlias = builtins.complex
_Axes: TypeAlias = int | Sequence[int] | None

__version__: str

class TraceError(TypeError): ...

def fuse(function: Callable[_P, _A], /) -> Callable[_P, _A]: ...'''

TYPES = {"axis": "_Axes", "keepdims": "bool", "dtype": "Any", "ord": "float", "shift": "int | Sequence[int]"}


def stub(name: str) -> str:
    result = "_A" if RESULTS.get(name, 1) == 1 else f"tuple[{', '.join(['_A'] * RESULTS[name])}]"
    parameters = list(inspect.signature(getattr(argand, name)).parameters.values())
    operands = [own for own in parameters if own.name not in (*TYPES, "out")]
    spelled = []
    for own in parameters:
        kind = TYPES.get(own.name, result if own.name == "out" else "_A | _Number" if operands[1:] else "_A")
        if own.default is None and own.name not in TYPES:
            kind += " | None"
        if own.kind == own.KEYWORD_ONLY and "*" not in spelled:
            spelled.append("*")
        spelled.append(f"{own.name}: {kind}" + ("" if own.default is own.empty else f" = {own.default}"))
    spelled.insert(sum(own.kind == own.POSITIONAL_ONLY for own in parameters), "/")
    return f"def {name}({', '.join(spelled)}) -> {result}: ..."


def text() -> str:
    return "\n".join([HEAD, *map(stub, sorted(FUNCTIONS))]) + "\n"


if __name__ == "__main__":
    print(text(), end="")
