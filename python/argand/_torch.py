"""PyTorch. A function mode shows a recording every call, so real tensors need no stand-ins.

A result is a tensor with no memory. When the recording runs, that very object becomes a real tensor.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import cache, cached_property, lru_cache, partial
from typing import Any

import numpy as np
import torch
from torch._functorch.pyfunctorch import temporarily_clear_interpreter_stack
from torch.overrides import TorchFunctionMode
from torch.utils._device import DeviceContext
from torch.utils._python_dispatch import TorchDispatchMode, _disable_current_modes
from torch.utils._pytree import tree_map_only

from . import _autograd, _torch_rules
from ._calls import Computed
from ._dtypes import COMPLEX, DTYPES, DType, named
from ._functorch import is_transformed
from ._layouts import CONJUGATED, FLAVOURED, MOST_REMEMBERED, NEGATED, Layout, interned, reach
from ._libraries import NUMPY
from ._library import Answer, Asking, Function, Library, Rule, real_of
from ._native import Array, Tensor
from ._recording import Recording
from ._subscripts import assign, assign_by, view_at
from ._survey import Survey
from ._thread import THREAD
from ._torch_tensors import lazily, laziness
from ._values import Shape, Unfusable

_C, _guards = torch._C, torch._C._dynamo.guards
_TYPES = {name: getattr(torch, name) for name in DTYPES}
_make_wrapper, _export = torch.Tensor._make_wrapper_subclass, torch.utils.dlpack.to_dlpack

_ATTRIBUTES = (
    "shape ndim dtype device layout is_cuda is_cpu is_meta is_sparse is_nested itemsize requires_grad"
)
_METHODS = (
    "size dim ndimension numel nelement stride is_contiguous is_complex is_floating_point is_conj is_neg"
)
_METHODS += " element_size get_device __len__ __hash__"
#: These calls neither read elements nor change anything, so they need no break.
PASSIVE = {getattr(torch.Tensor, name).__get__ for name in _ATTRIBUTES.split()}
PASSIVE |= {getattr(torch.Tensor, name) for name in _METHODS.split()}
PASSIVE |= {torch.numel, torch.is_complex, torch.is_floating_point, torch.result_type}

#: These calls hand a tensor's memory to code that a recording does not see.
EXPORTING = {
    getattr(torch.Tensor, name)
    for name in ("numpy", "__array__", "__dlpack__", "data_ptr", "untyped_storage")
}
EXPORTING.add(torch.Tensor.__cuda_array_interface__.__get__)


class Deferred(torch.Tensor):
    _array: Array
    __torch_function__ = _C._disabled_torch_function_impl

    @classmethod
    def __torch_dispatch__(cls, function: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        """Handles a call that the function mode did not see, such as TorchScript's or another thread's."""
        _require_no_lost_gradient(function, args)
        args, kwargs = tree_map_only(Deferred, real_of, (args, kwargs or {}))
        return function(*args, **kwargs)


def _set_part(name: str, x: Any, value: Any) -> None:
    setattr(real_of(x), name, real_of(value))


# PyTorch shows no mode an assignment to `x.real` or `x.imag`.
for _name in ("real", "imag"):
    setattr(Deferred, _name, property(getattr(torch.Tensor, _name).__get__, partial(_set_part, _name)))


class _Mode(TorchFunctionMode):
    def __init__(self, recording: Recording) -> None:
        self.recording = recording

    def __torch_function__(self, function: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function in _SPECIAL:
            return _SPECIAL[function](self.recording, function, args, kwargs or {})
        return self.recording.call(function, args, kwargs)


class _Guard(TorchDispatchMode):
    """Catches the calls that bypass the function mode: TorchScript's, and some of PyTorch's own."""

    def __init__(self) -> None:
        """Skips the base class's state, so that all threads can share one guard."""

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False

    def __torch_dispatch__(self, function: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        recording = THREAD.recording
        _require_no_lost_gradient(function, args)
        if recording and function is torch.ops.aten.lift_fresh.default:
            # This operator is the only sign that `from_numpy` was called.
            _expose_if_foreign(recording, args[0])
        elif recording and _holds_a_tensor(args):
            recording.note_break(function.__name__, "it is called from compiled code")
            recording.run()
        args, kwargs = tree_map_only(Deferred, real_of, (args, kwargs or {}))
        return function(*args, **kwargs)


_GUARD = _Guard()


@cache
def _hide_from_dynamo() -> None:
    """Tells Dynamo to skip argand's hooks. It would compile them when a fused function calls a compiled one."""
    frames = _C._dynamo.eval_frame
    skipped = frames._FrameExecStrategy(frames._FrameAction.SKIP, frames._FrameAction.SKIP)
    for function in (_Mode.__torch_function__, _Guard.__torch_dispatch__, Deferred.__torch_dispatch__):
        frames.set_code_exec_strategy(function.__code__, skipped)


class _Unguarded:
    """A context that takes the guard off the dispatch stack, unless the user has pushed a mode above it."""

    def __enter__(self) -> None:
        modes = _C._len_torch_dispatch_stack()
        self.was_guarded = modes and _C._get_dispatch_stack_at(modes - 1) is _GUARD
        if self.was_guarded:
            _C._pop_torch_dispatch_stack(None)

    def __exit__(self, *_: object) -> None:
        if self.was_guarded:
            _C._push_on_torch_dispatch_stack(_GUARD)


class Unobserved(_Unguarded):
    """A context in which neither the guard nor any function mode sees the calls."""

    def __enter__(self) -> None:
        super().__enter__()
        self.modes = _C.DisableTorchFunction()
        self.modes.__enter__()

    def __exit__(self, *exception: object) -> None:
        self.modes.__exit__(*exception)
        super().__exit__()


def _is_basic(index: Any) -> bool:
    return all(
        x is None or x is ... or type(x) in (int, slice) for x in (index if type(index) is tuple else [index])
    )


def _get_item(recording: Recording, function: Function, args: Any, kwargs: Any) -> Any:
    return recording.call(view_at if _is_basic(args[1]) else function, args, kwargs)


def _set_item(recording: Recording, function: Function, args: Any, kwargs: Any) -> None:
    x, index, value = args
    has_a_history = x.requires_grad or getattr(value, "requires_grad", False)
    if _overflows(value, (x,)):
        recording.library.make_break(recording, function, args, kwargs, _torch_rules.TOO_LARGE)
    elif not (
        type(x) is Deferred and x.requires_grad or type(x) in (torch.Tensor, Deferred) and not has_a_history
    ):
        recording.call(function, args, kwargs)
    elif _is_basic(index):
        recording.call(assign, (recording.call(view_at, (x, index), {}), value), {})
    else:
        recording.call(assign_by, args, {})


_NUMBERS = {int, float, complex, np.float32, np.float64, np.complex64, np.complex128}


def _overflows(x: Any, arguments: Any) -> bool:
    """Whether x is a finite number beyond the narrowest floating type among a call's arguments."""
    # Even `float16` holds the numbers that pass this first test.
    if type(x) not in _NUMBERS or -65504 <= x.real <= 65504 and not x.imag:
        return False
    types = [own.dtype if isinstance(own, torch.Tensor) else own for own in arguments]
    floats = [own for own in types if type(own) is torch.dtype and (own.is_floating_point or own.is_complex)]
    most = min(torch.finfo(own).max for own in floats or [torch.get_default_dtype()])
    parts = (x,) if type(x) is int else (float(x.real), float(x.imag))
    return any(most < abs(part) < math.inf for part in parts)


def _checking_numbers(recording: Recording, function: Function, args: Any, kwargs: Any) -> Any:
    """Records a call that refuses a number that overflows. A call's key lacks its floats, so it cannot tell."""
    arguments = (*args, *kwargs.values())
    for x in arguments:
        if type(x) in _NUMBERS and _overflows(x, arguments):
            return recording.library.make_break(recording, function, args, kwargs, _torch_rules.TOO_LARGE)
    return recording.call(function, args, kwargs)


def _of_its_history(recording: Recording, function: Function, args: Any, kwargs: Any) -> Any:
    if _awaits_its_history(args):
        recording.run()
    return function(*args, **kwargs)


def _awaits_its_history(items: Any) -> bool:
    """A deferred tensor that needs a gradient has no node in PyTorch's graph until it is real."""
    return any(
        type(x) is Deferred and x.requires_grad or type(x) in (tuple, list) and _awaits_its_history(x)
        for x in items
    )


def _require_no_lost_gradient(function: Function, args: Any) -> None:
    """Raises if a call that bypassed the function mode has a deferred argument whose gradient would be lost."""
    if torch.is_grad_enabled() and _awaits_its_history(args):
        raise RuntimeError(
            f"compiled code gave `{function.__name__}` a tensor that needs a gradient and that a fused function has "
            "yet to compute; call that code outside the fused function"
        )


def _break_before(owner: Any, name: str, what: str, cause: str, is_needed: Function) -> None:
    inner = getattr(owner, name)

    def watched(*args: Any) -> Any:
        if THREAD.recording and isinstance(THREAD.recording.library, PyTorch) and is_needed(args):
            THREAD.recording.note_break(what, cause)
            THREAD.recording.run()
        return inner(*args)

    setattr(owner, name, watched)


@cache
def _watch_what_no_mode_sees() -> None:
    """Patches PyTorch to break before `autograd.Function.apply` and the transforms of `torch.func`.

    These take tensors without telling any mode. Each first calls a Python function, which is what gets
    wrapped.
    """
    functorch, cause = torch._functorch, "it has a backward pass of its own"
    _break_before(
        functorch.utils, "unwrap_dead_wrappers", "autograd.Function.apply", cause, _awaits_its_history
    )
    for module, name in [
        (functorch.vmap, "vmap"),
        *((functorch.eager_transforms, own) for own in ("grad", "jvp")),
    ]:
        _break_before(module, f"_{name}_increment_nesting", name, "it starts a transform", lambda _: True)


_CHECKING = "masked_fill clamp clip clamp_min clamp_max fill full full_like new_full where lerp"

_SPECIAL: dict[Function, Function] = {
    **{
        getattr(owner, name + suffix): _checking_numbers
        for owner in (torch, torch.Tensor)
        for name in _CHECKING.split()
        for suffix in ("", "_")
        if hasattr(owner, name + suffix)
    },
    **dict.fromkeys([torch.nn.functional.pad, torch.nn.functional.softplus], _checking_numbers),
    **dict.fromkeys([torch.Tensor.grad_fn.__get__, torch.Tensor.is_leaf.__get__], _of_its_history),
    **dict.fromkeys(PASSIVE, lambda recording, function, args, kwargs: function(*args, **kwargs)),
    torch.Tensor.__getitem__: _get_item,
    torch.Tensor.__setitem__: _set_item,
}


def is_traced_by_a_mode() -> bool:
    """Whether another dispatch mode or `jit.trace` is active, or an `autograd.Function` is running.

    The only sign of a function's forward pass is that it turns forward-mode gradients off.
    """
    modes = _C._len_torch_dispatch_stack()
    return bool(
        modes
        and (modes > 1 or _C._get_dispatch_stack_at(0) is not _GUARD)
        or _C._is_tracing()
        or not (_C._is_fwd_grad_enabled() or torch.is_inference_mode_enabled())
    )


def is_traced() -> bool:
    """Whether another tracer or a transform must see each call."""
    return is_transformed() or is_traced_by_a_mode()


@contextmanager
def apart_from_tracers(keeps_transforms: bool = False) -> Iterator[None]:
    """Hides from other tracers and transforms the work that was recorded before they started."""
    tracing = _C._get_tracing_state()
    _C._set_tracing_state(None)
    try:
        transforms = nullcontext() if keeps_transforms else temporarily_clear_interpreter_stack()
        with _C.DisableTorchFunction(), transforms, _disable_current_modes():
            yield
    finally:
        _C._set_tracing_state(tracing)


class PyTorch(Library):
    name = "PyTorch"
    whole_numbers_widen = numpy_scalars_have_types = False
    keeps_numbers_wide = sees_every_call = outlines_refuse_reads = True
    array_types = {torch.Tensor, torch.nn.Parameter}  # noqa: RUF012
    handle_types = frozenset([Deferred])
    flavour = "grad"
    constant_types = (*Library.constant_types, torch.dtype, torch.device, torch.memory_format)

    # PyTorch's own compiler uses this too. The public `current_stream` takes longer than a kernel launch.
    stream = getattr(_C, "_cuda_getCurrentRawStream", Library.stream)

    @property
    def transformed(self) -> Library | None:
        return self._twin if is_transformed() else None

    @cached_property
    def _twin(self) -> Library:
        from ._torch_transformed import Transformed

        return Transformed(self)

    def held(self, dtype: DType) -> DType:
        return dtype

    def default_float(self) -> DType:
        return named(torch.get_default_dtype())

    def tensor(self, array: Any) -> Any:
        if array.is_cpu:
            expose_numpys_arrays(THREAD.recording)
        try:
            if not (array.requires_grad or array.is_conj() or array.is_neg()):
                return _export(array)
            lazy = laziness(array)
            with _Unguarded():
                return Tensor(_export(lazily(array.detach(), lazy)), lazy + FLAVOURED * array.requires_grad)
        except (BufferError, RuntimeError, TypeError) as error:
            named(array.dtype)
            raise ValueError(f"a {array.layout} tensor on {array.device} has no plain memory") from error

    def empty(self, layout: Layout) -> tuple[Any, Any]:
        shape, strides, _, _, dtype, _, device, _, _ = _making(layout)
        if (layout.flavour == "inference") != torch.is_inference_mode_enabled():
            with torch.inference_mode(layout.flavour == "inference"):
                return self.empty(layout)
        # PyTorch's own compiler allocates with these functions, which take a third of the time of
        # `empty_strided`.
        if layout.device is None:
            array = _guards._empty_strided_cpu(shape, strides, dtype)
        elif layout.device == _C._cuda_getDevice():
            array = _guards._empty_strided_cuda(shape, strides, dtype)
        else:
            array = torch.empty_strided(shape, strides, dtype=dtype, device=device)
        return array, _export(array)

    def view_of(self, base: Any, layout: Layout, offset: int) -> Any:
        with torch.enable_grad():
            return self._view_of(
                base if layout.flavour == "grad" or not base.requires_grad else base.detach(), layout, offset
            )

    def _view_of(self, base: Any, layout: Layout, offset: int) -> Any:
        if base.dtype != _TYPES[layout.dtype.name]:
            flat = base.as_strided([base.numel()], [1])
            is_complex = layout.dtype.family == COMPLEX
            base = (
                torch.view_as_complex(flat[: len(flat) // 2 * 2].view(-1, 2))
                if is_complex
                else torch.view_as_real(flat)
            )
        return lazily(base.as_strided(layout.shape, layout.strides, offset // layout.dtype.size), layout.lazy)

    def wait(self, device: int | None) -> None:
        torch.cuda.synchronize(device)

    def release_cached_memory(self) -> None:
        torch.cuda.empty_cache()

    def written(self, array: Any) -> None:
        # A backward pass that needs the old values must fail, as it does after PyTorch's own writes.
        if not array.is_inference():
            torch.autograd.graph.increment_version(array)

    def own_flavour(self, shape: Shape) -> str:
        return "inference" if torch.is_inference_mode_enabled() else ""

    def require_no_tracer(self) -> None:
        if is_traced():
            raise Unfusable("it is under another tracer or transform, which cannot see into argand")

    def state(self) -> object:
        self.require_no_tracer()
        autocast = _C._is_any_autocast_enabled() and [
            (torch.is_autocast_enabled(own), torch.get_autocast_dtype(own)) for own in ("cpu", "cuda")
        ]
        return (
            torch.is_grad_enabled(),
            torch.is_inference_mode_enabled(),
            torch.get_default_dtype(),
            autocast and tuple(autocast),
        )

    def is_tracked(self, layouts: Sequence[Layout]) -> bool:
        return torch.is_grad_enabled() and any(layout.flavour == "grad" for layout in layouts)

    def passes_gradients(self, step: Any, leaf: int) -> bool:
        """No gradient passes through a step that was made under `no_grad`, or to a detached view."""
        return (
            not isinstance(step, Computed)
            or step.is_tracked
            and getattr(step.examples[leaf], "flavour", "") == "grad"
        )

    run = _autograd.run_tracked

    def checks_later(self, recording: Any, indices: Any, low: int, end: int) -> bool:
        # On a GPU, PyTorch checks indices by an assertion in the kernel, which the host does not wait for.
        if indices.is_cuda:
            above, below = recording.call(torch.ge, (indices, low)), recording.call(torch.lt, (indices, end))
            are_inside = recording.call(torch.all, (recording.call(torch.logical_and, (above, below)),))
            recording.assertions = (*recording.assertions, are_inside)
        return indices.is_cuda

    @cached_property
    def _rules(self) -> dict[Function, Rule]:
        return _torch_rules.rules()

    def rule_for(self, function: Function) -> Rule | None:
        return self._rules.get(function)

    def specimen(self, layout: Layout, shape: Shape, strides: Shape) -> Any:
        ones = torch.ones(reach(shape, strides) + 1, dtype=_TYPES[layout.dtype.name], device=_device(layout))
        # Clone it, because PyTorch refuses writes to a leaf tensor that needs a gradient.
        ones = ones.requires_grad_().clone() if self.is_tracked([layout]) else ones
        return lazily(ones.as_strided(shape, strides), layout.lazy)

    def outline(self, layout: Layout) -> Any:
        outline = torch.empty_strided(
            layout.shape, layout.strides, dtype=_TYPES[layout.dtype.name], device="meta"
        )
        outline.requires_grad_(self.is_tracked([layout])).device_of_its_layout = _device(layout)
        return lazily(outline, layout.lazy)

    def ask(self, function: Function, asking: Asking, args: Any, kwargs: dict[str, Any]) -> Any:
        if asking is not Asking.FACTORY and not _C._autograd._saved_tensors_hooks_is_enabled():
            return function(*args, **kwargs)
        if asking is not Asking.FACTORY:
            # Activation checkpointing counts the tensors that autograd saves, and must not see a trial
            # call's.
            with torch.autograd.graph.saved_tensors_hooks(lambda _: None, lambda _: None):
                return function(*args, **kwargs)
        device = kwargs.get("device", getattr(args[0], "device_of_its_layout", None))
        if device is None and _C._len_torch_function_stack():
            raise Unfusable("a mode may choose its device")
        device = torch.device("cpu" if device is None else device)
        if device.type != "cpu" and (
            device.type != "cuda" or device.index is None and torch.cuda.device_count() > 1
        ):
            raise Unfusable("it does not name one GPU")
        result = function(*args, **kwargs | {"device": "meta"})
        result.device_of_its_layout = device
        return result

    def answer(self, result: Any, arrays: Sequence[Any]) -> Answer:
        device, offset = getattr(result, "device_of_its_layout", result.device), None
        device = torch.device(device)
        if type(result) is not torch.Tensor or result.layout != torch.strided:
            raise Unfusable("its result is not a plain tensor")
        if device.type not in ("cpu", "cuda") and not any(getattr(own, "is_meta", False) for own in arrays):
            raise Unfusable("its result is on another kind of device")
        for array in arrays:
            if isinstance(array, torch.Tensor) and _C._is_alias_of(array, result):
                offset = (
                    result.storage_offset() * result.element_size()
                    - array.storage_offset() * array.element_size()
                )
        number = device.index or 0 if device.type == "cuda" else None
        layout = interned(
            named(result.dtype),
            tuple(result.shape),
            result.stride(),
            number,
            laziness(result),
            False,
            "grad" if result.requires_grad else self.own_flavour(()),
        )
        return Answer(layout, next((k for k, array in enumerate(arrays) if array is result), None), offset)

    def handle(self, array: Array) -> Any:
        layout = array.layout
        handle = _make_wrapper(Deferred, *_making(layout))
        if layout.lazy:
            _C._set_conj(handle, bool(layout.lazy & CONJUGATED))
            _C._set_neg(handle, bool(layout.lazy & NEGATED))
        handle._array = array
        return handle

    def handle_maker(self, layout: Layout) -> Function:
        arguments = Deferred, *_making(layout)

        def make(array: Array) -> Any:
            handle = _make_wrapper(*arguments)
            handle._array = array
            return handle

        return self.handle if layout.lazy else make

    def realise(self, handle: Any, array: Array) -> None:
        # The handle becomes the real tensor, by swapping its `TensorImpl` with the result's. Any part of
        # PyTorch that still holds the deferred `TensorImpl` now finds `husk`, which forwards to the real
        # tensor.
        husk = array.real
        _C._swap_tensor_impl(handle, husk)
        handle.__class__ = torch.Tensor
        del handle._array
        if husk._use_count() > 1:
            husk.__class__, husk._array = Deferred, Array(None, handle)
        array.real = handle

    def make_break(
        self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any], cause: str
    ) -> Any:
        if not (_holds_a_tensor(args) or _holds_a_tensor(kwargs.values())):
            result = self.pass_on(function, args, kwargs)
            _expose_if_foreign(recording, result)
            return result
        name = getattr(function, "__name__", "a call")
        if name in ("__get__", "__set__"):
            name = getattr(getattr(function, "__self__", None), "__name__", name)
        recording.note_break(name, cause)
        recording.run()
        if function in EXPORTING:
            _expose(recording, args[0])
        return self.pass_on(function, args, kwargs)

    def snapshot(self, array: Any) -> Any:
        with Unobserved():
            return array.detach().clone()

    def pass_on(self, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        with _Unguarded():
            return function(*args, **kwargs)

    def unobserved(self) -> AbstractContextManager[Any]:
        return apart_from_tracers() if is_traced() else Unobserved()

    def outside_its_observer(self) -> AbstractContextManager[Any]:
        return Unobserved()

    def call_recorded(self, recording: Any, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        modes = _C._len_torch_function_stack()
        if (
            is_traced_by_a_mode()
            or modes
            and any(type(_C._get_function_stack_at(k)) is not DeviceContext for k in range(modes))
        ):
            recording.note_break(
                getattr(function, "__name__", "a call"), "it is under another tracer or transform"
            )
            THREAD.recording = None
            return function(*args, **kwargs)
        # The survey takes longer than the rest of a call, and a function of a GPU's tensors seldom needs it.
        recording.unsurveyed = function, args, kwargs
        if not any(type(x) in self.array_types and x.is_cuda for x in (*args, *kwargs.values())):
            expose_numpys_arrays(recording)
        _hide_from_dynamo()
        _watch_what_no_mode_sees()
        _C._push_on_torch_function_stack(_Mode(recording))
        _C._push_on_torch_dispatch_stack(_GUARD)
        try:
            return function(*args, **kwargs)
        finally:
            _C._pop_torch_dispatch_stack(None)
            _C._pop_torch_function_stack()
            recording.unsurveyed = None
            recording.finish()
            for holds in recording.assertions:
                with self.apart():
                    torch._assert_async(self.unwrapped(holds).all(), "an index is out of range")


def _expose(recording: Recording, x: Any) -> None:
    with Unobserved(), suppress(TypeError, ValueError, BufferError):
        recording.exposed.append((NUMPY if type(x) is np.ndarray else recording.library).described(x))


def expose_numpys_arrays(recording: Recording | None) -> None:
    """Marks the NumPy arrays that the function reaches, once, since they may share a CPU tensor's memory."""
    if recording and recording.unsurveyed:
        (function, args, kwargs), recording.unsurveyed = recording.unsurveyed, None
        survey = Survey(function, args, kwargs, PyTorch.array_types)
        for x in survey.given + survey.outside:
            if type(x) is np.ndarray:
                _expose(recording, x)


def _expose_if_foreign(recording: Recording, x: Any) -> None:
    """Marks a tensor as exposed if another library owns its memory. Such memory cannot be resized."""
    with Unobserved():
        if (
            type(x) is torch.Tensor
            and x.layout is torch.strided
            and not is_traced()
            and not x.untyped_storage().resizable()
        ):
            _expose(recording, x)


def _holds_a_tensor(items: Any) -> bool:
    return any(
        isinstance(x, torch.Tensor) or isinstance(x, tuple | list) and _holds_a_tensor(x) for x in items
    )


@lru_cache(MOST_REMEMBERED)
def _making(layout: Layout) -> tuple[Any, ...]:
    """The arguments of `_make_wrapper_subclass`."""
    dtype, needs_a_gradient = _TYPES[layout.dtype.name], layout.flavour == "grad"
    return (
        layout.shape,
        layout.strides,
        None,
        None,
        dtype,
        torch.strided,
        _device(layout),
        False,
        needs_a_gradient,
    )


def _device(layout: Layout) -> Any:
    return torch.device("cpu") if layout.device is None else torch.device("cuda", layout.device)
