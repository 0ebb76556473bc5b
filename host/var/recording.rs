//! The thread-local recording, to which the methods of `Var` add their steps.

use crate::error::operand_name;
use crate::formula::{Builder, Call, Move, Usage, Value};
use crate::region::Region;
use crate::{Error, Result};
use arrayvec::ArrayVec;
use rustc_hash::FxHashSet;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    static CURRENT: RefCell<Option<Recording>> = const { RefCell::new(None) };
    /// The lists of this thread's last recording, so that the next allocates nothing.
    static SPARE: Cell<Operands> = Cell::default();
}

/// The operands of a formula.
#[derive(Default)]
pub struct Operands {
    pub regions: Vec<Region>,
    /// Whether each operand is an output.
    pub are_outputs: Vec<bool>,
    /// The input node of each operand.
    inputs: Vec<Value>,
    /// The `Var` of each operand. An output's `Var` is lent to the closure, which assigns to it.
    vars: Vec<Value>,
    /// The indices of the operands that are outputs.
    outputs: Vec<usize>,
}

struct Recording {
    builder: Builder,
    /// These point into `Operands`, whose lists outlive the recording and do not move during it.
    inputs: *const [Value],
    vars: *const [Value],
    outputs: *const [usize],
    /// Whether a value that was assigned to an output has since been used by value. Until then no shape is ambiguous.
    has_met_a_held_value: bool,
    /// The results of assigning to slices and their kin, which are copies. If one goes unused, a write has been lost.
    assigned_copies: FxHashSet<Value>,
}

/// A closure may itself call `fuse`. This guard restores the outer recording afterwards, even after a panic.
struct Interrupted(Option<Recording>);

impl Drop for Interrupted {
    fn drop(&mut self) {
        CURRENT.set(self.0.take());
    }
}

impl Operands {
    /// Lends `work` an empty list.
    pub fn with<R>(work: impl FnOnce(&mut Self) -> R) -> R {
        let mut this = SPARE.try_with(Cell::take).unwrap_or_default();
        let result = work(&mut this);
        let Self { regions, are_outputs, inputs, vars, outputs } = &mut this;
        regions.clear();
        are_outputs.clear();
        inputs.clear();
        vars.clear();
        outputs.clear();
        let _ = SPARE.try_with(|spare| spare.set(this));
        result
    }

    #[inline]
    pub fn push(&mut self, region: &Region, is_output: bool) {
        self.outputs.extend(is_output.then_some(self.regions.len()));
        self.regions.push(*region);
        self.are_outputs.push(is_output);
    }

    /// Records what `closure` does with the operands' `Var`s. The closure gets a pointer to the first `Var`, and
    /// returns the formula's results.
    pub fn record(
        &mut self,
        closure: &mut dyn FnMut(*mut Value) -> ArrayVec<Value, 8>,
    ) -> Result<Call> {
        let mut builder = Builder::default();
        self.inputs.extend(self.regions.iter().map(|region| builder.operand(region)));
        self.vars.extend_from_slice(&self.inputs);
        let vars = self.vars.as_mut_ptr();
        let recording = Recording {
            builder,
            inputs: &raw const self.inputs[..],
            vars: std::ptr::slice_from_raw_parts(vars, self.inputs.len()),
            outputs: &raw const self.outputs[..],
            has_met_a_held_value: false,
            assigned_copies: FxHashSet::default(),
        };
        let interrupted = Interrupted(CURRENT.replace(Some(recording)));
        let returned = panic::catch_unwind(AssertUnwindSafe(|| closure(vars)));
        let Recording { mut builder, assigned_copies, .. } =
            CURRENT.take().expect("this one is current");
        drop(interrupted);
        // After a mistake every shape is empty, so `x.dim()[0]` panics. The mistake is what the user needs to hear of.
        builder.check()?;
        let returned = returned.unwrap_or_else(|panic| panic::resume_unwind(panic));

        self.outputs.iter().for_each(|&k| builder.assign(self.inputs[k], self.vars[k]));
        returned.into_iter().for_each(|value| builder.give_back(value));
        if !assigned_copies.is_empty() && !builder.uses_all(&assigned_copies) {
            builder.fail(Error::AssignedToACopy);
        }
        if let Some(&k) = self.outputs.iter().find(|&&k| self.vars[k] == self.inputs[k]) {
            builder.fail(Error::NeverAssigned { operand: operand_name(k) });
        }
        builder.finish()
    }
}

/// Access to the current recording, for the methods of `Var`.
pub struct Recorder<'a>(&'a mut Recording);

/// Runs `work` on this thread's recording. Outside any closure it gives a default, which no formula accepts.
#[inline]
pub fn recorded<R: Default>(work: impl FnOnce(&mut Recorder) -> R) -> R {
    CURRENT.with_borrow_mut(|current| {
        current.as_mut().map(|recording| work(&mut Recorder(recording))).unwrap_or_default()
    })
}

impl Recorder<'_> {
    #[inline]
    pub fn builder(&mut self) -> &mut Builder {
        &mut self.0.builder
    }

    /// The node for a `Var` that was passed by value. If the same value has been assigned to an output, the `Var` may
    /// mean that output, whose shape may be larger. So the node is marked, and `shape::assigned` resolves it.
    pub fn by_value(&mut self, value: Value) -> Value {
        self.outputs_holding(value).fold(value, |marked, (_, input)| {
            self.0.has_met_a_held_value = true;
            self.builder().moved(Move::HeldByOutput, &[marked, input])
        })
    }

    /// The index and the input node of each output that has been assigned this value.
    #[inline]
    fn outputs_holding(&self, value: Value) -> impl Iterator<Item = (usize, Value)> + use<> {
        let Recording { inputs, vars, outputs, .. } = *self.0;
        // SAFETY: the lists outlive every method of `Var`, and only this thread has them. The closure holds a `&mut` to
        // each output's `Var`, but that type is not `Unpin`, so the reference does not claim to be the only one.
        let (inputs, outputs, held) =
            unsafe { (&*inputs, &*outputs, move |k| *vars.cast::<Value>().add(k)) };
        outputs
            .iter()
            .map(|&k| (k, inputs[k]))
            .filter(move |&(k, input)| held(k) == value && value != input)
    }

    /// Refuses a derivative by a value that `=` has copied to an output. After `*out = x` the two are one node, so the
    /// derivative by either would count the uses of both.
    pub fn require_one_name(&mut self, value: Value) {
        for (k, input) in self.outputs_holding(value) {
            if !self.builder().is_an_update_of(value, input) {
                self.builder().fail(Error::AmbiguousDerivative { output: operand_name(k) });
            }
        }
    }

    /// Notes that a `Var` has been assigned `new`, in whole or in part.
    pub fn note_assignment(&mut self, var: &Value, new: Value) {
        if self.operand_at(var).is_some() {
            return;
        }
        // A second assignment reads the first one's result, so it is the second that must be used.
        if self.0.assigned_copies.remove(var) || self.builder().looks_like_a_view(*var) {
            self.0.assigned_copies.insert(new);
        }
    }

    /// The input node of the operand whose `Var` is at this address.
    fn operand_at(&self, var: &Value) -> Option<Value> {
        let k =
            std::ptr::from_ref(var).addr().wrapping_sub(self.0.vars.addr()) / size_of::<Value>();
        // SAFETY: the list is alive, and is not written meanwhile.
        unsafe { &*self.0.inputs }.get(k).copied()
    }

    /// The node for a `Var` that was passed by reference. Its address shows whether it is an output.
    pub fn by_reference(&mut self, value: &Value) -> Value {
        match self.operand_at(value) {
            Some(input) if input == *value => input,
            Some(input) => self.builder().moved(Move::BroadcastLike, &[*value, input]),
            None => self.by_value(*value),
        }
    }

    /// Asks the shape stage to resolve any ambiguity in a value's shape, before a step that depends on that shape.
    pub fn settled(&mut self, value: Value, usage: Usage) -> Value {
        if self.0.has_met_a_held_value {
            self.builder().moved(Move::Settle(usage), &[value])
        } else {
            value
        }
    }
}
