//! The loops of a user's operation as a step of a formula.

use super::call::with_fma;
use super::steps::arrays;
use crate::{ElementType, Elements, FullPrecision, Operation};
use argand_kernels::skeleton::{ALL, MAX_OPERANDS, Operand, unrolled};

/// Computes `len` values from an array for each coefficient and input. Where a mask is 0, the value is zero.
pub type CustomLoop =
    unsafe fn(arguments: &[*const u8], masks: Option<*const u8>, values: *mut u8, len: usize);

/// The byte offset of an output in the value that holds all of an element's outputs. For `outputs.len()` it is that
/// value's size. Each output starts on a 32-bit boundary, so that on a GPU it starts a register.
#[inline(always)]
pub const fn offset_of(outputs: &[ElementType], output: usize) -> usize {
    let (mut alignment, mut offset, mut k) = (4, 0, 0);
    while k < outputs.len() {
        alignment =
            if outputs[k].kind.size() > alignment { outputs[k].kind.size() } else { alignment };
        k += 1;
    }
    while k > 0 {
        k -= 1;
        offset += if k < output { outputs[k].size().next_multiple_of(alignment) } else { 0 };
    }
    offset
}

/// # Safety
/// The arrays have `len` elements, of the operation's types.
pub unsafe fn outputs<Op: Operation<I, O>, I: Elements, O: Elements>(
    arguments: &[*const u8],
    masks: Option<*const u8>,
    values: *mut u8,
    len: usize,
) {
    let bytes = const { offset_of(O::TYPES, O::TYPES.len()) };
    // SAFETY: the caller's conditions, and each output's offset suits its alignment.
    unsafe {
        each::<Op, I, O>(
            (arguments, masks),
            (values, bytes),
            len,
            #[inline(always)]
            |coefficients, inputs, value| {
                let places: [_; MAX_OPERANDS] =
                    unrolled(|k| Operand::contiguous(value.add(offset_of(O::TYPES, k))));
                O::store([Op::apply(coefficients, inputs, 0).0], &places, 0, 0)
            },
        )
    }
}

/// # Safety
/// As for [`outputs`].
pub unsafe fn partials<Op: Operation<I, O>, I: Elements, O: Elements, Z: FullPrecision>(
    arguments: &[*const u8],
    masks: Option<*const u8>,
    values: *mut u8,
    len: usize,
) {
    // SAFETY: the caller's conditions.
    unsafe {
        each::<Op, I, O>(
            (arguments, masks),
            (values, Op::SIGNATURE.partials * size_of::<Z>()),
            len,
            #[inline(always)]
            |coefficients, inputs, value| {
                Op::write_partials(coefficients, inputs, value.cast::<Z>())
            },
        )
    }
}

#[inline(always)]
unsafe fn each<Op: Operation<I, O>, I: Elements, O: Elements>(
    (arguments, masks): (&[*const u8], Option<*const u8>),
    (values, bytes): (*mut u8, usize),
    len: usize,
    write: impl Fn(Op::Coefficients, I, *mut u8),
) {
    let first_input = Op::Coefficients::KINDS.len();
    let (coefficients, inputs) =
        (arrays(arguments, 0, first_input), arrays(arguments, first_input, I::KINDS.len()));
    with_fma(
        #[inline(always)]
        // SAFETY: the caller's conditions.
        || unsafe {
            values.write_bytes(0, len * bytes);
            for k in (0..len).filter(|&k| masks.is_none_or(|masks| *masks.add(k) != 0)) {
                let own = Elements::load::<1>(&coefficients, ALL, k, 0)[0];
                write(own, I::load::<1>(&inputs, ALL, k, 0)[0], values.add(k * bytes));
            }
        },
    )
}
