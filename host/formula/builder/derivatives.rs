//! Derivatives and batches. The `derive` stage works them out, once for each plan.

use super::{Builder, Value};
use crate::formula::derive::derived;
use crate::formula::graph::{Derivative, Function, Mode, Step};

impl Builder {
    /// A derivative of y with respect to x. The arguments are y, x and, unless it is a gradient, a seed and any further
    /// (value, seed) pairs. If y was not computed from x, that is an error with `needs_a_path`, and otherwise gives
    /// zeros.
    #[inline]
    pub fn derivative(&mut self, mode: Mode, arguments: &[Value], needs_a_path: bool) -> Value {
        self.call.derive = Some(derived);
        self.push(Step::Derivative(Derivative { mode, needs_a_path }), arguments)
    }

    /// A `vmap` of y. The arguments are y, and then pairs of an example and the batch that it stands for, whose first
    /// axis counts the examples. It gives y for each example, along a new first axis.
    #[inline]
    pub fn batch(&mut self, arguments: &[Value]) -> Value {
        self.call.derive = Some(derived);
        self.push(Step::Batch, arguments)
    }

    /// The value of x, with the derivatives of `like`. Without `like` it counts as a constant.
    pub fn detached(&mut self, x: Value, like: Option<Value>) -> Value {
        match like {
            Some(like) => self.function(Function::Detached, &[x, like]),
            None => self.function(Function::Detached, &[x]),
        }
    }
}
