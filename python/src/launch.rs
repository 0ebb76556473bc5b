//! Running a formula on a library's arrays.

use crate::array::{Array, field, layout_of, tensor_of};
use crate::call::Call;
use crate::constants::intern;
use crate::library::{Effects, Library, Step};
use crate::program::Program;
use crate::tensor::Tensor;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};

type Object<'py> = Bound<'py, PyAny>;

pub struct Launch<'a, 'py> {
    pub library: &'a Library,
    pub formula: Object<'py>,
    pub operands: &'a [Bound<'py, Array>],
    pub numbers: &'a [Object<'py>],
    /// The first results go to these real arrays, and the others to new ones of these layouts.
    pub targets: &'a [Bound<'py, Array>],
    pub layouts: &'a [Object<'py>],
    pub stream: usize,
}

impl<'py> Launch<'_, 'py> {
    /// Runs the formula, and gives the new arrays. If the library must track gradients or compile the call,
    /// this goes through its Python method `run`.
    pub fn run(self) -> PyResult<Vec<Object<'py>>> {
        let Self { library, ref formula, operands, numbers, targets, layouts, stream } = self;
        let py = formula.py();
        let flavours = layouts
            .iter()
            .map(|layout| layout.getattr(intern!(py, "flavour")))
            .collect::<PyResult<Vec<_>>>()?;
        let is = |flavour: &Object, name| flavour.cast::<PyString>().is_ok_and(|own| own == name);
        if library.hooks.runs_formulas || flavours.iter().any(|own| is(own, "grad")) {
            let arguments = (formula, operands, numbers, targets, layouts, stream);
            return library.python.bind(py).call_method1(intern!(py, "run"), arguments)?.extract();
        }
        let made = self.launch()?.into_iter().zip(&flavours);
        made.map(|(array, own)| if is(own, "scalar") { array.get_item(()) } else { Ok(array) })
            .collect()
    }

    fn launch(self) -> PyResult<Vec<Object<'py>>> {
        let Self { library, formula, operands, numbers, targets, layouts, stream } = self;
        let (py, hooks) = (formula.py(), &library.hooks);
        let (library, numbers) = (library.python.bind(py), PyList::new(py, numbers)?);
        let (mut tensors, mut made) =
            (Vec::from_iter(operands.iter().chain(targets).map(tensor_of)), Vec::new());
        for layout in layouts {
            let (array, memory) = hooks.empty.bind(py).call1((layout,))?.extract()?;
            made.push(array);
            tensors.push(Tensor::of(memory)?);
        }
        let program = formula.getattr(intern!(py, "program"))?.cast_into::<Program>()?;
        let run = || program.get().launch(&tensors, &numbers, stream, &hooks.lend);
        run().or_else(|error| {
            if !error.is_instance_of::<PyMemoryError>(py) {
                return Err(error);
            }
            // Kernels and tables take the driver's memory, which the library may be holding idle.
            library.call_method0(intern!(py, "release_cached_memory")).and_then(|_| run())
        })?;

        let report = hooks.thread.bind(py).getattr(intern!(py, "report"))?;
        if !report.is_none() {
            report.call_method1("add_passes", (program.get().passes(tensors, &numbers)?,))?;
        }
        for target in targets {
            library.call_method1(intern!(py, "written"), (field!(target, real),))?;
        }
        Ok(made)
    }
}

/// Runs a `Formula`, a `Mapping` or anything else that has a `program`, and gives the new arrays. No
/// gradients are tracked.
#[pyfunction]
pub fn launch<'py>(
    library: &Library,
    formula: Object<'py>,
    operands: Vec<Bound<'py, Array>>,
    numbers: Vec<Object<'py>>,
    targets: Vec<Bound<'py, Array>>,
    layouts: Vec<Object<'py>>,
    stream: usize,
) -> PyResult<Vec<Object<'py>>> {
    for array in operands.iter().chain(&targets) {
        layout_of(library, array)?;
    }
    let (operands, numbers, targets, layouts) = (&operands, &numbers, &targets, &layouts);
    Launch { library, formula, operands, numbers, targets, layouts, stream }.launch()
}

pub fn needs_a_gradient(layout: &Object) -> PyResult<bool> {
    layout.getattr(intern!(layout.py(), "flavour"))?.eq(intern!(layout.py(), "grad"))
}

/// Calls one of argand's own functions, outside any recording.
#[pyfunction]
pub fn call_at_once<'py>(
    library: &Library,
    function: &Object<'py>,
    args: &Bound<'py, PyTuple>,
    kwargs: &Bound<'py, PyDict>,
) -> PyResult<Object<'py>> {
    let (py, call) = (args.py(), Call { function, args, kwargs: Some(kwargs) });
    let array_of = |x: Object<'py>, is_handle| {
        let x = if is_handle {
            library.python.bind(py).call_method1(intern!(py, "real_of"), (x,))?
        } else {
            x
        };
        if is_handle && !library.hooks.array_types.bind(py).contains(x.get_type())? {
            return Ok(x);
        }
        Ok(Bound::new(py, Array::new(None, Some(x.unbind()), None))?.into_any())
    };
    let gathered = call.gathered(library, &array_of)?;
    let (step, leaves) = (call.outcome(library, &gathered)?.cast_into::<Step>()?, &gathered.leaves);
    let Effects { device, targets, layouts, alone, .. } = &step.get().effects;
    let array = |leaf: &Object<'py>| leaf.cast_exact::<Array>().ok().cloned();

    let targets = Vec::from_iter(targets.iter().filter_map(|&k| array(&leaves[k])));
    if matches!(&targets[..], [one, other] if tensor_of(one).get().overlaps(tensor_of(other).get()))
    {
        return Err(PyValueError::new_err("one array of `out` shares its memory with the other"));
    }

    let launch = Launch {
        library,
        formula: alone.bind(py).clone(),
        operands: &Vec::from_iter(leaves.iter().filter_map(array)),
        numbers: leaves,
        targets: &targets,
        layouts: &Vec::from_iter(layouts.iter().map(|layout| layout.bind(py).clone())),
        stream: library.stream(py, *device)?,
    };
    match &launch.run()?[..] {
        [] => given_back(kwargs.as_any().get_item(intern!(py, "out"))?),
        [only] => Ok(only.clone()),
        several => Ok(PyTuple::new(py, several)?.into_any()),
    }
}

/// What a call with this `out` returns: `out` itself, or the array in it if it is a tuple of one.
pub fn given_back(out: Object) -> PyResult<Object> {
    if out.cast::<PyTuple>().is_ok_and(|all| all.len() == 1) { out.get_item(0) } else { Ok(out) }
}
