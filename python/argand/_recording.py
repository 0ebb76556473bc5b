"""The rarer parts of a recording: views, breaks, and building a formula. `src/recording.rs` has the rest.

A *handle* is the object that the user's function holds for one of the recording's arrays: a stand-in for
NumPy and CuPy, a tensor subclass for PyTorch, and a tracer for JAX. An array is *real* once it is in memory,
and *deferred* until then.
"""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from weakref import ref

from . import _native
from ._calls import Arguments, Checked, Same, Unchecked, Views
from ._layouts import MOST_REMEMBERED, lazily
from ._library import Formula, Function, Library, real_of
from ._native import Array
from ._nested import mapped, replace_everywhere
from ._thread import THREAD
from ._values import Graph, Number, TraceError
from ._windows import part_of, window

#: The most entries in all the formulas that a library remembers.
MOST_REMEMBERED_ENTRIES = 64 * MOST_REMEMBERED

#: What the user typed, for the functions that stand for syntax.
_AS_TYPED = dict.fromkeys(["view_at", "scalar_of", "getitem", "__getitem__"], "`x[...]`")
_AS_TYPED |= dict.fromkeys(["assign", "assign_by", "setitem", "__setitem__"], "`x[...] = y`")
_AS_TYPED |= {"index": "the use of an array as an int", "setattr": "an assignment to an attribute"}


class Recording(_native.Recording):
    is_strict = False
    #: Boolean arrays that say whether indices were in range. The library asserts them after the last run.
    assertions: Sequence[Any] = ()
    #: The function and its arguments, while a survey of what they reach is put off.
    unsurveyed: tuple[Function, Any, dict[str, Any]] | None = None

    def carry_out(
        self,
        outcome: Same | Views | Unchecked,
        function: Function,
        args: Any,
        kwargs: dict[str, Any],
        leaves: list[Any],
    ) -> Any:
        """The result of a call that gives its own argument or views of it, or whose indices need a check."""
        if isinstance(outcome, Same):
            return args[0]
        if isinstance(outcome, Views):
            return self._viewed(outcome, function, args, kwargs, leaves[0])
        library, largest = self.library, 0
        if library.sees_every_call and any(
            sum(leaves[k] is own for own in leaves) > 1 for k in outcome.targets
        ):
            # PyTorch raises an error if an indexing call writes to one of its inputs.
            return library.make_break(self, function, args, kwargs, "its output is also an input")
        for k, low, end in outcome.bounds:
            given = [*Arguments.leaves_of(library, args, kwargs)][k]
            if end is not None and library.checks_later(self, given, low, end):
                continue
            if leaves[k].real is None or self.has_writes:
                self.run()
            with library.apart():
                indices = library.unwrapped(leaves[k].real)
                least, most = int(indices.min()), int(indices.max())
            if least < low or end is not None and most >= end:
                return library.make_break(self, function, args, kwargs, "an index is out of range")
            largest = most if end is None else largest
        return self.call(Checked(function, largest), args, kwargs)

    def _viewed(
        self, outcome: Views, function: Function, args: Any, kwargs: dict[str, Any], array: Array
    ) -> Any:
        """The result of a call that gives views of `array`, which is its first argument."""
        if array.real is None:
            base, start = (array, 0) if array.base is None else (array.base, array.offset)
            made = [Array(self, None, answer.layout) for answer in outcome.answers]
            for view, answer in zip(made, outcome.answers):
                view.base, view.offset = base, start + (answer.offset or 0)
                view.window = window(base.layout, view.layout, view.offset)
            if all(view.window for view in made):
                return (
                    outcome.container([*map(self.defer, made)]) if outcome.container else self.defer(made[0])
                )
            self.run()
        # If the run above has just made the array real, its layout is `None`.
        whole = array.layout
        if self.library.sees_every_call:
            result = self.library.pass_on(function, args, kwargs)
        else:
            result = function(array.real, *args[1:], **kwargs)
            result = result if array.is_exposed else mapped(self.stand_in, result)
        if (
            whole
            and whole.flavour != "grad"
            and not array.is_exposed
            and (step := part_of(whole, outcome.answers[0]))
        ):
            self.note_part(result, array, step)
        return result

    def stand_in(self, real: Any) -> Any:
        handle = self.library.handle(Array(self, real))
        self.handles.append(ref(handle))
        return handle

    def note_break(self, what: str, cause: str) -> None:
        if THREAD.recording is not self or not self.is_strict and THREAD.report is None:
            return
        frame: Any = sys._getframe()
        inside = str(Path(__file__).parent), str(Path(self.library.module.__file__).parent)
        while frame.f_back and frame.f_code.co_filename.startswith(inside):
            frame = frame.f_back
        what = _AS_TYPED.get(what, what if " " in what else f"`{what}`")
        line = f"{frame.f_code.co_filename}:{frame.f_lineno}: {what} cannot be fused: {cause}"
        if self.is_strict:
            raise TraceError(line)
        if THREAD.report:
            THREAD.report.add_break(line)

    def unrecorded(self, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        """Runs all that is recorded, and makes a call on real arrays."""
        self.run()
        if THREAD.recording not in (None, self) and THREAD.recording.library is self.library:
            # This handle has outlived its fused call, perhaps in a generator. The recording that is now
            # active may have a write to its array pending, and so must see the call.
            return THREAD.recording.call(function, tuple(args), kwargs)
        args, kwargs = mapped(self.real, (args, kwargs))
        return function(*args, **kwargs)

    def real(self, x: Any) -> Any:
        return real_of(x) if type(x) in self.library.handle_types else x

    def take_back(self) -> None:
        """Searches the heap for handles that the function has left behind, and makes them real arrays."""
        left = [(own, real_of(own)) for handle in self.handles if (own := handle()) is not None]
        if left:
            replace_everywhere(left)

    def compiled(self, key: bytes, entries: Sequence[Any], results: Sequence[tuple[int, int]]) -> Formula:
        library, formula = self.library, built(self.library, entries, results)
        library.entries_in_formulas += len(entries)
        if len(library.formulas) >= MOST_REMEMBERED or library.entries_in_formulas > MOST_REMEMBERED_ENTRIES:
            library.formulas.clear()
            library.entries_in_formulas = len(entries)
        library.formulas[key] = formula
        return formula


def built(library: Library, entries: Sequence[Any], results: Sequence[tuple[int, int]]) -> Formula:
    values = list[Any]()
    with Graph(library).building() as graph:
        for step, inputs in entries:
            values.append(step.build(*leaves_of(step, inputs, values)))
        for result, lazy in results:
            graph.recorder.give(lazily(values[result], lazy).node)
        return Formula(graph.recorder.finish(), graph.operands, entries, results)


def leaves_of(step: Any, inputs: Sequence[int], values: Any) -> list[Any]:
    """The arguments of an entry's step, given the values of the earlier entries."""
    return [values[own] if own >= 0 else Number(~own, step.examples[k]) for k, own in enumerate(inputs)]
