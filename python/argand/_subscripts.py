"""The forms of `x[...]` that can fuse, as functions. Each form is then a call of its own, with its own rule."""

from typing import Any


def view_at(x: Any, index: Any, /) -> Any:
    """`index` has only ints, slices, `None` and `...`."""
    return x[index]


def assign(target: Any, x: Any, /) -> Any:
    target[...] = x
    return target


def assign_by(target: Any, index: Any, x: Any, /) -> Any:
    target[index] = x
    return target
