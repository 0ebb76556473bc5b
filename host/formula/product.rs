//! Products of tall blocks, as steps of a formula.
//!
//! A product has a pass of its own, whose program `last` takes each element of it as it would a total.

use super::graph::{Dim, Over, Step};
use crate::description::TotalDescription;
use crate::total::Sum;
use crate::{Complex32, Complex64, ElementKind};

/// The axes of a factor's cursor that its rows and columns lie along. No pass of a product has so many of its own.
pub const FACTOR_AXES: [usize; 2] = [6, 7];

/// Which product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Its step gives partial sums, along a new first axis.
    Dot {
        /// Whether it is XᴴY, and not XᵀY.
        conjugates: bool,
    },
    /// X·S.
    Times,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Product {
    pub form: Form,
    /// `Complex32` or `Complex64`.
    pub kind: ElementKind,
}

/// What a pass multiplies.
#[derive(Clone, Copy)]
pub struct Factors {
    pub product: Product,
    pub cursors: [usize; 2],
    /// Whether both are one value. A `Dot` is then Hermitian or symmetric, and one triangle gives the other.
    pub is_same: bool,
    /// The rows and columns of the first, and the columns of the second.
    pub n: usize,
    pub m: usize,
    pub k: usize,
    /// For each axis of the step's value, the pass's. It has none for a length of 1.
    pub axes: [Option<usize>; 3],
}

impl Product {
    /// The step that finishes it, if its own does not.
    #[inline] // So that only a program that has a product compiles these totals' loops.
    pub fn total(self) -> Option<Step> {
        let sum = match self.kind {
            ElementKind::Complex32 => TotalDescription::of::<Sum<Complex32>>(),
            _ => TotalDescription::of::<Sum<Complex64>>(),
        };
        (self.form != Form::Times).then_some(Step::Total(sum, Over::Axis(0)))
    }

    /// The shape that the second factor needs, beside a first of n × m.
    pub fn second(self, [n, m]: [usize; 2], k: usize) -> [usize; 2] {
        [if self.form == Form::Times { m } else { n }, k]
    }

    /// The shape of its step.
    pub fn dim(self, [n, m]: [usize; 2], k: usize, is_same: bool) -> Dim {
        match self.form {
            Form::Times => [n, k].into_iter().collect(),
            Form::Dot { .. } => [super::Dots::of(self.kind, [n, m, k], is_same).partials(), m, k]
                .into_iter()
                .collect(),
        }
    }
}
