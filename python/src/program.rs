//! A recorded formula, and running it.
//!
//! A call has a list of all that it was given or has worked out on the host. A formula knows the
//! *slot* in that list of each of its operands and numbers.

use crate::tensor::Tensor;
use crate::{backends, numbers, raised};
use argand::ElementKind;
use argand::registry::{AnyArray, Unbound};
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use rustc_hash::FxHashMap;
use std::sync::{Mutex, PoisonError};

/// The most shapes of operands for which a program remembers those of its results.
const MOST_SHAPES: usize = 256;

pub struct ArraySlot {
    pub slot: usize,
    /// How many assignments came before the first to this, if it has any.
    pub assigned_as: Option<usize>,
    /// How many assignments came before it was last read.
    pub read_after: usize,
}

pub struct NumberSlot {
    pub slot: usize,
    pub kind: ElementKind,
}

#[pyclass(frozen, module = "argand._native")]
pub struct Program {
    formula: Unbound,
    operands: Vec<ArraySlot>,
    numbers: Vec<NumberSlot>,
    /// By the lengths of all the operands' axes. It is locked only under the GIL, which a fork holds too.
    shapes: Mutex<FxHashMap<Vec<usize>, Py<PyTuple>>>,
}

#[pymethods]
impl Program {
    /// The shape of each result. It refuses operands that do not fit.
    fn shapes(&self, tensors: &Bound<'_, PyDict>) -> PyResult<Py<PyTuple>> {
        let (py, operands) = (tensors.py(), self.operands(tensors)?);
        let lens: Vec<_> =
            operands.iter().flat_map(|tensor| tensor.get().array.dim()).copied().collect();
        let known = || self.shapes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shapes) = known().get(&lens[..]) {
            return Ok(shapes.clone_ref(py));
        }
        let dims = self.formula.shapes(&arrays(&operands)).map_err(raised)?;
        let shapes =
            dims.into_iter().map(|dim| PyTuple::new(py, dim)).collect::<PyResult<Vec<_>>>()?;
        let shapes = PyTuple::new(py, shapes)?.unbind();
        let mut known = known();
        if known.len() == MOST_SHAPES {
            known.clear();
        }
        known.insert(lens, shapes.clone_ref(py));
        Ok(shapes)
    }

    fn run(
        &self,
        tensors: &Bound<'_, PyDict>,
        given: &Bound<'_, PyList>,
        results: &Bound<'_, PyList>,
        stream: usize,
    ) -> PyResult<()> {
        let Self { formula, operands, numbers, .. } = self;
        let mut all = self.operands(tensors)?;
        let is_refused = |(tensor, operand): (&Bound<Tensor>, &ArraySlot)| {
            operand.assigned_as.is_some() && tensor.get().is_read_only
        };
        if let Some(k) = all.iter().zip(operands).position(is_refused) {
            return Err(PyValueError::new_err(format!(
                "`operand {k}` is assigned, but is read-only"
            )));
        }
        for result in results {
            all.push(result.cast_into()?);
        }
        let device = all.first().and_then(|tensor| tensor.get().device);
        assert!(
            all.iter().all(|tensor| tensor.get().device == device && tensor.get().owner.is_some())
        );
        let encoded =
            |number: &NumberSlot| numbers::encoded(&given.get_item(number.slot)?, number.kind);
        let numbers = numbers.iter().map(encoded).collect::<PyResult<Vec<_>>>()?;
        // A formula reads its inputs as they were, but the function read this one after that write.
        let must_be_apart = |output: usize, input: usize| {
            let assigned_as = operands.get(output).and_then(|output| output.assigned_as);
            assigned_as.is_some_and(|earlier| earlier < operands[input].read_after)
        };
        let call = formula.bind(&arrays(&all), &numbers, must_be_apart).map_err(raised)?;
        // SAFETY: the owners keep the memory, all of which is on this device, and the stream is the
        // one that orders its uses. As with any extension, Python's other threads must leave it alone.
        tensors.py().detach(move || unsafe { backends::run(&call, device, stream) })
    }
}

impl Program {
    pub fn new(formula: Unbound, operands: Vec<ArraySlot>, numbers: Vec<NumberSlot>) -> Self {
        Self { formula, operands, numbers, shapes: Mutex::default() }
    }

    fn operands<'py>(&self, tensors: &Bound<'py, PyDict>) -> PyResult<Vec<Bound<'py, Tensor>>> {
        let tensor = |&ArraySlot { slot, .. }| {
            Ok(tensors.get_item(slot)?.ok_or_else(|| PyKeyError::new_err(slot))?.cast_into()?)
        };
        self.operands.iter().map(tensor).collect()
    }
}

fn arrays(tensors: &[Bound<Tensor>]) -> Vec<AnyArray> {
    tensors.iter().map(|tensor| tensor.get().array).collect()
}
