"""The rules for the libraries' Fourier transforms, which differ only in the names of a few arguments."""

from typing import Any

from ._fourier import KINDS, centring, hermitian, transformed
from ._library import Function, Rule
from ._rules import answered
from ._values import Unfusable, Value, pinned, refuse_given


def _translation(kind: str, suffix: str) -> Function:
    default = {"": -1, "2": (-2, -1), "n": None}[suffix]

    def translate(
        x: Any = None, lengths: Any = None, axes: Any = default, norm: Any = None, *rest: Any, **named: Any
    ) -> Value:
        x = named.pop("a", named.pop("input", x))
        lengths = named.pop("s" if suffix else "n", lengths)
        axes = named.pop("dim", named.pop("axis", axes))
        # SciPy's `overwrite_x` and `workers` change no result.
        refuse_given(**{name: True for name in named if name not in ("overwrite_x", "workers")})
        if rest:
            raise Unfusable("argand takes no argument by position after `norm`")
        if answered().part_bits == 16:
            raise Unfusable("its library takes half types only at some lengths")
        given = () if lengths is None else pinned(lengths if suffix else [lengths])
        if -1 in given or None in given:
            raise Unfusable("the libraries differ on what a length of -1 or None means")
        if kind.endswith("hfft"):
            return hermitian(x, kind, lengths, axes, norm, answered())
        if suffix:
            return transformed(x, kind, lengths, axes, norm, answered())
        return transformed(x, kind, [lengths], [axes], norm, answered())

    return translate


def _shift(sign: int) -> Function:
    return lambda x, axes=None, dim=None: centring(sign)(x, axes=dim if axes is None else axes)


def rules(module: Any) -> dict[Function, Rule]:
    """The table of rules for a library's `fft` module."""
    names = [(kind, suffix) for kind in KINDS for suffix in ("", "2", "n")] + [("hfft", ""), ("ihfft", "")]
    table = {getattr(module, "".join(name)): Rule(_translation(*name), resizes=True) for name in names}
    return table | {module.fftshift: Rule(_shift(1)), module.ifftshift: Rule(_shift(-1))}
