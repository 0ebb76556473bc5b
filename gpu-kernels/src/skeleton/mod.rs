//! The loops that turn an operation into kernels. Each is written once, and is generic over the operation.
//!
//! # Safety
//! Every skeleton requires what [`Call`] describes to be true.

#![allow(clippy::missing_safety_doc, reason = "stated once, above")]

mod cursors;
mod geometry;
mod map;
mod reduce;
mod staged;

pub use crate::arch::leave_fingerprint;
pub use crate::elements::{ALL, MAX_OPERANDS, Member, Operand, Wanted};
pub use crate::tuning::{BUSY_BLOCKS, Memory, THREADS};
pub use crate::unrolled::unrolled;
pub use geometry::{
    COUNTER_BYTES, Extent, Geometry, MAX_REDUCTION_BLOCKS, PublishedGrid, SCRATCH_BYTES, Scope,
    tapered_share,
};
pub use map::{LOOKAHEAD, map_contiguous, map_strided};
pub use reduce::{reduce_contiguous, reduce_strided};

use crate::{Elements, Operation};

/// One call of an operation, on the CPU or the GPU.
///
/// Each input and output holds `rows` × `columns` elements of its type. An element that is written at one position must
/// not be read or written at another. Each result, and each coefficient that is not absent, holds one element for each
/// column.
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
                (row, column),
            )
        }
    }
}

/// Loads the inputs at (`row`, `column`), applies the operation, and stores the outputs there. The operation itself is
/// told that it is at `position`.
#[inline(always)]
unsafe fn apply_once<Op: Operation<I, O>, I: Elements, O: Elements>(
    coefficients: Op::Coefficients,
    wanted: Wanted,
    (inputs, outputs): (&[Operand], &[Operand]),
    (row, column): (usize, usize),
    position: (usize, usize),
) -> crate::Term<Op, I, O> {
    // SAFETY: the caller vouches for this place in each operand.
    unsafe {
        let [values] = I::load(inputs, wanted, row, column);
        let (values, term) =
            Op::apply_at(coefficients, values, (position.0 as u64, position.1 as u64));
        O::store([values], outputs, row, column);
        term
    }
}

/// Pads a list that has an entry for each input to the fixed length of a [`Wanted`].
#[inline(always)]
pub fn wanted(inputs: &[Option<bool>]) -> Wanted {
    unrolled(
        #[inline(always)]
        |k| inputs.get(k).copied().flatten(),
    )
}

/// Loads `N` rows of a column: in one access if `is_pack` says that they are adjacent and aligned, or else one by one.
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
    let mut misalignment = 0;
    unrolled::<(), MAX_OPERANDS>(
        #[inline(always)]
        |k| {
            if let (Some(ty), Some(operand)) = (E::TYPES.get(k), operands.get(k)) {
                // An array is never packed with other elements, so it needs only the alignment of its numbers.
                let pack = lanes * ty.kind.size();
                misalignment |= operand.at_size(ty.size(), row, column).addr() & (pack - 1)
                    | (operand.row_stride ^ 1) as usize;
            }
        },
    );
    misalignment == 0
}
