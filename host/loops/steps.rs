//! The typed loops that a formula's steps run. A user's program compiles only the loops of the steps that it uses.

use super::call::{with_fma, with_widest_lanes};
use super::{contiguous, lanes};
use crate::{ElementKind, ElementType, Elements, Operation};
use argand_kernels::Signature;
use argand_kernels::skeleton::{ALL, Call, MAX_OPERANDS, Operand, unrolled};

/// Computes `len` results from an array for each argument.
pub type ChunkLoop = unsafe fn(arguments: &[*const u8], results: *mut u8, len: usize);

/// # Safety
/// The arrays have `len` elements of the operation's types, in the order of its coefficients, its inputs and its row.
pub unsafe fn chunk_loop<Op: Operation<I, O>, I: Elements, O: Elements>(
    arguments: &[*const u8],
    results: *mut u8,
    len: usize,
) {
    // Only a bare `if const` spares LLVM the unused arms, and the Python package has a thousand of these loops.
    // SAFETY: the caller's conditions.
    unsafe {
        if const { lanes::takes_step::<Op, I, O>() } {
            let inputs = match Op::Coefficients::KINDS {
                [] => [arguments[0], arguments[I::KINDS.len() - 1]],
                _ => [arguments[1], arguments[0]],
            };
            lanes::run::<Op, I, O>(inputs, results, len);
        } else if const { goes_in_runs(&Op::SIGNATURE) } {
            with_fma(
                #[inline(always)]
                || in_runs::<Op, I, O>(arguments, results, len),
            );
        } else if const { divides_whole_numbers(&Op::SIGNATURE) } {
            with_widest_lanes(
                #[inline(always)]
                move || one_by_one::<Op, I, O, false>(arguments, results, len),
            );
        } else if const { only_converts(&Op::SIGNATURE) } {
            one_by_one::<Op, I, O, false>(arguments, results, len);
        } else {
            with_fma(
                #[inline(always)]
                move || one_by_one::<Op, I, O, false>(arguments, results, len),
            );
        }
    }
}

/// Whether a step needs the loop in `contiguous.rs` to be vectorised. LLVM vectorises other short steps unaided.
const fn goes_in_runs(signature: &Signature) -> bool {
    matches!(signature.types, [ElementKind::Complex32 | ElementKind::Complex64])
        && signature.coefficients.kinds.is_empty()
        && signature.outputs.kinds.len() == 1
        && !signature.is_costly()
        && !signature.indexed
}

/// Whether a step is a quotient or a remainder of integers that an `f64` holds exactly. No other step on integers is costly.
const fn divides_whole_numbers(signature: &Signature) -> bool {
    matches!(signature.types, [only] if !only.is_floating() && only.size() <= 4)
        && signature.inputs.kinds.len() == 2
        && signature.is_costly()
}

/// There are hundreds of conversions, and each is short and has no FMA. So second copies for AVX2 would gain too little.
const fn only_converts(signature: &Signature) -> bool {
    signature.types.len() != 1
}

/// The loop of a division whose divisors are all equal, in which LLVM takes the reciprocal only once. Other steps have none.
pub const fn loop_for_one_divisor<Op: Operation<I, O>, I: Elements, O: Elements>()
-> Option<ChunkLoop> {
    if const { divides_whole_numbers(&Op::SIGNATURE) } {
        Some(|arguments, results, len| {
            with_widest_lanes(
                #[inline(always)]
                // SAFETY: as for `chunk_loop`.
                move || unsafe { one_by_one::<Op, I, O, true>(arguments, results, len) },
            )
        })
    } else {
        None
    }
}

/// `count` of the arguments from `first` on, as operands whose stride is a compile-time constant.
#[inline(always)]
pub fn arrays(arguments: &[*const u8], first: usize, count: usize) -> [Operand; MAX_OPERANDS] {
    unrolled(
        #[inline(always)]
        |k| if k < count { Operand::contiguous(arguments[first + k]) } else { Operand::ABSENT },
    )
}

#[inline(always)]
unsafe fn in_runs<Op: Operation<I, O>, I: Elements, O: Elements>(
    arguments: &[*const u8],
    results: *mut u8,
    len: usize,
) {
    let call = Call {
        rows: len,
        columns: 1,
        values: Default::default(),
        coefficients: &[],
        inputs: &arrays(arguments, 0, I::KINDS.len()),
        outputs: &[Operand::contiguous(results)],
        results: &[],
    };
    // SAFETY: the caller's conditions.
    unsafe { contiguous::run::<Op, I, O>(&call, 0..len) }
}

/// With `REPEATS`, the second input is read only once, since all its elements are equal.
#[inline(always)]
unsafe fn one_by_one<Op: Operation<I, O>, I: Elements, O: Elements, const REPEATS: bool>(
    arguments: &[*const u8],
    results: *mut u8,
    len: usize,
) {
    let first_input = Op::Coefficients::KINDS.len();
    let (coefficients, mut inputs) =
        (arrays(arguments, 0, first_input), arrays(arguments, first_input, I::KINDS.len()));
    let mut repeated = 0_u64;
    if REPEATS {
        let (copy, size) = ((&raw mut repeated).cast::<u8>(), Op::SIGNATURE.inputs.widest);
        // SAFETY: the caller has `len` such elements, and none is larger than its copy.
        unsafe { copy.copy_from_nonoverlapping(arguments[1], size * len.min(1)) };
        inputs[1] = Operand::new(copy, 0, 0);
    }
    let (rows, outputs) =
        (arguments[arguments.len().saturating_sub(1)..].as_ptr(), members(O::TYPES, results));
    for k in 0..len {
        // SAFETY: the caller's conditions, by which an operation that is indexed has its rows last.
        unsafe {
            let row =
                if const { Op::SIGNATURE.indexed } { *(*rows).cast::<u64>().add(k) } else { 0 };
            let (given, term) = Op::apply(
                Elements::load::<1>(&coefficients, ALL, k, 0)[0],
                I::load::<1>(&inputs, ALL, k, 0)[0],
                row,
            );
            O::store([given], &outputs, k, 0);
            results.cast::<crate::Term<Op, I, O>>().add(k).write(term);
        }
    }
}

/// An operand for each of a step's one or two results, which are interleaved in `array`. The second result is padded to
/// the size of the first.
#[inline(always)]
pub fn members(types: &[ElementType], array: *mut u8) -> [Operand; MAX_OPERANDS] {
    // Unless this is inlined, the strides are not constants, and a loop stores its results one by one.
    unrolled(
        #[inline(always)]
        |k| match types.get(k) {
            Some(ty) => Operand::new(
                array.wrapping_add(k * types[0].size()),
                (types.len() * types[0].size() / ty.size()) as isize,
                0,
            ),
            None => Operand::ABSENT,
        },
    )
}
