import numpy as np

COMPLEX = [np.complex64, np.complex128]
REAL = [np.float32, np.float64]
MUTABLE = ("numpy", "cupy", "torch")


def normal(shape, dtype=np.complex64, seed=0):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=shape) + 1j * rng.normal(size=shape)
    return np.asarray(values if np.dtype(dtype).kind == "c" else values.real).astype(dtype)


def assert_close(found, expected, ulps=8):
    """Asserts equal types and shapes, and errors of at most `ulps` ULP of the largest element."""
    found, expected = np.asarray(found), np.asarray(expected)
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    if expected.dtype.kind not in "fc":
        return np.testing.assert_array_equal(found, expected)
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    np.testing.assert_allclose(found, expected, rtol=0, atol=ulps * np.finfo(expected.dtype).eps * scale)


def assert_same_bits(found, expected):
    found, expected = np.asarray(found), np.asarray(expected)
    assert (found.dtype, found.shape) == (expected.dtype, expected.shape)
    assert found.tobytes() == expected.tobytes()
