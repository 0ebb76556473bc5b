//! The shape of a value that an output holds.
//!
//! An output is a `&mut Var`, and `*m = x` only copies x's handle: Rust offers no hook there. So when
//! that handle is used again by value, it may be `x`, of its own shape, or `*m`, of the output's.
//! Recording marks such a use as `HeldByOutput`. Both readings give the same elements, and differ only
//! by a broadcast, so elementwise steps just carry the second shape along. A step that depends on
//! its argument's shape is preceded by `Settle`, which must choose.

use crate::error::operand_name;
use crate::formula::graph::Usage;
use crate::formula::types::{Dim, elements};
use crate::{Error, Result};

/// The shape that an ambiguous value has if it means an output. It is recorded only if it differs from the value's own.
#[derive(Clone)]
pub struct AsOutput {
    pub dim: Dim,
    pub output: usize,
    /// Whether an output of yet another shape may be meant too.
    pub has_a_rival: bool,
    /// Whether what was assigned is a plain number.
    pub is_a_number: bool,
}

impl AsOutput {
    /// The shape that was meant, if only one makes sense or both give the same result.
    pub fn settle(&self, own: &Dim, usage: Usage) -> Result<Dim> {
        let has_as_many = elements(own) == elements(&self.dim) && !self.has_a_rival;
        match usage {
            // Nobody sums a plain number, or slices a value that has no axes, so the output must have been meant.
            Usage::Elements if own.is_empty() && self.is_a_number && !self.has_a_rival => {
                Ok(self.dim.clone())
            }
            Usage::Axes if own.is_empty() && !self.has_a_rival => Ok(self.dim.clone()),
            Usage::Elements if has_as_many => Ok(own.clone()),
            Usage::Shape if has_as_many && own.is_empty() => Ok(own.clone()),
            _ => Err(Error::AmbiguousShape {
                output: operand_name(self.output),
                own: own.to_vec(),
                broadcast: self.dim.to_vec(),
            }),
        }
    }
}
