//! Products of tall blocks, in exactly the order that the GPU takes.

use super::tiling::Dots;
use super::{Multiplying, Recipe};
use crate::formula::interpreter::{CHUNK, Chunks, Context};
use crate::formula::program::Program;
use crate::loops::call::with_fma;
use crate::loops::threads;
use crate::{ComplexFloat, FullPrecision};
use argand_kernels::formula::{carry, merge_words};
use argand_kernels::skeleton::tapered_share;
use std::ops::Range;

/// A factor's program, and some rows that it has made.
struct Factor<'a, Z> {
    chunks: Chunks<'a>,
    columns: usize,
    rows: Vec<Z>,
}

impl<'a, Z: ComplexFloat> Factor<'a, Z> {
    fn new(program: &'a Program, context: &'a Context) -> Self {
        let chunks = Chunks::new(program, 0, CHUNK.min(program.len()), context.bindings);
        Self { chunks, columns: program.dim[0], rows: Vec::new() }
    }

    /// Computes these rows of the factor, in row-major order.
    ///
    /// # Safety
    /// The factor has these rows, and its elements are `Z`s.
    unsafe fn make(&mut self, rows: Range<usize>) -> &[Z] {
        self.rows.clear();
        let end = rows.end * self.columns;
        for first in (rows.start * self.columns..end).step_by(CHUNK) {
            let len = CHUNK.min(end - first);
            // SAFETY: the caller's conditions, and a yield is aligned for its type.
            unsafe {
                self.chunks.run(first, len, &[]);
                self.rows.extend_from_slice(std::slice::from_raw_parts(
                    self.chunks.yielded(0).cast(),
                    len,
                ));
            }
        }
        &self.rows
    }
}

/// Runs the program after the core on consecutive elements of the product, starting at index `first`.
unsafe fn finish<Z>(last: &mut Chunks, first: usize, elements: &mut [Z]) {
    for (k, chunk) in elements.chunks_mut(CHUNK).enumerate() {
        // SAFETY: the caller has these places to itself.
        unsafe { last.run(first + k * CHUNK, chunk.len(), &[chunk.as_mut_ptr().cast()]) };
    }
}

/// # Safety
/// The plan was made for the context's arrays, and the factors are `Z`s.
pub unsafe fn times<Z: FullPrecision>(
    Multiplying { recipe, factors, after }: &Multiplying,
    context: &Context,
) {
    let (&Recipe { n, m, k, .. }, mut s) = (recipe, Factor::<Z>::new(&factors[1], context));
    // SAFETY: S is m × k.
    let (small, batch) = (unsafe { s.make(0..m) }, (CHUNK / k).max(1));
    threads::share(n, k * m.max(1), &|rows| {
        let mut last = Chunks::new(after, 0, CHUNK.min(batch * k), context.bindings);
        let (mut x, mut made) = (Factor::<Z>::new(&factors[0], context), Vec::new());
        for top in rows.clone().step_by(batch).take_while(|_| !context.is_stopped()) {
            let end = rows.end.min(top + batch);
            made.clear();
            made.resize((end - top) * k, Z::ZERO);
            // SAFETY: X is n × m.
            let tall = unsafe { x.make(top..end) };
            with_fma(
                #[inline(always)]
                || {
                    for (row, sums) in tall.chunks(m.max(1)).zip(made.chunks_mut(k)) {
                        row.iter()
                            .zip(small.chunks(k))
                            .for_each(|(&left, right)| add_products(left, right, sums));
                    }
                },
            );
            // SAFETY: no two ranges share a row.
            unsafe { finish(&mut last, top * k, &mut made) };
        }
    });
}

#[inline(always)]
fn add_products<Z: ComplexFloat>(left: Z, right: &[Z], sums: &mut [Z]) {
    sums.iter_mut().zip(right).for_each(|(sum, &right)| *sum = left.mul_add(right, *sum));
}

/// # Safety
/// As for [`times`].
pub unsafe fn dots<Z: FullPrecision>(
    Multiplying { recipe, factors, after }: &Multiplying,
    dots: &Dots,
    context: &Context,
) {
    let &Recipe { n, m, k, product, is_same } = recipe;
    let (size, conjugates) = (m * k, product.conjugates());
    threads::share(dots.blocks, (n / dots.blocks).saturating_mul(size), &|blocks| {
        let mut last = Chunks::new(after, 0, CHUNK.min(size), context.bindings);
        let [mut x, mut y] = [0, 1].map(|k| Factor::<Z>::new(&factors[k], context));
        let [mut high, mut low] = [(); 2].map(|()| vec![Z::ZERO; dots.members * size]);
        for block in blocks {
            let (share, run) =
                (tapered_share(n, dots.rows, block, dots.blocks), dots.rows * dots.period);
            high.fill(Z::ZERO);
            low.fill(Z::ZERO);
            for top in share.clone().step_by(run) {
                if context.is_stopped() {
                    return;
                }
                let rows = top..share.end.min(top + run);
                // SAFETY: X is n × m, and Y is n × k.
                let left = unsafe { x.make(rows.clone()) };
                // SAFETY: Y is n × k.
                let right = if is_same { left } else { unsafe { y.make(rows.clone()) } };
                with_fma(
                    #[inline(always)]
                    || {
                        for (row, (left, right)) in rows.zip(left.chunks(m).zip(right.chunks(k))) {
                            let own = &mut low[row % dots.members * size..][..size];
                            for (&left, sums) in left.iter().zip(own.chunks_mut(k)) {
                                add_products(
                                    if conjugates { left.conj() } else { left },
                                    right,
                                    sums,
                                );
                            }
                        }
                        high.iter_mut()
                            .zip(&mut low)
                            .for_each(|(high, low)| (*high, *low) = carry(*high, *low));
                    },
                );
            }
            merge_members(dots, size, &mut high, &mut low);
            let warps = dots.members / dots.group();
            for warp in 0..warps {
                for (word, sums) in [&mut high, &mut low].into_iter().enumerate() {
                    let sums = &mut sums[warp * dots.group() * size..][..size];
                    if is_same {
                        mirror(sums, m, conjugates);
                    }
                    // SAFETY: each block has partial sums of its own.
                    unsafe { finish(&mut last, (2 * (block * warps + warp) + word) * size, sums) };
                }
            }
        }
    });
}

#[inline(always)]
fn merge_members<Z: FullPrecision>(dots: &Dots, size: usize, high: &mut [Z], low: &mut [Z]) {
    for distance in (0..dots.group().ilog2()).map(|level| size << level) {
        for own in (0..high.len()).step_by(2 * distance).flat_map(|first| first..first + size) {
            (high[own], low[own]) =
                merge_words((high[own], low[own]), (high[own + distance], low[own + distance]));
        }
    }
}

fn mirror<Z: ComplexFloat>(square: &mut [Z], side: usize, conjugates: bool) {
    for (i, j) in (0..side).flat_map(|i| (i..side).map(move |j| (i, j))) {
        let upper = square[i * side + j];
        square[j * side + i] = match (conjugates, i == j) {
            (false, _) => upper,
            (true, false) => upper.conj(),
            (true, true) => Z::new(upper.re(), Default::default()),
        };
    }
}
