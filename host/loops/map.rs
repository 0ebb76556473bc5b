//! The elementwise loops.

use super::call::{typed, with_fma};
use super::{contiguous, lanes, strided, threads};
use crate::request::Request;
use crate::{Elements, Operation};
use argand_kernels::{Role, Signature};

/// # Safety
/// As for `Engine::run`.
pub unsafe fn run<Op: Operation<I, O>, I: Elements, O: Elements>(request: &Request) {
    // SAFETY: the caller's conditions.
    unsafe {
        if const { lanes::takes::<Op, I, O>() } {
            on_lanes(lanes::run::<Op, I, O>, &Op::SIGNATURE, request);
        } else {
            as_written::<Op, I, O>(request);
        }
    }
}

unsafe fn on_lanes(run: lanes::Loop, signature: &Signature, request: &Request) {
    let extent = request.extent;
    // SAFETY: the caller's conditions, and no two ranges share an element.
    threads::share(extent.rows * extent.columns, 1, &|range| unsafe {
        if !extent.contiguous {
            return strided::run(run, signature, request, range);
        }
        let start = |role, k: usize| {
            let size = signature.group(role).kinds[k].size();
            request.operands(role)[k].address.wrapping_add(range.start * size)
        };
        let last_input = signature.inputs.kinds.len() - 1;
        let inputs = [0, last_input].map(|k| start(Role::Input, k).cast_const());
        run(inputs, start(Role::Output, 0), range.len());
    });
}

#[allow(clippy::collapsible_if, reason = "only a bare `if const` keeps its arm from LLVM")]
unsafe fn as_written<Op: Operation<I, O>, I: Elements, O: Elements>(request: &Request) {
    let extent = request.extent;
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
                for (row, column) in strided::places(&extent, range) {
                    call.apply_at::<Op, I, O>(call.coefficients(column), row, column);
                }
            },
        );
    });
}
