//! The formula that this thread's closure is adding to.

use crate::error::operand_name;
use crate::formula::{Builder, Call, Move, Usage, Value};
use crate::region::Region;
use crate::{Error, Result};
use arrayvec::ArrayVec;
use std::cell::{Cell, RefCell};

thread_local! {
    static CURRENT: RefCell<Option<Recording>> = const { RefCell::new(None) };
    /// The lists of this thread's last recording, so that the next allocates nothing.
    static SPARE: Cell<Operands> = Cell::default();
}

/// The operands of a formula.
#[derive(Default)]
pub struct Operands {
    pub regions: Vec<Region>,
    /// For each, whether it is an output.
    pub are_outputs: Vec<bool>,
    /// For each, its node.
    inputs: Vec<Value>,
    /// The `Var` of each. An output's is lent to the closure, which assigns to it.
    vars: Vec<Value>,
    /// The numbers of the outputs.
    outputs: Vec<usize>,
}

struct Recording {
    builder: Builder,
    /// These outlive the recording, and do not move meanwhile.
    inputs: *const [Value],
    vars: *const [Value],
    outputs: *const [usize],
    /// Whether any value that an output holds has been used by value.
    has_met_a_held_value: bool,
}

/// Puts back the recording that a closure's own formula interrupted, even if that closure panics.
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

    /// Records what `closure` does with the operands' `Var`s, of which it gets the address of the first.
    /// It gives the values that the formula returns.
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
        };
        let interrupted = Interrupted(CURRENT.replace(Some(recording)));
        let returned = closure(vars);
        let Recording { mut builder, .. } = CURRENT.take().expect("this one is current");
        drop(interrupted);

        for &k in &self.outputs {
            if self.vars[k] == self.inputs[k] {
                builder.fail(Error::NeverAssigned { operand: operand_name(k) });
            }
            builder.assign(self.inputs[k], self.vars[k]);
        }
        returned.into_iter().for_each(|value| builder.give_back(value));
        builder.finish()
    }
}

/// What a `Var`'s method does to the formula.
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

    /// A `Var` that was passed by value. If an output holds that very value, it may stand for the output,
    /// whose shape may be larger. `shape::assigned` says what follows from that.
    pub fn by_value(&mut self, value: Value) -> Value {
        let Recording { builder, inputs, vars, outputs, has_met_a_held_value } = self.0;
        // SAFETY: the lists are alive, and only this thread has them. The closure holds a `&mut` to each
        // output's `Var`, but that type is not `Unpin`, so the reference does not claim to be the only one.
        let (inputs, outputs, held) =
            unsafe { (&**inputs, &**outputs, |k| *vars.cast::<Value>().add(k)) };
        outputs.iter().filter(|&&k| held(k) == value && value != inputs[k]).fold(
            value,
            |marked, &k| {
                *has_met_a_held_value = true;
                builder.moved(Move::HeldByOutput, &[marked, inputs[k]])
            },
        )
    }

    /// A `Var` that was passed by reference, which shows whether it is an output.
    pub fn by_reference(&mut self, value: &Value) -> Value {
        let k =
            std::ptr::from_ref(value).addr().wrapping_sub(self.0.vars.addr()) / size_of::<Value>();
        // SAFETY: the list is alive, and is not written meanwhile.
        match unsafe { &*self.0.inputs }.get(k) {
            Some(&input) if input == *value => input,
            Some(&input) => self.builder().moved(Move::BroadcastLike, &[*value, input]),
            None => self.by_value(*value),
        }
    }

    /// A value that is about to be used by a step that depends on its shape.
    pub fn settled(&mut self, value: Value, usage: Usage) -> Value {
        if self.0.has_met_a_held_value {
            self.builder().moved(Move::Settle(usage), &[value])
        } else {
            value
        }
    }
}
