"""PyTorch's gradients.

Each result of a formula that needs a gradient becomes a single node of PyTorch's graph. A node saves the
inputs, and the results of reductions and FFTs, that its derivative reads. Its backward pass recomputes
everything else. That pass is a formula too, so it can be differentiated in its turn.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from ._excerpts import Excerpt, Layouts, ancestors
from ._functorch import applied, is_batched_by_autograd, is_transformed
from ._layouts import Layout, interned
from ._library import Formula, Library
from ._mappings import Mapping
from ._native import Array, launch
from ._recording import built
from ._torch_tensors import launched, laziness, with_laziness


def _computed(mapping: Mapping, tensors: Sequence[Any], numbers: list[Any]) -> Sequence[Any]:
    """Runs a mapping, with gradients if they are needed.

    An input that the mapping does not read may be `None`.
    """
    filled = [
        _placeholder(mapping.library, own) if x is None else x for x, own in zip(tensors, mapping.inputs)
    ]
    if is_transformed() or any(map(is_batched_by_autograd, filled)):
        return applied(mapping, numbers, filled)
    made = launched(mapping, numbers, filled)
    if torch.is_grad_enabled() and any(x.requires_grad for x in filled):
        _Node.apply(mapping, mapping, numbers, made, *filled)
    return made


def _placeholder(library: Library, layout: Layout) -> Any:
    one = interned(layout.dtype, (), (), layout.device, 0, False, "")
    return library.empty(one)[0].expand(layout.shape)


class _Node(torch.autograd.Function):
    """A node whose forward pass only adopts `made`, the results that have been computed already.

    `resumed` is the same function as `mapping`, but takes the saved intermediate values as further inputs.
    """

    @staticmethod
    def forward(
        ctx: Any, mapping: Mapping, resumed: Mapping, numbers: list[Any], made: list[Any], *inputs: Any
    ) -> Any:
        ctx.mappings, ctx.numbers, ctx.wanted = (mapping, resumed), numbers, ctx.needs_input_grad[4:]
        count, seeds = len(mapping.inputs), (0,) * len(made)
        reads = mapping.adjoint(ctx.wanted[:count], seeds).reads
        read = [x if k >= count or reads[k] else None for k, x in enumerate(inputs)]
        # An inference tensor has no version counter, so PyTorch refuses to save it.
        ctx.save_for_backward(*(x.clone() if x is not None and x.is_inference() else x for x in read))
        return tuple(made)

    @staticmethod
    def backward(ctx: Any, *seeds: Any) -> Any:
        # A saved intermediate value has no history, so a backward pass that may itself be differentiated
        # recomputes it.
        mapping = ctx.mappings[not (torch.is_grad_enabled() or is_transformed())]
        # A hook or a checkpoint may give a saved tensor back in another form.
        saved = [
            x if x is None else with_laziness(x, own.lazy)
            for x, own in zip(ctx.saved_tensors, mapping.inputs)
        ]
        adjoint = mapping.adjoint(ctx.wanted[: len(saved)], tuple(map(laziness, seeds)))
        gradients = iter(_computed(adjoint, [*saved, *seeds], ctx.numbers))
        return None, None, None, None, *(next(gradients) if is_wanted else None for is_wanted in ctx.wanted)


@dataclass(frozen=True)
class _Tracked:
    """A result that needs a gradient. `place` and `inputs` index the operands, followed by the new tensors."""

    place: int
    inputs: Sequence[int]
    #: Whether a gradient can reach each input. The others must get `None`, which optimizers treat differently
    #: from zeros.
    are_reached: Sequence[bool]
    mapping: Mapping
    resumed: Mapping


class _Tracking:
    """A formula, with a further result for each value that is kept for the backward pass."""

    def __init__(self, library: Library, formula: Formula, layouts: Sequence[Layout]) -> None:
        entries, results = formula.entries, formula.results[-len(layouts) :]
        known = {entry: step for entry, (step, _) in enumerate(entries) if isinstance(step, Layout)}
        places = {entry: place for place, entry in enumerate(known)}
        first, kept = len(known), Layouts()
        self.results: list[_Tracked] = []
        # A result that depends on an earlier result takes that one as an input, so that hooks and gradients
        # on the earlier one see all its uses.
        for place, ((result, _), layout) in sorted(
            enumerate(zip(results, layouts), first), key=lambda own: own[1][0]
        ):
            if layout.flavour != "grad":
                continue
            starts = {own: known[own] for own in sorted(ancestors(entries, [result], known)) if own in known}
            reached = ancestors(entries, [result], known, library.passes_gradients)
            are_reached = tuple(entry in reached and own.flavour == "grad" for entry, own in starts.items())
            mapping = Excerpt(library, entries, starts, [(result, layout)])
            kept |= (own_kept := mapping.worth_keeping(are_reached))
            inputs = [places[entry] for entry in starts]
            inputs += [first + len(layouts) + list(kept).index(entry) for entry in own_kept]
            are_reached += (False,) * len(own_kept)
            self.results.append(_Tracked(place, inputs, are_reached, mapping, mapping.resuming(own_kept)))
            known[result], places[result] = layout, place
        self.layouts = [*layouts, *kept.values()]
        stored = [*formula.results, *((entry, 0) for entry in kept)]
        self.program = (built(library, entries, stored) if kept else formula).program


def run_tracked(
    library: Library,
    formula: Formula,
    operands: list[Array],
    numbers: list[Any],
    targets: list[Array],
    layouts: list[Layout],
    stream: int,
) -> list[Any]:
    """Runs a formula, some of whose new tensors need gradients."""
    key = tuple(layout.flavour == "grad" for layout in layouts)
    if key not in formula.derived:
        formula.derived[key] = _Tracking(library, formula, layouts)
    tracking: _Tracking = formula.derived[key]
    tensors = [own.real for own in operands]
    for place in {
        place for own in tracking.results for place in own.inputs if place < len(operands) and targets
    }:
        if any(torch._C._is_alias_of(tensors[place], target.real) for target in targets):
            with torch.enable_grad():
                tensors[place] = tensors[place].clone()

    made = launch(library.native, tracking, operands, numbers, targets, tracking.layouts, stream)
    # For one of argand's own functions `numbers` lists the arrays too, which the node must not keep alive.
    every, numbers = tensors + made, [None if type(own) is Array else own for own in numbers]
    with torch.enable_grad():
        for own in tracking.results:
            inputs = [
                every[k].detach() if every[k].requires_grad and not is_reached else every[k]
                for k, is_reached in zip(own.inputs, own.are_reached)
            ]
            _Node.apply(own.mapping, own.resumed, numbers, [every[own.place]], *inputs)
    return made[: len(layouts)]
