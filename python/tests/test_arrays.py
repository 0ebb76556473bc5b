"""Arrays with awkward strides, alignment or types give the right results, or an error with nothing written."""

import argand
import numpy as np
import pytest
from common import COMPLEX, MUTABLE, assert_close, assert_same_bits, normal
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays


@given(data=st.data(), shapes=arrays.mutually_broadcastable_shapes(num_shapes=2, min_side=0, max_side=4))
def test_shapes_broadcast(lib, data, shapes):
    x, y = (
        normal(shape, data.draw(st.sampled_from(COMPLEX)), k) for k, shape in enumerate(shapes.input_shapes)
    )
    assert_same_bits(lib.host(argand.add(lib.array(x), lib.array(y))), x + y)


@pytest.mark.only("numpy", "cupy")
@given(
    index=arrays.basic_indices((6, 5, 40)), order=st.permutations(range(3)), dtype=st.sampled_from(COMPLEX)
)
def test_any_strides(lib, index, order, dtype):
    def cut(array):
        index_with_dots = (*index, ...) if isinstance(index, tuple) and ... not in index else index
        return array.transpose(order).copy().transpose(np.argsort(order).tolist())[index_with_dots]

    x = normal((6, 5, 40), dtype)
    out = cut(lib.array(np.zeros_like(x)))
    assert argand.subtract(cut(lib.array(x)), 1, out=out) is out
    assert_same_bits(lib.host(out), cut(x) - 1)


@pytest.mark.only(*MUTABLE)
def test_zero_strides(lib):
    x = normal(5)
    stretched = lib.xp.broadcast_to(lib.array(x), (3, 5))
    assert_same_bits(lib.host(argand.conj(stretched)), np.tile(x.conj(), (3, 1)))
    with pytest.raises(ValueError, match="twice|read-only"):
        argand.conj(lib.array(normal((3, 5))), out=stretched)
    assert_same_bits(lib.host(stretched[0]), x)


def test_no_elements(lib):
    empty = lib.array(np.zeros((0, 3), np.complex64))
    assert lib.host(argand.exp(empty)).shape == (0, 3)
    assert_same_bits(lib.host(argand.sum(empty, axis=0)), np.zeros(3, np.complex64))
    assert lib.host(argand.iamax(empty)) == -1
    with pytest.raises(ValueError, match="no elements"):
        argand.max(argand.abs(empty))


@pytest.mark.only("numpy", "cupy")
@pytest.mark.parametrize("offset", [8, 4, 1])
def test_any_alignment(lib, offset):
    x = normal(1000, np.complex128)
    shifted, out = (
        lib.xp.zeros(x.nbytes + 16, np.uint8)[offset:][: x.nbytes].view(x.dtype) for _ in range(2)
    )
    shifted.view(np.uint8)[...] = lib.array(x.view(np.uint8))
    argand.multiply(shifted, shifted, out=out)
    assert_same_bits(lib.host(out.view(np.uint8)).view(x.dtype), argand.multiply(x, x))
    assert_same_bits(lib.host(argand.dotc(shifted, shifted)), argand.dotc(x, x))


def test_a_field_of_records():
    records = np.zeros(7, [("flag", np.uint8), ("z", np.complex64)])
    records["flag"], records["z"] = 5, normal(7)
    argand.negative(records["z"], out=records["z"])
    assert_same_bits(records["z"].copy(), -normal(7))
    argand.negative(records["z"], out=[records["z"]])
    assert_same_bits(records["z"].copy(), normal(7))
    assert (records["flag"] == 5).all()
    with pytest.raises(TypeError, match="not a list"):
        argand.negative([records["z"]])


@pytest.mark.only("torch")
def test_lazy_conjugation_and_negation(lib):
    x = normal(33)
    z = lib.array(x)
    assert z.conj().is_conj() and z.conj().imag.is_neg()
    for tensor, same in [
        (z, x),
        (z.conj(), x.conj()),
        (z.conj().imag, -x.imag),
        (z.conj()._neg_view(), -x.conj()),
    ]:
        assert_close(lib.host(argand.exp(tensor)), np.exp(same))
    argand.multiply(z, 1j, out=z.conj())
    assert_close(lib.host(z), (1j * x).conj())
    argand.positive(lib.array(x.real), out=z.conj().imag)
    assert_same_bits(lib.host(z).imag.copy(), -x.real)


@pytest.mark.only(*MUTABLE)
@pytest.mark.parametrize("n", [9, 300_000])
def test_an_output_that_overlaps_an_input(lib, n):
    x = normal((n, 2))
    for source, target in [
        (np.s_[:], np.s_[:]),
        (np.s_[:-1], np.s_[1:]),
        (np.s_[1:], np.s_[:-1]),
        (np.s_[0], np.s_[:]),
    ]:
        z, expected = lib.array(x), x.copy()
        expected[target] += x[source]
        argand.add(z[source], z[target], out=z[target])
        assert_same_bits(lib.host(z), expected)
    z = lib.array(x)
    argand.sum(z[:-1], axis=1, keepdims=True, out=z[1:])
    assert_same_bits(lib.host(z)[1:], np.tile(x[:-1].sum(1, keepdims=True), 2))
    square = lib.array(x[:2])
    argand.positive(square.T, out=square)
    assert_same_bits(lib.host(square), x[:2].T.copy())
    z = lib.array(x[:9])
    argand.sum(z, axis=0, out=z[3])
    assert_close(lib.host(z[3]), x[:9].sum(0))


@pytest.mark.only(*MUTABLE)
def test_outputs(lib):
    x = normal(4)
    wider, pair = lib.array(np.zeros((2, 4), complex)), lib.array(np.zeros((2, 4), np.float32))
    argand.conj(lib.array(x), out=wider)
    assert_same_bits(lib.host(wider), np.tile(x.conj(), (2, 1)).astype(complex))
    argand.to_polar(lib.array(x), out=(pair[0], pair[1]))
    assert_close(lib.host(pair), np.array([np.abs(x), np.angle(x)]))


@pytest.mark.only(*MUTABLE)
def test_a_refused_call_writes_nothing(lib):
    x, out = lib.array(normal(4)), lib.array(np.ones(4, np.float32))
    for error, words, call in [
        (TypeError, "float32, which cannot hold complex64", lambda: argand.exp(x, out=out)),
        (ValueError, r"`y` has the shape \[3\].*\[4\] of `x`", lambda: argand.equal(out, out[:3], out=out)),
        (ValueError, r"\[4\].*\[3\] of `out`", lambda: argand.abs(x, out=out[:3])),
        (ValueError, "shares its memory", lambda: argand.to_polar(x, out=(out, out))),
        (TypeError, "must be 2 arrays", lambda: argand.to_polar(x, out=out)),
        (IndexError, "no axis 1", lambda: argand.nrm2(x, axis=1, out=out)),
        (TypeError, "real numbers", lambda: argand.hypot(x, x, out=out)),
        (TypeError, "not a str", lambda: argand.add(out, "1", out=out)),
        (TypeError, "not a list", lambda: argand.add(out, [1, 2, 3, 4], out=out)),
        (OverflowError, "300 does not fit uint8", lambda: argand.add(lib.array([1], np.uint8), 300, out=out)),
        (ValueError, "9 axes", lambda: argand.abs(x.reshape((1,) * 8 + (4,)), out=out)),
    ]:
        with pytest.raises(error, match=words):
            call()
        assert (lib.host(out) == 1).all()


def test_what_numpy_may_hold():
    x, out = normal(4), np.ones(4, np.complex64)
    frozen = np.frombuffer(x.tobytes(), x.dtype)
    assert_same_bits(argand.conj(frozen), x.conj())
    for error, words, arguments in [
        (ValueError, "`out` is assigned, but is read-only", (x, frozen)),
        (ValueError, "byte order", (x.astype(x.dtype.newbyteorder()), out)),
        (ValueError, "byte order", (x, out.view(x.dtype.newbyteorder()))),
        (TypeError, "object", (x.astype(object), out)),
        (TypeError, "datetime", (np.zeros(4, "M8[s]"), out)),
        (TypeError, "MaskedArray", (np.ma.masked_array(x, [1, 0, 0, 0]), out)),
    ]:
        with pytest.raises(error, match=words):
            argand.conj(arguments[0], out=arguments[1])
        assert (out == 1).all() and (frozen == x).all()


@pytest.mark.only("cupy", "torch", "jax")
def test_arrays_of_two_kinds(lib):
    is_seen = lib.is_on_gpu and lib.name != "jax"
    with pytest.raises(ValueError if is_seen else TypeError, match="mixed devices" if is_seen else "both"):
        argand.add(lib.array([1.0]), np.ones(1))


@pytest.mark.only("torch")
def test_gradients_are_never_silently_wrong(lib):
    weight, x = lib.array([1.0, 2.0]).requires_grad_(), lib.array([3.0, 4.0])
    loss = (weight * x).sum()
    argand.exp(x, out=x)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    for strange in [x.to_sparse(), x.to("meta")]:
        with pytest.raises(ValueError, match="no plain memory"):
            argand.exp(strange)


@pytest.mark.only("jax")
def test_jax_arrays_are_read_only(lib):
    x = lib.array([1.0])
    with pytest.raises(ValueError, match="read-only"):
        argand.exp(x, out=x)
    assert x[0] == 1
