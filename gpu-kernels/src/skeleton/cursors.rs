//! A thread's current position in each operand of a strided kernel.

use crate::elements::{MAX_OPERANDS, Operand};
use crate::unrolled::unrolled;
use crate::{Elements, arch};

/// The elements that one thread takes of each operand, viewed as a 2-D block with its own strides. Each address is then
/// one addition away from the last, whereas computing it from the row would take a 64-bit multiplication.
pub struct Cursors(pub [Operand; MAX_OPERANDS]);

impl Cursors {
    /// Starts at (`row`, `column`). The view's row stride is `near` rows of the operand, and its column stride `far`
    /// rows.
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
