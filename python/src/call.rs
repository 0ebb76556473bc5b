//! One call of a library's function: its key, its leaves, and its cached outcome. `argand/_calls.py` explains
//! these terms, and works out the outcome for a new key.

use crate::array::{Array, layout_of};
use crate::constants::intern;
use crate::library::Library;
use pyo3::prelude::*;
use pyo3::types::{PyComplex, PyDict, PyFloat, PyInt, PyList, PyTuple};

type Object<'py> = Bound<'py, PyAny>;

#[derive(Clone, Copy)]
pub struct Call<'a, 'py> {
    pub function: &'a Object<'py>,
    pub args: &'a Bound<'py, PyTuple>,
    pub kwargs: Option<&'a Bound<'py, PyDict>>,
}

/// A call's key, and its leaves: an `Array` for each array, and each number as it is.
pub struct Gathered<'py> {
    key: Vec<Object<'py>>,
    pub leaves: Vec<Object<'py>>,
}

/// Gives the `Array` for a real array or, with `true`, for a handle. If the handle stands for a NumPy scalar
/// that has been computed, it gives the scalar itself.
pub type ArrayOf<'a, 'py> = &'a dyn Fn(Object<'py>, bool) -> PyResult<Object<'py>>;

struct Gatherer<'a, 'py> {
    library: &'a Library,
    array_of: ArrayOf<'a, 'py>,
    gathered: Gathered<'py>,
}

impl<'py> Call<'_, 'py> {
    /// Gathers the call's key and leaves. Fails if an argument cannot be part of a formula.
    pub fn gathered(
        self,
        library: &Library,
        array_of: ArrayOf<'_, 'py>,
    ) -> PyResult<Gathered<'py>> {
        let (py, mut key) = (self.args.py(), Vec::with_capacity(12));
        key.extend([self.function.clone(), library.python.bind(py).clone()]);
        key.extend(library.hooks.state.as_ref().map(|state| state.bind(py).call0()).transpose()?);
        let mut gatherer = Gatherer {
            library,
            array_of,
            gathered: Gathered { key, leaves: Vec::with_capacity(4) },
        };
        self.args.iter().try_for_each(|x| gatherer.add(x))?;
        for (name, x) in self.kwargs.into_iter().flatten() {
            gatherer.gathered.key.push(name);
            gatherer.add(x)?;
        }
        Ok(gatherer.gathered)
    }

    pub fn outcome(
        self,
        library: &Library,
        Gathered { key, leaves }: &Gathered<'py>,
    ) -> PyResult<Object<'py>> {
        let (py, key) = (self.args.py(), PyTuple::new(self.args.py(), key)?);
        if let Some(known) = library.hooks.outcomes.bind(py).get_item(&key)? {
            // A call that pins some numbers has an outcome for each set of their values.
            let Ok(pinning) = known.cast_exact::<PyTuple>() else { return Ok(known) };
            let (pins, outcomes): (Vec<usize>, Bound<PyDict>) = pinning.extract()?;
            if let Some(outcome) =
                outcomes.get_item(PyTuple::new(py, pins.iter().map(|&k| &leaves[k]))?)?
            {
                return Ok(outcome);
            }
        }
        let calls = py.import(intern!(py, "argand._calls"))?;
        calls.call_method1(intern!(py, "work_out"), (key, self.args, self.keywords(), leaves))
    }

    pub fn keywords(self) -> Bound<'py, PyDict> {
        self.kwargs.cloned().unwrap_or_else(|| PyDict::new(self.args.py()))
    }
}

impl<'py> Gatherer<'_, 'py> {
    fn add(&mut self, x: Object<'py>) -> PyResult<()> {
        let (py, kind) = (x.py(), x.get_type());
        let is_handle = self.library.hooks.handle_types.bind(py).contains(&kind)?;
        let (token, leaf) =
            if is_handle || self.library.hooks.array_types.bind(py).contains(&kind)? {
                let leaf = (self.array_of)(x, is_handle)?;
                match leaf.cast_exact::<Array>() {
                    Ok(array) => (layout_of(self.library, array)?, Some(leaf)),
                    Err(_) => (leaf.get_type().into_any(), Some(leaf)),
                }
            } else if x.is_exact_instance_of::<PyFloat>() {
                (kind.into_any(), Some(x))
            } else if x.is_exact_instance_of::<PyInt>() {
                // The key has an int's sign and bit length, which may decide the result's type or cause an
                // error.
                let bits = |n: i128| {
                    if n < 0 {
                        (!n).leading_zeros() as i32 - 129
                    } else {
                        128 - n.leading_zeros() as i32
                    }
                };
                (bits(x.extract()?).into_pyobject(py)?.into_any(), Some(x))
            } else if let Ok(z) = x.cast_exact::<PyComplex>() {
                (
                    if z.real() == 0.0 {
                        intern!(py, "imaginary").clone().into_any()
                    } else {
                        kind.into_any()
                    },
                    Some(x),
                )
            } else if x.is_none() {
                (x, None)
            } else if x.is_instance_of::<PyTuple>() || x.is_exact_instance_of::<PyList>() {
                self.gathered.key.push((kind, x.len()?).into_pyobject(py)?.into_any());
                return x.try_iter()?.try_for_each(|member| self.add(member?));
            } else {
                let (token, is_leaf): (_, bool) = self
                    .library
                    .python
                    .bind(py)
                    .call_method1(intern!(py, "token"), (&x,))?
                    .extract()?;
                (token, is_leaf.then_some(x))
            };
        self.gathered.key.push(token);
        self.gathered.leaves.extend(leaf);
        Ok(())
    }
}
