"""Runs a function plain and fused, and compares all that its caller can see."""

import dataclasses
import itertools
import warnings

import argand
import numpy as np


def arrays_in(x, lib, seen=None):
    """Returns a value's structure, with a description in the place of each array, and a list of those arrays."""
    seen = [] if seen is None else seen
    if isinstance(x, dict):
        return {name: arrays_in(own, lib, seen)[0] for name, own in x.items()}, seen
    if isinstance(x, tuple | list):
        return (type(x).__name__, [arrays_in(own, lib, seen)[0] for own in x]), seen
    if dataclasses.is_dataclass(x):
        return arrays_in({field.name: getattr(x, field.name) for field in dataclasses.fields(x)}, lib, seen)
    if hasattr(x, "dtype") and hasattr(x, "shape"):
        seen.append(x)
        return (type(x), x.dtype, tuple(x.shape), layout_of(x, lib)), seen
    if isinstance(x, float | complex):
        seen.append(np.asarray(x))
        return type(x), seen
    return x, seen


def layout_of(x, lib):
    if lib.name == "jax" and hasattr(x, "weak_type"):
        return x.weak_type
    strides = x.stride() if hasattr(x, "stride") else x.strides
    return [stride for length, stride in zip(x.shape, strides) if length > 1 and 0 not in x.shape]


def shares_memory(x, y, lib):
    if lib.name == "torch" and hasattr(x, "untyped_storage") and hasattr(y, "untyped_storage"):
        return lib.module._C._is_alias_of(x, y)
    is_mutable = lib.name in ("numpy", "cupy") and type(x) is type(y) is lib.module.ndarray
    return is_mutable and bool(lib.module.may_share_memory(x, y))


def on_the_host(x, lib):
    if isinstance(x, np.ndarray | np.generic):
        return np.asarray(x), x.dtype
    if lib.name == "torch" and x.dtype == lib.module.bfloat16:
        return lib.host(x.float()), np.dtype(np.float16)
    values = lib.host(x)
    return values, values.dtype


def outcome(function, args, lib):
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            result = function(*args)
    except Exception as error:  # noqa: BLE001
        result = f"{type(error).__name__}: {error}"
    return arrays_in([result, list(args)], lib)


def assert_like_plain(lib, function, make_args, calls=2, fused=None):
    """Asserts that plain and fused calls agree in results, types, layouts, aliasing, exceptions and writes.

    `fused` defaults to `argand.fuse(function)`.
    """
    plain_args, fused_args, fused = make_args(), make_args(), fused or argand.fuse(function)
    for _ in range(calls):
        (expected, rights), (found, arrays) = (
            outcome(function, plain_args, lib),
            outcome(fused, fused_args, lib),
        )
        assert found == expected, f"{found}\n{expected}"
        for own, right in zip(arrays, rights, strict=True):
            (own, dtype), (right, _) = on_the_host(own, lib), on_the_host(right, lib)
            if dtype.kind not in "fc":
                np.testing.assert_array_equal(own, right)
                continue
            tolerance = min(200 * float(np.finfo(dtype).eps), 0.02)
            scale = float(np.abs(right[np.isfinite(right)]).max(initial=1))
            np.testing.assert_allclose(own, right, rtol=tolerance, atol=tolerance * scale)
        for j, k in itertools.combinations(range(len(arrays)), 2):
            if not isinstance(rights[j], np.generic) and lib.name != "jax":
                assert (arrays[j] is arrays[k]) == (rights[j] is rights[k])
            assert shares_memory(arrays[j], arrays[k], lib) == shares_memory(rights[j], rights[k], lib)
    return expected[1][0]
