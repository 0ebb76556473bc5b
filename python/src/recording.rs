//! One call of a fused function: recording its steps, and running them. The function is recorded anew at
//! every call, so this code sets the host's overhead. `argand/_recording.py` subclasses it for the rare
//! cases, and explains the terms *handle*, *real* and *deferred*.

use crate::array::{Array, field, layout_of, tensor_of};
use crate::call::Call;
use crate::constants::intern;
use crate::launch::{Launch, given_back, needs_a_gradient};
use crate::library::{Effects, Library, Step};
use crate::segment::{Part, Segment, Write};
use crate::stand_in::StandIn;
use crate::tensor::Tensor;
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::sync::MutexExt;
use pyo3::types::{PyDict, PyList, PyTuple, PyWeakrefReference};
use std::cell::{RefCell, RefMut};
use std::sync::atomic::{AtomicBool, Ordering};

type Object<'py> = Bound<'py, PyAny>;

#[pyclass(frozen, subclass, module = "argand._native")]
pub struct Recording {
    library: Py<Library>,
    /// Set if the function can reach an unknown object, which may read its arrays under another name.
    writes_at_once: AtomicBool,
    /// Weak references to the handles that stand for real arrays.
    #[pyo3(get)]
    handles: Py<PyList>,
    /// The `Tensor`s of the memory that has been handed to code which is not recorded.
    #[pyo3(get)]
    exposed: Py<PyList>,
    /// This has a lock because another thread that is handed a deferred array runs the recording too. No
    /// Python code runs while the cell is borrowed.
    segment: ReentrantMutex<RefCell<Segment>>,
}

#[pymethods]
impl Recording {
    #[new]
    fn new(py: Python, library: Py<Library>) -> Self {
        let [handles, exposed] = [(); 2].map(|()| PyList::empty(py).unbind());
        Self {
            library,
            writes_at_once: false.into(),
            handles,
            exposed,
            segment: ReentrantMutex::default(),
        }
    }

    /// Records one of the library's calls, or else lets the library make it.
    #[pyo3(signature = (function, args, kwargs = None))]
    pub fn call<'py>(
        this: &Bound<'py, Self>,
        function: &Object<'py>,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let (py, library, call) =
            (this.py(), this.get().library.get(), Call { function, args, kwargs });
        if !library.hooks.thread.bind(py).getattr(intern!(py, "recording"))?.is(this) {
            return this.call_method1(intern!(py, "unrecorded"), (function, args, call.keywords()));
        }
        let recorded = Active::of(this).record(call)?;
        match recorded {
            Ok(result) => Ok(result),
            Err(cause) => library.python.bind(py).call_method1(
                intern!(py, "make_break"),
                (this, function, args, call.keywords(), cause),
            ),
        }
    }

    /// Computes every array that the function can still reach, and makes the writes.
    fn run(this: &Bound<'_, Self>) -> PyResult<()> {
        Active::of(this).run()
    }

    /// Does what `run` does, for use after the library has stopped showing its calls to the recording.
    fn finish(this: &Bound<'_, Self>) -> PyResult<()> {
        Active::of(this).run_all(false)
    }

    /// The arguments, with a stand-in of this type for each of the library's arrays.
    fn with_stand_ins<'py>(
        this: &Bound<'py, Self>,
        args: &Bound<'py, PyTuple>,
        kind: &Object<'py>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (py, library) = (this.py(), this.get().library.get());
        let mut given: Vec<Object> = Vec::with_capacity(args.len());
        for x in args {
            given.push(if !library.hooks.array_types.bind(py).contains(x.get_type())? {
                x
            } else if let Some((_, earlier)) = args.iter().zip(&given).find(|(own, _)| own.is(&x)) {
                earlier.clone()
            } else {
                let array =
                    Array::new(Some(this.clone().into_any().unbind()), Some(x.unbind()), None);
                let handle = kind.call1((array,))?;
                this.get().handles.bind(py).append(PyWeakrefReference::new(&handle)?)?;
                handle
            });
        }
        PyTuple::new(py, given)
    }

    /// Whether anything still holds a handle of a real array.
    #[getter]
    fn has_handles(&self, py: Python) -> bool {
        let is_alive =
            |own: Object| own.cast::<PyWeakrefReference>().is_ok_and(|own| own.upgrade().is_some());
        self.handles.bind(py).iter().any(is_alive)
    }

    /// Whether any write to a real array is still pending.
    #[getter]
    fn has_writes(this: &Bound<'_, Self>) -> bool {
        !Active::of(this).segment().writes.is_empty()
    }

    /// Makes the handle for a deferred array.
    fn defer<'py>(this: &Bound<'py, Self>, array: &Bound<'py, Array>) -> PyResult<Object<'py>> {
        let active = Active::of(this);
        active.defer(array, &active.library.hooks.handle)
    }

    /// Notes that a view, or its handle, is the real or the imaginary parts of the complex array `whole`,
    /// which is in memory. `step` takes those parts from the value of `whole`.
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

    fn write_at_once(&self) {
        self.writes_at_once.store(true, Ordering::Relaxed);
    }
}

impl Recording {
    /// Runs the recording, if this array's elements would otherwise be missing or stale.
    pub fn settle(this: &Bound<Self>, array: &Bound<Array>) -> PyResult<()> {
        let active = Active::of(this);
        let is_stale = array.borrow().real.is_none() || !active.segment().writes.is_empty();
        if is_stale { active.run() } else { Ok(()) }
    }
}

/// A recording, while this thread has it locked.
struct Active<'a, 'py> {
    segment: ReentrantMutexGuard<'a, RefCell<Segment>>,
    py: Python<'py>,
    this: &'a Bound<'py, Recording>,
    library: &'a Library,
    /// The library's Python object.
    python: &'a Object<'py>,
}

impl<'a, 'py> Active<'a, 'py> {
    fn of(this: &'a Bound<'py, Recording>) -> Self {
        let (py, library) = (this.py(), this.get().library.get());
        let segment = this.get().segment.lock_py_attached(py);
        Self { segment, py, this, library, python: library.python.bind(py) }
    }

    fn segment(&self) -> RefMut<'_, Segment> {
        self.segment.borrow_mut()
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
            let arguments = (&outcome, call.function, call.args, call.keywords(), leaves);
            return self.this.call_method1(intern!(py, "carry_out"), arguments).map(Ok);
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
        if self.library.hooks.sees_every_call {
            let is_tracked =
                || step.computed.bind(py).getattr(intern!(py, "is_tracked"))?.is_truthy();
            for target in
                step.effects.targets.iter().filter_map(|&k| leaves[k].cast_exact::<Array>().ok())
            {
                if is_tracked()? != is_deferred_with_a_gradient(target)? {
                    // Only PyTorch can change a real tensor's autograd history, or change a tensor's values
                    // while it keeps that history.
                    return Ok(Err(intern!(py, "it writes to a tensor that has a history")
                        .clone()
                        .into_any()));
                }
            }
            // A gradient must reach the tensor itself, so its value cannot be taken from a pending write.
            // Make the write first.
            let is_written = |own: Bound<Tensor>| {
                own.get().is_flavoured() && self.segment().write_to(own.get()).is_some()
            };
            if arrays().filter_map(|array| field!(array, tensor)).any(is_written) && is_tracked()? {
                return self.run().and_then(|()| self.record(call));
            }
        }
        let mut segment = self.segment();
        if !segment.is_empty() {
            let straddles = |array: &Bound<Array>| {
                array
                    .borrow()
                    .tensor
                    .as_ref()
                    .is_some_and(|tensor| segment.straddles_a_write(tensor.get()))
            };
            let is_elsewhere = (device, stream) != (segment.device, segment.stream);
            if is_elsewhere
                || segment.is_full()
                || !segment.writes.is_empty() && arrays().any(straddles)
            {
                drop(segment);
                // A new array on another device is no reason to finish the work on this one.
                if is_elsewhere && arrays().next().is_none() {
                    let arguments = (call.function, call.args, call.keywords());
                    return self.python.call_method1(intern!(py, "pass_on"), arguments).map(Ok);
                }
                // Running makes some of the arguments real, so the call must be gathered again.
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
            let array = array_behind(&x)?;
            let is_array =
                |real: &Object| self.library.hooks.array_types.bind(py).contains(real.get_type());
            let is_usable = match &*array.borrow() {
                Array { recording: Some(own), real, .. } if own.is(self.this) => {
                    real.as_ref().map_or(Ok(true), |real| is_array(real.bind(py)))?
                }
                _ => false,
            };
            if is_usable {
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
        let (py, Effects { targets: places, layouts, handle_makers, picks, container, .. }) =
            (self.py, effects);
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
        let made = self.add(computed.bind(py), &inputs);
        // A call that has several results is followed by an entry that picks each.
        let picked = picks.iter().map(|pick| self.add(pick.bind(py), &[made as isize]));
        let values = picked.chain(picks.is_empty().then_some(made));

        if targets.is_empty() {
            let new = |(k, value): (usize, usize)| {
                let array = Array::new(
                    Some(self.this.clone().into_any().unbind()),
                    None,
                    Some(layouts[k].clone_ref(py)),
                );
                self.defer(&Bound::new(py, Array { value, ..array })?, &handle_makers[k])
            };
            return match container {
                None => new((0, made)),
                Some(container) => container
                    .bind(py)
                    .call1((values.enumerate().map(new).collect::<PyResult<Vec<_>>>()?,)),
            };
        }
        targets.iter().zip(values).try_for_each(|(target, value)| self.write(target, value))?;
        let is_awaited = self.this.get().writes_at_once.load(Ordering::Relaxed)
            && !self.segment().writes.is_empty();
        if runs_at_once || is_awaited {
            self.run()?;
        }
        let out =
            call.kwargs.map(|kwargs| kwargs.get_item(intern!(py, "out"))).transpose()?.flatten();
        out.filter(|out| !out.is_none()).map_or_else(|| call.args.get_item(0), given_back)
    }

    fn add(&self, step: &Object<'py>, inputs: &[isize]) -> usize {
        self.segment().push(step, inputs)
    }

    fn defer(&self, array: &Bound<'py, Array>, make_handle: &Py<PyAny>) -> PyResult<Object<'py>> {
        let handle = make_handle.bind(self.py).call1((array,))?;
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

    /// The entry that holds an array's current value. If there is none yet, this adds one.
    fn read(&self, array: &Bound<'py, Array>, runs_at_once: bool) -> PyResult<usize> {
        let real = match &*array.borrow() {
            Array { real: Some(real), .. } => real.bind(self.py).clone(),
            Array { base: Some(base), window: Some(window), .. } => {
                return Ok(self.add(window.bind(self.py), &[base.borrow(self.py).value as isize]));
            }
            deferred => return Ok(deferred.value),
        };
        let (loaded, is_untouched) = {
            let segment = self.segment();
            let loaded = segment.loads.get(&array.as_ptr().addr()).copied();
            (loaded, segment.writes.is_empty() && self.this.get().exposed.bind(self.py).is_empty())
        };
        if let Some(loaded) = loaded.filter(|_| is_untouched) {
            return Ok(loaded);
        }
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
            return Ok(self.add(&step, &[self.read(&whole, runs_at_once)? as isize]));
        }
        let mut array = array.clone();
        if self.is_exposed(&array) && !runs_at_once {
            // Code that is not recorded may change the array before the recording runs, so read a copy.
            let copy = self.python.call_method1(intern!(self.py, "snapshot"), (real,))?;
            array = Bound::new(self.py, Array::new(None, Some(copy.unbind()), None))?;
        } else if let Some(loaded) = loaded {
            return Ok(loaded);
        }
        let (loaded, mut segment) =
            (self.add(&layout_of(self.library, &array)?, &[]), self.segment());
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
            let whole = self.add(&window, &[{ base.borrow().value } as isize, value as isize]);
            base.borrow_mut().value = whole;
        } else {
            array.borrow_mut().value = value;
        }
        Ok(())
    }

    fn run(&self) -> PyResult<()> {
        self.run_all(self.library.hooks.sees_every_call)
    }

    /// Runs the recording. `is_observed` says that the library is still showing it calls, which must then be
    /// suspended, or it would see the calls that running makes.
    fn run_all(&self, is_observed: bool) -> PyResult<()> {
        let (py, segment) = (self.py, std::mem::take(&mut *self.segment()));
        let mut alive = Vec::new();
        for reference in &segment.deferred {
            if let Some(handle) = reference.bind(py).upgrade() {
                self.this.get().handles.bind(py).append(reference)?;
                alive.push((array_behind(&handle)?, handle));
            }
        }
        if alive.is_empty() && segment.writes.is_empty() {
            return Ok(());
        }
        let context =
            is_observed.then(|| self.python.call_method0(intern!(py, "unobserved"))).transpose()?;
        context
            .iter()
            .try_for_each(|context| context.call_method0(intern!(py, "__enter__")).map(drop))?;
        let outcome = self.launch(&segment, &alive);
        for (array, _) in alive.iter().filter(|(array, _)| array.borrow().real.is_none()) {
            // The run failed, so this array has no value. Its entry's number must not be taken for one of the
            // next segment.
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
        let key = segment.key(py, &results);
        let formula = match self.library.hooks.formulas.bind(py).get_item(&key)? {
            Some(known) => known,
            None => {
                let arguments = (key, Vec::from_iter(segment.entries()), results);
                self.this.call_method1(intern!(py, "compiled"), arguments)?
            }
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
        // The function may have switched streams since these steps were recorded. The allocator orders new
        // memory with the current stream, and any wait that the function set up between the two streams came
        // before this work was queued. So wait for the device, both before and after.
        let has_moved = segment.stream != self.library.stream(py, segment.device)?;
        let wait = || {
            has_moved
                .then(|| library.call_method1(intern!(py, "wait"), (segment.device,)))
                .transpose()
        };
        wait()?;
        let made = launch.run()?;
        wait()?;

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
        if !self.library.hooks.sees_every_call {
            return Ok(());
        }
        alive.iter().try_for_each(|(array, handle)| {
            library.call_method1(intern!(py, "realise"), (handle, array)).map(drop)
        })
    }
}

fn is_deferred_with_a_gradient(array: &Bound<Array>) -> PyResult<bool> {
    let base = field!(array, base).unwrap_or_else(|| array.clone());
    let layout = field!(base, layout).filter(|_| base.borrow().real.is_none());
    layout.map_or(Ok(false), |layout| needs_a_gradient(&layout))
}

fn array_behind<'py>(handle: &Object<'py>) -> PyResult<Bound<'py, Array>> {
    match handle.cast::<StandIn>() {
        Ok(stand_in) => Ok(stand_in.get().array.bind(handle.py()).clone()),
        Err(_) => Ok(handle.getattr(intern!(handle.py(), "_array"))?.cast_into()?),
    }
}
