"""Finds the objects that a function can reach.

A recording of NumPy or CuPy sees only the uses of its stand-ins, so it must know whether the function can
also reach their memory by another name.
"""

import dis
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache, partial
from types import BuiltinFunctionType, CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ._nested import (
    ATOMS,
    MOST_DEPTH,
    MOST_MEMBERS,
    MOST_VISITS,
    attributes,
    global_names,
    in_slot,
    is_installed,
    is_the_users,
    package_of,
    slots,
)

#: Objects of these types hold no array.
_HARMLESS = (np.generic, np.dtype, np.ufunc, type(np.sum), np.random.Generator, range, slice, bytes)
_LOOKUPS = {"globals", "eval", "exec", "__import__", "import_module", "modules"}
PLAIN = ATOMS - {FunctionType, ModuleType, type}


@lru_cache(1024)
def looks_up_names(code: CodeType) -> bool:
    """Whether code can reach objects other than through the globals that it names, as by `import` or `eval`."""
    return (
        not _LOOKUPS.isdisjoint(code.co_names)
        or any(step.opname == "IMPORT_NAME" for step in dis.get_instructions(code))
        or any(looks_up_names(x) for x in code.co_consts if isinstance(x, CodeType))
    )


def _named_by(function: Any) -> list[Any]:
    """The values of a function's globals, closure and defaults, leaving out numbers, strings and `None`."""
    values = [*map(function.__globals__.get, global_names(function.__code__))]
    values += function.__defaults__, function.__kwdefaults__
    for cell in function.__closure__ or ():
        with suppress(ValueError):
            values.append(cell.cell_contents)
    return [x for x in values if type(x) not in PLAIN]


class Survey:
    def __init__(self, function: Any, args: Any, kwargs: dict[str, Any], array_types: set[type]) -> None:
        self._package, self._array_types = package_of(function), array_types
        self._seen: set[int] = set()
        #: The objects that the arguments hold, and those that the function reaches in any other way.
        self.given: list[Any] = []
        self.outside: list[Any] = []
        #: Whether every object could be looked into. If not, the function may reach arrays that are not
        #: listed.
        self.is_complete = True
        self._later: deque[Any] = deque()
        self._walk([function, *args, *kwargs.values()], self.given, MOST_DEPTH)
        while self._later:
            self._walk(self._later.popleft(), self.outside, MOST_DEPTH)

    def _walk(self, things: Iterable[Any], found: list[Any], depth: int) -> None:
        for x in things:
            kind = type(x)
            if kind in PLAIN or id(x) in self._seen:
                continue
            if not depth or len(found) >= MOST_VISITS:
                self.is_complete = False
                return
            found.append(x)
            if kind in self._array_types:
                continue
            # A mutable container gets its stand-ins in place, so one visit is enough. A tuple is rebuilt
            # instead, and any other path to it still finds the real arrays.
            if not issubclass(kind, tuple):
                self._seen.add(id(x))
            members = self._members(x, kind)
            self.is_complete &= len(members) <= MOST_MEMBERS
            self._walk(members if len(members) <= MOST_MEMBERS else [], found, depth - 1)

    def _members(self, x: Any, kind: Any) -> Any:
        """The members of x that can be replaced by stand-ins.

        Whatever else x leads to is queued for `outside`.
        """
        is_a_container = issubclass(kind, tuple | list | deque | dict)
        if kind is MethodType:
            self._later.append([x.__func__])
            return [x.__self__]
        if is_a_container and kind.__module__ in ("builtins", "collections"):
            return x.values() if issubclass(kind, dict) else x
        if kind is FunctionType:
            if self._is_the_users_code(x.__module__, x.__code__.co_filename):
                self._later.append(_named_by(x))
                self.is_complete &= not looks_up_names(x.__code__)
            self._later.append([getattr(x, "__wrapped__", None)])
        elif issubclass(kind, ModuleType):
            self.is_complete &= not self._is_the_users_code(x.__name__, attributes(x).get("__file__"))
        elif issubclass(kind, type):
            self._later.extend(
                [*vars(own).values()] for own in x.__mro__[:-1] if is_the_users(own, self._package)
            )
        elif kind is partial:
            self._later.append([x.func, x.args, x.keywords])
        elif kind is property:
            self._later.append([x.fget, x.fset])
        elif kind is BuiltinFunctionType:
            self._later.append([x.__self__])
        elif "__wrapped__" in attributes(x) or kind in (staticmethod, classmethod):
            self._later.append([x.__wrapped__])
        elif is_a_container:
            self._later.append([kind, attributes(x)])
            return x.values() if issubclass(kind, dict) else x
        elif is_the_users(kind, self._package):
            self._later.append([kind])
            return [*attributes(x).values(), *(in_slot(x, slot) for slot in slots(kind))]
        elif not (
            issubclass(kind, _HARMLESS)
            or kind.__name__.endswith(("_descriptor", "ufunc", "Field", "Params", "getter"))
        ):
            self.is_complete = False
        return ()

    def _is_the_users_code(self, module: str | None, file: str | None) -> bool:
        package = str(module).partition(".")[0]
        return package != "argand" and (
            package == self._package or file is not None and not is_installed(file)
        )
