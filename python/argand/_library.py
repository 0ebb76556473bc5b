"""What a recording needs from an array library. `_numpy`, `_cupy`, `_torch` and `_jax` subclass `Library`."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from types import EllipsisType, NoneType
from typing import Any, ClassVar, NamedTuple

import numpy as np

from . import _native
from ._dtypes import DTYPES, DType
from ._layouts import FLAVOURED, MOST_REMEMBERED, Layout, interned
from ._native import Array, Program, Tensor
from ._thread import THREAD
from ._values import PASS_INTS, Shape, Unfusable

Function = Callable[..., Any]


_NOTHING = nullcontext()


class Asking(Enum):
    """How a trial call is made, from which argand learns the types and layouts of a call's results."""

    #: On tiny arrays with the types and the order of axes of the real ones. These are *specimens*.
    SMALL = auto()
    #: On *outlines*, which have the real shapes and strides but no memory. This is for a call that may return
    #: a view of its first argument.
    VIEW = auto()
    #: On outlines too, for a call that creates an array of a given shape, such as `torch.zeros`.
    FACTORY = auto()
    #: There is no trial call, because the function is argand's own.
    NEVER = auto()


@dataclass(frozen=True)
class Rule:
    """How to translate one of a library's functions into steps of a formula."""

    #: Takes the function's arguments, with `Value`s for arrays and `Number`s for numbers. If it raises any
    #: exception, the call is a break.
    translate: Function
    asking: Asking = Asking.SMALL
    #: For a function that writes to its first argument: the function to call for the result's type, such as
    #: `add` for `add_`.
    pure: Function | None = None
    #: Whether the function may return its first argument itself, as `contiguous` does.
    may_do_nothing: bool = False
    #: Whether the function pads or crops to the lengths in its second argument, `n` or `s`. The memory order
    #: of its result may depend on which of the two it does.
    resizes: bool = False
    #: Whether the function shortens an axis. In a specimen that could leave a length of 1, which hides the
    #: result's memory order.
    shortens: bool = False
    #: Whether the second argument is a subscript, whose ints and slices must be shrunk to suit a specimen.
    subscripts: bool = False
    #: Whether the function takes arrays of indices. Their specimens hold zeros, since only 0 is always in
    #: range.
    takes_indices: bool = False
    #: Takes the function's arguments, with `Layout`s for arrays, and raises for a call whose trial would warn,
    #: or would fail only because its arrays are tiny.
    check: Function | None = None


class Answer(NamedTuple):
    """What a trial call shows about one of its results."""

    layout: Layout
    #: If the result is one of the arguments itself, that argument's position among the call's arrays and
    #: numbers.
    is_argument: int | None = None
    #: If the result is a view of an argument, the bytes from that argument's first element to the result's.
    offset: int | None = None


@dataclass
class Formula:
    program: Program
    #: See `Graph.operands`.
    operands: list[tuple[int, str] | None]
    #: The steps that the formula was built from, each with its inputs. `src/segment.rs` says how those are
    #: numbered.
    entries: Sequence[tuple[Any, Sequence[int]]]
    #: For each result: its entry, and the `Layout.lazy` of the array that it is written to.
    results: Sequence[tuple[int, int]]
    #: A cache for what the library derives from this formula, such as its backward pass.
    derived: dict[object, Any] = field(default_factory=dict)


class Library:
    name: ClassVar[str]
    whole_numbers_widen = numpy_scalars_have_types = divides_by_smiths_formula = is_eager = True
    keeps_numbers_wide = wraps_indices = False
    #: Whether every formula goes through `run`. If not, only those whose results need gradients do.
    runs_formulas = False
    #: Whether a recording sees every call on its arrays. Otherwise it sees only those on its stand-ins.
    sees_every_call: ClassVar[bool] = False
    #: Whether reading an element of an `outline` raises. If not, the read gives a meaningless value.
    outlines_refuse_reads: ClassVar[bool] = False
    #: Whether `array_types` starts empty, and gains each type when `library_of` first sees an array of it.
    learns_array_types: ClassVar[bool] = False
    #: The exact types of its arrays, and of the objects that stand for them in a recording.
    array_types: set[type]
    handle_types: frozenset[type]
    #: The types of the immutable arguments, whose values become part of a call's key.
    constant_types: tuple[type, ...] = (NoneType, bool, str, EllipsisType, slice, type, np.dtype)
    #: The `Layout.flavour` of an array whose `Tensor` is marked `FLAVOURED`.
    flavour = ""
    thread = THREAD

    def __init__(self, module: Any) -> None:
        self.module = module
        #: Three caches. Their keys are a `Tensor`'s signature, a call's key, and a recording's entries and
        #: results.
        self.layouts: dict[bytes, Layout] = {}
        self.outcomes: dict[object, Any] = {}
        self.formulas: dict[object, Formula] = {}
        self.entries_in_formulas = 0

    @cached_property
    def native(self) -> _native.Library:
        return _native.Library(self)

    @property
    def transformed(self) -> "Library | None":
        """The `Library` to use in this one's place while a transform such as `torch.func.vmap` is active."""
        return None

    def held(self, dtype: DType) -> DType:
        return DTYPES["complex64"] if dtype.name == "complex32" else dtype

    def default_float(self) -> DType:
        return self.held(DTYPES["float64"])

    def is_on_a_gpu(self, layout: Layout) -> bool:
        return layout.device is not None

    # Real arrays.

    def tensor(self, array: Any) -> Any:
        """Describes an array as a `Tensor` or a DLPack capsule, or raises if argand cannot read it."""
        raise NotImplementedError

    def described(self, array: Any) -> Tensor:
        memory = self.tensor(array)
        return memory if isinstance(memory, Tensor) else Tensor(memory)

    def new_layout(self, tensor: Tensor) -> Layout:
        if len(self.layouts) >= MOST_REMEMBERED:
            self.layouts.clear()
        own = DTYPES[tensor.dtype], tuple(tensor.shape), tuple(tensor.strides), tensor.device
        flavour = self.flavour if tensor.marks & FLAVOURED else ""
        layout = self.layouts[tensor.signature] = interned(
            *own, tensor.marks & ~FLAVOURED, tensor.is_read_only, flavour
        )
        return layout

    def empty(self, layout: Layout) -> tuple[Any, Any]:
        """A new array, and its `tensor`."""
        raise NotImplementedError

    def view_of(self, base: Any, layout: Layout, offset: int) -> Any:
        """A view with this layout, which starts `offset` bytes into an array that `empty` made."""
        raise NotImplementedError

    def unwrapped(self, array: Any) -> Any:
        """The plain array inside a transform's wrapper. Under `vmap` it holds the whole batch."""
        return array

    def snapshot(self, array: Any) -> Any:
        raise NotImplementedError

    def stream(self, device: int) -> Any:
        """The handle of a GPU's current stream, or an object that has that as `ptr`."""
        return 0

    def lend(self, size: int, device: int) -> Any:
        """Allocates `size` bytes on a GPU for a call's temporaries, and returns their `tensor`."""
        return self.empty(
            interned(DTYPES["uint8"], (size,), (1,), device, 0, False, self.own_flavour((size,)))
        )[1]

    def wait(self, device: int | None) -> None:
        """Blocks until the device has done all its work."""

    def release_cached_memory(self) -> None:
        """Returns to the driver the free memory that the library's allocator has cached."""

    def written(self, array: Any) -> None:
        """Called after argand has written to one of the caller's arrays."""

    # Trial calls.

    def state(self) -> object:
        """The library's current settings that affect a call's result, which become part of each call's key.

        Raises `Unfusable` if nothing may be fused just now. A library with no such settings sets this method
        to `None`.
        """
        return None

    def token(self, x: Any) -> tuple[object, bool]:
        """What stands for an argument in a call's key, and whether the argument is a leaf.

        `src/call.rs` deals with arrays, Python's numbers, `None`, tuples and lists, and calls this for the
        rest.
        """
        kind = type(x)
        if kind is slice:
            bounds = x.start, x.stop, x.step
            if not all(bound is None or issubclass(type(bound), int | np.integer) for bound in bounds):
                raise Unfusable(f"a slice's bound is not an int; {PASS_INTS}")
            return bounds, False
        if issubclass(kind, self.constant_types):
            return (kind, x), False
        if issubclass(kind, np.number | np.bool_):
            return kind, True
        raise Unfusable(f"argand takes numbers and plain arrays, not a {kind.__name__}")

    def is_tracked(self, layouts: Sequence[Layout]) -> bool:
        """Whether what is computed from these arrays just now needs a gradient."""
        return False

    def passes_gradients(self, step: Any, leaf: int) -> bool:
        """Whether a gradient goes through a recorded step to one of its leaves."""
        return True

    def checks_later(self, recording: Any, indices: Any, low: int, end: int) -> bool:
        """Arranges a check of indices that the host does not wait for, if the library's own is like that.

        Returns whether it did.
        """
        return False

    def rule_for(self, function: Function) -> Rule | None:
        raise NotImplementedError

    def specimen(self, layout: Layout, shape: Shape, strides: Shape) -> Any:
        """An array of ones with this shape and these strides, and all else as in `layout`."""
        raise NotImplementedError

    def outline(self, layout: Layout) -> Any:
        """An array of this layout that has no memory."""
        raise NotImplementedError

    def ask(self, function: Function, asking: Asking, args: Any, kwargs: dict[str, Any]) -> Any:
        return function(*args, **kwargs)

    def answer(self, result: Any, arrays: Sequence[Any]) -> Answer:
        """Describes one result of a trial call, whose arguments were `arrays`."""
        raise NotImplementedError

    def own_flavour(self, shape: Shape) -> str:
        """The `Layout.flavour` that argand's own functions give a result of this shape."""
        return ""

    # Recording.

    def handle(self, array: Array) -> Any:
        """What the user's function holds for this array."""
        raise NotImplementedError

    def handle_maker(self, layout: Layout) -> Function:
        """A function that does what `handle` does for deferred arrays of this layout, and may be quicker."""
        return self.handle

    def realise(self, handle: Any, array: Array) -> None:
        """Called once a deferred array is in memory, for a library whose every call a recording sees."""

    def real_of(self, handle: Any) -> Any:
        return real_of(handle)

    def make_break(
        self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any], cause: str
    ) -> Any:
        """Runs all that is recorded, and then has the library make the call on real arrays."""
        recording.note_break(getattr(function, "__name__", type(function).__name__), cause)
        return recording.unrecorded(function, args, kwargs)

    def pass_on(self, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        """Makes a call that needs nothing of the recording."""
        return function(*args, **kwargs)

    def unobserved(self) -> AbstractContextManager[Any]:
        """Calls of the library in this context are not recorded."""
        return _NOTHING

    def apart(self) -> AbstractContextManager[Any]:
        """Calls of the library in this context are neither recorded, nor seen by a transform such as `vmap`."""
        return self.unobserved()

    def is_observing(self) -> bool:
        """Whether the recording is still the innermost tracer, so that the library shows it calls directly."""
        return True

    def outside_its_observer(self) -> AbstractContextManager[Any]:
        """Calls in this context are not recorded, but any other tracer still sees them."""
        return self.unobserved()

    def run(
        self,
        formula: Formula,
        operands: list[Array],
        numbers: list[Any],
        targets: list[Array],
        layouts: list[Layout],
        stream: int,
    ) -> list[Any]:
        """Runs a formula.

        Its first results go to `targets`, and the rest are returned as new arrays of `layouts`.
        """
        raise NotImplementedError

    def call_recorded(self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        """Calls the user's function, and finishes the recording."""
        raise NotImplementedError


def real_of(handle: Any) -> Any:
    """The library's array that a handle stands for. Any recorded work that affects the array is run first."""
    array = getattr(handle, "_array", None)
    if array is None:
        # Another thread has just turned this handle into a real tensor.
        return handle
    return array.settled()


def numpy_type(dtype: DType) -> np.dtype[Any]:
    return np.dtype(dtype.name)
