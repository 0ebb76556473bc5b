"""Makes a mapping a primitive of JAX, with rules for JAX's transforms.

XLA lends its stream and its buffers only to an operation inside one of its programs, so a formula runs as a
callback.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import jax
import numpy as np
from jax.experimental.buffer_callback import buffer_callback
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from ._layouts import Layout
from ._mappings import Mapping, remembered
from ._native import Tensor
from ._thread import THREAD

_FORMULA = Primitive("argand")
_FORMULA.multiple_results = True


def aval_of(layout: Layout) -> Any:
    return jax.core.ShapedArray(
        layout.shape, jax.numpy.dtype(layout.dtype.name), weak_type=bool(layout.flavour)
    )


def applied(mapping: Mapping, operands: Sequence[Any]) -> list[Any]:
    if THREAD.report:
        THREAD.report.add_passes(mapping.program.passes(_outlines(mapping), []))
    if any(isinstance(x, jax.core.Tracer) for x in operands):
        return list(_FORMULA.bind(*operands, mapping=mapping))
    return _jitted(mapping)(*operands)


def _outlines(mapping: Mapping) -> list[Tensor]:
    """Descriptions of the inputs and outputs, with made-up addresses that are far apart so that none overlap."""
    every = enumerate([*mapping.inputs, *mapping.outputs], 1)
    return [Tensor.row_major(own.dtype.name, own.shape, None, k << 48, 0) for k, own in every]


@remembered
def _jitted(mapping: Mapping) -> Callable[..., list[Any]]:
    return jax.jit(partial(_call_back, mapping=mapping))


def _call_back(*operands: Any, mapping: Mapping) -> list[Any]:
    """Runs a mapping from XLA.

    XLA allocates only results, so the temporaries are one more result, which is dropped.
    """
    program, layouts = mapping.program, mapping.outputs
    # Expand the formula's derivatives now, so that a missing one is reported plainly, and not inside an error
    # of XLA's.
    _ = mapping.reads

    def launch(context: Any, results: Any, *operands: Any) -> None:
        *tensors, lent = [Tensor(buffer.__dlpack__(max_version=(1, 0))) for buffer in (*operands, *results)]
        program.run(tensors, [], 0 if tensors[0].device is None else context.stream, lambda *_: lent)

    size = program.temporary_bytes(_outlines(mapping)) if jax.default_backend() == "gpu" else 0
    shapes = [jax.ShapeDtypeStruct(layout.shape, layout.dtype.name) for layout in layouts]
    # The bytes come as rows, because the length of an axis in XLA may have only 32 bits.
    shapes.append(jax.ShapeDtypeStruct((size // 4096 + 1, 4096), np.uint8))
    results = buffer_callback(launch, shapes)(*operands)
    weaken = partial(jax.lax.convert_element_type_p.bind, weak_type=True, sharding=None)
    return [weaken(x, new_dtype=x.dtype) if layout.flavour else x for x, layout in zip(results, layouts)]


def _jvp(primals: Any, tangents: Any, *, mapping: Mapping) -> Any:
    moving = tuple(
        type(own) is not ad.Zero and jax.typeof(own).dtype != jax.dtypes.float0 for own in tangents
    )
    moved, count = mapping.moved_by(moving), len(mapping.outputs)
    forward, resumed = mapping.keeping(moving) if any(moved) else (mapping, mapping)
    results = _FORMULA.bind(*primals, mapping=forward)
    given = [*primals, *results[count:], *(own for own, moves in zip(tangents, moving) if moves)]
    moving += (False,) * (len(results) - count)
    made = iter(_FORMULA.bind(*given, mapping=resumed.tangent(moving)) if any(moved) else ())
    changes = [
        next(made) if own else ad.Zero(jax.typeof(y).to_tangent_aval()) for y, own in zip(results, moved)
    ]
    return results[:count], changes


def _transpose(seeds: Any, *operands: Any, mapping: Mapping) -> list[Any]:
    are_linear = tuple(map(ad.is_undefined_primal, operands))
    are_seeded = tuple(type(seed) is not ad.Zero for seed in seeds)
    if not any(are_seeded):
        return [None] * len(operands)
    given = [x for x in (*operands, *seeds) if not ad.is_undefined_primal(x) and type(x) is not ad.Zero]
    made = iter(_FORMULA.bind(*given, mapping=mapping.transposed(are_linear, are_seeded)))
    return [next(made) if is_linear else None for is_linear in are_linear]


def _batched(operands: Any, axes: Any, *, mapping: Mapping) -> Any:
    length = next(x.shape[axis] for x, axis in zip(operands, axes) if axis is not None)
    batched, new_axes = mapping.batched(tuple(axes), length)
    return _FORMULA.bind(*operands, mapping=batched), new_axes


_FORMULA.def_impl(lambda *operands, mapping: _jitted(mapping)(*operands))
_FORMULA.def_abstract_eval(lambda *_, mapping: [*map(aval_of, mapping.outputs)])
mlir.register_lowering(_FORMULA, mlir.lower_fun(_call_back))
ad.primitive_jvps[_FORMULA] = _jvp
ad.primitive_transposes[_FORMULA] = _transpose
batching.primitive_batchers[_FORMULA] = _batched
