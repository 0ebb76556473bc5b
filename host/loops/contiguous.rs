//! The elementwise loop over contiguous operands, written so that LLVM vectorises it.

use crate::{Complex32, ElementKind, ElementType, Elements, Operation};
use argand_kernels::skeleton::{ALL, Call, MAX_OPERANDS, Operand, unrolled};
use std::ops::Range;
use std::sync::atomic::{Ordering, compiler_fence};

/// The loop loads this many elements before it stores any. An element of 16 bytes already fills a vector.
const RUN: usize = 8;

/// # Safety
/// As for `Engine::run`, and the rows are in range.
#[inline(always)]
pub unsafe fn run<Op: Operation<I, O>, I: Elements, O: Elements>(
    call: &Call<Op::Coefficients>,
    mut rows: Range<usize>,
) {
    // Rebuilding the operands makes their strides compile-time constants.
    let in_view = |operands: &[Operand]| -> [_; MAX_OPERANDS] {
        unrolled(|k| {
            operands.get(k).map_or(Operand::ABSENT, |operand| Operand::contiguous(operand.address))
        })
    };
    let (values, inputs, outputs) = (call.values, in_view(call.inputs), in_view(call.outputs));
    // SAFETY: the caller's conditions.
    unsafe {
        // A body that only moves data does best in the plain loop, unless it is in place.
        let only_moves = const { I::KINDS.len() + Op::SIGNATURE.coefficients.kinds.len() == 1 };
        if !only_moves || inputs[0] == outputs[0] {
            rows.start = in_runs::<Op, I, O, RUN>(values, &inputs, &outputs, rows.clone());
        }
        in_runs::<Op, I, O, 1>(values, &inputs, &outputs, rows);
    }
}

/// Processes as many whole runs of `N` rows as there are, and returns the first row that is left.
#[inline(always)]
unsafe fn in_runs<Op: Operation<I, O>, I: Elements, O: Elements, const N: usize>(
    values: Op::Coefficients,
    inputs: &[Operand],
    outputs: &[Operand],
    rows: Range<usize>,
) -> usize {
    let runs = rows.len() / N;
    for run in 0..runs {
        let row = rows.start + run * N;
        let mut held = [[Complex32::ZERO; N]; MAX_OPERANDS];
        let first = held.as_mut_ptr();
        let places: [_; MAX_OPERANDS] = unrolled(
            #[inline(always)]
            |k| Operand::contiguous(first.wrapping_add(k)),
        );
        // SAFETY: the run is in range, and `held` has a run for each operand.
        unsafe {
            let run = if const { goes_by_parts::<I, O>(N) } {
                copy_parts::<N>(I::KINDS.len(), (inputs, row), (&places, 0));
                I::load::<N>(&places, ALL, 0, 0)
            } else {
                I::load::<N>(inputs, ALL, row, 0)
            };
            let run: [O; N] = unrolled(
                #[inline(always)]
                |k| Op::apply(values, run[k], (row + k) as u64).0,
            );
            if const { goes_by_parts::<I, O>(N) } {
                O::store(run, &places, 0, 0);
                copy_parts::<N>(O::KINDS.len(), (&places, 0), (outputs, row));
            } else {
                O::store(run, outputs, row, 0);
            }
        }
        if N > 1 {
            // This keeps LLVM from vectorising across runs, which would need gathers.
            compiler_fence(Ordering::SeqCst);
        }
    }
    rows.start + runs * N
}

/// Copies `N` rows of the first `count` operands, a float at a time.
#[inline(always)]
unsafe fn copy_parts<const N: usize>(
    count: usize,
    (from, from_row): (&[Operand], usize),
    (to, to_row): (&[Operand], usize),
) {
    unrolled::<(), MAX_OPERANDS>(
        #[inline(always)]
        |k| {
            if k < count {
                unrolled::<(), N>(
                    #[inline(always)]
                    |row| {
                        let (from, to) = (
                            from[k].at::<Complex32>(from_row + row, 0),
                            to[k].at::<Complex32>(to_row + row, 0),
                        );
                        // SAFETY: the caller vouches for these rows.
                        unsafe { ((*to).re, (*to).im) = ((*from).re, (*from).im) };
                    },
                );
            }
        },
    );
}

/// Whether to copy the elements one float at a time. rustc passes a `Complex32` as one integer, which LLVM vectorises
/// poorly. Parts that are loaded and stored in the loop's own function stay floats.
const fn goes_by_parts<I: Elements, O: Elements>(run: usize) -> bool {
    run > 1 && all_are_complex32(I::TYPES) && all_are_complex32(O::TYPES)
}

const fn all_are_complex32(types: &[ElementType]) -> bool {
    match types {
        [] => true,
        [first, rest @ ..] => {
            matches!(first, ElementType { kind: ElementKind::Complex32, numbers: 1 })
                && all_are_complex32(rest)
        }
    }
}
