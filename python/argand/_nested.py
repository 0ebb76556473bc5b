"""Finding and replacing arrays in the containers and objects that hold them."""

import dataclasses
import dis
import gc
import sys
import sysconfig
from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import islice
from types import (
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

#: Limits on the search for arrays: the depth of nesting, the members of one container, and the containers
#: visited. An array beyond these gets no stand-in, and is treated like a global.
MOST_DEPTH, MOST_MEMBERS, MOST_VISITS = 6, 1024, 2048

#: The types of the objects that are not searched for arrays.
ATOMS = {int, float, complex, bool, str, type(None), ModuleType, type, FunctionType}

_INSTALLED = (*(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")), "<frozen")


def is_installed(file: str) -> bool:
    return file.startswith(_INSTALLED) or "site-packages" in file


def rebuilt(model: Any, members: list[Any]) -> Any:
    kind = type(model)
    if not issubclass(kind, tuple) or not hasattr(model, "__dict__") and not hasattr(kind, "__slots__"):
        return kind(members)
    # A subclass's own constructor may take anything.
    new = tuple.__new__(kind, members)
    getattr(new, "__dict__", {}).update(getattr(model, "__dict__", {}))
    return new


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
def is_the_users(kind: type, package: str) -> bool:
    """Whether a class is the user's own, so that its objects may be given stand-ins.

    An object of another package keeps its real arrays, because it may pass them to compiled code.
    """
    file, home = (
        getattr(sys.modules.get(kind.__module__), "__file__", None),
        kind.__module__.partition(".")[0],
    )
    # A class that `exec` made says that it is built in.
    is_by_exec = home == "builtins" and "__module__" in vars(kind)
    is_own = (
        is_by_exec or home in (package, "__main__") or file and not is_installed(file) and home != "argand"
    )
    return bool(is_own or kind is SimpleNamespace or dataclasses.is_dataclass(kind)) and not issubclass(
        kind, type
    )


@lru_cache(1024)
def slots(kind: type) -> list[Any]:
    """The descriptors of the attributes that an object keeps outside its `__dict__`."""
    bases = (base for base in kind.__mro__ if "__slots__" in vars(base) or issubclass(base, BaseException))
    found = [own for base in bases for own in vars(base).values() if type(own) is MemberDescriptorType]
    return [*found, vars(BaseException)["args"]] if issubclass(kind, BaseException) else found


def attributes(x: Any) -> Any:
    """An object's `__dict__`, read without running its `__getattr__` or `__getattribute__`."""
    try:
        return object.__getattribute__(x, "__dict__")
    except AttributeError:
        return {}


def in_slot(x: Any, slot: Any) -> Any:
    try:
        return slot.__get__(x)
    except AttributeError:
        return None


@lru_cache(1024)
def global_names(code: CodeType) -> tuple[str, ...]:
    steps = dis.get_instructions(code)
    own = {step.argval for step in steps if step.opname in ("LOAD_GLOBAL", "STORE_GLOBAL")}
    return tuple(own.union(*(global_names(x) for x in code.co_consts if isinstance(x, CodeType))))


def module_of(x: Any) -> object:
    """A module's name, or for any other object, the name of the module that defines it."""
    try:
        return object.__getattribute__(x, "__name__" if type(x) is ModuleType else "__module__")
    except AttributeError:
        return None


def package_of(function: Any) -> str:
    return str(getattr(function, "__module__", "")).partition(".")[0]


class Replacing:
    """Replaces each object of the types `kinds` by `new(object)`, in containers and the user's objects.

    It works in place, but a tuple has to be rebuilt. `originals` remembers the old tuple, so that the reverse
    replacement can restore it.
    """

    def __init__(
        self, kinds: Any, new: Callable[[Any], Any], package: str, originals: dict[int, Any]
    ) -> None:
        self.kinds, self.new, self.package, self.originals = kinds, new, package, originals
        #: The containers and objects that have been searched, by their `id`.
        self.visited: dict[int, Any] = {}
        self._tuples: dict[int, Any] = {}

    def __call__(self, x: Any, depth: int = MOST_DEPTH) -> Any:
        kind: Any = type(x)
        if kind in self.kinds:
            return self.new(x)
        if kind in ATOMS or not depth or id(x) in self.visited or len(self.visited) >= MOST_VISITS:
            return x
        if issubclass(kind, tuple):
            return self._tuple(x, depth)
        self.visited[id(x)] = x
        if issubclass(kind, dict | list | deque):
            # Use the built-in type's methods, because a subclass's may copy, count or refuse accesses.
            base: Any = next(own for own in (dict, list, deque) if issubclass(kind, own))
            # Search a long container from its end, which is where the function would have added to it.
            names = reversed(dict.keys(x) if base is dict else range(len(x)))
            for name in list(islice(names, MOST_MEMBERS)):
                if (new := self(own := base.__getitem__(x, name), depth - 1)) is not own:
                    base.__setitem__(x, name, new)
        elif kind is MethodType:
            self(x.__self__, depth)
        elif is_the_users(kind, self.package) or issubclass(kind, BaseException):
            self(attributes(x), depth)
            for slot in slots(kind):
                if (new := self(own := in_slot(x, slot), depth - 1)) is not own:
                    slot.__set__(x, new)
        return x

    def within(self, holders: Sequence[Any]) -> None:
        for holder in holders:
            if type(holder) is FunctionType:
                # The function may have assigned an array to a global.
                for name in global_names(holder.__code__):
                    if (new := self(own := holder.__globals__.get(name), 1)) is not own:
                        holder.__globals__[name] = new
            self(holder)

    def _tuple(self, x: Any, depth: int) -> Any:
        if id(x) in self._tuples:
            return self._tuples[id(x)][1]
        members = [self(own, depth - 1) for own in x] if len(x) <= MOST_MEMBERS else x
        if all(new is old for new, old in zip(members, x)):
            return x
        if id(x) in self.originals:
            return self.originals[id(x)][0]
        new = rebuilt(x, members)
        self.originals[id(new)] = self._tuples[id(x)] = x, new
        return new


def replace_everywhere(pairs: Sequence[tuple[Any, Any]], depth: int = MOST_DEPTH) -> None:
    """For each pair `(old, new)`, puts `new` wherever `old` is held.

    This searches the whole heap, so it is a last resort.
    """
    new = {id(pair[0]): pair[1] for pair in pairs}
    olds, tuples = tuple(pair[0] for pair in pairs), []
    ours = {id(olds), *map(id, pairs)}
    for holder in gc.get_referrers(*olds):
        kind: Any = type(holder)
        if id(holder) in ours:
            continue
        if issubclass(kind, tuple) or kind is frozenset:
            tuples.append((holder, rebuilt(holder, [new.get(id(own), own) for own in holder])))
        elif kind is set:
            members: Any = [new.get(id(own), own) for own in holder]
            holder.clear()
            holder.update(members)
        elif kind is dict and not new.keys().isdisjoint(map(id, holder)):
            members = [(new.get(id(key), key), new.get(id(own), own)) for key, own in holder.items()]
            holder.clear()
            holder.update(members)
        elif kind is CellType:
            holder.cell_contents = new[id(holder.cell_contents)]
        else:
            members = holder if issubclass(kind, dict | list | deque) else attributes(holder)
            named = enumerate(members) if isinstance(members, list | deque) else members.items()
            for name, own in [pair for pair in named if id(pair[1]) in new]:
                members[name] = new[id(own)]
            for slot in slots(kind):
                if id(own := in_slot(holder, slot)) in new:
                    slot.__set__(holder, new[id(own)])
    if tuples and depth:
        replace_everywhere(tuples, min(depth - 1, 1))
