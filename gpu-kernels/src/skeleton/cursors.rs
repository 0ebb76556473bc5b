//! A thread's place in each operand of a strided kernel.

use crate::elements::{MAX_OPERANDS, Operand};
use crate::unrolled::unrolled;
use crate::{Elements, arch};

/// What one thread takes of each operand, as a block of its own with two strides. Every address is
/// then an addition away from the last, where a row's would take a 64-bit multiplication.
pub struct Cursors(pub [Operand; MAX_OPERANDS]);

impl Cursors {
    /// Starts at a position. A row of the new block is `near` rows on, and a column `far` rows.
    #[inline(always)]
    pub fn new<E: Elements>(
        operands: &[Operand],
        (row, column): (usize, usize),
        near: usize,
        far: usize,
    ) -> Self {
        Self(each::<E>(
            operands,
            #[inline(always)]
            |operand, size| Operand {
                address: hidden(operand.at_size(size, row, column)),
                row_stride: operand.row_stride.wrapping_mul(near as isize),
                column_stride: operand.row_stride.wrapping_mul(far as isize),
            },
        ))
    }

    #[inline(always)]
    pub fn advance<E: Elements>(&mut self, rows: usize, columns: usize) {
        self.0 = each::<E>(
            &self.0,
            #[inline(always)]
            |operand, size| Operand {
                address: hidden(operand.at_size(size, rows, columns)),
                ..operand
            },
        );
    }
}

#[inline(always)]
fn hidden(address: *mut u8) -> *mut u8 {
    arch::opaque(address as usize) as *mut u8
}

#[inline(always)]
fn each<E: Elements>(
    operands: &[Operand],
    change: impl Fn(Operand, usize) -> Operand,
) -> [Operand; MAX_OPERANDS] {
    unrolled(
        #[inline(always)]
        |k| match (operands.get(k), E::TYPES.get(k)) {
            (Some(&operand), Some(ty)) => change(operand, ty.size()),
            _ => Operand::ABSENT,
        },
    )
}
