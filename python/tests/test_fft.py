"""Fourier transforms: argand's own against SciPy's in long double, and the libraries' inside `fuse`."""

import argand
import numpy as np
import pytest
import scipy.fft
from common import COMPLEX, assert_close, assert_same_bits, normal
from twins import assert_like_plain


def wide(x):
    return x.astype(np.clongdouble if x.dtype.kind == "c" else np.longdouble)


def error(found, right):
    return float(np.linalg.norm(found - right) / np.linalg.norm(right))


@pytest.mark.skipif(np.finfo(np.longdouble).nmant < 63, reason="the reference needs a long double")
@pytest.mark.parametrize("dtype", COMPLEX)
def test_it_is_more_accurate_than_scipy(dtype):
    ratios = []
    for length in [*range(3, 1101, 7), 4096, 8191, 30_000, 65_537]:
        x = normal((4096 // length + 1, length), dtype, length)
        right = scipy.fft.fft(wide(x))
        ratios.append(error(argand.fft.fft(x), right) / error(scipy.fft.fft(x), right))
    assert max(ratios) < 1.5 and np.exp(np.log(ratios).mean()) < 1


CALLS = [
    ("fft", {}),
    ("fft", {"n": 11, "axis": 0, "norm": "ortho"}),
    ("ifft", {"n": 4, "axis": -2, "norm": "forward"}),
    ("rfft", {"n": 15}),
    ("rfft", {"axis": 0, "norm": "forward"}),
    ("irfft", {}),
    ("irfft", {"n": 9, "axis": 1, "norm": "ortho"}),
    ("hfft", {"n": 30}),
    ("ihfft", {"norm": "forward"}),
    ("fftn", {"s": (8, 3), "axes": (2, 0)}),
    ("ifftn", {}),
    ("rfftn", {"axes": (2, 1)}),
    ("irfftn", {"s": (4, 7), "axes": (0, 1), "norm": "ortho"}),
    ("fftshift", {}),
    ("ifftshift", {"axes": 1}),
]


@pytest.mark.parametrize(("name", "options"), CALLS)
def test_its_own_functions_follow_the_standard(lib, name, options):
    x = normal((6, 5, 12), np.float32 if name.startswith(("r", "ih")) else np.complex64)
    found, right = lib.host(getattr(argand.fft, name)(lib.array(x), **options)), getattr(np.fft, name)
    assert_close(found, right(wide(x), **options).astype(right(x, **options).dtype), 4)
    assert_same_bits(found, getattr(argand.fft, name)(x, **options))


@pytest.mark.parametrize(
    ("name", "options", "kind", "message"),
    [
        ("fft", {"n": 0}, ValueError, "axis 1 has 0"),
        ("irfft", {"axis": 0}, ValueError, "axis 0 has 0"),
        ("fft", {"n": 1 << 31}, ValueError, "axis 1 has 2147483648"),
        ("fft", {"axis": 2}, IndexError, "no axis 2"),
        ("fftn", {"axes": (1, -1)}, ValueError, "named twice"),
        ("fftn", {"axes": (0, 1), "s": (2,)}, ValueError, "1 lengths for 2 axes"),
        ("fft", {"norm": "unitary"}, ValueError, "not 'unitary'"),
        ("irfft", {"n": -1}, ValueError, "cannot be -1"),
        ("irfftn", {"axes": ()}, ValueError, "needs an axis"),
        ("fftn", {"axes": 1}, TypeError, "must be sequences"),
        ("rfft", {}, TypeError, "takes no complex64"),
    ],
)
def test_bad_input_is_refused(name, options, kind, message):
    with pytest.raises(kind, match=message):
        getattr(argand.fft, name)(normal((1, 4)), **options)


#: Each formula, with the number of passes that it should take.
FUSED = [
    ("abs(fft.ifft(fft.fft(z * v) * xp.conj(z)))", 1),
    ("fft.ifft2(fft.fft2(z) * xp.exp(0.5j * v))", 3),
    ("fft.fftshift(fft.fft2(fft.ifftshift(z)))", 2),
    ("fft.irfft(fft.rfft(v, 24) * 2, 24)", 1),
    ("fft.fft2(z, (9, 16))", 2),
    ("fft.fft(z.T, 4), fft.ifft(z.T, 12, 0), fft.rfft(v.T, 6)", 3),
    ("fft.irfftn(fft.rfftn(v))", 3),
    ("fft.hfft(z, 9, 0)", 1),
    ("fft.fft(v, None, 0, 'ortho') + 1", 1),
]


@pytest.mark.parametrize(("text", "passes"), FUSED)
def test_the_libraries_transforms_fuse(lib, text, passes):
    function = eval(f"lambda z, v: ({text})", {"xp": lib.xp, "fft": lib.xp.fft})

    def arguments():
        return lib.array(normal((6, 12))), lib.array(normal((6, 12), np.float32))

    assert not isinstance(assert_like_plain(lib, function, arguments), str)
    report = argand.explain(function, *arguments())
    # JAX scales by an array of its own, which may take a small pass.
    assert not report.breaks and passes <= report.passes <= passes + (lib.name == "jax"), report


@pytest.mark.parametrize(
    "text",
    [
        "fft.fft(z, 0)",
        "fft.rfft(z)",
        "fft.fftn(z, None, (0, 0))",
        "fft.irfft(z[:, :1])",
        "fft.ihfft(z.real)",
        "fft.irfft2(z, (-1, -1))",
        "fft.rfft2(z.real, (-1, -1))",
        "fft.fft(a=z)",
    ],
)
def test_odd_calls_do_what_the_library_does(lib, text):
    function = eval(f"lambda z: {text}", {"fft": lib.xp.fft})
    assert_like_plain(lib, function, lambda: [lib.array(normal((6, 12)))])


@pytest.mark.only("numpy", "cupy")
def test_scipys_transforms_fuse(lib):
    module = pytest.importorskip("cupyx.scipy.fft") if lib.name == "cupy" else scipy.fft

    def function(x):
        return module.irfft2(module.rfft2(x * 2, norm="ortho") * 3, x.shape) + module.dct(x)

    assert_like_plain(lib, function, lambda: [lib.array(normal((6, 12), np.float64))])
    report = argand.explain(function, lib.array(normal((6, 12), np.float64)))
    assert len(report.breaks) == 1 and "7 lines: fft of 6, then ifft" in str(report)
