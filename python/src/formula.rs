//! Recording a formula, and running it.
//!
//! A call has a list of all that it was given or has worked out on the host. A formula knows the
//! *slot* in that list of each of its operands and numbers.

use crate::rows::Instance;
use crate::tensor::{Tensor, Tensors, kind_of};
use crate::{backends, numbers, raised};
use argand::registry::{AnyArray, AnyFormula, AnyVar, Form};
use argand::{Complex64, Cpu, ElementKind};
use arrayvec::ArrayVec;
use pyo3::exceptions::{PyKeyError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use rustc_hash::FxHashMap;
use std::sync::{Mutex, PoisonError};

/// The most shapes of operands for which a program remembers those of its results.
const MOST_SHAPES: usize = 256;

#[pyclass(frozen, from_py_object, module = "argand._native")]
#[derive(Clone, Copy)]
pub struct Node(AnyVar);

fn node(made: argand::Result<AnyVar>) -> PyResult<Node> {
    made.map(Node).map_err(raised)
}

fn nodes(made: argand::Result<Vec<AnyVar>>) -> PyResult<Vec<Node>> {
    Ok(made.map_err(raised)?.into_iter().map(Node).collect())
}

enum Number {
    Constant(Complex64),
    Given(usize, ElementKind),
}

#[derive(Default)]
#[pyclass(module = "argand._native")]
pub struct Recorder {
    formula: AnyFormula,
    /// Each one's node and slot, and whether it is assigned.
    operands: Vec<(AnyVar, usize, bool)>,
    numbers: Vec<Number>,
}

#[pymethods]
impl Recorder {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn operand(&mut self, slot: usize, dtype: &str) -> PyResult<Node> {
        let operand = node(self.formula.operand(kind_of(dtype)?))?;
        self.operands.push((operand.0, slot, false));
        Ok(operand)
    }

    fn parameter(&mut self, slot: usize, dtype: &str) -> PyResult<Node> {
        let kind = kind_of(dtype)?;
        self.numbers.push(Number::Given(slot, kind));
        node(self.formula.number(kind))
    }

    fn constant(&mut self, number: Bound<'_, PyAny>, dtype: &str) -> PyResult<Node> {
        let kind = kind_of(dtype)?;
        self.numbers.push(Number::Constant(numbers::encoded(&number, kind)?));
        node(self.formula.number(kind))
    }

    #[pyo3(signature = (instance, arguments, axes = 0))]
    fn apply(
        &mut self,
        instance: &Instance,
        arguments: Vec<Node>,
        axes: u8,
    ) -> PyResult<Vec<Node>> {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.0).collect();
        nodes(self.formula.apply(instance.description, &arguments, axes))
    }

    fn largest(&mut self, x: Node, dtype: &str, axes: u8) -> PyResult<Vec<Node>> {
        let unordered = || PyTypeError::new_err(format!("{dtype} has no largest element"));
        nodes(self.formula.largest(x.0, kind_of(dtype)?, axes).ok_or_else(unordered)?)
    }

    fn wrapping_sum(&mut self, x: Node, axes: u8) -> PyResult<Node> {
        node(self.formula.wrapping_sum(x.0, axes))
    }

    /// X·S, or with `conjugates` given, XᴴY or XᵀY.
    fn product(
        &mut self,
        x: Node,
        y: Node,
        dtype: &str,
        conjugates: Option<bool>,
    ) -> PyResult<Node> {
        let form = conjugates.map_or(Form::Times, |conjugates| Form::Dot { conjugates });
        node(self.formula.product(form, kind_of(dtype)?, [x.0, y.0]))
    }

    fn count(&mut self, x: Node, axes: u8) -> PyResult<Node> {
        node(self.formula.count(x.0, axes))
    }

    fn part(&mut self, x: Node, offset: usize, bytes: usize) -> PyResult<Node> {
        node(self.formula.part(x.0, offset, bytes))
    }

    fn select(&mut self, holds: Node, yes: Node, no: Node) -> PyResult<Node> {
        node(self.formula.select(holds.0, yes.0, no.0))
    }

    fn index(&mut self, x: Node, axis: usize) -> PyResult<Node> {
        node(self.formula.index(x.0, axis))
    }

    fn insert_axis(&mut self, x: Node, axis: usize) -> PyResult<Node> {
        node(self.formula.insert_axis(x.0, axis))
    }

    fn roll(&mut self, x: Node, axis: usize, slot: usize) -> PyResult<Node> {
        self.numbers.push(Number::Given(slot, ElementKind::I64));
        node(self.formula.roll(x.0, axis))
    }

    fn take(&mut self, x: Node, axis: usize, indices: Node) -> PyResult<Node> {
        node(self.formula.take(x.0, axis, indices.0))
    }

    fn read(&mut self, operand: Node) {
        self.formula.read(operand.0);
    }

    fn assign(&mut self, operand: Node, value: Node) {
        self.formula.assign(operand.0, value.0);
        self.operands.iter_mut().for_each(|known| known.2 |= known.0 == operand.0);
    }

    fn give(&mut self, value: Node) -> PyResult<()> {
        self.formula.give(value.0).map_err(raised)
    }

    fn finish(&mut self) -> Program {
        Program { recorded: std::mem::take(self), shapes: Mutex::default() }
    }
}

#[pyclass(frozen, module = "argand._native")]
pub struct Program {
    recorded: Recorder,
    /// By the lengths of all the operands' axes.
    shapes: Mutex<FxHashMap<Vec<usize>, Py<PyTuple>>>,
}

#[pymethods]
impl Program {
    /// The shape of each result. It refuses operands that do not fit.
    fn shapes(&self, tensors: &Bound<'_, PyDict>) -> PyResult<Py<PyTuple>> {
        let (py, operands) = (tensors.py(), self.operands(tensors)?);
        let lens: ArrayVec<_, 128> =
            operands.iter().flat_map(|tensor| tensor.get().array.dim()).copied().collect();
        let known = || self.shapes.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shapes) = known().get(&lens[..]) {
            return Ok(shapes.clone_ref(py));
        }
        let dims = self.recorded.formula.shapes(&arrays(&operands)).map_err(raised)?;
        let shapes =
            dims.into_iter().map(|dim| PyTuple::new(py, dim)).collect::<PyResult<Vec<_>>>()?;
        let shapes = PyTuple::new(py, shapes)?.unbind();
        let mut known = known();
        if known.len() == MOST_SHAPES {
            known.clear();
        }
        known.insert(lens.to_vec(), shapes.clone_ref(py));
        Ok(shapes)
    }

    fn run(
        &self,
        tensors: &Bound<'_, PyDict>,
        given: &Bound<'_, PyList>,
        results: &Bound<'_, PyList>,
        stream: usize,
    ) -> PyResult<()> {
        let Recorder { formula, operands, numbers } = &self.recorded;
        let mut all = self.operands(tensors)?;
        let is_refused = |(tensor, operand): (&Bound<Tensor>, &(_, _, bool))| {
            operand.2 && tensor.get().is_read_only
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
        let encoded = |number: &Number| match *number {
            Number::Constant(value) => Ok(value),
            Number::Given(slot, kind) => numbers::encoded(&given.get_item(slot)?, kind),
        };
        let (arrays, numbers) =
            (arrays(&all), numbers.iter().map(encoded).collect::<PyResult<Vec<_>>>()?);
        // SAFETY: the owners keep the memory, all of which is on this device, and the stream is the
        // one that orders its uses. As with any extension, Python's other threads must leave it alone.
        let run = || unsafe {
            match device {
                None => backends::on_the_host(|| formula.run(&Cpu::new(), &arrays, &numbers)),
                Some(device) => formula.run(&*backends::gpu(device, stream)?, &arrays, &numbers),
            }
        };
        tensors.py().detach(run).map_err(raised)
    }
}

impl Program {
    fn operands<'py>(&self, tensors: &Bound<'py, PyDict>) -> PyResult<Tensors<'py>> {
        let mut operands = Tensors::new();
        for &(_, slot, _) in &self.recorded.operands {
            operands.push(
                tensors.get_item(slot)?.ok_or_else(|| PyKeyError::new_err(slot))?.cast_into()?,
            );
        }
        Ok(operands)
    }
}

fn arrays(tensors: &Tensors) -> Vec<AnyArray> {
    tensors.iter().map(|tensor| tensor.get().array).collect()
}
