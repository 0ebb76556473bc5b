//! Gathers the strided operands of a long function into contiguous strips, so that the function can be vectorised.

use super::bytes::with_size;
use super::lanes::{Loop, STRIP};
use crate::Complex64;
use crate::request::Request;
use argand_kernels::skeleton::{Extent, Operand};
use argand_kernels::{Role, Signature};
use std::mem::MaybeUninit;
use std::ops::Range;

/// # Safety
/// As for `Engine::run`, and `on_lanes` is the operation's loop. `positions` count in the order of memory.
pub unsafe fn run(
    on_lanes: Loop,
    signature: &Signature,
    request: &Request,
    positions: Range<usize>,
) {
    let (inputs, output) = (request.operands(Role::Input), request.operands(Role::Output)[0]);
    let (input_size, output_size) = (signature.inputs.widest, signature.outputs.widest);
    let mut strips = [const { MaybeUninit::<[Complex64; STRIP]>::uninit() }; 3];
    let [x, y, results] = strips.each_mut().map(|strip| strip.as_mut_ptr().cast::<u8>());
    for first in positions.clone().step_by(STRIP) {
        let here = first..positions.end.min(first + STRIP);
        // SAFETY: these positions are in range, and a strip has room for any of their elements.
        unsafe {
            for (&input, strip) in inputs.iter().zip([x, y]) {
                exchange(&request.extent, input, input_size, here.clone(), strip, true);
            }
            on_lanes([x, y], results, here.len());
            exchange(&request.extent, output, output_size, here, results, false);
        }
    }
}

/// Copies elements of `size` bytes from an operand into a strip if `gathers` is true, and otherwise back.
unsafe fn exchange(
    extent: &Extent,
    operand: Operand,
    size: usize,
    positions: Range<usize>,
    strip: *mut u8,
    gathers: bool,
) {
    with_size!(size = size => for (k, (row, column)) in places(extent, positions).enumerate() {
        let (element, held) = (operand.at_size(size, row, column), strip.wrapping_add(k * size));
        let (from, to) = if gathers { (element, held) } else { (held, element) };
        // SAFETY: the caller vouches for both.
        unsafe { to.copy_from_nonoverlapping(from, size) }
    });
}

/// The rows and columns of some positions, which count in the order of memory.
#[inline(always)]
pub fn places(extent: &Extent, positions: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    let Extent { rows, columns, row_major, .. } = *extent;
    let line_len = if row_major { columns } else { rows };
    let (mut line, mut along) = (positions.start / line_len, positions.start % line_len);
    positions.map(move |_| {
        let place = if row_major { (line, along) } else { (along, line) };
        (line, along) = if along + 1 == line_len { (line + 1, 0) } else { (line, along + 1) };
        place
    })
}
