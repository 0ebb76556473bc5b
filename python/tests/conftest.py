"""Each test that takes `lib` runs on every library that is installed, and with --gpu on the GPU too."""

import importlib.util
import os
from dataclasses import dataclass
from typing import Any

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("twins")
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
# By default a GPU rounds the factors of JAX's products to ten bits.
os.environ.setdefault("JAX_DEFAULT_MATMUL_PRECISION", "highest")
settings.register_profile(
    "argand",
    deadline=None,
    derandomize=True,
    database=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("argand")

ON_THE_CPU = ["numpy", "torch", "jax"]
ON_THE_GPU = ["cupy", "torch-gpu", "jax-gpu"]


@dataclass
class Library:
    name: str
    module: Any
    is_on_gpu: bool

    @property
    def xp(self):
        """The namespace that this library's users write formulas with."""
        return self.module.numpy if self.name == "jax" else self.module

    def array(self, values, dtype=None):
        values = np.array(values, dtype)
        if self.name == "torch":
            return self.module.from_numpy(values).to("cuda" if self.is_on_gpu else "cpu")
        if self.name == "jax":
            return self.module.device_put(values, self.module.devices("gpu" if self.is_on_gpu else "cpu")[0])
        return self.module.asarray(values)

    def host(self, array):
        if self.name == "torch":
            return array.detach().cpu().resolve_conj().resolve_neg().numpy()
        return array.get() if self.name == "cupy" else np.asarray(array)


def pytest_addoption(parser):
    parser.addoption(
        "--gpu", action="store_true", help="also test on a GPU, with the libraries that are installed"
    )


def pytest_configure(config):
    config.addinivalue_line(
        "markers", "only(*names): the libraries that a test is for; `gpu` keeps it off the CPU"
    )


def pytest_generate_tests(metafunc):
    if "lib" in metafunc.fixturenames:
        only = set(getattr(metafunc.definition.get_closest_marker("only"), "args", ()))
        names = ON_THE_CPU * ("gpu" not in only) + ON_THE_GPU * metafunc.config.getoption("gpu")
        wanted = only - {"gpu"}
        chosen = [name for name in names if not wanted or name.removesuffix("-gpu") in wanted]
        metafunc.parametrize("lib", chosen, indirect=True, scope="session")


@pytest.fixture(scope="session")
def lib(request):
    name = request.param.removesuffix("-gpu")
    if importlib.util.find_spec(name) is None:
        pytest.skip(f"{name} is not installed")
    module = importlib.import_module(name)
    if name == "jax":
        module.config.update("jax_enable_x64", True)
    return Library(name, module, request.param in ON_THE_GPU)
