"""Runs a mapping on PyTorch's tensors, which may be lazily conjugated or negated."""

from collections.abc import Sequence
from typing import Any

import torch

from ._layouts import CONJUGATED, NEGATED
from ._mappings import Mapping
from ._native import Array, launch


def laziness(x: Any) -> int:
    return int(CONJUGATED * x.is_conj() + NEGATED * x.is_neg())


def lazily(x: Any, lazy: int) -> Any:
    """A view of x that is lazily conjugated and negated as `lazy` says."""
    x = x.conj() if lazy & CONJUGATED else x
    return x._neg_view() if lazy & NEGATED else x


def with_laziness(x: Any, lazy: int) -> Any:
    """A tensor with x's values, whose lazy conjugation and negation are exactly `lazy`."""
    if laziness(x) == lazy:
        return x
    return lazily(lazily(x, lazy).resolve_conj().resolve_neg(), lazy)


def launched(mapping: Mapping, numbers: list[Any], tensors: Sequence[Any]) -> list[Any]:
    """Runs a mapping, with no autograd history for its results."""
    library, device = mapping.library, mapping.outputs[0].device
    arrays = [Array(None, torch.zeros_like(x) if x._is_zerotensor() else x) for x in tensors]
    stream = 0 if device is None else library.stream(device)
    return launch(library.native, mapping, arrays, numbers, [], mapping.outputs, stream)
