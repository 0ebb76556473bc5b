"""On a GPU, work follows the library's current stream, and can be captured."""

import argand
import numpy as np
import pytest
from common import assert_close, normal

pytestmark = pytest.mark.only("gpu", "cupy", "torch")


def normalise(x, scale, out):
    out[...] = scale * x / (abs(x) ** 2).sum() ** 0.5


def on_a_new_stream(lib):
    if lib.name == "cupy":
        stream = lib.module.cuda.Stream(non_blocking=True)
        return stream, stream, lambda: stream.done
    stream = lib.module.cuda.Stream()
    return stream, lib.module.cuda.stream(stream), stream.query


def test_work_queues_behind_the_current_stream_and_the_host_does_not_wait(lib):
    fused, (stream, current, is_done) = argand.fuse(normalise), on_a_new_stream(lib)
    with current:
        x, out = lib.array(np.zeros(1 << 26, np.float32)), lib.array(np.zeros(1 << 26, np.float32))
        fused(x, 1.0, out)
        argand.sum(x)
        for _ in range(400):
            x += 1
        fused(x, 8192.0, out)
        total = argand.sum(out)
        assert not is_done()
        assert lib.host(total) == 1 << 26
    stream.synchronize()


def test_a_graph_captures_calls(lib):
    fused, first, second = argand.fuse(normalise), normal(1 << 20), normal(1 << 20, seed=1)
    x, out = lib.array(first), lib.array(first)
    fused(x, 2.0, out)
    if lib.name == "cupy":
        with lib.module.cuda.Stream() as stream:
            stream.begin_capture()
            fused(x, 2.0, out)
            later = argand.tanh(out)
            replay = stream.end_capture().launch
    else:
        graph = lib.module.cuda.CUDAGraph()
        with lib.module.cuda.graph(graph):
            fused(x, 2.0, out)
            later = argand.tanh(out)
        replay = graph.replay
    for values in [second, first]:
        x[...] = lib.array(values)
        replay()
        expected = 2 * values / float(np.linalg.norm(values.astype(complex)))
        assert_close(lib.host(later), np.tanh(expected))


def test_a_result_is_from_the_librarys_allocator(lib):
    used = (
        lib.module.get_default_memory_pool().used_bytes
        if lib.name == "cupy"
        else lib.module.cuda.memory_allocated
    )
    x = lib.array(normal(1 << 17))
    before, result = used(), argand.exp(x)
    assert used() - before == result.nbytes
    del result
    assert used() == before
