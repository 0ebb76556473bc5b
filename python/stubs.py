"""Writes the installed package's stubs beside this file. The functions come from tables, so their stubs do too."""

import inspect
from pathlib import Path
from types import ModuleType

import argand
from argand._fourier import FOURIER
from argand._functions import FUNCTIONS, RESULTS
from argand._special import SPECIAL

HEAD = '''"""Written by python/stubs.py."""

import builtins
from collections.abc import Callable, Sequence
from typing import Any, ParamSpec, TypeAlias, TypeVar, overload

from . import fft as fft
from . import special as special

_A = TypeVar("_A")
_F = TypeVar("_F", bound=Callable[..., Any])
_P = ParamSpec("_P")
_Number: TypeAlias = builtins.complex
_Axes: TypeAlias = int | Sequence[int] | None

__version__: str

class TraceError(TypeError): ...

class Report:
    breaks: list[str]
    result: Any
    @property
    def passes(self) -> int: ...

@overload
def fuse(function: _F, /, *, strict: bool = False) -> _F: ...
@overload
def fuse(*, strict: bool = False) -> Callable[[_F], _F]: ...
def explain(function: Callable[_P, Any], /, *args: _P.args, **kwargs: _P.kwargs) -> Report: ...
def grad(
    function: Callable[_P, Any], /, argnums: int | Sequence[int] = 0, has_aux: bool = False
) -> Callable[_P, Any]: ...
def value_and_grad(
    function: Callable[_P, Any], /, argnums: int | Sequence[int] = 0, has_aux: bool = False
) -> Callable[_P, tuple[Any, Any]]: ...'''

SPECIAL_HEAD = '''"""Written by python/stubs.py."""

from typing import TypeAlias, TypeVar

_A = TypeVar("_A")
_Number: TypeAlias = complex
'''

FFT_HEAD = '''"""Written by python/stubs.py."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

_A = TypeVar("_A")
_Axes: TypeAlias = int | Sequence[int] | None
'''

FFT_TYPES = {"n": "int | None", "s": "Sequence[int] | None", "axis": "int", "axes": "_Axes", "norm": "str"}
TYPES = {
    "derivative": "bool",
    "axis": "_Axes",
    "keepdims": "bool",
    "include_initial": "bool",
    "length": "int",
    "stride": "int",
    "dtype": "Any",
    "ord": "float",
    "shift": "int | Sequence[int]",
}


def stub(module: ModuleType, name: str) -> str:
    result = "_A" if RESULTS.get(name, 1) == 1 else f"tuple[{', '.join(['_A'] * RESULTS[name])}]"
    parameters = list(inspect.signature(getattr(module, name)).parameters.values())
    types = FFT_TYPES if module is argand.fft else TYPES
    operands = [own for own in parameters if own.name not in (*types, "out")]
    spelled = []
    for own in parameters:
        kind = types.get(own.name, result if own.name == "out" else "_A | _Number" if operands[1:] else "_A")
        if own.default is None and own.name not in types:
            kind += " | None"
        if own.kind == own.KEYWORD_ONLY and "*" not in spelled:
            spelled.append("*")
        spelled.append(f"{own.name}: {kind}" + ("" if own.default is own.empty else f" = {own.default!r}"))
    if positional := sum(own.kind == own.POSITIONAL_ONLY for own in parameters):
        spelled.insert(positional, "/")
    return f"def {name}({', '.join(spelled)}) -> {result}: ..."


def texts() -> dict[str, str]:
    def text(head: str, module: ModuleType, names: list[str]) -> str:
        return "\n".join([head, *(stub(module, name) for name in sorted(names))]) + "\n"

    return {
        "__init__.pyi": text(HEAD, argand, list(FUNCTIONS)),
        "fft.pyi": text(FFT_HEAD, argand.fft, list(FOURIER)),
        "special.pyi": text(SPECIAL_HEAD, argand.special, list(SPECIAL)),
    }


if __name__ == "__main__":
    for file, written in texts().items():
        (Path(__file__).parent / "argand" / file).write_text(written)
