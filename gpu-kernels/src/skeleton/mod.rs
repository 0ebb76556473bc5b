//! The loops that make kernels of an operation. Each is written once, for every operation.
//!
//! # Safety
//! Every skeleton requires what [`Call`] describes to be true.

#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

mod cursors;
mod geometry;
mod map;
mod reduce;

pub use crate::arch::leave_fingerprint;
pub use crate::elements::{ALL, MAX_OPERANDS, Operand, Wanted};
pub use crate::tuning::THREADS;
pub use crate::unrolled::unrolled;
pub use geometry::{Extent, Geometry, PublishedGrid, SCRATCH_BYTES, Scope, tapered_share};
pub use map::{map_contiguous, map_strided};
pub use reduce::{reduce_contiguous, reduce_strided};

use crate::{ElementKind, Elements, Operation};

/// One call of an operation, on the CPU or the GPU.
///
/// Each input and output holds `rows` × `columns` elements of its type, and no element is both
/// written and used at another position. A coefficient that is not absent, and each result, holds
/// one element for each column.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a, C> {
    pub rows: usize,
    pub columns: usize,
    /// The values of the coefficients that are absent from memory.
    pub values: C,
    pub coefficients: &'a [Operand],
    pub inputs: &'a [Operand],
    pub outputs: &'a [Operand],
    pub results: &'a [Operand],
}

impl<C: Elements> Call<'_, C> {
    #[inline(always)]
    pub unsafe fn coefficients(&self, column: usize) -> C {
        // SAFETY: the caller passes a column of the call.
        unsafe { self.values.or_load(self.coefficients, column) }
    }

    #[inline(always)]
    pub unsafe fn apply_at<Op: Operation<I, O, Coefficients = C>, I: Elements, O: Elements>(
        &self,
        coefficients: C,
        row: usize,
        column: usize,
    ) -> crate::Term<Op, I, O> {
        let wanted = Op::inputs_wanted(coefficients);
        // SAFETY: the caller passes a position of the call.
        unsafe {
            apply_once::<Op, I, O>(
                coefficients,
                wanted,
                (self.inputs, self.outputs),
                (row, column),
                row,
            )
        }
    }
}

/// Loads the inputs at one place, applies the operation as for row `index`, and stores its outputs.
#[inline(always)]
unsafe fn apply_once<Op: Operation<I, O>, I: Elements, O: Elements>(
    coefficients: Op::Coefficients,
    wanted: Wanted,
    (inputs, outputs): (&[Operand], &[Operand]),
    (row, column): (usize, usize),
    index: usize,
) -> crate::Term<Op, I, O> {
    // SAFETY: the caller vouches for this place in each operand.
    unsafe {
        let [values] = I::load(inputs, wanted, row, column);
        let (values, term) = Op::apply(coefficients, values, index as u64);
        O::store([values], outputs, row, column);
        term
    }
}

/// Pads a list with an entry for each input.
#[inline(always)]
pub fn wanted(inputs: &[Option<bool>]) -> Wanted {
    unrolled(
        #[inline(always)]
        |k| inputs.get(k).copied().flatten(),
    )
}

/// `N` rows of a column: in one access if they are adjacent and aligned, or else one by one.
#[inline(always)]
unsafe fn load_run<I: Elements, const N: usize>(
    inputs: &[Operand],
    wanted: Wanted,
    (row, column): (usize, usize),
    is_pack: bool,
) -> [I; N] {
    // SAFETY: the caller vouches for these rows, and for `is_pack`.
    unsafe {
        if is_pack {
            return I::load(inputs, wanted, row, column);
        }
        unrolled(
            #[inline(always)]
            |lane| I::load::<1>(inputs, wanted, row + lane, column)[0],
        )
    }
}

/// Whether the `lanes` rows from a position on are adjacent and aligned in every operand.
#[inline(always)]
fn packs_are_aligned<E: Elements>(
    operands: &[Operand],
    (row, column): (usize, usize),
    lanes: usize,
) -> bool {
    let misalignment =
        |k: usize| match (E::KINDS.get(k).copied().map(ElementKind::size), operands.get(k)) {
            (Some(size), Some(operand)) => {
                operand.at_size(size, row, column).addr() & (lanes * size - 1)
                    | (operand.row_stride ^ 1) as usize
            }
            _ => 0,
        };
    misalignment(0) | misalignment(1) | misalignment(2) | misalignment(3) == 0
}
