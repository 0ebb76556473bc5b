//! Derivatives and batches. The `derive` stage works them out, once for each plan.

use super::{Builder, Value};
use crate::formula::graph::{Derivative, Function, Mode, Step};
use crate::formula::toolkit::ToolkitMaker;

impl Builder {
    /// Its arguments are y, x and, but for a gradient, a seed and any further seeded pairs. With `needs_a_path`, it is an error if y was not computed
    /// from x at all. Otherwise that gives zeros.
    #[inline]
    pub fn derivative(&mut self, mode: Mode, arguments: &[Value], needs_a_path: bool) -> Value {
        self.push(
            Step::Derivative(Derivative { mode, needs_a_path, toolkit: ToolkitMaker::new() }),
            arguments,
        )
    }

    /// Its arguments are y, and then pairs: an example, and the whole along whose first axis that runs. It gives y for
    /// each example, along a new first axis.
    #[inline]
    pub fn batch(&mut self, arguments: &[Value]) -> Value {
        self.push(Step::Batch(ToolkitMaker::new()), arguments)
    }

    /// x, with the derivatives of `like`, or else with none.
    pub fn detached(&mut self, x: Value, like: Option<Value>) -> Value {
        match like {
            Some(like) => self.function(Function::Detached, &[x, like]),
            None => self.function(Function::Detached, &[x]),
        }
    }
}
