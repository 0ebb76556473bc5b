"""Scans, filters, scatters and small products: the libraries' own forms, and argand's."""

import subprocess
import sys

import argand
import numpy as np
import pytest
from twins import assert_like_plain

RNG = np.random.default_rng(1)
Z = (RNG.normal(size=(6, 40, 3)) + 1j * RNG.normal(size=(6, 40, 3))).astype(np.complex64)
I, J = RNG.integers(-6, 6, (5, 2)), RNG.integers(0, 40, 2)
ARGUMENTS = {
    "z": Z,
    "x": Z.real,
    "v": Z[0, :, 0],
    "w": Z.real[1, :, 0],
    "i": I,
    "j": J,
    "k": RNG.integers(0, 6, 40),
}

EVERYWHERE = [
    "xp.cumsum(z * 2, 1) + 1",
    "z.swapaxes(0, 2).cumsum(-2)",
    "(x > 0).cumsum(0)",
    "xp.cumprod(z, 0)",
    "k.cumprod(0)",
    "xp.diff(z, 2, 1)",
    "xp.diff(x.swapaxes(0, 1) > 0)",
    "z[i] * 2",
    "z[i, j]",
    "(z * 2)[i, :, j % 3]",
    "z[..., None, j, :]",
    "z[2, :, j % 3]",
    "w[k + 1]",
    "z @ z[0, :3]",
    "z[:, :3] @ z[:, 3:6]",
    "z @ v[:3]",
    "v @ z",
    "xp.einsum('abc,abc->b', z, z.conj())",
    "xp.einsum('...i,ji', z, z[0, :2])",
    "xp.einsum('a,b,b->ab', w, w, w)",
]
LIKE_NUMPY = [
    "xp.cumsum(x)",
    "xp.diff(w, prepend=0.5, append=w[:2])",
    "xp.unwrap(x * 5, axis=1)",
    "xp.unwrap(xp.angle(v), period=2.5)",
    *(
        f"xp.{name}({pair}, '{mode}')"
        for name in ("convolve", "correlate")
        for pair in ("v, w[:7]", "w, v[:6]", "v[:6], v", "w[:5], w[:8]", "v, v")
        for mode in ("valid", "same", "full")
    ),
    "xp.take(z, j, axis=1)",
    "xp.dot(z[0], z[1, :3])",
]
OWN_FORMS = {
    "numpy": [
        "z[i, 3:9, j % 3]",
        "xp.add.at(z, i, 1.5)",
        "xp.add.at(z, (slice(None), j, j % 3), v[:2])",
        "xp.add.at(w, k, w * 2)",
        "xp.add.at(k, k % 5, 1)",
        "xp.bincount(k * 2)",
        "xp.bincount(k, w, 9)",
        "xp.cumulative_prod(v, include_initial=True)",
    ],
    "cupy": ["xp.add.at(x, i, 1.5)", "xp.add.at(w, k, w * 2)", "xp.bincount(k * 2)", "z[i * 7, j]"],
    "torch": [
        "z.index_add_(1, k, z * 2, alpha=3)",
        "xp.index_add(x, 0, k[:6], x)",
        "x.scatter_add_(1, k[:24].view(4, 2, 3), x * 2)",
        "xp.bincount(k * 2)",
        "k.bincount(w, minlength=9)",
        "z.index_select(1, j)",
        "x.gather(0, k[:24].view(4, 2, 3))",
        "z.cumsum_(1)",
        "xp.bmm(z, z[:, :3])",
    ],
    "jax": [
        "z.at[i].add(1.5)",
        "z.at[:, j * 9, j % 3].add(v[:2])",
        "z.at[i * 3].get(mode='fill', fill_value=7)",
        "z[i * 3]",
        "xp.bincount(k, w, length=4)",
    ],
}


def assert_like_its_library(lib, expression, strict=True, **given):
    function = eval(f"lambda {', '.join(ARGUMENTS)}: {expression}", {"xp": lib.xp})
    arrays = ARGUMENTS | given
    fused = argand.fuse(function, strict=strict)
    assert_like_plain(lib, function, lambda: [*map(lib.array, arrays.values())], fused=fused)


def test_the_libraries_forms_fuse_with_no_break(lib):
    for expression in EVERYWHERE + LIKE_NUMPY * (lib.name != "torch") + OWN_FORMS[lib.name]:
        print(expression)
        assert_like_its_library(lib, expression)


OUT_OF_RANGE_ON_A_GPU = """
import argand, torch
x, i = torch.ones(3, device="cuda"), torch.tensor([0, 2], device="cuda")
taken = argand.fuse(lambda x, i: x[i] * 2, strict=True)
assert taken(x, i).sum() == 4
print("in range")
print(taken(x, i + 1).sum().item())
"""


def test_an_index_out_of_range_does_what_the_library_does(lib):
    if lib.name == "torch" and lib.is_on_gpu:
        # A failed assertion on the GPU makes CUDA unusable for the whole process.
        ended = subprocess.run(
            [sys.executable, "-c", OUT_OF_RANGE_ON_A_GPU], check=False, capture_output=True, text=True
        )
        assert ended.stdout == "in range\n" and "device-side assert" in ended.stderr
        return
    adding = {"numpy": "xp.add.at(w, k + 35, 1)", "torch": "w.index_add_(0, k - 1, w)"}.get(lib.name, "w")
    counting = "xp.bincount(k - 1)" if lib.name != "jax" else "w"
    for expression in ["z[i * 2]", "(w * 2)[k - 41]", adding, counting]:
        assert_like_its_library(lib, expression, strict=False)


AWKWARD = {
    "numpy": [
        "xp.einsum('i,i', (n := (k + 90).astype('i1')), n, out=xp.zeros(()))",
        "xp.einsum('i->', (k + 90).astype('i1'), out=xp.zeros(()))",
    ],
    "torch": [
        "z[k[0], :, j % 3]",
        "z[w.argmax() % 6, None, j]",
        "z.swapaxes(0, 2)[:1, j]",
        "z.swapaxes(0, 2)[::2, i, 1:2]",
        "z[i, ::-1]",
        "xp.cumsum(w, 0, out=k)",
        "xp.cumprod(k + 100, 0, out=w.double())",
        "xp.cat([w, w, w]).fill_(0.1).index_fill(0, xp.arange(60, 120, device=w.device), 10).cumprod(0)[-1]",
        "w.index_add_(0, k, w)",
        "k.scatter_add_(0, k, k * 1)",
        "xp.gather(w, 0, k, out=w)",
    ],
}


@pytest.mark.only("numpy", "torch")
def test_awkward_forms_do_what_the_library_does(lib):
    for expression in AWKWARD[lib.name]:
        # On a GPU, whether the library's own running product overflows depends on its order of operations.
        if not (lib.is_on_gpu and "index_fill" in expression):
            print(expression)
            assert_like_its_library(lib, expression, strict=False)


def test_an_axis_of_one_element_can_be_indexed(lib):
    own = {
        "torch": [
            "w[:1].index_add_(0, k * 0, w * 2)",
            "w[:1].gather(0, k * 0)",
            "w[:1].index_select(0, k * 0)",
        ],
        "jax": ["w[:1].at[k * 0].add(w)"],
    }
    for expression in [
        "w[:1][k * 0]",
        *own.get(lib.name, ["xp.add.at(w[:1], k * 0, 1)", "w[:1].take(k * 0)"]),
    ]:
        assert_like_its_library(lib, expression)


@pytest.mark.only("numpy", "jax")
def test_a_tap_that_is_not_finite_spares_the_results_that_it_misses(lib):
    taps, x = np.array([np.inf, 1, 2, np.nan]), np.arange(1.0, 9)
    for own in (taps[:3], taps[1:]):
        found = argand.fuse(lib.xp.convolve, strict=True)(lib.array(x), lib.array(own))
        np.testing.assert_array_equal(lib.host(found), np.convolve(x, own))


def test_indices_are_checked_as_they_are_after_a_write(lib):
    if lib.name in ("numpy", "torch") and not lib.is_on_gpu:
        assert_like_its_library(lib, "(k.__iadd__(38), w[k])", strict=False)


def test_what_its_library_does_faster_is_a_break(lib):
    x, long = lib.array(np.ones((200, 200)), np.float32), lib.array(np.ones(1000), np.float32)
    assert len(argand.explain(lambda x: x @ x, x).breaks) == 1
    assert lib.name == "torch" or argand.explain(lambda x: lib.xp.convolve(x, x), long).breaks


def test_products_of_tall_blocks(lib):
    tall = np.tile(Z.reshape(-1, 12), (100, 1))
    for expression in ["z.conj().T @ (z * 2)", "z @ z[:12, :5]", "xp.einsum('ni,ij->jn', z, z[:12])"]:
        assert_like_its_library(lib, expression, strict=lib.is_on_gpu, z=tall)


def test_unwrapping_is_one_pass():
    assert argand.explain(lambda x: np.unwrap(x * 5) * 2, Z.real).passes == 1


def test_argands_own(lib):
    z, x, k = (lib.array(ARGUMENTS[name]) for name in "zxk")

    def close(found, right):
        np.testing.assert_allclose(lib.host(found), right, rtol=1e-5, atol=1e-5, strict=False)
        assert found.shape == right.shape

    close(argand.cumulative_sum(z, axis=1), Z.cumsum(1))
    close(
        argand.cumulative_prod(x, axis=0, include_initial=True),
        np.cumulative_prod(Z.real, axis=0, include_initial=True),
    )
    decayed = np.stack([sum(Z[j] * 0.5j ** (n - j) for j in range(n + 1)) for n in range(6)])
    close(argand.recurrence(0.5j, z, axis=0), decayed)
    windows = np.lib.stride_tricks.sliding_window_view
    close(
        argand.correlate(z, x[:1, :7], axis=1, stride=3), (windows(Z, 7, 1)[:, ::3] * Z.real[0, :7].T).sum(-1)
    )
    close(
        argand.correlate(x, z[0, :4], axis=(1, 0)), (windows(Z.real, (4, 3), (1, 0)) * Z[0, :4]).sum((-1, -2))
    )
    close(
        argand.scatter_add(z, k - 2, 3, axis=1),
        np.stack([Z[:, np.isin(ARGUMENTS["k"] - 2, [n, n - 3])].sum(1) for n in range(3)], 1),
    )
    close(argand.scatter_add(1, k, 6), np.bincount(ARGUMENTS["k"]))


def test_refusals_name_their_cause():
    for call, cause in [
        (lambda: argand.correlate(Z, Z[0, :, 0], axis=0), "40 taps does not fit axis 0 of `x`"),
        (lambda: argand.correlate(Z, Z[0, 0], stride=0), "stride of 1 or more"),
        (lambda: argand.cumulative_sum(Z), "needs an axis"),
        (lambda: argand.recurrence(Z[0, :, 0], Z), r"\[40\]"),
        (lambda: argand.scatter_add(Z, I, 4), r"\[5, 2\]"),
        (lambda: argand.scatter_add(Z, I, -4), "-4"),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()
