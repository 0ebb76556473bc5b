"""The state of one run of a function on stand-ins for its arguments.

A call has a list, `given`, of its arguments and of all that is worked out from them on the host: numbers,
lengths and views. The tape says how to extend that list again at a later call.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from ._dtypes import DType
from ._frameworks import Framework, Given, Tensors
from ._native import Node, Recorder


class TraceError(TypeError):
    """A fused function did something that cannot be part of one formula."""


ESCAPED = "an array or number of a fused function is used outside that call; return it instead"


class Stale(Exception):
    """A number that a trace relied on has another value at this call."""


#: The slots and axes of the arrays that an axis's length is broadcast from. With none it is 1.
Axis = frozenset[tuple[int, int]]


@dataclass(frozen=True)
class Value:
    """An array in a formula."""

    node: Node
    dtype: DType
    axes: tuple[Axis, ...] = ()


class Slot:
    """A place in `given`."""

    def __init__(self, trace: "Trace", slot: int) -> None:
        self.trace, self.slot = trace, slot

    @property
    def example(self) -> Any:
        """What the call that is being traced has there."""
        self.trace.require_current()
        return self.trace.given[self.slot]


class Trace:
    def __init__(self, framework: Framework, given: Given, tensors: Tensors, names: dict[int, str]) -> None:
        self.framework, self.given, self.tensors, self.names = framework, given, tensors, names
        self.recorder = Recorder()
        self.tape: list[Callable[[Given], Any]] = []
        #: The slots of the formula's operands, in order, and of those that it assigns.
        self.operands: dict[int, Node] = {}
        self.assigned: list[int] = []
        #: What has been made already, so that the formula computes equal things once.
        self.known: dict[object, Any] = {}

    def require_current(self) -> None:
        if CURRENT.get() is not self:
            raise TraceError(ESCAPED)

    def compute(self, function: Callable[..., Any], *arguments: Any) -> int:
        """The slot of what a function gives, at each call, for these slots and constants."""
        places = [(x.slot, None) if isinstance(x, Slot) else (None, x) for x in arguments]
        self.given.append(function(*(x.example if isinstance(x, Slot) else x for x in arguments)))
        self.tape.append(lambda given: function(*[x if slot is None else given[slot] for slot, x in places]))
        return len(self.given) - 1

    def pin(self, number: Slot) -> Any:
        """Its value. A call at which it has another is traced anew."""
        expected, spelling = number.example, repr(number.example)

        def check(found: Any) -> None:
            if found is not expected and repr(found) != spelling:
                raise Stale

        self.once(("pinned", number.slot), lambda: self.compute(check, number))
        return expected

    def once(self, key: object, make: Callable[[], Any]) -> Any:
        if key not in self.known:
            self.known[key] = make()
        return self.known[key]

    def tensor(self, slot: int) -> Any:
        if slot not in self.tensors:
            self.tensors[slot] = self.framework.tensor(self.given[slot])
        return self.tensors[slot]

    def operand(self, slot: int) -> Node:
        if slot not in self.operands:
            self.operands[slot] = self.recorder.operand(slot, self.tensor(slot).dtype)
        return self.operands[slot]

    @contextmanager
    def recording(self) -> Iterator[None]:
        token = CURRENT.set(self)
        try:
            yield
        finally:
            CURRENT.reset(token)
            # A stand-in that was kept must not keep the caller's arrays.
            self.given, self.tensors, self.known = [], {}, {}


CURRENT: ContextVar[Trace | None] = ContextVar("trace", default=None)


def current() -> Trace:
    trace = CURRENT.get()
    if trace is None:
        raise TraceError(ESCAPED)
    return trace
