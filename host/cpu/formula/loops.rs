//! The typed loops that a formula's steps run. Only a program that names a step compiles its loop.

use crate::cpu::call::with_fma;
use crate::cpu::contiguous;
use crate::formula::{Team, joined};
use crate::total::Total;
use crate::{ElementType, Elements, Operation};
use argand_kernels::formula::{GROUP, add_group};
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
fn members(types: &[ElementType], array: *mut u8) -> [Operand; MAX_OPERANDS] {
    unrolled(|k| match types.get(k) {
        Some(ty) => Operand::new(
            array.wrapping_add(k * types[0].size()),
            (joined(types) / ty.size()) as isize,
            0,
        ),
        None => Operand::ABSENT,
    })
}

/// Some terms of each of several totals, which start at a tile.
pub struct Terms {
    pub terms: *const u8,
    /// Null if the total needs none.
    pub numbers: *const u64,
    pub len: usize,
    pub places: usize,
    /// From one term of a total to its next, and to that of the next total.
    pub steps: (usize, usize),
}

/// Running totals lie in rows of `places`, with a row for each member of the team.
#[derive(Clone, Copy)]
pub struct TotalLoops {
    pub clear: unsafe fn(totals: *mut u8, count: usize),
    pub add: unsafe fn(totals: *mut u8, &Team, &Terms),
    /// Merges `count` totals with as many others, and so `times` over, `step` totals apart.
    pub merge:
        unsafe fn(totals: *mut u8, others: *const u8, count: usize, times: usize, step: usize),
    pub finish: unsafe fn(totals: *const u8, results: *mut u8, count: usize),
}

impl TotalLoops {
    pub const fn of<T: Total>() -> Self {
        Self { clear: clear::<T>, add: add::<T>, merge: merge::<T>, finish: finish::<T> }
    }
}

unsafe fn clear<T: Total>(totals: *mut u8, count: usize) {
    // SAFETY: the caller has room for these.
    (0..count).for_each(|k| unsafe { totals.cast::<T>().add(k).write(T::empty()) });
}

unsafe fn add<T: Total>(
    totals: *mut u8,
    team: &Team,
    &Terms { terms, numbers, len, places, steps }: &Terms,
) {
    let (members, run) = (team.members, team.run());
    let offsets: [usize; GROUP] = unrolled(|k| k / run * members * run + k % run);
    // SAFETY: the caller vouches for the totals and the terms, and only terms in range are read.
    with_fma(
        #[inline(always)]
        || unsafe {
            let add = inlined(
                #[inline(always)]
                |member: usize, place: usize, first: usize, count: usize| {
                    let group = unrolled(
                        #[inline(always)]
                        |k| {
                            let at = (first + if k < count { offsets[k] } else { 0 }) * steps.0
                                + place * steps.1;
                            (
                                *terms.cast::<T::Term>().add(at),
                                if T::IS_NUMBERED { *numbers.add(at) } else { 0 },
                            )
                        },
                    );
                    let total = totals.cast::<T>().add(member * places + place);
                    *total = add_group(*total, group, count as u32);
                },
            );
            for top in (0..len).step_by(GROUP * members) {
                let firsts = (top..len).step_by(run).take(members).enumerate();
                match (top + GROUP * members <= len, places) {
                    (true, 1) => {
                        for member in 0..members {
                            add(member, 0, top + member * run, GROUP);
                        }
                    }
                    _ => {
                        for (member, first) in firsts {
                            let count =
                                offsets.iter().filter(|&&offset| first + offset < len).count();
                            for place in 0..places {
                                if count == GROUP {
                                    add(member, place, first, GROUP)
                                } else {
                                    add(member, place, first, count)
                                }
                            }
                        }
                    }
                }
            }
        },
    );
}

/// Only a closure that is an argument may have an attribute.
#[inline(always)]
fn inlined<F>(closure: F) -> F {
    closure
}

unsafe fn merge<T: Total>(
    totals: *mut u8,
    others: *const u8,
    count: usize,
    times: usize,
    step: usize,
) {
    for k in (0..times).flat_map(|time| time * step..time * step + count) {
        // SAFETY: the caller vouches for both.
        unsafe {
            *totals.cast::<T>().add(k) =
                (*totals.cast::<T>().add(k)).merge(*others.cast::<T>().add(k))
        };
    }
}

unsafe fn finish<T: Total>(totals: *const u8, results: *mut u8, count: usize) {
    let results = members(T::Results::TYPES, results);
    // SAFETY: the caller vouches for both.
    (0..count).for_each(|k| unsafe {
        Elements::store([(*totals.cast::<T>().add(k)).finish()], &results, k, 0)
    });
}
