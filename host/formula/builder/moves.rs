//! Moves, gathers, and the indices of elements.

use super::{Builder, Value};
use crate::Error;
use crate::formula::graph::{Move, Step};
use crate::formula::types::Axes;
use crate::region::MAX_AXES;

impl Builder {
    /// A move of these arguments.
    pub fn moved(&mut self, step: Move, arguments: &[Value]) -> Value {
        // The explicit maps are trusted to stay in range, so only the shape stage may make them.
        assert!(!matches!(step, Move::Map(_) | Move::Overlay(_)));
        if self.error.is_some() {
            return Value::default();
        }
        let step = self.call.graph.step_of(step);
        self.push(step, arguments)
    }

    /// Concatenates the values along an existing axis.
    pub fn concatenate(&mut self, axis: usize, values: &[Value]) -> Value {
        match *values {
            [] => self.fail(Error::NothingToJoin),
            [only] => self.moved(Move::Pad { axis, before: 0, after: 0 }, &[only]),
            // The joins form a balanced tree, so that a list too long for one kernel is copied only a few times.
            _ => {
                let mut half = |values: &[Value]| {
                    if let [only] = *values { only } else { self.concatenate(axis, values) }
                };
                let halves = [half(&values[..values.len() / 2]), half(&values[values.len() / 2..])];
                self.moved(Move::Concatenate { axis }, &halves)
            }
        }
    }

    /// The elements of x at the `i64` indices `places` along an axis. An index out of range gives zero.
    pub fn gather(&mut self, x: Value, axis: usize, places: Value) -> Value {
        self.push(Step::Gather(axis), &[x, places])
    }

    /// Each element's index along an axis, as a `u64`.
    pub fn index(&mut self, x: Value, axis: usize) -> Value {
        self.push(Step::Index(axis), &[x])
    }

    /// How many terms a reduction over these axes has, as a `u64`.
    pub fn count(&mut self, x: Value, axes: Axes) -> Value {
        self.push(Step::Count(axes), &[x])
    }

    /// Turns a list of x's axes into a bit mask. A repeated axis is an error.
    pub(crate) fn axes_of(&mut self, x: Value, axes: &[usize]) -> Axes {
        let mut bits = 0;
        for &axis in axes {
            if axis >= MAX_AXES {
                if let (Some(_), Some(dims)) = (self.dim_of(x), &self.dims) {
                    self.fail(dims.no_such_axis(&self.call.graph, x.id, axis));
                }
            } else if bits >> axis & 1 == 1 {
                self.fail(Error::RepeatedAxis { axis });
            } else {
                bits |= 1 << axis;
            }
        }
        Axes::Mask(bits)
    }
}
