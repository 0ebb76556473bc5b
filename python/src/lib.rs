//! The native half of the Python package: it reads DLPack, records formulas and runs them.
//! `argand/_native.pyi` has its interface.

mod array;
mod backends;
mod call;
mod constants;
mod launch;
mod library;
mod numbers;
mod program;
mod reach;
mod recorder;
mod recording;
mod rows;
mod segment;
mod stand_in;
mod tensor;

use argand::Error;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        array::Array,
        backends::forked,
        launch::{call_at_once, launch},
        library::{Library, Step},
        program::Program,
        reach::{are_among, names_only},
        recorder::{Node, Recorder},
        recording::Recording,
        rows::{Instance, functions, instances, row_names},
        stand_in::StandIn,
        tensor::Tensor,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_export]
    const MAX_ORDER: u32 = argand::special::MAX_ORDER;
}

/// Each error, in the terms of a Python user.
fn raised(error: Error) -> PyErr {
    match error {
        Error::WrongTypes { .. } => PyTypeError::new_err(error.to_string()),
        Error::OutOfMemory { .. } => PyMemoryError::new_err(error.to_string()),
        Error::Broadcast { .. }
        | Error::RepeatedElement { .. }
        | Error::NotABlock { .. }
        | Error::NoElements { .. }
        | Error::FormulaTooLarge { .. }
        | Error::TransformLength { .. }
        | Error::FilterLength { .. }
        | Error::RepeatedAxis { .. }
        | Error::TooLarge { .. }
        | Error::TooManyAxes { .. }
        | Error::NoSuchAxis { .. } => PyValueError::new_err(error.to_string()),
        _ => PyRuntimeError::new_err(error.to_string()),
    }
}
