//! Products of tall blocks, in exactly the order that the GPU takes.

use super::Memory;
use super::chunks::{CHUNK, Chunks};
use crate::cpu::call::with_fma;
use crate::cpu::threads;
use crate::formula::{Dots, FACTOR_AXES, Factors, Form, Pass};
use crate::{ComplexFloat, FullPrecision};
use argand_kernels::formula::{carry, merge_words};
use argand_kernels::skeleton::tapered_share;

/// A factor, at any alignment.
struct Factor {
    start: *const u8,
    strides: [isize; 2],
}

// SAFETY: it is only read.
unsafe impl Sync for Factor {}

impl Factor {
    fn both(pass: &Pass, factors: &Factors, memory: &Memory) -> [Self; 2] {
        factors.cursors.map(|k| pass.cursors[k]).map(|cursor| Self {
            start: memory.address(cursor.base),
            strides: FACTOR_AXES.map(|axis| cursor.strides[axis]),
        })
    }

    /// # Safety
    /// It has this row, and as many columns.
    #[inline(always)]
    unsafe fn read<Z>(&self, row: usize, to: &mut [Z]) {
        for (column, place) in to.iter_mut().enumerate() {
            let offset = row as isize * self.strides[0] + column as isize * self.strides[1];
            // SAFETY: the caller's conditions.
            *place = unsafe { self.start.offset(offset).cast::<Z>().read_unaligned() };
        }
    }
}

/// Runs the program on elements of the product, which start at this place of it.
unsafe fn finish<Z>(last: &mut Chunks, first: usize, elements: &mut [Z]) {
    for (k, chunk) in elements.chunks_mut(CHUNK).enumerate() {
        // SAFETY: the caller has these places to itself.
        unsafe { last.run(first + k * CHUNK, chunk.len(), &[chunk.as_mut_ptr().cast()]) };
    }
}

/// # Safety
/// The pass was made for this memory, and its factors are `Z`s.
pub unsafe fn times<Z: FullPrecision>(pass: &Pass, factors: &Factors, memory: &Memory) {
    let (&Factors { n, m, k, .. }, [x, s]) = (factors, Factor::both(pass, factors, memory));
    let (mut small, batch) = (vec![Z::ZERO; m * k], (CHUNK / k).max(1));
    // SAFETY: S is m × k.
    small.chunks_mut(k).enumerate().for_each(|(i, row)| unsafe { s.read(i, row) });
    threads::share(n, k * m.max(1), &|rows| {
        let mut last = Chunks::new(pass, &pass.last, false, CHUNK.min(batch * k), memory);
        let (mut row, mut made) = (vec![Z::ZERO; m], Vec::new());
        for top in rows.clone().step_by(batch) {
            made.clear();
            made.resize(batch.min(rows.end - top) * k, Z::ZERO);
            with_fma(
                #[inline(always)]
                || {
                    for (down, sums) in made.chunks_mut(k).enumerate() {
                        // SAFETY: X is n × m.
                        unsafe { x.read(top + down, &mut row) };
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
pub unsafe fn dots<Z: FullPrecision>(pass: &Pass, factors: &Factors, dots: &Dots, memory: &Memory) {
    let (&Factors { n, m, k, .. }, [x, y]) = (factors, Factor::both(pass, factors, memory));
    let (size, conjugates) = (m * k, factors.product.form == Form::Dot { conjugates: true });
    threads::share(dots.blocks, (n / dots.blocks).saturating_mul(size), &|blocks| {
        let mut last = Chunks::new(pass, &pass.last, false, CHUNK.min(size), memory);
        let [mut left, mut right] = [m, k].map(|len| vec![Z::ZERO; len]);
        let [mut high, mut low] = [(); 2].map(|()| vec![Z::ZERO; dots.members * size]);
        for block in blocks {
            let (share, run) =
                (tapered_share(n, dots.rows, block, dots.blocks), dots.rows * dots.period);
            high.fill(Z::ZERO);
            low.fill(Z::ZERO);
            with_fma(
                #[inline(always)]
                || {
                    for top in share.clone().step_by(run) {
                        for row in top..share.end.min(top + run) {
                            // SAFETY: X is n × m, and Y is n × k.
                            unsafe { (x.read(row, &mut left), y.read(row, &mut right)) };
                            let own = &mut low[row % dots.members * size..][..size];
                            for (&left, sums) in left.iter().zip(own.chunks_mut(k)) {
                                add_products(
                                    if conjugates { left.conj() } else { left },
                                    &right,
                                    sums,
                                );
                            }
                        }
                        high.iter_mut()
                            .zip(&mut low)
                            .for_each(|(high, low)| (*high, *low) = carry(*high, *low));
                    }
                    merge_members(dots, size, &mut high, &mut low);
                },
            );
            let warps = dots.members / dots.group();
            for warp in 0..warps {
                for (word, sums) in [&mut high, &mut low].into_iter().enumerate() {
                    let sums = &mut sums[warp * dots.group() * size..][..size];
                    if factors.is_same {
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
