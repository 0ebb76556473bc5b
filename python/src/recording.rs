//! One call of a fused function: recording its steps, and running them. The function runs at every call, so
//! this is what its speed hangs on. `argand/_recording.py` extends it with all that is rare.

use crate::array::{Array, field, layout_of, tensor_of};
use crate::call::Call;
use crate::launch::{Launch, given_back};
use crate::library::{Effects, Library, Step};
use crate::segment::{Part, Segment, Write};
use crate::tensor::Tensor;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple, PyWeakrefReference};
use pyo3::{IntoPyObjectExt, intern};
use std::sync::{Mutex, MutexGuard, PoisonError};

type Object<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, subclass, module = "argand._native")]
pub struct Recording {
    library: Py<Library>,
    /// A reentrant one, since another thread that is handed a deferred array runs the recording too.
    #[pyo3(get)]
    lock: Py<PyAny>,
    /// Weak references to the handles that stand for real arrays.
    #[pyo3(get)]
    handles: Py<PyList>,
    /// The `Tensor`s of the memory that has been handed to code which is not recorded.
    #[pyo3(get)]
    exposed: Py<PyList>,
    /// No Python runs while this is locked.
    segment: Mutex<Segment>,
}

#[pymethods]
impl Recording {
    #[new]
    fn new(py: Python, library: Py<Library>, lock: Py<PyAny>) -> Self {
        let [handles, exposed] = [(); 2].map(|()| PyList::empty(py).unbind());
        Self { library, lock, handles, exposed, segment: Mutex::default() }
    }

    /// Records one of the library's calls, or else lets the library make it.
    #[pyo3(signature = (function, args, kwargs = None))]
    fn call<'py>(
        this: &Bound<'py, Self>,
        function: &Object<'py>,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let (py, active, call) = (this.py(), Active::of(this), Call { function, args, kwargs });
        if !active.library.hooks.thread.bind(py).getattr(intern!(py, "recording"))?.is(this) {
            return this.call_method1(intern!(py, "unrecorded"), (function, args, call.keywords()));
        }
        match active.locked(|| active.record(call))? {
            Ok(result) => Ok(result),
            Err(cause) => active.python.call_method1(
                intern!(py, "make_break"),
                (this, function, args, call.keywords(), cause),
            ),
        }
    }

    /// Computes every array that the function can still reach, and makes the writes.
    fn run(this: &Bound<'_, Self>) -> PyResult<()> {
        let active = Active::of(this);
        active.locked(|| active.run())
    }

    /// The handle for a deferred array.
    fn defer<'py>(this: &Bound<'py, Self>, array: &Bound<'py, Array>) -> PyResult<Object<'py>> {
        Active::of(this).defer(array)
    }

    /// Says that a view, or its handle, is what a step takes from a real complex array.
    fn note_part<'py>(
        this: &Bound<'py, Self>,
        view: Object<'py>,
        whole: Py<Array>,
        step: Py<PyAny>,
    ) -> PyResult<()> {
        let active = Active::of(this);
        let is_handle =
            active.library.hooks.handle_types.bind(this.py()).contains(view.get_type())?;
        let view = active.array_of(view, is_handle)?.cast_into::<Array>()?.unbind();
        active.segment().parts.entry(view.as_ptr().addr()).or_insert(Part {
            _view: view,
            whole,
            step,
        });
        Ok(())
    }

    #[getter]
    fn library(&self) -> &Py<PyAny> {
        &self.library.get().python
    }

    #[getter]
    fn has_writes(this: &Bound<'_, Self>) -> bool {
        !Active::of(this).segment().writes.is_empty()
    }
}

struct Active<'a, 'py> {
    py: Python<'py>,
    this: &'a Bound<'py, Recording>,
    library: &'a Library,
    /// The library's Python object.
    python: &'a Object<'py>,
}

impl<'a, 'py> Active<'a, 'py> {
    fn of(this: &'a Bound<'py, Recording>) -> Self {
        let (py, library) = (this.py(), this.get().library.get());
        Self { py, this, library, python: library.python.bind(py) }
    }

    fn segment(&self) -> MutexGuard<'_, Segment> {
        self.this.get().segment.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn locked<R>(&self, work: impl FnOnce() -> PyResult<R>) -> PyResult<R> {
        let lock = self.this.get().lock.bind(self.py);
        lock.call_method0(intern!(self.py, "acquire"))?;
        let result = work();
        lock.call_method0(intern!(self.py, "release")).and(result)
    }

    /// Gives the call's result, or else why it needs a break.
    fn record(&self, call: Call<'_, 'py>) -> PyResult<Result<Object<'py>, Object<'py>>> {
        let py = self.py;
        let gathered =
            match call.gathered(self.library, &|x, is_handle| self.array_of(x, is_handle)) {
                Err(error) if error.is_instance_of::<PyException>(py) => {
                    return Ok(Err(error.value(py).str()?.into_any()));
                }
                gathered => gathered?,
            };
        let (outcome, leaves) = (call.outcome(self.library, &gathered)?, &gathered.leaves);
        let Ok(step) = outcome.cast_exact::<Step>().map(Bound::get) else {
            if let Some(cause) = outcome.getattr_opt(intern!(py, "cause"))? {
                return Ok(Err(cause));
            }
            let arguments = (&outcome, call.function, call.args, call.keywords(), &leaves[0]);
            return self.this.call_method1(intern!(py, "viewed"), arguments).map(Ok);
        };

        let (device, stream) = (step.effects.device, self.library.stream(py, step.effects.device)?);
        let arrays = || leaves.iter().filter_map(|leaf| leaf.cast_exact::<Array>().ok());
        if self.library.hooks.sees_every_call
            && let Some(Ok(target)) =
                step.effects.targets.first().map(|&k| leaves[k].cast_exact::<Array>())
            && let Some(written) = field!(target, tensor)
            && arrays()
                .filter_map(|array| field!(array, tensor))
                .any(|own| own.get().straddles(written.get()))
        {
            // PyTorch refuses some such writes, and does the others in an order of its own.
            return Ok(Err(intern!(py, "its output overlaps an input").clone().into_any()));
        }
        let mut segment = self.segment();
        if !segment.entries.is_empty() {
            let straddles = |array: &Bound<Array>| {
                array
                    .borrow()
                    .tensor
                    .as_ref()
                    .is_some_and(|tensor| segment.straddles_a_write(tensor.get()))
            };
            let is_elsewhere = (device, stream) != (segment.device, segment.stream);
            if is_elsewhere || segment.is_full() || arrays().any(straddles) {
                drop(segment);
                // A new array on another device is no reason to finish the work on this one.
                if is_elsewhere && arrays().next().is_none() {
                    let arguments = (call.function, call.args, call.keywords());
                    return self.python.call_method1(intern!(py, "pass_on"), arguments).map(Ok);
                }
                // That makes some of the arguments real.
                return self.run().and_then(|()| self.record(call));
            }
        }
        (segment.device, segment.stream) = (device, stream);
        drop(segment);
        self.compute(call, step, leaves).map(Ok)
    }

    fn array_of(&self, mut x: Object<'py>, is_handle: bool) -> PyResult<Object<'py>> {
        let py = self.py;
        if is_handle {
            let array = x.getattr(intern!(py, "_array"))?.cast_into::<Array>()?;
            let is_array =
                |real: &Object| self.library.hooks.array_types.bind(py).contains(real.get_type());
            let is_ours = field!(array, recording).is_some_and(|recording| recording.is(self.this));
            if is_ours && field!(array, real).map_or(Ok(true), |real| is_array(&real))? {
                return Ok(array.into_any());
            }
            x = self.python.call_method1(intern!(py, "real_of"), (x,))?;
            if !is_array(&x)? {
                return Ok(x);
            }
        }
        let address = x.as_ptr().addr();
        if let Some(seen) = self.segment().seen.get(&address) {
            return Ok(seen.bind(py).clone().into_any());
        }
        let is_exposed = !self.library.hooks.sees_every_call;
        let array =
            Bound::new(py, Array { is_exposed, ..Array::new(None, Some(x.unbind()), None) })?;
        if !is_exposed {
            self.segment().seen.insert(address, array.clone().unbind());
        }
        Ok(array.into_any())
    }

    fn compute(
        &self,
        call: Call<'_, 'py>,
        Step { computed, effects }: &Step,
        leaves: &[Object<'py>],
    ) -> PyResult<Object<'py>> {
        let (py, Effects { targets: places, layouts, picks, container, .. }) = (self.py, effects);
        let targets =
            Vec::from_iter(places.iter().filter_map(|&k| leaves[k].cast_exact::<Array>().ok()));
        let runs_at_once = targets.iter().any(|target| self.is_exposed(target));
        let mut inputs = Vec::with_capacity(leaves.len());
        for leaf in leaves {
            inputs.push(match leaf.cast_exact::<Array>() {
                Ok(array) => self.read(array, runs_at_once)? as isize,
                Err(_) => {
                    let numbers = &mut self.segment().numbers;
                    numbers.push(leaf.clone().unbind());
                    -(numbers.len() as isize)
                }
            });
        }
        let made = self.add(computed.bind(py), inputs)?;
        // One that has several results is followed by a step for each.

        let mut values = picks
            .iter()
            .map(|pick| self.add(pick.bind(py), [made as isize]))
            .collect::<PyResult<Vec<_>>>()?;
        values.extend(picks.is_empty().then_some(made));

        if targets.is_empty() {
            let new = |(k, value): (usize, usize)| {
                let array = Array::new(
                    Some(self.this.clone().into_any().unbind()),
                    None,
                    Some(layouts[k].clone_ref(py)),
                );
                self.defer(&Bound::new(py, Array { value, ..array })?)
            };
            return match container {
                None => new((0, made)),
                Some(container) => container.bind(py).call1((values
                    .into_iter()
                    .enumerate()
                    .map(new)
                    .collect::<PyResult<Vec<_>>>()?,)),
            };
        }
        targets.iter().zip(values).try_for_each(|(target, value)| self.write(target, value))?;
        if runs_at_once {
            self.run()?;
        }
        let out =
            call.kwargs.map(|kwargs| kwargs.get_item(intern!(py, "out"))).transpose()?.flatten();
        out.filter(|out| !out.is_none()).map_or_else(|| call.args.get_item(0), given_back)
    }

    fn add(&self, step: &Object<'py>, inputs: impl IntoIterator<Item = isize>) -> PyResult<usize> {
        let mut members = vec![step.clone()];
        for input in inputs {
            members.push(input.into_bound_py_any(self.py)?);
        }
        let (entry, entries) = (PyTuple::new(self.py, members)?, &mut self.segment().entries);
        entries.push(entry.unbind());
        Ok(entries.len() - 1)
    }

    fn defer(&self, array: &Bound<'py, Array>) -> PyResult<Object<'py>> {
        let handle = self.library.hooks.handle.bind(self.py).call1((array,))?;
        let reference = PyWeakrefReference::new(&handle)?;
        self.segment().deferred.push(reference.unbind());
        Ok(handle)
    }

    fn is_exposed(&self, array: &Bound<'py, Array>) -> bool {
        let overlaps = |own: Bound<Tensor>| {
            let mut others = self.this.get().exposed.bind(self.py).iter();
            others.any(|other| {
                other.cast::<Tensor>().is_ok_and(|other| own.get().overlaps(other.get()))
            })
        };
        array.borrow().is_exposed || field!(array, tensor).is_some_and(overlaps)
    }

    /// The entry that has an array's elements as they are now.
    fn read(&self, array: &Bound<'py, Array>, runs_at_once: bool) -> PyResult<usize> {
        let Some(real) = field!(array, real) else {
            return match (field!(array, base), field!(array, window)) {
                (Some(base), Some(window)) => self.add(&window, [{ base.borrow().value } as isize]),
                _ => Ok(array.borrow().value),
            };
        };
        if let Some(write) = self.segment().write_to(tensor_of(array).get()) {
            return Ok(write.value);
        }
        let part = {
            let segment = self.segment();
            let part =
                segment.parts.get(&array.as_ptr().addr()).filter(|_| segment.writes.is_empty());
            part.map(|part| (part.whole.bind(self.py).clone(), part.step.bind(self.py).clone()))
        };
        if let Some((whole, step)) = part {
            return self.add(&step, [self.read(&whole, runs_at_once)? as isize]);
        }
        let mut array = array.clone();
        if self.is_exposed(&array) && !runs_at_once {
            // It may change unseen before the recording runs.
            let copy = self.python.call_method1(intern!(self.py, "snapshot"), (real,))?;
            array = Bound::new(self.py, Array::new(None, Some(copy.unbind()), None))?;
        } else if let Some(&loaded) = self.segment().loads.get(&array.as_ptr().addr()) {
            return Ok(loaded);
        }
        let (loaded, mut segment) =
            (self.add(&layout_of(self.library, &array)?, [])?, self.segment());
        segment.held_bytes = segment.held_bytes.saturating_add(tensor_of(&array).get().bytes());
        segment.loads.insert(array.as_ptr().addr(), loaded);
        segment.operands.push(array.unbind());
        Ok(loaded)
    }

    fn write(&self, array: &Bound<'py, Array>, value: usize) -> PyResult<()> {
        if array.borrow().real.is_some() {
            let (tensor, mut segment) = (tensor_of(array), self.segment());
            match segment.write_to(tensor.get()) {
                Some(earlier) => earlier.value = value,
                None => segment.writes.push(Write {
                    target: array.clone().unbind(),
                    tensor: tensor.unbind(),
                    value,
                }),
            }
        } else if let (Some(base), Some(window)) = (field!(array, base), field!(array, window)) {
            let whole = self.add(&window, [{ base.borrow().value } as isize, value as isize])?;
            base.borrow_mut().value = whole;
        } else {
            array.borrow_mut().value = value;
        }
        Ok(())
    }

    fn run(&self) -> PyResult<()> {
        let (py, segment) = (self.py, std::mem::take(&mut *self.segment()));
        let mut alive = Vec::new();
        for reference in &segment.deferred {
            if let Some(handle) = reference.bind(py).upgrade() {
                self.this.get().handles.bind(py).append(reference)?;
                alive.push((handle.getattr(intern!(py, "_array"))?.cast_into::<Array>()?, handle));
            }
        }
        if alive.is_empty() && segment.writes.is_empty() {
            return Ok(());
        }
        // A library that shows a recording every call must not show it ours.
        let context = self
            .library
            .hooks
            .sees_every_call
            .then(|| self.python.call_method0(intern!(py, "unobserved")))
            .transpose()?;
        context
            .iter()
            .try_for_each(|context| context.call_method0(intern!(py, "__enter__")).map(drop))?;
        let outcome = self.launch(&segment, &alive);
        for (array, _) in alive.iter().filter(|(array, _)| array.borrow().real.is_none()) {
            // It has no value, and must not pass for an entry of the next segment.
            let recording = array.borrow_mut().recording.take();
            drop(recording);
        }
        let exit = |context: &Object| {
            context
                .call_method1(intern!(py, "__exit__"), (py.None(), py.None(), py.None()))
                .map(drop)
        };
        context.iter().try_for_each(exit).and(outcome)
    }

    fn launch(
        &self,
        segment: &Segment,
        alive: &[(Bound<'py, Array>, Object<'py>)],
    ) -> PyResult<()> {
        let (py, library, mut met) = (self.py, self.python, rustc_hash::FxHashSet::default());
        let bases =
            alive.iter().map(|(array, _)| field!(array, base).unwrap_or_else(|| array.clone()));
        let bases = Vec::from_iter(bases.filter(|base| met.insert(base.as_ptr())));
        let written = segment.writes.iter().map(|write| (write.value, write.tensor.get().lazy()));
        let results =
            Vec::from_iter(written.chain(bases.iter().map(|base| (base.borrow().value, 0))));
        let key =
            (PyTuple::new(py, &segment.entries)?, PyTuple::new(py, results)?).into_pyobject(py)?;
        let formula = match self.library.hooks.formulas.bind(py).get_item(&key)? {
            Some(known) => known,
            None => self.this.call_method1(intern!(py, "compiled"), key)?,
        };
        let launch = Launch {
            library: self.library,
            formula,
            operands: &Vec::from_iter(segment.operands.iter().map(|array| array.bind(py).clone())),
            numbers: &Vec::from_iter(segment.numbers.iter().map(|number| number.bind(py).clone())),
            targets: &Vec::from_iter(
                segment.writes.iter().map(|write| write.target.bind(py).clone()),
            ),
            layouts: &Vec::from_iter(bases.iter().filter_map(|base| field!(base, layout))),
            stream: segment.stream,
        };
        let made = launch.run()?;
        if segment.stream != self.library.stream(py, segment.device)? {
            // The function has moved to another stream, and told that to wait before this work was queued.
            library.call_method1(intern!(py, "wait"), (segment.device,))?;
        }

        let make_real = |array: &Bound<Array>, real: Object| {
            let mut array = array.borrow_mut();
            array.real = Some(real.unbind());
            (array.layout.take(), array.base.take())
        };
        bases.iter().zip(made).for_each(|(base, real)| drop(make_real(base, real)));
        for (array, _) in alive {
            if let Some(base) = field!(array, base) {
                let arguments =
                    (field!(base, real), field!(array, layout), { array.borrow().offset });
                drop(make_real(array, library.call_method1(intern!(py, "view_of"), arguments)?));
            }
        }
        alive.iter().try_for_each(|(array, handle)| {
            library.call_method1(intern!(py, "realise"), (handle, array)).map(drop)
        })
    }
}
