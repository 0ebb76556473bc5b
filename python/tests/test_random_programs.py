"""Seeded random programs of views, writes, casts and breaks, against the plain function."""

import random

import numpy as np
import pytest
from common import MUTABLE, normal
from twins import assert_like_plain

#: `a` and `b` are earlier values, and `k` is an axis of `a`.
VALUES = [
    *(
        "{a} + {b}",
        "{a} * {b}",
        "{a} - 0.5 * {b}",
        "{a} * 2j",
        "-{a}",
        "abs({a})",
        "xp.tanh({a}.real)",
        "{a} / 3",
    ),
    *(
        "xp.where({a}.real > 0.125, {a}, {b})",
        "{a}.sum({k})",
        "{a}.mean()",
        "{a}.real",
        "{a}.imag",
        "{a}.conj()",
    ),
    *(
        "{a}[{index}]",
        "{a}[{index}]",
        "{a}[{index}]",
        "{a}[None]",
        "{a}.reshape(-1)",
        "{a}.reshape(2, -1)",
        "{a}.flatten()",
    ),
    *(
        "xp.swapaxes({a}, 0, {k})",
        "xp.moveaxis({a}, {k}, -1)",
        "xp.flip({a}, ({k},))",
        "xp.roll({a}, 1, {k})",
    ),
    *(
        "xp.concatenate([{a}, {a}], {k})",
        "xp.stack([{a}, {b}])",
        "xp.broadcast_to({a}, (2, *{a}.shape))",
        "xp.cumsum({a}, {k})",
    ),
]
WRITES = [
    "{a} += {b} * 1",
    "{a} *= 2",
    "{a}[{index}] = 3",
    "{a}[{index}] = {b} * 1",
    "{a}[{index}] -= 1",
    "{a}.real[...] = 1",
]


def arguments(lib, rng):
    x, y = lib.array(normal((4, 6, 2), complex)), lib.array(normal((6, 2), float, 1))
    return [x, y, rng.choice([x[1], x.real, y, lib.xp.swapaxes(lib.array(normal((2, 6), complex, 2)), 0, 1)])]


def program(lib, seed):
    """Each line of the program is first run unfused, and is kept only if it works."""
    rng = random.Random(seed)
    names, lines = ["x", "y", "w"], []
    space = dict(zip(names, arguments(lib, random.Random(seed))), xp=lib.xp)
    for _ in range(40):
        a, b = (names[max(rng.randrange(len(names)) for _ in range(2))] for _ in range(2))
        parts = [rng.choice([":", "1:", ":-1", "::2", "0", "-1", "1::3", "::-1"]) for _ in space[a].shape]
        index, is_write = ", ".join(parts[: rng.randint(1, 3)]) or "...", rng.random() < 0.3
        line = rng.choice(WRITES if is_write else VALUES).format(
            a=a, b=b, index=index, k=rng.randrange(len(parts) or 1)
        )
        line = line if is_write else f"v{len(names)} = {line}"
        # A write to an element that an array has twice is undefined.
        strides = space[a].stride() if lib.name == "torch" else space[a].strides
        if is_write and 0 in strides:
            continue
        try:
            exec(line, space)  # noqa: S102
        except (IndexError, RuntimeError, TypeError, ValueError, np.exceptions.ComplexWarning):
            continue
        lines.append(line)
        names += [] if is_write else [f"v{len(names)}"]
    returned = ", ".join(rng.sample(names, 3))
    return "\n    ".join(["def function(x, y, w):", *lines, f"return {returned}"])


@pytest.mark.only(*MUTABLE)
@pytest.mark.filterwarnings("error::numpy.exceptions.ComplexWarning", "ignore")
@pytest.mark.parametrize("seed", range(150))
def test_a_random_program(lib, seed):
    if lib.is_on_gpu and seed >= 12:
        pytest.skip("each compiles several kernels")
    text, space = program(lib, seed), {"xp": lib.xp}
    print(text)
    exec(text, space)  # noqa: S102
    assert_like_plain(lib, space["function"], lambda: arguments(lib, random.Random(seed)))
