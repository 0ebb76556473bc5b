"""Decides what becomes of one call of a library's function. That *outcome* is cached under the call's key.

A call's *leaves* are the arrays and numbers among its arguments, in order. Its key has the function, each
leaf's layout or type, and all its other arguments.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _elementwise as each
from ._dtypes import REAL
from ._layouts import MOST_REMEMBERED, Layout, dense_strides, interned, lazily, shrunk, slowest_first
from ._library import Answer, Asking, Formula, Function, Library, Rule
from ._moves import broadcast_to
from ._native import Array, Step, Tensor
from ._rules import cast
from ._values import PASS_INTS, Graph, Number, Shape, Unfusable, Value, current

LEAF = object()

#: The rules of argand's own functions, which serve every library.
OWN: dict[Function, Rule] = {}


@dataclass(frozen=True)
class Arguments:
    """A call's arguments, with `LEAF` in the place of each leaf."""

    args: Any
    kwargs: dict[str, Any]

    @classmethod
    def of(cls, library: Library, args: Any, kwargs: dict[str, Any]) -> "Arguments":
        def blank(x: Any) -> Any:
            if issubclass(type(x), tuple | list):
                return type(x)(map(blank, x)) if type(x) is list else tuple(map(blank, x))
            return x if issubclass(type(x), library.constant_types) else LEAF

        return cls(blank(args), {name: blank(x) for name, x in kwargs.items()})

    @staticmethod
    def leaves_of(library: Library, args: Any, kwargs: dict[str, Any]) -> Iterator[Any]:
        for x in (*args, *kwargs.values()):
            if issubclass(type(x), tuple | list):
                yield from Arguments.leaves_of(library, x, {})
            elif not issubclass(type(x), library.constant_types):
                yield x

    def filled(self, leaves: Iterable[Any]) -> tuple[Any, dict[str, Any]]:
        def fill(x: Any, rest: Iterator[Any]) -> Any:
            return (
                next(rest)
                if x is LEAF
                else type(x)([fill(own, rest) for own in x])
                if type(x) in (tuple, list)
                else x
            )

        rest = iter(leaves)
        return fill(self.args, rest), {name: fill(x, rest) for name, x in self.kwargs.items()}


@dataclass(frozen=True)
class Break:
    """The call cannot be fused."""

    cause: str


@dataclass(frozen=True)
class Same:
    """The call returns its first argument itself."""


@dataclass(frozen=True)
class Views:
    """The call returns a view of its first argument, or several views in a `container`."""

    answers: Sequence[Answer]
    container: Function | None


@dataclass(frozen=True)
class Unchecked:
    """The call can be recorded once its indices are known to be in range."""

    #: For each array of indices: its position among the leaves, and the `low` and `end` of its `Bounds`.
    bounds: Sequence[tuple[int, int, int | None]]
    #: The positions of the leaves that the call writes to.
    targets: Sequence[int]


@dataclass(frozen=True)
class Checked:
    """Wraps the function of an `Unchecked` call whose indices have passed, which gives the call a new key.

    `largest` is the largest index if the range had no upper end. `bincount` needs it for its result's length.
    """

    function: Function
    largest: int = 0

    @property
    def __name__(self) -> str:
        return getattr(self.function, "__name__", "a call")

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


@dataclass(frozen=True)
class Pick:
    """The step that takes one of a call's several results."""

    place: int

    def build(self, values: Sequence[Value]) -> Value:
        return values[self.place]


@dataclass(eq=False)
class Computed:
    """The call computes arrays. This object is also the step that a recording adds for the call."""

    function: Function
    rule: Rule
    arguments: Arguments
    #: Each leaf's layout, or the number that it was at the first call.
    examples: list[Any]
    #: The layouts of the trial call's results. argand's own functions have none.
    answers: list[Layout]
    #: The positions of the leaves that the results are written to. If there are none, the results are new
    #: arrays.
    targets: list[int]
    container: Function | None
    device: int | None
    #: Whether the floating-point results need gradients.
    is_tracked: bool
    #: `_tried` fills in these fields. `alone` is a formula of this call and nothing else.
    layouts: Sequence[Layout] = ()
    handle_makers: Sequence[Function] = ()
    picks: Sequence[Pick] = ()
    alone: Any = None
    bounds: Sequence[tuple[int, int, int | None]] = ()
    #: `Checked.largest`, for a call whose indices were checked.
    largest_index: int = 0

    def build(self, *leaves: Value | Number) -> Any:
        args, kwargs = self.arguments.filled(leaves)
        kwargs.pop("out", None)
        current().answer = self.answers[0] if self.answers else None
        current().largest_index = self.largest_index
        results = self.rule.translate(*args, **kwargs)
        values = [results] if isinstance(results, Value) else list(results)
        if self.answers:
            values = [cast(value, own.dtype) for value, own in zip(values, self.answers, strict=True)]
        if self.targets:
            if len(self.targets) != len(values):
                raise TypeError(
                    f"`out` must be {'an array' if len(values) == 1 else f'{len(values)} arrays'}"
                )
            values = [self._fitted(value, self.examples[k]) for value, k in zip(values, self.targets)]
        return values[0] if len(values) == 1 else values

    def _fitted(self, value: Value, target: Layout) -> Value:
        is_own = self.rule.asking is Asking.NEVER
        if is_own and value.dtype.family > target.dtype.family:
            raise TypeError(f"the output is {target.dtype.name}, which cannot hold {value.dtype.name}")
        lined_up = zip(reversed(value.shape), reversed(target.shape))
        broadcasts = len(value.shape) <= len(target.shape) and all(
            own in (1, wanted) for own, wanted in lined_up
        )
        if not (broadcasts if is_own else value.shape == target.shape):
            shapes = list(value.shape), list(target.shape)
            raise ValueError("the result has the shape {}, which does not fit {} of `out`".format(*shapes))
        return broadcast_to((each.astype if is_own else cast)(value, target.dtype), target.shape)


Outcome = Break | Same | Views | Unchecked | Computed


def work_out(key: Any, args: Any, kwargs: dict[str, Any], leaves: list[Any]) -> Any:
    """Finds the outcome of a call that the library's cache lacks, and adds it to that cache.

    If the outcome depends on the values of some numbers, those are *pinned*. The cache then holds their
    positions among the leaves, and a dict from their values to outcomes.

    If one of argand's own functions fails, this raises. If a library's function fails, the outcome is a
    `Break`.
    """
    function, library, *_ = key
    with library.apart():
        found, own_pins = _worked_out(library, function, Arguments.of(library, args, kwargs), leaves)
    outcome = Step(found) if isinstance(found, Computed) else found
    if len(library.outcomes) >= MOST_REMEMBERED:
        library.outcomes.clear()
    known: Any = library.outcomes.get(key)
    pins, outcomes = known if type(known) is tuple else ((), dict[object, object]())
    if len(outcomes) >= MOST_REMEMBERED // 16 or not own_pins <= set(pins):
        pins, outcomes = tuple(own_pins.union(pins)), {}
    outcomes[tuple(leaves[k] for k in pins)] = outcome
    library.outcomes[key] = (pins, outcomes) if pins else outcome
    return outcome


def _worked_out(
    library: Library, function: Function, arguments: Arguments, leaves: list[Any]
) -> tuple[Outcome, set[int]]:
    examples = [leaf.layout if type(leaf) is Array else leaf for leaf in leaves]
    numbers = {k for k, example in enumerate(examples) if type(example) is not Layout}
    if rule := OWN.get(function):
        call = _computed(library, function, rule, arguments, examples, [], None)
        return call, _tried(library, call)
    checked = function if isinstance(function, Checked) else None
    function = checked.function if checked else function
    if not (rule := library.rule_for(function)):
        return Break("argand has no step for it"), set()
    try:
        outcome = _asked(library, function, rule, arguments, examples)
        pins = set[int]()
        if isinstance(outcome, Computed):
            outcome.largest_index = checked.largest if checked else 0
            pins = _tried(library, outcome)
            outcome = (
                Unchecked(outcome.bounds, outcome.targets) if outcome.bounds and not checked else outcome
            )
    except Exception as error:  # noqa: BLE001 (the library will raise it again, if the call is truly wrong)
        return Break(_cause(error)), numbers
    return outcome, pins if rule.asking is Asking.SMALL else numbers


def _cause(error: Exception) -> str:
    """Why a call is a break. Python's own errors name parts of the rule, which mean nothing to the user."""
    text = str(error)
    if found := re.search(r"unexpected keyword argument '(\w+)'", text):
        return f"argand does not take its `{found[1]}` argument"
    if isinstance(error, TypeError | AttributeError) and re.search(
        r"positional|'Value'|'Number'|has no attr", text
    ):
        return "argand does not take its arguments in this form"
    return text or type(error).__name__


def _asked(
    library: Library, function: Function, rule: Rule, arguments: Arguments, examples: list[Any]
) -> Outcome:
    layouts = [own for own in examples if type(own) is Layout]
    if not all(layout.size for layout in layouts):
        raise Unfusable("an array is empty")

    args, kwargs = arguments.filled(examples)
    if (rule.asking is Asking.VIEW or rule.may_do_nothing) and not (args and type(args[0]) is Layout):
        raise Unfusable("its array is not its first argument by position")
    if rule.asking is Asking.VIEW and layouts[1:] and not library.outlines_refuse_reads:
        raise Unfusable("it takes a length or an axis from an array")
    if rule.check:
        rule.check(*args, **kwargs)
    is_resized = rule.resizes and any(own is not None for own in (*args[1:2], *map(kwargs.get, "ns")))

    def made(layout: Layout) -> Any:
        if rule.asking is not Asking.SMALL:
            return library.outline(layout)
        # A tiny array would be padded where the real one may be cropped, which can change the result's memory
        # order. So only a row-major array, whose result is row-major either way, may be shrunk.
        if (is_resized or rule.shortens) and slowest_first(layout.strides) != [*range(len(layout.shape))]:
            return library.specimen(layout, layout.shape, layout.strides)
        return library.specimen(layout, *shrunk(layout))

    out, leaves = kwargs.get("out"), [made(own) if type(own) is Layout else own for own in examples]
    if rule.takes_indices:
        leaves = [
            _zeroed(leaf) if type(own) is Layout and own.dtype.family < REAL else leaf
            for leaf, own in zip(leaves, examples)
        ]
    args, kwargs = arguments.filled(leaves)
    if rule.subscripts:
        args = (args[0], _tiny_subscript(args[1], layouts[0].shape), *args[2:])
    with np.errstate(all="ignore"):
        result = library.ask(function, rule.asking, args, kwargs)
        # Ask again without a target, for the type that the result has before it is cast to the target's.
        if kwargs.pop("out", None) is not None or rule.pure:
            result = library.ask(rule.pure or function, rule.asking, args, kwargs)
    is_many = isinstance(result, tuple | list)
    if is_many and out is not None:
        raise Unfusable("it writes several results to `out`")
    container = getattr(type(result), "_make", type(result)) if is_many else None
    answers = [library.answer(own, leaves) for own in (result if is_many else [result])]

    if answers[0].is_argument == 0 and not is_many and (rule.may_do_nothing or rule.asking is Asking.VIEW):
        return Same()
    if rule.asking is Asking.VIEW and all(answer.offset is not None for answer in answers):
        return Views(
            [answer._replace(layout=_on(answer.layout, layouts[0].device)) for answer in answers], container
        )
    if any(answer.offset is not None for answer in answers) and not rule.pure:
        if rule.subscripts:
            raise Unfusable(f"an index is not an int; {PASS_INTS}")
        because = ", because of `overwrite_x`" * bool(kwargs.get("overwrite_x"))
        raise Unfusable(f"its result shares an argument's memory{because}")
    if type(out) is Layout and out.dtype != answers[0].layout.dtype and not isinstance(function, np.ufunc):
        raise Unfusable("it may compute in the type of its `out`")
    results = [answer.layout for answer in answers]
    if rule.asking is Asking.VIEW:
        results = [_on(layout, layouts[0].device) for layout in results]
    return _computed(library, function, rule, arguments, examples, results, container)


def _zeroed(specimen: Any) -> Any:
    if isinstance(specimen, np.generic):
        return specimen.dtype.type(0)
    specimen[...] = 0
    return specimen


def _tiny_subscript(subscript: Any, shape: Shape) -> tuple[Any, ...]:
    """Shrinks a subscript to suit a specimen.

    Each slice keeps its direction, and selects a single element if the original does.
    """
    items = list(subscript) if type(subscript) is tuple else [subscript]
    skipped, axis = len(shape) - sum(item is not None and item is not ... for item in items), 0
    for k, item in enumerate(items):
        if type(item) is list:
            raise Unfusable("an index is a list, and not an array")
        if type(item) is int:
            items[k] = 0
        elif type(item) is slice:
            kept = range(shape[axis])[item]
            step = 1 if kept.step > 0 else -1
            items[k] = slice(None, None, step if len(kept) > 1 else 2 * step)
        axis += skipped if item is ... else item is not None
    return tuple(items)


def _on(layout: Layout, device: int | None) -> Layout:
    return interned(
        layout.dtype, layout.shape, layout.strides, device, layout.lazy, layout.is_read_only, layout.flavour
    )


def _computed(
    library: Library,
    function: Function,
    rule: Rule,
    arguments: Arguments,
    examples: list[Any],
    answers: list[Layout],
    container: Function | None,
) -> Computed:
    layouts = [own for own in examples if type(own) is Layout]
    devices = list(dict.fromkeys(layout.device for layout in layouts + answers)) or [None]
    if devices[1:]:
        places = " and ".join("the CPU" if device is None else f"GPU {device}" for device in devices)
        raise ValueError(f"the arrays are on mixed devices: {places}")
    args, kwargs = arguments.filled(range(len(examples)))
    out = args[0] if rule.pure else kwargs.get("out")
    targets = [] if out is None else list(out) if isinstance(out, tuple | list) else [out]
    for target in (examples[k] if type(k) is int else k for k in targets):
        if type(target) is not Layout or target.flavour == "scalar":
            raise TypeError("`out` must be an array")
        if target.is_read_only:
            raise ValueError("`out` is assigned, but is read-only")
        if (
            any(length > 1 and not stride for length, stride in zip(target.shape, target.strides))
            and target.size
        ):
            raise ValueError("an output has a stride of 0, by which it names an element twice")
    is_tracked = any(own.flavour == "grad" for own in answers) if answers else library.is_tracked(layouts)
    if is_tracked and targets and not answers:
        raise ValueError("a tensor requires a gradient, so the result cannot go to `out`")
    return Computed(function, rule, arguments, examples, answers, targets, container, devices[0], is_tracked)


def _tried(library: Library, call: Computed) -> set[int]:
    """Builds a formula of the call alone, which checks its shapes and gives its results' layouts.

    Returns the positions of the numbers that the translation pinned.
    """
    with Graph(library).building() as graph:
        leaves = [
            own.build() if type(own) is Layout else Number(k, own) for k, own in enumerate(call.examples)
        ]
        values = call.build(*leaves)
        values = [values] if isinstance(values, Value) else values
        for k, value in enumerate(values):
            graph.recorder.give(
                lazily(value, call.examples[call.targets[k]].lazy if call.targets else 0).node
            )
        program = graph.recorder.finish()

    arrays = [k for k, own in enumerate(call.examples) if type(own) is Layout]
    entries: list[tuple[Any, Sequence[int]]] = [(call.examples[k], []) for k in arrays]
    entries.append((call, [arrays.index(k) if k in arrays else ~k for k in range(len(leaves))]))
    entries += [(Pick(k), [len(arrays)]) for k in range(len(values)) if len(values) > 1]
    results = [(entry, 0) for entry in range(len(entries) - len(values), len(entries))]
    call.alone = Formula(program, graph.operands, entries, results)
    outlines = [(call.examples[k].dtype.name, call.examples[k].shape) for k in arrays]
    outlines += [(own[1], ()) for own in graph.operands[len(arrays) :] if own]
    try:
        shapes = call.alone.program.shapes([Tensor.row_major(*outline) for outline in outlines])
    except ValueError as error:
        names = [_name(call, k) for k in arrays] + ["a number"] * len(outlines)
        raise ValueError(re.sub(r"operand (\d+)", lambda found: names[int(found[1])], str(error))) from None
    assert shapes == [list(value.shape) for value in values]

    def layout(k: int, value: Value) -> Layout:
        needs_a_gradient = call.is_tracked and value.dtype.family >= REAL
        order, flavour = None, "grad" if needs_a_gradient else library.own_flavour(value.shape)
        if call.answers:
            answer = call.answers[k]
            if len(answer.shape) != len(value.shape) or answer.lazy and not call.targets:
                raise Unfusable("its result is not a plain array of the expected axes")
            order, flavour = slowest_first(answer.strides), answer.flavour
        return interned(
            value.dtype, value.shape, dense_strides(value.shape, order), call.device, 0, False, flavour
        )

    if not call.targets:
        call.layouts = [layout(k, value) for k, value in enumerate(values)]
        call.handle_makers = [*map(library.handle_maker, call.layouts)]
    places = {id(leaf): k for k, leaf in enumerate(leaves)}
    call.bounds = [(places[id(own.indices)], own.low, own.end) for own in graph.bounds]
    if len(values) > 1:
        call.container, call.picks = call.container or tuple, [*map(Pick, range(len(values)))]
    return {k for k, leaf in enumerate(leaves) if isinstance(leaf, Number) and leaf.is_pinned}


def _name(call: Computed, leaf: int) -> str:
    """The name of the parameter that a leaf is passed as, for an error message."""
    args, kwargs = call.arguments.filled(range(len(call.examples)))
    names = getattr(getattr(call.function, "__signature__", None), "parameters", ())
    return next(
        (name for name, own in [*zip(names, args), *kwargs.items()] if own == leaf), f"argument {leaf}"
    )
