"""JAX. argand's own `Trace` is shown each primitive, and its tracers are the deferred arrays."""

import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any

import jax
import numpy as np
from jax.extend.core import set_current_trace, take_current_trace

from . import _jax_rules
from ._calls import Computed
from ._dtypes import DType, named
from ._excerpts import Excerpt, Layouts
from ._jax_primitive import applied, aval_of
from ._layouts import FLAVOURED, Layout, dense_strides, interned
from ._library import Answer, Asking, Formula, Function, Library, Rule, real_of
from ._mappings import Mapping
from ._native import Array, Tensor
from ._nested import Replacing, mapped, package_of
from ._thread import THREAD
from ._values import Shape, Unfusable


class Deferred(jax.core.Tracer):
    __slots__ = ["_array"]

    def _real(self, what: str) -> Any:
        if self._array.recording:
            self._array.recording.note_break(what, "it needs the values")
        return real_of(self)

    def full_lower(self) -> Any:
        return real_of(self)

    def to_concrete_value(self) -> Any:
        # These two functions of JAX's ask for a concrete value at every conversion, but work without one.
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
    """The function in a call's key: a primitive, with its parameters and its operands' types."""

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
    """Turns JAX's and NumPy's wrappers of a number into the plain Python number, and leaves an array alone."""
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
_KNOWN_TRACES = {f"{own}Trace" for own in ("Eval", "DynamicJaxpr", "Jaxpr", "JVP", "Linearize", "Batch")}


class Jax(Library):
    name = "JAX"
    whole_numbers_widen = is_eager = False
    sees_every_call = runs_formulas = learns_array_types = True
    flavour = "weak"
    handle_types = frozenset([Deferred])

    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.array_types = set()

    def meet(self, x: Any) -> None:
        """Adds x's type to `array_types`.

        JAX's arrays and tracers are of many types, which have no public names.
        """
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
        stream: int,
    ) -> list[Any]:
        if targets:
            raise ValueError("JAX's arrays are read-only; use the result instead")
        if not formula.derived:
            formula.derived.update(
                mapping=self._mapping(formula, layouts), is_custom=_has_a_custom_rule(formula)
            )
        mapping, arrays = formula.derived["mapping"], [array.real for array in operands]
        scalars = [np.array(numbers[own[0]], own[1]) for own in formula.operands if own]

        def run(*arrays: Any) -> list[Any]:
            return applied(mapping, [*arrays, *scalars])

        step: Any = run
        if formula.derived["is_custom"] and any(isinstance(x, jax.core.Tracer) for x in arrays):
            step = jax.custom_jvp(run)
            step.defjvp(partial(jax.jvp, lambda *arrays: _replayed(formula, arrays, numbers)))
        results: list[Any] = step(*arrays)
        for result in results:
            self.meet(result)
        return results

    def _mapping(self, formula: Formula, layouts: list[Layout]) -> Mapping:
        starts: Layouts = {k: step for k, (step, _) in enumerate(formula.entries) if isinstance(step, Layout)}
        for place, name in filter(None, formula.operands):
            starts[place, named(name)] = interned(named(name), (), (), None, 0, False, "")
        return Excerpt(
            self, formula.entries, starts, [(own[0], layout) for own, layout in zip(formula.results, layouts)]
        )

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
        handle = Deferred(_TRACE, aval_of(array.layout))
        handle._array = array
        return handle

    def make_break(
        self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any], cause: str
    ) -> Any:
        # JAX's arrays are immutable, so a call on host constants alone need not wait for what is recorded.
        if not any(isinstance(x, jax.Array) for x in args):
            return function(*args, **kwargs)
        return super().make_break(recording, function, args, kwargs, cause)

    def is_observing(self) -> bool:
        with take_current_trace() as trace:
            return trace is _TRACE

    def unobserved(self) -> AbstractContextManager[Any]:
        outer = getattr(THREAD.recording, "outer", None)
        return set_current_trace(outer) if outer else nullcontext()

    def call_recorded(self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        with take_current_trace() as recording.outer:
            pass
        if type(recording.outer).__name__ not in _KNOWN_TRACES:
            recording.note_break(getattr(function, "__name__", "a call"), "it is under an unknown transform")
            THREAD.recording = None
            return function(*args, **kwargs)
        taken, result = Replacing(self.handle_types, real_of, package_of(function), {}), []
        try:
            with set_current_trace(_TRACE):
                result.append(function(*args, **kwargs))
        except BaseException as error:
            # Not by `taken`: a local that held the error would keep its traceback's arrays alive in a cycle.
            Replacing(self.handle_types, real_of, package_of(function), {})(error)
            raise
        finally:
            recording.run()
            taken.within([result, function, *args, kwargs])
        taken.originals.clear()
        recording.take_back()
        return result[0]


def _has_a_custom_rule(formula: Formula) -> bool:
    """Whether a formula contains a jitted function with a `custom_jvp`, which only JAX can differentiate."""

    def has_one(parameters: dict[str, Any]) -> bool:
        equations = parameters["jaxpr"].eqns if "jaxpr" in parameters else ()
        return any(own.primitive.name == "custom_jvp_call" or has_one(own.params) for own in equations)

    functions = (getattr(step, "function", None) for step, _ in formula.entries)
    return any(isinstance(own, Primitive) and has_one(dict(own.parameters)) for own in functions)


def _replayed(formula: Formula, arrays: Sequence[Any], numbers: Sequence[Any]) -> list[Any]:
    """Computes a formula's results by making the recorded calls in JAX itself."""
    made, rest = list[Any](), iter(arrays)
    for step, inputs in formula.entries:
        leaves = [made[own] if own >= 0 else numbers[~own] for own in inputs]
        if isinstance(step, Computed):
            args, kwargs = step.arguments.filled(leaves)
            made.append(step.function(*args, **kwargs))
        else:
            made.append(step.build(*leaves) if inputs else next(rest))
    return [made[result] for result, _ in formula.results]
