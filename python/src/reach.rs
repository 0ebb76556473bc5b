//! A quick check that a function can reach only harmless objects. `argand/_survey.py` makes the full search.

use crate::constants::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PySet, PyTuple};

/// Whether each of `things` has one of the types `kinds`, or is one of `objects`.
#[pyfunction]
#[pyo3(signature = (things, kinds, objects = None))]
pub fn are_among(
    things: &Bound<'_, PyTuple>,
    kinds: &Bound<'_, PySet>,
    objects: Option<&Bound<'_, PyTuple>>,
) -> PyResult<bool> {
    for x in things {
        if !is_among(&x, kinds, objects)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The test of `are_among`, for the values in a function's closure, its defaults, and its globals that have
/// these `names`.
#[pyfunction]
pub fn names_only(
    function: &Bound<'_, PyAny>,
    names: &Bound<'_, PyTuple>,
    kinds: &Bound<'_, PySet>,
    objects: &Bound<'_, PyTuple>,
) -> PyResult<bool> {
    let (py, mut named) = (function.py(), Vec::new());
    let globals = function.getattr(intern!(py, "__globals__"))?.cast_into::<PyDict>()?;
    for name in names {
        named.extend(globals.get_item(name)?);
    }
    if let Ok(cells) = function.getattr(intern!(py, "__closure__"))?.cast::<PyTuple>() {
        // A cell is empty until its variable is assigned.
        named.extend(
            cells.iter().filter_map(|cell| cell.getattr(intern!(py, "cell_contents")).ok()),
        );
    }
    if let Ok(defaults) = function.getattr(intern!(py, "__defaults__"))?.cast::<PyTuple>() {
        named.extend(defaults);
    }
    named.push(function.getattr(intern!(py, "__kwdefaults__"))?);
    named.iter().try_fold(true, |all, x| Ok(all && is_among(x, kinds, Some(objects))?))
}

fn is_among(
    x: &Bound<PyAny>,
    kinds: &Bound<PySet>,
    objects: Option<&Bound<PyTuple>>,
) -> PyResult<bool> {
    Ok(kinds.contains(x.get_type())?
        || objects.is_some_and(|objects| objects.iter_borrowed().any(|own| own.is(x))))
}
