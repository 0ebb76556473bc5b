"""Calling a function as one formula: tracing it at first, and running the trace from then on."""

import inspect
import re
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial, update_wrapper
from types import BuiltinFunctionType, EllipsisType, FunctionType, ModuleType, NoneType
from typing import Any

import numpy as np

from . import _dialects
from ._frameworks import FRAMEWORKS, NUMPY, Framework, Given, Job, Tensors, framework_of
from ._functions import Function
from ._trace import Slot, Stale, Trace
from ._traced import Number, StandIn, Traced, called, mapped

#: The most sets of types and ranks that a function remembers, and the most traces of each.
MOST_KEYS, MOST_TRACES = 256, 32
MOST_ARGUMENTS = 1024

NUMBERS = {int, float, complex}
#: They cannot change, so a trace may depend on which one it was given.
CONSTANTS = (
    bool,
    NoneType,
    str,
    EllipsisType,
    type,
    np.dtype,
    ModuleType,
    FunctionType,
    BuiltinFunctionType,
    np.ufunc,
)


@dataclass
class Plan:
    tape: list[Callable[[Given], Any]]
    #: The slots of the operands that the tape makes.
    derived: list[int]
    job: Job
    #: What errors call each operand.
    names: list[str]
    #: From `given` and the formula's results to what the function returned.
    returned: Callable[[Given, list[Any]], Any]


class Fused:
    """A function that runs as one kernel."""

    def __init__(self, function: Function) -> None:
        update_wrapper(self, function)
        self._function = function
        self._plans: dict[tuple[Any, ...], list[Plan]] = {}

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        given, tensors, first = [*args, *kwargs.values()], {}, -1
        framework: Framework = NUMPY
        key: list[Any] = [*kwargs]
        device = None
        # A tuple's members join the end of the list, and so have their turn.
        for slot, argument in enumerate(given):
            kind = type(argument)
            if kind in NUMBERS:
                key.append(kind)
            elif own := FRAMEWORKS.get(kind) or framework_of(argument):
                tensor = tensors[slot] = own.tensor(argument)
                key.append(tensor.signature)
                if first < 0:
                    first, framework, device = slot, own, tensor.device
                elif own is not framework or tensor.device != device:
                    raise _mixed(given[first], device, argument, tensor.device)
            elif isinstance(argument, StandIn):
                return self._function(*args, **kwargs)
            else:
                key.append(_key_of(argument, given))
        key.append(framework)

        count = len(given)
        for plan in self._plans.get(tuple(key), ()):
            try:
                for step in plan.tape:
                    given.append(step(given))
                break
            except Stale:
                del given[count:]
        else:
            plan = self._traced(framework, given, tensors, len(args), [*kwargs])
            self._remember(tuple(key), plan)

        for slot in plan.derived:
            tensor = tensors[slot] = framework.tensor(given[slot])
            if tensor.device != device:
                raise _mixed(given[first], device, given[slot], tensor.device)
        try:
            return plan.returned(given, framework.run(plan.job, given, tensors, device))
        except ValueError as error:
            raise ValueError(
                re.sub(r"operand (\d+)", lambda found: plan.names[int(found[1])], str(error))
            ) from None

    def _remember(self, key: tuple[Any, ...], plan: Plan) -> None:
        if len(self._plans) >= MOST_KEYS:
            self._plans.clear()
        self._plans[key] = [plan, *self._plans.get(key, [])[: MOST_TRACES - 1]]

    def _traced(
        self, framework: Framework, given: Given, tensors: Tensors, count: int, keywords: list[str]
    ) -> Plan:
        """It leaves `given` as the tape would."""
        names = [*_positional_names(self._function, count), *keywords]
        trace, arguments = Trace(framework, given, dict(tensors), dict(enumerate(names))), len(given)
        stand_ins = _stand_ins(trace, len(names))
        is_cupy = framework.name == "CuPy"
        with (
            trace.recording(),
            _dialects.cupy_dispatching(framework.module, Traced, called) if is_cupy else nullcontext(),
        ):
            returned = self._function(*stand_ins[:count], **dict(zip(keywords, stand_ins[count:])))
            dtypes: list[Any] = []
            shape = mapped(partial(_getter, trace, dtypes), returned)
        job = Job(trace.recorder.finish(), [*trace.operands], [*set(trace.assigned)], dtypes)

        def nested(given: Given, results: list[Any]) -> Any:
            return mapped(lambda getter: getter(given, results), shape)

        derived = [slot for slot in job.operands if slot >= arguments]
        names = [trace.names.get(slot, "a number") for slot in job.operands]
        return Plan(trace.tape, derived, job, names, shape if callable(shape) else nested)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else partial(self, instance)

    def __reduce__(self) -> str:
        return self._function.__qualname__

    def __repr__(self) -> str:
        return f"<fused function {getattr(self._function, '__name__', self._function)}>"


def _key_of(argument: Any, given: Given) -> object:
    kind = type(argument)
    if isinstance(argument, np.number | np.bool_):
        return kind
    if isinstance(argument, (*CONSTANTS, Fused)) or (kind.__module__, kind.__name__) == ("torch", "dtype"):
        return kind, argument
    if isinstance(argument, tuple | list) and len(given) + len(argument) <= MOST_ARGUMENTS:
        given.extend(argument)
        return kind, len(argument)
    raise TypeError(
        f"argand takes numbers, short tuples, and arrays of NumPy, CuPy, PyTorch or JAX, not this {kind.__name__}; "
        "pass the plain arrays and numbers that it holds"
    )


def _stand_ins(trace: Trace, count: int) -> list[Any]:
    """For the first so many slots, which are the arguments themselves."""
    members, end = {}, count
    for slot, argument in enumerate(trace.given):
        if isinstance(argument, tuple | list):
            members[slot], end = range(end, end + len(argument)), end + len(argument)
            trace.names.update((own, f"{trace.names[slot]}[{k}]") for k, own in enumerate(members[slot]))

    def stand_in(slot: int) -> Any:
        argument = trace.given[slot]
        if slot in members:
            return getattr(type(argument), "_make", type(argument))(map(stand_in, members[slot]))
        if slot in trace.tensors:
            return Traced(trace, slot=slot)
        is_number = type(argument) in NUMBERS or isinstance(argument, np.number | np.bool_)
        return Number(trace, slot) if is_number else argument

    return [stand_in(slot) for slot in range(count)]


def _getter(trace: Trace, dtypes: list[Any], returned: Any) -> Callable[[Given, list[Any]], Any]:
    """How a call finds one thing that the function returned. A computed array becomes a result of the formula."""
    slot = (
        returned.slot
        if isinstance(returned, Slot)
        else returned._slot
        if isinstance(returned, Traced)
        else None
    )
    if slot is not None:
        (returned.trace if isinstance(returned, Slot) else returned._trace).require_current()
        return lambda given, _: given[slot]
    if not isinstance(returned, Traced):
        return _constant(returned)

    def give() -> int:
        trace.recorder.give(returned._read().node)
        dtypes.append((returned.dtype, returned._dtype.name))
        return len(dtypes) - 1

    place = trace.once(("result", id(returned)), give)
    return lambda _, results: results[place]


def _constant(returned: Any) -> Callable[[Given, list[Any]], Any]:
    if not (isinstance(returned, (*CONSTANTS, *NUMBERS, np.generic)) or framework_of(returned)):
        raise TypeError(
            f"a fused function returns arrays, numbers, tuples, lists or dicts, not a {type(returned).__name__}"
        )
    return lambda *_: returned


def _positional_names(function: Function, count: int) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    names = [parameter.name for parameter in parameters if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD]
    return [names[k] if k < len(names) else f"argument {k}" for k in range(count)]


def _mixed(first: Any, device: int | None, other: Any, its_device: int | None) -> Exception:
    one, another = (FRAMEWORKS.get(type(x), NUMPY).name for x in (first, other))
    if device == its_device:
        return TypeError(f"the arrays are of both {one} and {another}; convert one with from_dlpack")
    here, there = ("the CPU" if x is None else f"GPU {x}" for x in (device, its_device))
    return ValueError(
        f"the arrays are on mixed devices: one of {one} on {here}, and one of {another} on {there}"
    )
