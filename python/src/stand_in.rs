//! What a fused function holds in the place of a NumPy or CuPy array. The commonest operators are defined
//! here, which saves each step a Python frame. `argand/_stand_ins.py` adds all the rest.

use crate::array::{Array, field, never_computed};
use crate::constants::imported;
use crate::recording::Recording;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

type Object<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, subclass, weakref, module = "argand._native")]
pub struct StandIn {
    #[pyo3(get, name = "_array")]
    pub array: Py<Array>,
}

/// Calls the function of this name in Python's module `operator`.
macro_rules! operate {
    ($this:ident, $name:literal, $x:expr, $y:expr) => {{
        let (py, operands) = ($this.py(), [$x.as_any(), $y.as_any()]);
        Self::call($this, imported!(py, "operator", $name)?, &PyTuple::new(py, operands)?, None)
    }};
}

#[pymethods]
impl StandIn {
    #[new]
    fn new(array: Py<Array>) -> Self {
        Self { array }
    }

    /// Passes a call that has this stand-in among its arguments to the stand-in's recording.
    #[pyo3(name = "_call", signature = (function, args, kwargs = None))]
    fn call<'py>(
        this: &Bound<'py, Self>,
        function: &Object<'py>,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let recording = field!(this.get().array.bind(this.py()), recording);
        Recording::call(recording.ok_or_else(never_computed)?.cast()?, function, args, kwargs)
    }

    fn __add__<'py>(this: &Bound<'py, Self>, y: &Object<'py>) -> PyResult<Object<'py>> {
        operate!(this, "add", this, y)
    }

    fn __radd__<'py>(this: &Bound<'py, Self>, x: &Object<'py>) -> PyResult<Object<'py>> {
        operate!(this, "add", x, this)
    }

    fn __sub__<'py>(this: &Bound<'py, Self>, y: &Object<'py>) -> PyResult<Object<'py>> {
        operate!(this, "sub", this, y)
    }

    fn __rsub__<'py>(this: &Bound<'py, Self>, x: &Object<'py>) -> PyResult<Object<'py>> {
        operate!(this, "sub", x, this)
    }

    fn __mul__<'py>(this: &Bound<'py, Self>, y: &Object<'py>) -> PyResult<Object<'py>> {
        operate!(this, "mul", this, y)
    }

    fn __rmul__<'py>(this: &Bound<'py, Self>, x: &Object<'py>) -> PyResult<Object<'py>> {
        operate!(this, "mul", x, this)
    }

    fn __truediv__<'py>(this: &Bound<'py, Self>, y: &Object<'py>) -> PyResult<Object<'py>> {
        operate!(this, "truediv", this, y)
    }

    fn __rtruediv__<'py>(this: &Bound<'py, Self>, x: &Object<'py>) -> PyResult<Object<'py>> {
        operate!(this, "truediv", x, this)
    }
}
