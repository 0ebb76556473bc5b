//! The contiguous loop of a long function. It runs the hurried form on all elements, vectorised, and then computes each
//! element that gave a NaN again with the full function.

use super::call::with_widest_lanes;
use crate::{ElementKind, Elements, Operation, Real};
use argand_complex::lanes::{self, Named};
use argand_kernels::skeleton::{ALL, Operand, unrolled};
use std::marker::PhantomData;
use std::mem::MaybeUninit;

/// How many elements are computed before the results are checked for NaNs.
pub const STRIP: usize = 256;

/// The type of [`run`].
pub type Loop = unsafe fn(inputs: [*const u8; 2], output: *mut u8, len: usize);

struct Function<Op, I, O>(PhantomData<(Op, I, O)>);

impl<Op: Operation<I, O>, I: Elements, O: Elements> Named for Function<Op, I, O> {
    const NAME: &str = Op::SIGNATURE.name;
    const IS_COMPLEX: bool = matches!(Op::SIGNATURE.types, [only] if only.is_complex());
}

/// Whether a ready call of this operation can use [`run`].
pub const fn takes<Op: Operation<I, O>, I: Elements, O: Elements>() -> bool {
    Op::SIGNATURE.coefficients.kinds.is_empty() && takes_step::<Op, I, O>()
}

/// Whether a formula's step can use [`run`]. There a coefficient, such as a real power, is an array like an input.
pub const fn takes_step<Op: Operation<I, O>, I: Elements, O: Elements>() -> bool {
    use ElementKind::*;
    let signature = &Op::SIGNATURE;
    signature.is_ready
        && matches!(signature.types, [Complex32 | Complex64 | F32 | F64])
        && lanes::has::<Function<Op, I, O>>()
}

/// # Safety
/// [`takes_step`] holds, and the arrays have `len` elements: the operation's inputs, and then its coefficient if it has one.
/// The output is either the same array as an input, or does not overlap it.
#[inline(never)]
pub unsafe fn run<Op: Operation<I, O>, I: Elements, O: Elements>(
    inputs: [*const u8; 2],
    output: *mut u8,
    len: usize,
) {
    // SAFETY: the caller's conditions.
    with_widest_lanes(
        #[inline(always)]
        || unsafe {
            if const { matches!(Op::SIGNATURE.types, [ElementKind::Complex32 | ElementKind::F32]) }
            {
                in_strips::<Op, I, O, f32>(inputs, output, len)
            } else {
                in_strips::<Op, I, O, f64>(inputs, output, len)
            }
        },
    )
}

#[inline(always)]
unsafe fn in_strips<Op: Operation<I, O>, I: Elements, O: Elements, T: Real>(
    inputs: [*const u8; 2],
    output: *mut u8,
    len: usize,
) {
    // The number of real parts in an input element, which is the same for all inputs, and in an output element.
    let (each, given) = const {
        (
            Op::SIGNATURE.inputs.widest / size_of::<T>(),
            Op::SIGNATURE.outputs.widest / size_of::<T>(),
        )
    };
    let operands = [Operand::contiguous(inputs[0]), Operand::contiguous(inputs[1])];
    let is_nan = |part: &T| part.partial_cmp(part).is_none();
    // `Complex64` has the size and the alignment that any result needs.
    let mut strip = [const { MaybeUninit::<crate::Complex64>::uninit() }; STRIP];
    // The slow path needs the inputs again, so in place the results go to the strip first.
    let is_in_place = inputs.contains(&output.cast_const());
    for first in (0..len).step_by(STRIP) {
        let (count, place) =
            (STRIP.min(len - first), output.cast::<T>().wrapping_add(first * given));
        let results = if is_in_place { strip.as_mut_ptr().cast() } else { place };
        // SAFETY: the caller vouches for the arrays, and the strip has room for these results.
        unsafe {
            let mut has_odd = false;
            for k in 0..count {
                let part = |at: usize| match at / each
                    < I::KINDS.len() + Op::Coefficients::KINDS.len()
                {
                    true => *inputs[at / each % 2].cast::<T>().add((first + k) * each + at % each),
                    false => T::default(),
                };
                let [re, im] = lanes::evaluate::<Function<Op, I, O>, T>(unrolled(part));
                *results.add(k * given + given - 1) = im;
                *results.add(k * given) = re;
                has_odd |= is_nan(&re) | is_nan(&im);
            }
            for k in (0..count).take_while(|_| has_odd) {
                if (0..given).any(|part| is_nan(&*results.add(k * given + part))) {
                    let arguments = I::load::<1>(&operands, ALL, first + k, 0)[0];
                    let coefficients = Elements::load::<1>(&operands[1..], ALL, first + k, 0)[0];
                    let (value, _) = Op::apply(coefficients, arguments, 0);
                    O::store([value], &[Operand::contiguous(results)], k, 0);
                }
            }
            if is_in_place {
                place.copy_from_nonoverlapping(results, count * given);
            }
        }
    }
}
