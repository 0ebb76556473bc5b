"""Where temporaries come from. One test takes the whole card for a moment."""

import argand
import numpy as np
import pytest

pytestmark = pytest.mark.only("gpu", "cupy", "torch")


def test_temporaries_come_from_the_librarys_allocator(lib):
    x = lib.array(np.ones(1 << 22, np.float32))
    if lib.name == "torch":
        lib.module.cuda.reset_peak_memory_stats()
        argand.add(x[:-1], x[1:], out=x[1:])
        assert lib.module.cuda.max_memory_allocated() - lib.module.cuda.memory_allocated() >= x[1:].nbytes
    else:
        pool = lib.module.cuda.MemoryPool()
        with lib.module.cuda.using_allocator(pool.malloc):
            argand.add(x[:-1], x[1:], out=x[1:])
        assert (pool.used_bytes(), pool.total_bytes()) == (0, x.nbytes)
    assert lib.host(argand.sum(x)) == (1 << 23) - 1


def test_temporaries_get_the_memory_that_the_librarys_cache_holds(lib):
    module = lib.module
    x = lib.array(np.ones(1 << 26, np.float32))
    is_torch, held = lib.name == "torch", []
    for size in (1 << 32, 1 << 28, 1 << 24, 1 << 21):
        with pytest.raises((MemoryError, RuntimeError), match="(?i)out of memory"):
            while True:
                held.append(module.empty(size, dtype=module.uint8, **{"device": "cuda"} if is_torch else {}))
    del held
    assert lib.host(argand.sum(x)) == 1 << 26
    # It overlaps its input, and so needs a temporary of its size.
    argand.add(x[:-1], x[1:], out=x[1:])
    assert lib.host(argand.min(x[1:])) == lib.host(argand.max(x)) == 2
    module.cuda.empty_cache() if is_torch else module.get_default_memory_pool().free_all_blocks()
