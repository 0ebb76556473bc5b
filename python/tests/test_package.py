"""The package as a whole: what importing it costs, threads, processes, stubs and the manual."""

import multiprocessing
import pickle
import re
import runpy
import signal
import subprocess
import sys
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import argand
import numpy as np
import pytest
from common import assert_close, assert_same_bits, normal

PYTHON = Path(__file__).parents[1]


def test_it_needs_only_numpy():
    script = "import sys, argand; argand.exp(1j); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "argand" in loaded and not {"cupy", "torch", "jax"} & set(loaded)


def test_the_stubs_are_current():
    for file, text in runpy.run_path(str(PYTHON / "stubs.py"))["texts"]().items():
        assert Path(argand.__file__).with_name(file).read_text() == text


def test_the_manuals_code_runs():
    text = "".join(
        (PYTHON.parent / "docs" / page).read_text() for page in ("python.md", "gradients.md", "tutorial.md")
    )
    blocks = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert blocks
    exec("\n".join(blocks), {})  # noqa: S102


def test_no_array_outlives_its_call(lib):
    x = lib.array(normal(3))
    result = argand.fuse(lambda x: x[1:] * 2)(x)
    lib.host(result)
    alive = weakref.ref(x), weakref.ref(result)
    del x, result
    assert [own() for own in alive] == [None, None]


@pytest.fixture
def no_preemption():
    """A thread keeps the GIL until it lets go."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.usefixtures("no_preemption")
def test_other_threads_run_meanwhile():
    x, may_run = np.zeros(1 << 18, np.complex64), threading.Event()
    # A first call imports modules, which releases the GIL too.
    argand.cos(x, out=x)
    other = threading.Thread(target=may_run.wait)
    other.start()
    may_run.set()
    # The operating system need not wake the other thread during any one call.
    for _ in range(10_000):
        argand.cos(x, out=x)
        if not other.is_alive():
            return
    pytest.fail("no call released the GIL")


def test_threads_share_a_function(lib):
    fused = argand.fuse(lambda x, a: (lib.xp.real(x) * a).sum())
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda k: lib.host(fused(lib.array(normal(50_000)), k)), range(32)))
    assert_close(np.array(found), np.array([(normal(50_000).real * k).sum() for k in range(32)]), 200)


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_forked_process_has_threads_of_its_own():
    x = normal(1 << 18)
    expected = argand.exp(x)
    assert pickle.loads(pickle.dumps(argand.exp)) is argand.exp
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_same_bits(pool.apply_async(argand.exp, (x,)).get(60), expected)


FORKING = """
import os, signal, sys, threading, argand, numpy as np

def calls():
    for length in range(1, 10**9):
        # Each new length needs a new plan, and a long array is shared among threads.
        argand.exp(np.ones(length % 999 + (length % 50 == 0 and 1 << 17), np.complex64))

threading.Thread(target=calls, daemon=True).start()
for _ in range(int(sys.argv[1])):
    if (child := os.fork()) == 0:
        signal.alarm(60)
        os._exit(int(argand.sum(np.ones(1 << 17)) != 1 << 17))
    assert os.waitpid(child, 0)[1] == 0
os._exit(0)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it forks")
def test_a_fork_during_a_call_leaves_the_child_free():
    # A process's first call has hazards of its own.
    for forks in [200] + [5] * 10:
        subprocess.run([sys.executable, "-W", "ignore", "-c", FORKING, str(forks)], check=True)


@pytest.mark.skipif(sys.platform == "win32", reason="it sets an interval timer")
@pytest.mark.parametrize("function", [argand.sum, argand.nrm2, lambda x: argand.block_dotc(x, x)])
def test_a_signal_ends_a_call_that_would_take_days(function):
    endless = np.broadcast_to(np.complex64(1), (1 << 42, 4))
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(KeyboardInterrupt):
            function(endless)
    finally:
        signal.signal(signal.SIGALRM, previous)
    assert argand.sum(np.ones(1 << 20)) == 1 << 20
