//! The elementwise loops.

use super::call::{typed, with_fma};
use super::{contiguous, lanes, threads};
use crate::request::Request;
use crate::{Elements, Operation};
use argand_kernels::Role;
use argand_kernels::skeleton::Call;
use std::ops::Range;

/// # Safety
/// As for `Engine::run`.
#[allow(clippy::collapsible_if, reason = "only a bare `if const` keeps its arm from LLVM")]
pub unsafe fn run<Op: Operation<I, O>, I: Elements, O: Elements>(request: &Request) {
    let extent = request.extent;
    if const { lanes::takes::<Op, I, O>() } {
        if extent.contiguous {
            return threads::share(extent.rows * extent.columns, 1, &|range| {
                let start = |role, k: usize| {
                    let size = Op::SIGNATURE.group(role).kinds[k].size();
                    request.operands(role)[k].address.wrapping_add(range.start * size)
                };
                let inputs = [0, I::KINDS.len() - 1].map(|k| start(Role::Input, k).cast_const());
                // SAFETY: the caller's conditions, and no two ranges share an element.
                unsafe { lanes::run::<Op, I, O>(inputs, start(Role::Output, 0), range.len()) }
            });
        }
    }
    // SAFETY: the caller's conditions, and no two ranges share an element.
    threads::share(extent.rows * extent.columns, 1, &|range| unsafe {
        with_fma(
            #[inline(always)]
            || {
                let call = typed::<Op, I, O>(request);
                if const { !Op::SIGNATURE.is_costly() } {
                    if extent.contiguous && !Op::inputs_wanted(call.values).contains(&Some(false)) {
                        return contiguous::run::<Op, I, O>(&call, range);
                    }
                }
                one_by_one::<Op, I, O>(&call, extent.row_major, range);
            },
        );
    });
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
