//! An array as a recording knows it.

use crate::constants::intern;
use crate::library::Library;
use crate::recording::Recording;
use crate::tensor::Tensor;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

/// Either `real`, the library's own, or *deferred*: a value of a recording, or a view of one.
#[pyclass(get_all, set_all, module = "argand._native")]
pub struct Array {
    /// `None` for an array that no recording gave a handle, or whose recording failed to run.
    pub recording: Option<Py<PyAny>>,
    pub real: Option<Py<PyAny>>,
    /// The `Layout` and the `Tensor`. A real array gets both when it is first used.
    pub layout: Option<Py<PyAny>>,
    pub tensor: Option<Py<Tensor>>,
    /// Whether code that the recording does not see can reach its memory.
    pub is_exposed: bool,
    /// For a deferred array that is not a view: the entry of the recording that holds its current value.
    pub value: usize,
    /// For a deferred view: the array that it views, its offset in bytes, and the step that cuts it out.
    pub base: Option<Py<Array>>,
    pub offset: isize,
    pub window: Option<Py<PyAny>>,
}

/// Clones a field of an array. The borrow ends at once, because any call into Python may switch threads.
macro_rules! field {
    ($array:expr, $name:ident) => {{ $array.borrow().$name.as_ref().map(|own| own.bind($array.py()).clone()) }};
}
pub(crate) use field;

#[pymethods]
impl Array {
    #[new]
    #[pyo3(signature = (recording, real = None, layout = None))]
    pub fn new(
        recording: Option<Py<PyAny>>,
        real: Option<Py<PyAny>>,
        layout: Option<Py<PyAny>>,
    ) -> Self {
        let (tensor, is_exposed, value, base, offset, window) = Default::default();
        Self { recording, real, layout, tensor, is_exposed, value, base, offset, window }
    }

    /// The library's array, once all that has been recorded for it has run.
    fn settled<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        if let Some(recording) = field!(this, recording) {
            Recording::settle(recording.cast()?, this)?;
        }
        field!(this, real).ok_or_else(never_computed)
    }
}

/// An array's layout. A real array that has none yet gets its layout and its `Tensor` here.
pub fn layout_of<'py>(library: &Library, array: &Bound<'py, Array>) -> PyResult<Bound<'py, PyAny>> {
    if let Some(layout) = field!(array, layout) {
        return Ok(layout);
    }
    let py = array.py();
    let tensor = Tensor::of(library.hooks.tensor.bind(py).call1((field!(array, real),))?)?;

    let layout = match library.hooks.layouts.bind(py).get_item(tensor.get().signature(py))? {
        Some(known) => known,
        None => library.python.bind(py).call_method1(intern!(py, "new_layout"), (&tensor,))?,
    };
    let earlier = array.borrow_mut().tensor.replace(tensor.unbind());
    array.borrow_mut().layout = Some(layout.clone().unbind());
    drop(earlier);
    Ok(layout)
}

/// The `Tensor` of a real array, which `layout_of` must have seen already.
pub fn tensor_of<'py>(array: &Bound<'py, Array>) -> Bound<'py, Tensor> {
    field!(array, tensor).expect("it was described as a leaf")
}

pub fn never_computed() -> PyErr {
    PyRuntimeError::new_err("this array was never computed, because its fused function failed")
}
