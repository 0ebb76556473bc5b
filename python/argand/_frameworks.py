"""What differs between NumPy, CuPy, PyTorch and JAX. Only NumPy is imported before one of its arrays is met."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar

import numpy as np

from ._dtypes import DTYPES, DType, named
from ._native import Program, Tensor

Given = list[Any]
Tensors = dict[int, Tensor]


@dataclass
class Job:
    """A recorded formula, and the slots of its arrays."""

    program: Program
    operands: list[int]
    assigned: list[int]
    #: Each as its library has it, and by name.
    result_dtypes: list[tuple[Any, str]]
    jitted: Callable[..., Any] | None = field(default=None, repr=False)


class Framework:
    name: ClassVar[str]
    #: The types that it lacks, and what it has in their place.
    substitutes: ClassVar[dict[str, str]] = {"complex32": "complex64"}
    whole_numbers_widen: ClassVar[bool] = True
    numpy_scalars_have_types: ClassVar[bool] = True
    #: Otherwise its arrays never change, and its calls are compiled, with numbers as arrays.
    is_eager: ClassVar[bool] = True

    def __init__(self, module: Any) -> None:
        self.module = module

    def held(self, dtype: DType) -> DType:
        return DTYPES[self.substitutes.get(dtype.name, dtype.name)]

    def default_float(self) -> DType:
        return self.held(DTYPES["float64"])

    def own(self, dtype: DType) -> Any:
        return np.dtype(dtype.name)

    def tensor(self, array: Any) -> Tensor:
        raise NotImplementedError

    def empty(self, shape: tuple[int, ...], dtype: Any, name: str, device: int | None) -> tuple[Any, Tensor]:
        raise NotImplementedError

    def stream(self, device: int | None) -> int:
        return 0

    def written(self, array: Any, tensor: Tensor) -> None:
        """Follows a write to one of the caller's arrays."""

    def run(self, job: Job, given: Given, tensors: Tensors, device: int | None) -> list[Any]:
        results, targets = [], []
        for shape, (dtype, name) in zip(job.program.shapes(tensors), job.result_dtypes):
            result, target = self.empty(shape, dtype, name, device)
            results.append(result)
            targets.append(target)
        job.program.run(tensors, given, targets, self.stream(device))
        for slot in job.assigned:
            self.written(given[slot], tensors[slot])
        return results


@cache
def _name_of(dtype: np.dtype[Any]) -> str:
    """It refuses a type that argand cannot read."""
    name = named(dtype).name
    if not dtype.isnative:
        raise ValueError(f"an array has the other byte order, {dtype.str}; convert it with .astype('{name}')")
    return name


class NumPy(Framework):
    name = "NumPy"

    def tensor(self, array: Any) -> Tensor:
        try:
            return Tensor(array.__dlpack__(max_version=(1, 0)))
        except (BufferError, TypeError):
            _name_of(array.dtype)
        # DLPack's strides are whole elements, which those of a record's field may not be.
        copy = array.copy()
        copy.flags.writeable = array.flags.writeable
        return Tensor(copy.__dlpack__(max_version=(1, 0)), stand_in=copy)

    def empty(self, shape: tuple[int, ...], dtype: Any, name: str, device: int | None) -> tuple[Any, Tensor]:
        array = np.empty(shape, dtype)
        return array, Tensor(array.__dlpack__())

    def written(self, array: Any, tensor: Tensor) -> None:
        if tensor.stand_in is not None:
            array[...] = tensor.stand_in

    def run(self, job: Job, given: Given, tensors: Tensors, device: int | None) -> list[Any]:
        results = super().run(job, given, tensors, device)
        return [result if result.ndim else result[()] for result in results]


class CuPy(Framework):
    name = "CuPy"

    def tensor(self, array: Any) -> Tensor:
        name, data = _name_of(array.dtype), array.data
        # Its export asks the driver about the pointer, which a small call would feel.
        if array.flags.c_contiguous:
            return Tensor.row_major(name, array.shape, array, data.ptr, data.device_id)
        if any(stride % array.itemsize for stride in array.strides):
            raise ValueError(f"the strides {array.strides} are not whole elements of {array.dtype}")
        # The work goes on the current stream, so there is nothing to wait for.
        capsule = array.__dlpack__(stream=-1)
        return Tensor(capsule, strides=[stride // array.itemsize for stride in array.strides])

    def empty(self, shape: tuple[int, ...], dtype: Any, name: str, device: int | None) -> tuple[Any, Tensor]:
        array = self.module.ndarray(shape, dtype)
        if (data := array.data).device_id == device:
            return array, Tensor.row_major(name, shape, array, data.ptr, device)
        with self.module.cuda.Device(device):
            array = self.module.ndarray(shape, dtype)
        return array, Tensor.row_major(name, shape, array, array.data.ptr, device)

    def stream(self, device: int | None) -> int:
        return self.module.cuda.get_current_stream(device).ptr


class PyTorch(Framework):
    name = "PyTorch"
    substitutes: ClassVar[dict[str, str]] = {}
    whole_numbers_widen = False
    numpy_scalars_have_types = False

    def __init__(self, module: Any) -> None:
        super().__init__(module)
        self.export = module.utils.dlpack.to_dlpack

    def default_float(self) -> DType:
        return named(self.module.get_default_dtype())

    def own(self, dtype: DType) -> Any:
        return getattr(self.module, dtype.name)

    def tensor(self, array: Any) -> Tensor:
        if array.requires_grad:
            raise ValueError("a tensor requires a gradient, which argand cannot give; pass its .detach()")
        is_conjugated, is_negated = array.is_conj(), array.is_neg()
        stored = array.conj() if is_conjugated else array
        stored = stored._neg_view() if is_negated else stored
        try:
            return Tensor(self.export(stored), is_conjugated + 2 * is_negated)
        except (BufferError, RuntimeError, TypeError) as error:
            named(array.dtype)
            raise ValueError(f"a {array.layout} tensor on {array.device} has no plain memory") from error

    def empty(self, shape: tuple[int, ...], dtype: Any, name: str, device: int | None) -> tuple[Any, Tensor]:
        array = self.module.empty(shape, dtype=dtype, device="cpu" if device is None else device)
        return array, Tensor.row_major(name, shape, array, array.data_ptr(), device)

    def stream(self, device: int | None) -> int:
        # What PyTorch's own compiler calls. `current_stream` takes longer than a launch.
        return 0 if device is None else self.module._C._cuda_getCurrentRawStream(device)

    def written(self, array: Any, tensor: Tensor) -> None:
        # So that a gradient which needs the old values fails, as after PyTorch's own writes.
        if not array.is_inference():
            self.module.autograd.graph.increment_version(array)


class Jax(Framework):
    """XLA lends its stream and its buffers only to a step of one of its own programs."""

    name = "JAX"
    whole_numbers_widen = False
    is_eager = False

    def held(self, dtype: DType) -> DType:
        return named(self.module.dtypes.canonicalize_dtype(super().held(dtype).name))

    def tensor(self, array: Any) -> Tensor:
        return Tensor.row_major(array.dtype.name, tuple(array.shape))

    def run(self, job: Job, given: Given, tensors: Tensors, device: int | None) -> list[Any]:
        job.jitted = job.jitted or self.jitted(job, [x if isinstance(x, int) else None for x in given])
        return job.jitted(*[given[slot] for slot in job.operands])

    def jitted(self, job: Job, shifts: Given) -> Callable[..., Any]:
        from jax.experimental.buffer_callback import buffer_callback

        def lent(buffer: Any) -> Tensor:
            return Tensor(buffer.__dlpack__(max_version=(1, 0)))

        def launch(context: Any, results: Any, *operands: Any) -> None:
            targets = [lent(result) for result in results]
            stream = 0 if targets[0].device is None else context.stream
            job.program.run(dict(zip(job.operands, map(lent, operands))), shifts, targets, stream)

        def step(*operands: Any) -> Any:
            shapes = job.program.shapes(dict(zip(job.operands, map(self.tensor, operands))))
            results = [
                self.module.ShapeDtypeStruct(shape, own[0]) for shape, own in zip(shapes, job.result_dtypes)
            ]
            return buffer_callback(launch, results, vmap_method="sequential")(*operands) if results else []

        return self.module.jit(step)


NUMPY = NumPy(np)

#: By the exact types of arrays. A subclass may mean more than its memory holds, as a masked array does.
FRAMEWORKS: dict[type, Framework] = {np.ndarray: NUMPY, np.memmap: NUMPY}


def framework_of(array: object) -> Framework | None:
    if type(array) not in FRAMEWORKS:
        if (cupy := sys.modules.get("cupy")) and cupy.ndarray not in FRAMEWORKS:
            FRAMEWORKS[cupy.ndarray] = CuPy(cupy)
        if (torch := sys.modules.get("torch")) and torch.Tensor not in FRAMEWORKS:
            FRAMEWORKS[torch.Tensor] = FRAMEWORKS[torch.nn.Parameter] = PyTorch(torch)
        if (jax := sys.modules.get("jax")) and isinstance(array, jax.Array):
            FRAMEWORKS[type(array)] = FRAMEWORKS.setdefault(jax.Array, Jax(jax))
    return FRAMEWORKS.get(type(array))
