"""PyTorch under `torch.func` or forward AD.

A transform's tensors have no memory of their own. So a recording sees only their shapes and types, and each
formula runs as an `autograd.Function`, for which PyTorch unwraps them. They also hide whether they need a
gradient, so every floating-point tensor is assumed to.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import torch
from torch.autograd import forward_ad

from ._dtypes import REAL, named
from ._excerpts import Excerpt, ancestors
from ._functorch import applied
from ._layouts import FLAVOURED, Layout
from ._library import Formula, Library
from ._native import Array, Tensor
from ._thread import THREAD
from ._torch import PyTorch, Unobserved, apart_from_tracers, expose_numpys_arrays, is_traced_by_a_mode
from ._torch_tensors import laziness
from ._values import Unfusable

_functorch = torch._C._functorch


def _transforms() -> list[str]:
    return [own.key().name for own in _functorch.get_interpreter_stack() or ()]


class Transformed(PyTorch):
    runs_formulas = True

    def __init__(self, plain: PyTorch) -> None:
        super().__init__(torch)
        #: The library that runs a formula, once the transforms have unwrapped its tensors.
        self.plain = plain

    @property
    def transformed(self) -> Library | None:
        return None

    def tensor(self, array: Any) -> Tensor:
        if array.is_cpu:
            expose_numpys_arrays(THREAD.recording)
        dtype, device = named(array.dtype), array.device
        if array.layout is not torch.strided or array.is_nested or device.type not in ("cpu", "cuda"):
            raise ValueError(f"a {array.layout} tensor on {device} has no plain memory")
        marks = laziness(array) + FLAVOURED * (dtype.family >= REAL)
        return Tensor.row_major(dtype.name, tuple(array.shape), None, 0, device.index, marks, array.stride())

    def unwrapped(self, array: Any) -> Any:
        return torch.func.debug_unwrap(array)

    def require_no_tracer(self) -> None:
        transforms, recording = _transforms(), THREAD.recording
        is_forward = "Jvp" in transforms or forward_ad._current_level >= 0
        if (
            is_traced_by_a_mode()
            or "Functionalize" in transforms
            or recording
            and recording.depth != len(transforms)
        ):
            raise Unfusable("it is under another tracer or transform, which cannot see into argand")
        if recording and is_forward and not torch.is_grad_enabled():
            raise Unfusable("forward AD goes on under `no_grad`")

    def is_tracked(self, layouts: Sequence[Layout]) -> bool:
        # Forward AD goes on under `no_grad`. So a call outside a recording always counts as tracked, and
        # PyTorch decides what to differentiate.
        return super().is_tracked(layouts) or not THREAD.recording

    def state(self) -> object:
        return super().state(), not THREAD.recording

    def unobserved(self) -> AbstractContextManager[Any]:
        return apart_from_tracers(keeps_transforms=True) if is_traced_by_a_mode() else Unobserved()

    def apart(self) -> AbstractContextManager[Any]:
        return apart_from_tracers()

    def call_recorded(self, recording: Any, function: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        recording.depth = len(_transforms())
        return super().call_recorded(recording, function, args, kwargs)

    def run(
        self,
        formula: Formula,
        operands: list[Array],
        numbers: list[Any],
        targets: list[Array],
        layouts: list[Layout],
        stream: int,
    ) -> list[Any]:
        key = tuple(layout.flavour == "grad" for layout in layouts)
        if key not in formula.derived:
            formula.derived[key] = self._stages(formula, layouts)
        loads, stages = formula.derived[key]
        known = {entry: array.real for entry, array in zip(loads, operands, strict=True)}
        numbers, made = [None if type(own) is Array else own for own in numbers], {}
        # Use the grad mode that the steps were recorded under, which may have changed since.
        with torch.set_grad_enabled(any(key) if THREAD.recording else torch.is_grad_enabled()):
            for places, stage in stages:
                results = applied(stage, numbers, [known[entry] for entry in stage.starts])
                for place, (entry, layout), y in zip(places, stage.results, results):
                    made[place] = y if layout.flavour == "grad" else y.detach()
                    known.setdefault(entry, y)
        return [made[place] for place in range(len(layouts))]

    def _stages(self, formula: Formula, layouts: Sequence[Layout]) -> Any:
        """Splits a formula into stages, so that a result which depends on another takes that one as an input.

        Otherwise a gradient with respect to the earlier result would miss that use of it.
        """
        entries, results = formula.entries, [entry for entry, _ in formula.results]
        known = {entry: step for entry, (step, _) in enumerate(entries) if isinstance(step, Layout)}
        loads, stages, left = list(known), [], list(range(len(results)))
        while left:
            waiting = {results[k] for k in left} - set(known)
            now = [k for k in left if not ancestors(entries, [results[k]], known) & waiting - {results[k]}]
            needed = ancestors(entries, [results[k] for k in now], known)
            starts = {entry: layout for entry, layout in known.items() if entry in needed}
            stages.append(
                (now, Excerpt(self.plain, entries, starts, [(results[k], layouts[k]) for k in now]))
            )
            known = {results[k]: layouts[k] for k in now} | known
            left = [k for k in left if k not in now]
        return loads, stages
