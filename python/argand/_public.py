"""From a function over values to the one that users call on arrays."""

from inspect import Parameter, Signature, signature
from typing import Any

from ._functions import Function
from ._fuse import Fused
from ._traced import invoke


def public(name: str, function: Function, module: str) -> Fused:
    def traced(*args: Any, **kwargs: Any) -> Any:
        try:
            whole.bind(*args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{name}(): {error}") from None
        out = kwargs.pop("out", None)
        return invoke(function, args, kwargs, out)

    parameters = [own.replace(annotation=own.empty) for own in signature(function).parameters.values()]
    whole = Signature([*parameters, Parameter("out", Parameter.KEYWORD_ONLY, default=None)])
    traced.__name__ = traced.__qualname__ = name
    traced.__module__ = module
    traced.__doc__ = function.__doc__ or f"`{name}`, on the device that its arrays are on."
    vars(traced)["__signature__"] = whole
    return Fused(traced)
