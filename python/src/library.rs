//! The parts of a Python `Library` and of a `Computed` that every call needs, looked up once.

use crate::constants::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyFrozenSet, PyInt, PySet};

/// Attributes of the class `Library` in `argand/_library.py`, which explains them.
#[derive(FromPyObject)]
pub struct Hooks {
    pub array_types: Py<PySet>,
    pub handle_types: Py<PyFrozenSet>,
    pub layouts: Py<PyDict>,
    pub outcomes: Py<PyDict>,
    pub formulas: Py<PyDict>,
    pub runs_formulas: bool,
    pub sees_every_call: bool,
    pub thread: Py<PyAny>,
    pub state: Option<Py<PyAny>>,
    pub tensor: Py<PyAny>,
    pub empty: Py<PyAny>,
    pub handle: Py<PyAny>,
    pub lend: Py<PyAny>,
    pub stream: Py<PyAny>,
}

#[pyclass(frozen, module = "argand._native")]
pub struct Library {
    #[pyo3(get)]
    pub python: Py<PyAny>,
    pub hooks: Hooks,
}

#[pymethods]
impl Library {
    #[new]
    fn new(python: Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self { hooks: python.extract()?, python: python.unbind() })
    }
}

impl Library {
    pub fn stream(&self, py: Python, device: Option<u32>) -> PyResult<usize> {
        let Some(device) = device else { return Ok(0) };
        let stream = self.hooks.stream.bind(py).call1((device,))?;
        match stream.is_exact_instance_of::<PyInt>() {
            true => stream.extract(),
            false => stream.getattr(intern!(py, "ptr"))?.extract(),
        }
    }
}

/// Attributes of the class `Computed` in `argand/_calls.py`, which explains them.
#[derive(FromPyObject)]
pub struct Effects {
    pub device: Option<u32>,
    pub targets: Vec<usize>,
    pub layouts: Vec<Py<PyAny>>,
    pub handle_makers: Vec<Py<PyAny>>,
    pub picks: Vec<Py<PyAny>>,
    pub container: Option<Py<PyAny>>,
    pub alone: Py<PyAny>,
}

/// The outcome of a call that computes.
#[pyclass(frozen, module = "argand._native")]
pub struct Step {
    pub computed: Py<PyAny>,
    pub effects: Effects,
}

#[pymethods]
impl Step {
    #[new]
    fn new(computed: Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self { effects: computed.extract()?, computed: computed.unbind() })
    }
}
