"""JAX. A trace of ours is shown each primitive, and its tracers are the deferred arrays.

XLA lends its stream and its buffers only to a step of one of its own programs, so a formula runs as a callback.
"""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import numpy as np
from jax.experimental.buffer_callback import buffer_callback
from jax.extend.core import set_current_trace, take_current_trace

from . import _jax_rules
from ._dtypes import DType, named
from ._layouts import FLAVOURED, Layout, dense_strides, interned
from ._library import Answer, Asking, Formula, Function, Library, Rule, real_of
from ._native import Array, Tensor
from ._nested import Replacing, mapped, package_of
from ._thread import THREAD
from ._values import Shape, Unfusable


def _aval(layout: Layout) -> Any:
    return jax.core.ShapedArray(
        layout.shape, jax.numpy.dtype(layout.dtype.name), weak_type=bool(layout.flavour)
    )


class Deferred(jax.core.Tracer):
    __slots__ = ["_array"]

    def _real(self, what: str) -> Any:
        if self._array.recording:
            self._array.recording.note_break(what, "it needs the values")
        return real_of(self)

    def full_lower(self) -> Any:
        return real_of(self)

    def to_concrete_value(self) -> Any:
        # Those functions only ask in passing, at every conversion.
        if sys._getframe(3).f_code.co_name in ("_convert_element_type", "array"):
            return None
        real = self._real("a conversion")
        return real.to_concrete_value() if isinstance(real, jax.core.Tracer) else real


def _define_what_needs_values() -> None:
    methods = "__array__ __dlpack__ __dlpack_device__ __bool__ __int__ __float__ __complex__ __index__ __reduce__ __repr__"
    methods += " __str__ __format__ tolist tobytes item block_until_ready copy_to_host_async devices is_deleted addressable_data"
    for name in methods.split():
        setattr(
            Deferred,
            name,
            lambda x, *args, _name=name, **kwargs: getattr(x._real(_name), _name)(*args, **kwargs),
        )
    for name in [
        "sharding",
        "device",
        "committed",
        "addressable_shards",
        "is_fully_addressable",
        "is_fully_replicated",
    ]:
        setattr(Deferred, name, property(lambda x, own=name: getattr(x._real(own), own)))  # type: ignore[misc]


_define_what_needs_values()


@dataclass(frozen=True)
class Primitive:
    """With its parameters and the types of its operands, it is the function of a call."""

    primitive: Any
    parameters: tuple[tuple[str, Any], ...]
    avals: tuple[Any, ...]

    @property
    def __name__(self) -> str:
        return str(dict(self.parameters).get("name", self.primitive.name))

    def __call__(self, *operands: Any) -> Any:
        typed = [
            _typed(x, own) if isinstance(x, int | float | complex) else x
            for x, own in zip(operands, self.avals)
        ]
        results = self.primitive.bind(*typed, **dict(self.parameters))
        return results[0] if self.primitive.multiple_results and len(results) == 1 else results

    def translate(self, *operands: Any) -> Any:
        return _jax_rules.translated(self.primitive.name, operands, self.avals, dict(self.parameters))


def _typed(number: Any, aval: Any) -> Any:
    return number if jax.typeof(number) == aval else np.array(number, aval.dtype)


def _as_number(x: Any) -> Any:
    """JAX has types of its own for the numbers that it is given."""
    kind: Any
    for kind in (bool, int, float, complex):
        if isinstance(x, kind):
            return kind(x)
    return x if isinstance(x, jax.Array) or np.ndim(x) else np.asarray(x).item()


class _Trace(jax.core.Trace):
    def stage_value(self, value: Any) -> Any:
        if isinstance(value, jax.Array):
            return value
        aval = jax.typeof(value)
        parameters = {"new_dtype": aval.dtype, "weak_type": aval.weak_type, "sharding": None}
        return self.process_primitive(jax.lax.convert_element_type_p, [value], parameters)

    def process_primitive(self, primitive: Any, operands: Any, parameters: dict[str, Any], /) -> Any:
        recording: Any = THREAD.recording
        with set_current_trace(recording.outer):
            if primitive.name not in _jax_rules.PRIMITIVES and primitive.name != "jit":
                recording.note_break(primitive.name, "argand has no step for it")
                return primitive.bind(*mapped(recording.real, list(operands)), **parameters)
            function = Primitive(primitive, tuple(parameters.items()), tuple(map(jax.typeof, operands)))
            for x in operands:
                recording.library.meet(x)
            results = recording.call(function, tuple(map(_as_number, operands)))
        return [results] if primitive.multiple_results and not isinstance(results, tuple | list) else results

    def _pass_on(self, name: str, *args: Any, **kwargs: Any) -> Any:
        recording: Any = THREAD.recording
        recording.note_break(name.removeprefix("process_"), "argand has no step for it")
        recording.run()
        with set_current_trace(recording.outer):
            return getattr(recording.outer, name)(*mapped(recording.real, args), **kwargs)


for _name in ("call", "custom_jvp_call", "custom_vjp_call", "custom_transpose", "shard_map", "map"):
    setattr(
        _Trace,
        f"process_{_name}",
        lambda self, *args, _own=f"process_{_name}", **kwargs: self._pass_on(_own, *args, **kwargs),
    )

_TRACE = _Trace()


class Jax(Library):
    name = "JAX"
    whole_numbers_widen = is_eager = False
    sees_every_call = True
    flavour = "weak"
    handle_types = frozenset([Deferred])

    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.array_types = set()

    def meet(self, x: Any) -> None:
        """Its arrays and tracers are of many types, which have no public names."""
        if type(x) not in self.array_types and type(x) is not Deferred and isinstance(x, jax.Array):
            self.array_types.add(type(x))

    def held(self, dtype: DType) -> DType:
        return named(jax.dtypes.canonicalize_dtype(super().held(dtype).name))

    def is_on_a_gpu(self, layout: Layout) -> bool:
        return jax.default_backend() == "gpu"

    def tensor(self, array: Any) -> Tensor:
        if not isinstance(array, jax.core.Tracer) and len(array.sharding.device_set) > 1 and THREAD.recording:
            raise Unfusable("an array is on several devices")
        return Tensor.row_major(array.dtype.name, tuple(array.shape), marks=FLAVOURED * array.aval.weak_type)

    def run(
        self,
        formula: Formula,
        operands: list[Array],
        numbers: list[Any],
        targets: list[Array],
        layouts: list[Layout],
    ) -> list[Any]:
        if targets:
            raise ValueError("JAX's arrays are read-only; use the result instead")
        results = self._results(formula, [array.real for array in operands], numbers, layouts)
        for result in results:
            self.meet(result)
        return results

    def _results(
        self, formula: Formula, arrays: list[Any], numbers: list[Any], layouts: list[Layout]
    ) -> list[Any]:
        def all_operands(arrays: Sequence[Any]) -> list[Any]:
            rest = iter(arrays)
            return [np.array(numbers[own[0]], own[1]) if own else next(rest) for own in formula.operands]

        def outlines() -> list[Tensor]:
            # They are given addresses far apart, so that none seems to overlap another.
            every = enumerate([*all_operands(arrays), *layouts], 1)
            return [Tensor.row_major(x.dtype.name, x.shape, None, k << 48, 0) for k, x in every]

        if THREAD.report:
            THREAD.report.add_passes(formula.program.passes(outlines(), []))
        if formula.compiled is None:
            size = formula.program.temporary_bytes(outlines()) if jax.default_backend() == "gpu" else 0
            formula.compiled = jax.jit(partial(_call_back, formula.program, layouts, size))
        compiled = formula.compiled
        if not any(isinstance(x, jax.core.Tracer) for x in arrays):
            return compiled(*all_operands(arrays))

        # What is being traced may be differentiated later, which JAX's own primitives can do.
        step = jax.custom_jvp(lambda *arrays: compiled(*all_operands(arrays)))
        step.defjvp(partial(jax.jvp, lambda *arrays: formula.replay(arrays, numbers)))
        return step(*arrays)

    def state(self) -> object:
        return jax.config.jax_enable_x64

    def rule_for(self, function: Function) -> Rule | None:
        return Rule(function.translate) if isinstance(function, Primitive) else None

    def specimen(self, layout: Layout, shape: Shape, strides: Shape) -> Any:
        return None

    def ask(self, function: Any, asking: Asking, args: Any, kwargs: dict[str, Any]) -> Any:
        avals, effects = function.primitive.abstract_eval(*function.avals, **dict(function.parameters))
        if effects:
            raise Unfusable("it has effects")
        return avals[0] if function.primitive.multiple_results and len(avals) == 1 else avals

    def answer(self, result: Any, arrays: Sequence[Any]) -> Answer:
        if not result.sharding.mesh.empty or 0 in result.shape:
            raise Unfusable("its result is sharded or empty")
        strides, flavour = dense_strides(result.shape), "weak" if result.weak_type else ""
        return Answer(interned(named(result.dtype), result.shape, strides, None, 0, False, flavour))

    def handle(self, array: Array) -> Any:
        handle = Deferred(_TRACE, _aval(array.layout))
        handle._array = array
        return handle

    def make_break(
        self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any], cause: str
    ) -> Any:
        # No array changes, so a constant from the host can be converted without finishing what is recorded.
        if not any(isinstance(x, jax.Array) for x in args):
            return function(*args, **kwargs)
        return super().make_break(recording, function, args, kwargs, cause)

    def unobserved(self) -> AbstractContextManager[Any]:
        with take_current_trace() as trace:
            pass
        return set_current_trace(THREAD.recording.outer) if trace is _TRACE else nullcontext()

    def call_recorded(self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        with take_current_trace() as recording.outer:
            pass
        if type(recording.outer).__name__ not in ("EvalTrace", "DynamicJaxprTrace"):
            recording.note_break(getattr(function, "__name__", "a call"), "it is under a transform")
            THREAD.recording = None
            return function(*args, **kwargs)
        taken, result = Replacing(self.handle_types, real_of, package_of(function), {}), []
        try:
            with set_current_trace(_TRACE):
                result.append(function(*args, **kwargs))
        finally:
            recording.run()
            taken.within([result, function, *args, kwargs])
        taken.originals.clear()
        recording.take_back()
        return result[0]


def _call_back(program: Any, layouts: Sequence[Layout], temporary_bytes: int, *operands: Any) -> list[Any]:
    """XLA lends memory only as a result, so the temporaries are one more, which is dropped."""

    def launch(context: Any, results: Any, *operands: Any) -> None:
        *tensors, lent = [Tensor(buffer.__dlpack__(max_version=(1, 0))) for buffer in (*operands, *results)]
        program.run(tensors, [], 0 if tensors[0].device is None else context.stream, lambda *_: lent)

    shapes = [jax.ShapeDtypeStruct(layout.shape, layout.dtype.name) for layout in layouts]
    # In rows, since XLA's lengths may have only 32 bits.
    shapes.append(jax.ShapeDtypeStruct((temporary_bytes // 4096 + 1, 4096), np.uint8))
    results = buffer_callback(launch, shapes, vmap_method="sequential")(*operands)
    weaken = partial(jax.lax.convert_element_type_p.bind, weak_type=True, sharding=None)
    return [weaken(x, new_dtype=x.dtype) if layout.flavour else x for x, layout in zip(results, layouts)]
