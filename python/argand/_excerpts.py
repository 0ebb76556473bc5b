"""Makes a mapping of some of a recording's entries, and chooses what to save for its backward pass."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from ._calls import Computed, Pick
from ._dtypes import REAL
from ._layouts import Layout
from ._library import Library
from ._mappings import Flags, Mapping, dense, remembered
from ._recording import leaves_of
from ._steps import with_derivatives_of
from ._values import Value, current
from ._windows import Window

#: Layouts by the number of their entry. The key of a Python number that is passed as an array is its position
#: and type.
Layouts = dict[Any, Layout]


class Excerpt(Mapping):
    """The mapping from the entries `starts` to the entries `results`.

    It takes the values of `resumed` as further inputs. Those entries were saved, and so need not be
    recomputed.
    """

    def __init__(
        self,
        library: Library,
        entries: Sequence[tuple[Any, Sequence[int]]],
        starts: Layouts,
        results: Sequence[tuple[int, Layout]],
        resumed: Layouts | None = None,
    ) -> None:
        self.entries, self.starts, self.results, self.resumed = entries, starts, results, resumed or {}
        self.steps = sorted(ancestors(entries, [entry for entry, _ in results], starts) - set(starts))
        given = [*starts, *self.resumed]
        numbers = {k for k, own in enumerate(given) if type(own) is tuple}
        sources = {entry: {k} for k, entry in enumerate(starts)}
        for entry in self.steps:
            sources[entry] = numbers.union(*(sources[own] for own in entries[entry][1] if own >= 0))
            sources[entry].update([given.index(entry)] if entry in self.resumed else [])
        super().__init__(
            library,
            [*starts.values(), *self.resumed.values()],
            [layout for _, layout in results],
            self._build,
            [sources[entry] for entry, _ in results],
        )

    def _build(self, given: Sequence[Value]) -> list[Value]:
        values: dict[Any, Any] = dict(zip(self.starts, given))
        kept, tracked = dict(zip(self.resumed, given[len(values) :], strict=True)), set(values)
        for key, value in values.items():
            if type(key) is tuple:
                current().once(key, lambda node=value.node: node)  # type: ignore[misc]
        for entry in self.steps:
            step, inputs = self.entries[entry]
            leaves, is_tracked = leaves_of(step, inputs, values), False
            for k in (k for k, own in enumerate(inputs) if own in tracked):
                if self.library.passes_gradients(step, k):
                    is_tracked = True
                else:
                    leaves[k] = with_derivatives_of(leaves[k], None)
            value = step.build(*leaves)
            values[entry] = with_derivatives_of(kept[entry], value) if entry in kept else value
            tracked.update([entry] if is_tracked else [])
        return [values[entry] for entry, _ in self.results]

    def _costly(self) -> Layouts:
        """The results of reductions, FFTs and the like, each of which takes a pass to recompute.

        If only a slice of such a result is used, the slice is listed instead.
        """
        uses = Counter(own for entry in self.steps for own in self.entries[entry][1])
        costly: Layouts = {}
        for entry in self.steps:
            step, inputs = self.entries[entry]
            call = self.entries[inputs[0]][0] if isinstance(step, Pick) else step
            if isinstance(call, Computed) and call.layouts and call.alone.program.has_a_collective:
                if call is not step or not call.picks:
                    costly[entry] = dense(call.layouts[getattr(step, "place", 0)])
            elif isinstance(step, Window) and len(inputs) == 1 == uses[inputs[0]] and inputs[0] in costly:
                whole = costly[inputs[0]]
                if step.view.dtype == whole.dtype and step.view.size < whole.size:
                    costly[entry] = dense(step.view)
                    del costly[inputs[0]]
        return {entry: own for entry, own in costly.items() if entry not in dict(self.results)}

    def resuming(self, kept: Layouts) -> "Excerpt":
        return Excerpt(self.library, self.entries, self.starts, self.results, kept) if kept else self

    def worth_keeping(self, are_wanted: Flags) -> Layouts:
        """The costly values that the wanted gradients read.

        Any other value is as quick to recompute as to load.
        """
        if self.resumed or not (costly := self._costly()):
            return {}
        seeds = tuple(0 if layout.dtype.family >= REAL else None for layout in self.outputs)
        reads = self.resuming(costly).adjoint(are_wanted + (False,) * len(costly), seeds).reads
        return dict(own for own, is_read in zip(costly.items(), reads[len(self.starts) :]) if is_read)

    @remembered
    def keeping(self, are_wanted: Flags) -> tuple[Mapping, Mapping]:
        if not (kept := self.worth_keeping(are_wanted)):
            return self, self
        return Excerpt(
            self.library, self.entries, self.starts, [*self.results, *kept.items()]
        ), self.resuming(kept)


def ancestors(entries: Sequence[Any], results: Sequence[int], known: Any, follows: Any = None) -> set[int]:
    """The entries `results` and all that they depend on, stopping at those in `known`.

    If `follows` is given, the search goes to a step's input k only where `follows(step, k)` holds.
    """
    found = set(results)
    for entry in range(max(results), -1, -1):
        if entry in found and entry not in known:
            step, inputs = entries[entry]
            found.update(
                own for k, own in enumerate(inputs) if own >= 0 and (not follows or follows(step, k))
            )
    return found
