//! The call that this thread's closure is adding to.

use super::graph::{Call, Id};
use crate::{Error, Result};
use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering};

/// A node, and the recording that it belongs to. No recording has the serial 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Handle {
    serial: u64,
    pub node: Id,
}

struct Recording {
    serial: u64,
    call: Call,
    met_a_stranger: bool,
}

thread_local! {
    static CURRENT: RefCell<Option<Recording>> = const { RefCell::new(None) };
}

/// While it lives, this thread's `Var`s add to its call. A closure may itself run a formula, so it
/// puts back the recording that it interrupted.
pub struct Recorder {
    serial: u64,
    interrupted: Option<Recording>,
}

impl Recorder {
    pub fn start(call: Call) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let serial = NEXT.fetch_add(1, Ordering::Relaxed);
        Self {
            serial,
            interrupted: CURRENT.replace(Some(Recording { serial, call, met_a_stranger: false })),
        }
    }

    pub fn operand(&self, k: usize) -> Handle {
        Handle { serial: self.serial, node: k }
    }

    /// `outputs` has what each operand held at the end, if it is one.
    pub fn finish(self, outputs: &[Option<Handle>], returned: &[Handle]) -> Result<Call> {
        let Recording { mut call, met_a_stranger, .. } =
            CURRENT.take().expect("this one is current");
        let mut handles = outputs.iter().flatten().chain(returned);
        if met_a_stranger || handles.any(|handle| handle.serial != self.serial) {
            return Err(Error::StrayVar);
        }
        call.require_size()?;
        for (k, (operand, held)) in call.graph.operands.iter_mut().zip(outputs).enumerate() {
            operand.assigned = held.map(|handle| handle.node);
            if operand.assigned == Some(k) {
                return Err(Error::NeverAssigned { operand: super::graph::NAMES[k] });
            }
        }
        call.graph.returned.extend(returned.iter().map(|handle| handle.node));
        Ok(call)
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        CURRENT.set(self.interrupted.take());
    }
}

/// Adds a node that `make` makes of these. Outside any closure it gives a handle that none will accept.
pub fn record(arguments: &[Handle], make: &mut dyn FnMut(&mut Call, &[Id]) -> Id) -> Handle {
    CURRENT.with_borrow_mut(|current| match current {
        Some(Recording { serial, call, .. })
            if arguments.iter().all(|handle| handle.serial == *serial) =>
        {
            let ids: arrayvec::ArrayVec<_, 32> =
                arguments.iter().map(|handle| handle.node).collect();
            Handle { serial: *serial, node: make(call, &ids) }
        }
        Some(recording) => {
            recording.met_a_stranger = true;
            Handle::default()
        }
        None => Handle::default(),
    })
}
