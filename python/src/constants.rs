//! Python objects that are made at their first use.
//!
//! PyO3's own cells release the GIL while they hold their lock. A process that another thread forks at that
//! moment inherits the lock, and hangs. These macros keep the GIL while they hold the lock, so no fork can
//! fall in between.

/// A string, as `pyo3::intern!` gives it.
macro_rules! intern {
    ($py:expr, $text:literal) => {{
        use pyo3::types::PyString;
        static TEXT: std::sync::OnceLock<pyo3::Py<PyString>> = std::sync::OnceLock::new();
        TEXT.get_or_init(|| PyString::intern($py, $text).unbind()).bind($py)
    }};
}
pub(crate) use intern;

/// An attribute of a module. Importing may let go of the GIL, so that comes before the lock.
macro_rules! imported {
    ($py:expr, $module:literal, $name:literal) => {{
        static OBJECT: std::sync::OnceLock<pyo3::Py<pyo3::PyAny>> = std::sync::OnceLock::new();
        match OBJECT.get() {
            Some(object) => Ok(object.bind($py)),
            None => ($py.import($module).and_then(|module| module.getattr($name)))
                .map(|object| OBJECT.get_or_init(|| object.unbind()).bind($py)),
        }
    }};
}
pub(crate) use imported;
