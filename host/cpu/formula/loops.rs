//! The typed loops that a formula's steps run. Only a program that names a step compiles its loop.

use crate::cpu::call::with_fma;
use crate::cpu::contiguous;
use crate::formula::joined;
use crate::{ElementType, Elements, Operation};
use argand_kernels::skeleton::{ALL, Call, MAX_OPERANDS, Operand, unrolled};

/// From an array for each argument to an array of so many results.
pub type ChunkLoop = unsafe fn(arguments: &[*const u8], results: *mut u8, len: usize);

/// # Safety
/// The arrays have `len` elements of the operation's types, as `Step::Apply` orders them.
pub unsafe fn chunk_loop<Op: Operation<I, O>, I: Elements, O: Elements>(
    arguments: &[*const u8],
    results: *mut u8,
    len: usize,
) {
    let (first_input, after_inputs) = const {
        let first = Op::SIGNATURE.coefficients.kinds.len();
        (first, first + I::KINDS.len())
    };
    let arrays = |first: usize| -> [Operand; MAX_OPERANDS] {
        unrolled(|k| {
            arguments.get(first + k).map_or(Operand::ABSENT, |&array| Operand::contiguous(array))
        })
    };
    let (coefficients, inputs) = (arrays(0), arrays(first_input));
    let is_plain = const {
        let signature = Op::SIGNATURE;
        signature.coefficients.kinds.is_empty()
            && O::KINDS.len() == 1
            && !signature.is_costly()
            && !signature.indexed
    };
    // SAFETY: the caller's conditions.
    with_fma(
        #[inline(always)]
        || unsafe {
            let outputs = members(O::TYPES, results);
            if is_plain {
                let values = Default::default();
                let call = Call {
                    rows: len,
                    columns: 1,
                    values,
                    coefficients: &[],
                    inputs: &inputs,
                    outputs: &outputs,
                    results: &[],
                };
                return contiguous::run::<Op, I, O>(&call, 0..len);
            }
            let (coefficients, inputs) = (coefficients.map(in_view), inputs.map(in_view));
            for k in 0..len {
                let row = if const { Op::SIGNATURE.indexed } {
                    *arguments[after_inputs].cast::<u64>().add(k)
                } else {
                    0
                };
                let (given, term) = Op::apply(
                    Elements::load::<1>(&coefficients, ALL, k, 0)[0],
                    I::load::<1>(&inputs, ALL, k, 0)[0],
                    row,
                );
                O::store([given], &outputs, k, 0);
                results.cast::<crate::Term<Op, I, O>>().add(k).write(term);
            }
        },
    );
}

/// With a stride that the compiler can see.
#[inline(always)]
fn in_view(array: Operand) -> Operand {
    Operand::contiguous(array.address)
}

/// Where each of some [`joined`] results goes, in an array of them.
#[inline(always)]
pub fn members(types: &[ElementType], array: *mut u8) -> [Operand; MAX_OPERANDS] {
    unrolled(|k| match types.get(k) {
        Some(ty) => Operand::new(
            array.wrapping_add(k * types[0].size()),
            (joined(types) / ty.size()) as isize,
            0,
        ),
        None => Operand::ABSENT,
    })
}
