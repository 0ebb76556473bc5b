//! A recorded formula, and running it.

use crate::tensor::Tensor;
use crate::{backends, numbers, raised};
use argand::ElementKind;
use argand::registry::{self, AnyArray, Unbound};
use pyo3::prelude::*;
use pyo3::types::PyList;

/// A finished formula. A call passes its operands and then its results as `tensors`, and also a list of
/// Python numbers.
#[pyclass(frozen, module = "argand._native")]
pub struct Program {
    pub formula: Unbound,
    /// Each kernel parameter's position in the list of numbers, and its type.
    pub parameters: Vec<(usize, ElementKind)>,
}

#[pymethods]
impl Program {
    /// The shape of each result. It refuses operands that do not fit.
    fn shapes(&self, operands: Vec<Bound<'_, Tensor>>) -> PyResult<Vec<Vec<usize>>> {
        let dims = self.formula.shapes(&arrays(&operands)).map_err(raised)?;
        Ok(dims.iter().map(|dim| dim.to_vec()).collect())
    }

    /// Whether the formula has a reduction, an FFT or another collective, which would take a pass to
    /// recompute.
    #[getter]
    fn has_a_collective(&self) -> bool {
        self.formula.has_a_collective()
    }

    /// Whether the formula reads the elements of each of a call's tensors.
    fn reads(&self, tensors: Vec<Bound<'_, Tensor>>) -> PyResult<Vec<bool>> {
        self.formula.reads(&arrays(&tensors)).map_err(raised)
    }

    /// Runs the formula. On a GPU, `lend` is called with a count of bytes and the device. It returns a
    /// `Tensor` of that size for the call's temporaries, or `None` to have the driver allocate them.
    fn run(
        &self,
        tensors: Vec<Bound<'_, Tensor>>,
        numbers: &Bound<'_, PyList>,
        stream: usize,
        lend: Py<PyAny>,
    ) -> PyResult<()> {
        self.launch(&tensors, numbers, stream, &lend)
    }

    /// The most bytes that `run` would ask `lend` for.
    fn temporary_bytes(&self, tensors: Vec<Bound<'_, Tensor>>, py: Python) -> PyResult<u128> {
        self.bound(&tensors, &PyList::empty(py))?.bytes_to_lend().map_err(raised)
    }

    /// A line for each pass that `run` would make.
    pub fn passes(
        &self,
        tensors: Vec<Bound<'_, Tensor>>,
        numbers: &Bound<'_, PyList>,
    ) -> PyResult<Vec<String>> {
        let explanation = self.bound(&tensors, numbers)?.explain(tensors[0].get().device.is_some());
        Ok(explanation.map_err(raised)?.passes.iter().map(ToString::to_string).collect())
    }
}

impl Program {
    pub fn launch(
        &self,
        tensors: &[Bound<Tensor>],
        numbers: &Bound<PyList>,
        stream: usize,
        lend: &Py<PyAny>,
    ) -> PyResult<()> {
        let (call, device) = (self.bound(tensors, numbers)?, tensors[0].get().device);
        assert!(
            tensors
                .iter()
                .map(Bound::get)
                .all(|tensor| tensor.device == device && tensor.owner.is_some())
        );
        let mut lent = None;
        let mut borrow = |bytes: usize| {
            Python::attach(|py| {
                let memory = lend.bind(py).call1((bytes, device))?;
                let memory = (!memory.is_none()).then(|| Tensor::of(memory)).transpose()?;
                lent = memory.map(Bound::unbind).filter(|own| own.get().bytes() >= bytes);
                Ok(lent.as_ref().map(|own| own.get().array.address()))
            })
        };
        // SAFETY: the owners keep the memory, all of which is on this device, and the stream is the
        // one that orders its uses. As with any extension, Python's other threads must leave it alone.
        numbers.py().detach(|| unsafe { backends::run(&call, device, stream, &mut borrow) })
    }

    fn bound(
        &self,
        tensors: &[Bound<Tensor>],
        numbers: &Bound<PyList>,
    ) -> PyResult<registry::Bound> {
        let encoded = |&(place, kind)| numbers::encoded(&numbers.get_item(place)?, kind);
        let numbers = self.parameters.iter().map(encoded).collect::<PyResult<Vec<_>>>()?;
        self.formula.bind(&arrays(tensors), &numbers).map_err(raised)
    }
}

fn arrays(tensors: &[Bound<Tensor>]) -> Vec<AnyArray> {
    tensors.iter().map(|tensor| tensor.get().array).collect()
}
