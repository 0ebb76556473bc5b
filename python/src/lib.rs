//! The native half of the Python package: it reads DLPack, records formulas and runs them.
//! `argand/_native.pyi` has its interface.

mod backends;
mod numbers;
mod program;
mod recorder;
mod rows;
mod tensor;

use argand::Error;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        backends::forked,
        program::Program,
        recorder::{Node, Recorder},
        rows::{Instance, functions, instances},
        tensor::Tensor,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

/// Each error, in the terms of a Python user.
fn raised(error: Error) -> PyErr {
    match error {
        Error::Overlap { output, other } => PyValueError::new_err(format!(
            "`{output}` is assigned, and `{other}`, which is used after that, shares its memory; pass a copy of one"
        )),
        Error::RepeatedElement { stride, .. } => PyValueError::new_err(format!(
            "an output has a stride of {stride}, by which it names an element twice"
        )),
        Error::WrongTypes { .. } => PyTypeError::new_err(error.to_string()),
        Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        Error::Broadcast { .. }
        | Error::NotABlock { .. }
        | Error::NoElements { .. }
        | Error::FormulaTooLarge { .. }
        | Error::TooLarge { .. }
        | Error::TooManyAxes { .. }
        | Error::NoSuchAxis { .. } => PyValueError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}
