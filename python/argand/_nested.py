"""Finding and replacing arrays in the containers and objects that hold them."""

import dataclasses
import dis
import gc
import sys
import sysconfig
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

#: An array that lies deeper, or among more members, is not looked for. It is then read like a global.
MOST_DEPTH, MOST_MEMBERS = 6, 1024

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


def rebuilt(model: Any, members: list[Any]) -> Any:
    return getattr(type(model), "_make", type(model))(members)


def mapped(function: Callable[[Any], Any], x: Any) -> Any:
    """A copy of nested containers, with a function applied to each thing in them."""
    kind: Any = type(x)
    if kind is dict:
        return {name: mapped(function, own) for name, own in x.items()}
    if kind is slice:
        return slice(*map(function, (x.start, x.stop, x.step)))
    if issubclass(kind, tuple | list | deque):
        members = [mapped(function, own) for own in x]
        return x if all(new is old for new, old in zip(members, x)) else rebuilt(x, members)
    return function(x)


@lru_cache(1024)
def _is_the_users(kind: type, package: str) -> bool:
    """Another package's object may hand its arrays to compiled code, so it keeps them."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    # A class that `exec` made says that it is built in.
    is_own = (
        kind.__module__.partition(".")[0] in (package, "__main__", "builtins")
        or file
        and not file.startswith(_INSTALLED)
    )
    return bool(is_own or kind is SimpleNamespace or dataclasses.is_dataclass(kind)) and not issubclass(
        kind, type | ModuleType
    )


@lru_cache(1024)
def _slots(kind: type) -> list[Any]:
    members = (own for base in kind.__mro__ if "__slots__" in vars(base) for own in vars(base).values())
    return [own for own in members if type(own).__name__ == "member_descriptor"]


def are_flat(function: Any, args: Any, kwargs: dict[str, Any], array_types: set[type]) -> bool:
    """Whether a call's arguments are only arrays and things that hold none."""
    kinds = set(map(type, (*args, *kwargs.values()) if kwargs else args))
    return type(function) is FunctionType and kinds - array_types <= ATOMS


def package_of(function: Any) -> str:
    return str(getattr(function, "__module__", "")).partition(".")[0]


def held_in(members: Any, package: str, seen: set[int], depth: int = MOST_DEPTH) -> Iterator[Any]:
    """These things, and all that they hold."""
    for x in members:
        kind: Any = type(x)
        if kind in ATOMS or id(x) in seen:
            continue
        seen.add(id(x))
        yield x
        if issubclass(kind, tuple | list | deque | dict):
            inner = x.values() if issubclass(kind, dict) else x
        elif kind is MethodType:
            inner = [x.__self__]
        elif _is_the_users(kind, package):
            inner = [
                *getattr(x, "__dict__", {}).values(),
                *(getattr(x, slot.__name__, None) for slot in _slots(kind)),
            ]
        else:
            continue
        if depth and len(inner) <= MOST_MEMBERS:
            yield from held_in(inner, package, seen, depth - 1)


class Replacing:
    """Replaces things of some types, in place. A tuple is made anew, and `originals` gives the old one back."""

    def __init__(
        self, kinds: Any, new: Callable[[Any], Any], package: str, originals: dict[int, Any]
    ) -> None:
        self.kinds, self.new, self.package, self.originals = kinds, new, package, originals
        #: The containers and objects that it has been through.
        self.visited: dict[int, Any] = {}

    def __call__(self, x: Any, depth: int = MOST_DEPTH) -> Any:
        kind: Any = type(x)
        if kind in self.kinds:
            return self.new(x)
        if kind in ATOMS or not depth or id(x) in self.visited:
            return x
        if issubclass(kind, tuple):
            return self._tuple(x, depth)
        self.visited[id(x)] = x
        if issubclass(kind, dict | list | deque):
            if len(x) <= MOST_MEMBERS:
                for name, own in list(x.items() if issubclass(kind, dict) else enumerate(x)):
                    if (new := self(own, depth - 1)) is not own:
                        x[name] = new
        elif kind is MethodType:
            self(x.__self__, depth)
        elif _is_the_users(kind, self.package):
            self(getattr(x, "__dict__", None), depth)
            for slot in _slots(kind):
                if (new := self(own := getattr(x, slot.__name__, None), depth - 1)) is not own:
                    slot.__set__(x, new)
        return x

    def within(self, holders: Sequence[Any]) -> None:
        for holder in holders:
            self(holder)

    def _tuple(self, x: Any, depth: int) -> Any:
        members = [self(own, depth - 1) for own in x] if len(x) <= MOST_MEMBERS else x
        if all(new is old for new, old in zip(members, x)):
            return x
        if id(x) in self.originals:
            return self.originals[id(x)][0]
        new = rebuilt(x, members)
        self.originals[id(new)] = x, new
        return new


#: The types whose objects are not searched for arrays.
ATOMS = {int, float, complex, bool, str, type(None), ModuleType, type, FunctionType}


def replace_everywhere(pairs: Sequence[tuple[Any, Any]], depth: int = MOST_DEPTH) -> None:
    """Puts the second of each pair wherever the first is held. It searches the whole heap, so it is a last resort."""
    new = {id(pair[0]): pair[1] for pair in pairs}
    olds, tuples = tuple(pair[0] for pair in pairs), []
    ours = {id(olds), *map(id, pairs)}
    for holder in gc.get_referrers(*olds):
        kind: Any = type(holder)
        if id(holder) in ours:
            continue
        if issubclass(kind, tuple):
            tuples.append((holder, rebuilt(holder, [new.get(id(own), own) for own in holder])))
        elif kind is CellType:
            holder.cell_contents = new[id(holder.cell_contents)]
        else:
            members = holder if issubclass(kind, dict | list | deque) else getattr(holder, "__dict__", {})
            named = enumerate(members) if isinstance(members, list | deque) else members.items()
            for name, own in [pair for pair in named if id(pair[1]) in new]:
                members[name] = new[id(own)]
            for slot in _slots(kind):
                if id(own := getattr(holder, slot.__name__, None)) in new:
                    slot.__set__(holder, new[id(own)])
    if tuples and depth:
        replace_everywhere(tuples, min(depth - 1, 1))


@lru_cache(1024)
def _global_names(code: CodeType) -> frozenset[str]:
    own = {
        step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL")
    }
    return frozenset(own.union(*(_global_names(x) for x in code.co_consts if isinstance(x, CodeType))))


def outside_values(function: Any, seen: tuple[Any, ...] = ()) -> list[Any]:
    """What a function reaches without being given it: its globals, closure and defaults, and those of the
    functions of its own module that it names. Numbers are left out."""
    if type(function) is partial:
        return [function.args, function.keywords, *outside_values(function.func, seen)]
    function = function.__func__ if type(function) is MethodType else function
    if (inner := getattr(function, "__wrapped__", None)) and len(seen) < MOST_DEPTH:
        return outside_values(inner, (*seen, function))
    if type(function) is not FunctionType or function in seen or len(seen) == MOST_DEPTH:
        return []
    space, found = function.__globals__, list[Any]()
    values = [
        *map(space.get, _global_names(function.__code__)),
        function.__defaults__,
        function.__kwdefaults__,
    ]
    for cell in function.__closure__ or ():
        try:
            values.append(cell.cell_contents)
        except ValueError:
            continue
    for value in values:
        if type(value) is ModuleType:
            found.append(value)
        elif type(value) not in ATOMS:
            found.append(value)
            value = getattr(value, "__wrapped__", None) if callable(value) else None
        if type(value) is FunctionType and value.__globals__ is space:
            found += outside_values(value, (*seen, function))
        elif type(value) is FunctionType:
            found.append(value)
    return found
