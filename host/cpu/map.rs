//! The elementwise loops.

use super::{threads, with_fma};
use crate::request::Request;
use crate::{Elements, Operation};
use argand_kernels::skeleton::{Call, Operand, unrolled};
use std::ops::Range;

/// Elements that are all loaded before any is stored. That lets the compiler use vector
/// instructions even in place, where it could not prove a plain loop safe.
const RUN: usize = 8;

/// # Safety
/// As for `Engine::run`.
pub unsafe fn run<Op: Operation<I, O>, I: Elements, O: Elements>(
    values: Op::Coefficients,
    request: &Request,
) {
    let extent = request.extent;
    // SAFETY: the caller's conditions, and no two ranges share an element.
    threads::share(extent.rows * extent.columns, 1, &|mut range| unsafe {
        with_fma(
            #[inline(always)]
            || {
                if const { !Op::SIGNATURE.is_costly() } && extent.packed {
                    range.start = in_runs::<Op, I, O>(values, request, range.clone());
                }
                one_by_one::<Op, I, O>(&request.call(values), extent.row_major, range);
            },
        );
    });
}

/// Does the whole runs of a packed range, and returns where they end.
#[inline(always)]
unsafe fn in_runs<Op: Operation<I, O>, I: Elements, O: Elements>(
    values: Op::Coefficients,
    request: &Request,
    rows: Range<usize>,
) -> usize {
    // Strides that the compiler can see.
    let inputs = request.inputs.map(|input| Operand::packed(input.address));
    let outputs = request.outputs.map(|output| Operand::packed(output.address));
    let wanted = Op::inputs_wanted(values);
    let mut row = rows.start;
    while row + RUN <= rows.end {
        // SAFETY: the run is in range.
        let run = unsafe { I::load::<RUN>(&inputs, wanted, row, 0) };
        let run: [O; RUN] = unrolled(
            #[inline(always)]
            |k| Op::apply(values, run[k], (row + k) as u64).0,
        );
        // SAFETY: the run is in range.
        unsafe { O::store(run, &outputs, row, 0) };
        row += RUN;
    }
    row
}

/// `positions` count in the order of memory.
#[inline(always)]
unsafe fn one_by_one<Op: Operation<I, O>, I: Elements, O: Elements>(
    call: &Call<Op::Coefficients>,
    row_major: bool,
    positions: Range<usize>,
) {
    let line_len = if row_major { call.columns } else { call.rows };
    let (mut line, mut along) = (positions.start / line_len, positions.start % line_len);
    for _ in positions {
        let (row, column) = if row_major { (line, along) } else { (along, line) };
        // SAFETY: the position is in range.
        unsafe { call.apply_at::<Op, I, O>(call.coefficients(column), row, column) };
        along += 1;
        if along == line_len {
            (line, along) = (line + 1, 0);
        }
    }
}
