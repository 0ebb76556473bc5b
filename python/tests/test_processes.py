"""Fused functions go to other processes."""

import pickle
import subprocess
import sys

import argand
import numpy as np
import pytest


def doubled(x):
    return x * 2


@argand.fuse(strict=True)
def tripled(x):
    return x * 3


def test_they_pickle():
    for function, expected in [(argand.fuse(doubled), 2), (tripled, 3), (tripled, 3)]:
        assert pickle.loads(pickle.dumps(function))(np.ones(1)) == expected


ON_A_CLUSTER = """
import argand, dask.array as da, numpy as np
from dask.distributed import Client

@argand.fuse
def kick(psi, dt):
    return psi * np.exp(1j * dt * np.abs(psi) ** 2)

def local(factor):
    return argand.fuse(lambda x: argand.abs(x) * factor)

if __name__ == "__main__":
    with Client(n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None):
        psi = np.arange(4000) * 1e-3j
        kicked = da.from_array(psi, chunks=500).map_blocks(kick, 0.1)
        np.testing.assert_allclose(kicked.compute(), psi * np.exp(0.1j * np.abs(psi) ** 2))
        np.testing.assert_allclose(kicked.map_blocks(local(3)).compute(), 3 * np.abs(psi))
"""


def test_dask_maps_them_over_blocks_on_a_local_cluster(tmp_path):
    pytest.importorskip("distributed")
    script = tmp_path / "cluster.py"
    script.write_text(ON_A_CLUSTER)
    subprocess.run([sys.executable, script], check=True, cwd=tmp_path)
