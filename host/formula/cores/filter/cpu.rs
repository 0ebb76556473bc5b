//! A filter on the CPU. Vector lanes take neighbouring results, along a line or across the lines.

use super::{Filtering, RUN};
use crate::formula::cores::tiled::{Buffer, Mover, line_sides, place_of, runs_across, tile_counts};
use crate::formula::interpreter::Context;
use crate::formula::types::{Dim, elements};
use crate::ghost::Number;
use crate::loops::call::with_fma;
use crate::loops::threads;
use crate::precise::Fp;
use argand_kernels::formula::mul_add;

/// About the number of results in a tile. The next constant limits a tile's rows of results or of taps.
const TILE_ELEMENTS: usize = 2048;
const MOST_ROWS: usize = 16;

/// Enough sums at once to hide the latency of an FMA.
const LANES: usize = 16;

/// One run of taps, for some results that lie side by side.
pub struct Strip {
    totals: *mut u8,
    len: usize,
    x: Factors,
    taps: Factors,
    count: usize,
    /// Whether the products go straight to the totals.
    is_short: bool,
}

#[derive(Clone, Copy)]
struct Factors {
    first: *const u8,
    /// The bytes from the factor for one tap to the factor for the next.
    step: usize,
    /// Whether each result has its own factor, adjacent in memory. Otherwise all the results share one.
    are_many: bool,
}

pub type Run = unsafe fn(&Strip);

/// # Safety
/// The plan was made for the context's arrays.
pub(super) unsafe fn run(filtering: &Filtering, context: &Context) {
    let (Filtering { kind, programs, shorter_from, .. }, [len, rows]) =
        (filtering, filtering.taps());
    let dim = &programs[2].dim;
    let is_across = dim[2] >= LANES && (dim[0] < LANES || runs_across(&programs[2], 2));
    let (lane_axis, lines) = if is_across { (2, dim[2].min(64)) } else { (0, 1) };
    let down = dim[1].min(if is_across { 1 } else { MOST_ROWS });
    let along = dim[0].min(2 * TILE_ELEMENTS / down.max(2) / lines.min(32));
    let [first, second] =
        line_sides(&dim[2..], lines.max(TILE_ELEMENTS / (down * (along + len.min(RUN)))));
    let (sides, rows_at_once) = (Dim::from_iter([along, down, first, second]), rows.min(MOST_ROWS));
    let ([x_sides, taps_sides], counts) =
        (filtering.input_sides(&sides, rows_at_once), tile_counts(dim, &sides));

    let all_sides = [&x_sides, &taps_sides, &sides];
    let (movers, kinds) = (
        [0, 1, 2].map(|k| Mover::new(&programs[k], all_sides[k])),
        [kind.takes[0], kind.takes[1], kind.gives()],
    );
    let weight = elements(&sides).saturating_mul((len * rows).div_ceil(16));
    threads::share(elements(&counts), weight, &|tiles| {
        let mut runners = movers.each_ref().map(|mover| mover.runner(context));
        let buffers @ [x, taps, totals] =
            &[0, 1, 2].map(|k| Buffer::new(all_sides[k], kinds[k].size(), lane_axis));
        for tile in tiles {
            let mut corner = place_of(tile, &counts, 0..counts.len());
            corner.iter_mut().zip(&sides).for_each(|(tile, side)| *tile *= side);
            let own = Dim::from_iter((0..4).map(|axis| sides[axis].min(dim[axis] - corner[axis])));
            let strips = Vec::from_iter(
                (0..elements(&own) / own[lane_axis])
                    .map(|k| place_of(k, &own, (0..4).filter(|&axis| axis != lane_axis))),
            );
            // SAFETY: the buffer has a tile.
            unsafe { totals.at(&[]).write_bytes(0, elements(&sides) * totals.element_bytes) };
            let stages = (0..len)
                .step_by(RUN)
                .flat_map(|tap| (0..rows).step_by(rows_at_once).map(move |row| [tap, row]));
            for [first_tap, first_row] in stages {
                if context.is_stopped() {
                    return;
                }
                let count_of = |row: usize| {
                    RUN.min(
                        len - first_tap
                            - usize::from(shorter_from.is_some_and(|first| row >= first)),
                    )
                };
                let (end, mut row) = (rows.min(first_row + rows_at_once), first_row);
                // Consecutive rows with the same number of taps are loaded together, as one box.
                while row < end {
                    let (next, count) = (
                        shorter_from
                            .filter(|&first| first > row)
                            .map_or(end, |first| first.min(end)),
                        count_of(row),
                    );
                    let of_x = Dim::from_iter(
                        [&[corner[0] + first_tap, corner[1] + row], &corner[2..]].concat(),
                    );
                    let lines =
                        (2..corner.len()).map(|axis| corner[axis].min(programs[1].dim[axis] - 1));
                    let of_taps = Dim::from_iter([first_tap, row].into_iter().chain(lines));
                    let boxes = [
                        [own[0] + count - 1, own[1] + next - row - 1, own[2], own[3]],
                        [count, next - row, taps_sides[2], taps_sides[3]],
                    ];
                    for (k, corner) in [of_x, of_taps].iter().enumerate() {
                        // SAFETY: the caller's conditions, and the boxes are within the buffers.
                        unsafe {
                            runners[k].run(corner, &boxes[k], &buffers[k], &[0, row - first_row])
                        };
                    }
                    row = next;
                }
                for (place, row) in
                    strips.iter().flat_map(|place| (first_row..end).map(move |row| (place, row)))
                {
                    let factors = |buffer: &Buffer, [along, down]: [usize; 2], are_many| Factors {
                        first: buffer.at(&[along, down + row - first_row, place[2], place[3]]),
                        step: buffer.pitches[0],
                        are_many,
                    };
                    let strip = Strip {
                        totals: totals.at(place),
                        len: own[lane_axis],
                        x: factors(x, [place[0], place[1]], true),
                        taps: factors(taps, [0, 0], is_across && taps_sides[2] > 1),
                        count: count_of(row),
                        is_short: filtering.is_short(),
                    };
                    // SAFETY: the buffers have just been filled with what it reads.
                    unsafe { (kind.run_on_cpu)(&strip) };
                }
            }
            // SAFETY: the caller's conditions, and no two tiles share a result.
            unsafe { runners[2].run(&corner, &sides, totals, &[]) };
        }
    });
}

/// A [`Run`], for the types of [`FilterKind::of`](super::FilterKind::of).
///
/// # Safety
/// The strip's arrays are valid.
pub unsafe fn add_run<A: Number, Y: Number<Real = A::Real>, const IS_TURNED: bool>(strip: &Strip) {
    let whole = strip.len / LANES * LANES;
    // SAFETY: the caller's conditions.
    with_fma(
        #[inline(always)]
        || unsafe {
            for first in (0..whole).step_by(LANES) {
                match strip.taps.are_many {
                    true => add_lanes::<A, Y, IS_TURNED, LANES>(strip, first, true),
                    false => add_lanes::<A, Y, IS_TURNED, LANES>(strip, first, false),
                }
            }
            for first in whole..strip.len {
                add_lanes::<A, Y, IS_TURNED, 1>(strip, first, strip.taps.are_many);
            }
        },
    )
}

#[inline(always)]
unsafe fn add_lanes<A: Number, Y: Number<Real = A::Real>, const IS_TURNED: bool, const N: usize>(
    strip: &Strip,
    first: usize,
    has_many_taps: bool,
) {
    let (taps, mut sums) = (Factors { are_many: has_many_taps, ..strip.taps }, [Y::default(); N]);
    let x = Factors { are_many: true, ..strip.x };
    let [one, other] = if IS_TURNED { [taps, x] } else { [x, taps] };
    // SAFETY: the caller's conditions.
    unsafe {
        if strip.is_short {
            sums = strip.totals.cast::<Y>().add(first).cast::<[Y; N]>().read();
        }
        for j in 0..strip.count {
            for (lane, sum) in sums.iter_mut().enumerate() {
                *sum =
                    mul_add(one.get::<A>(j, first + lane), other.get::<Y>(j, first + lane), *sum);
            }
        }
        for (lane, sum) in sums.into_iter().enumerate() {
            let total = &mut *strip.totals.cast::<Y>().add(first + lane);
            let ((a, b), (c, d)) = (total.into_parts(), sum.into_parts());
            *total = if strip.is_short {
                sum
            } else {
                Y::from_parts((Fp(a) + Fp(c)).0, (Fp(b) + Fp(d)).0)
            };
        }
    }
}

impl Factors {
    #[inline(always)]
    unsafe fn get<T: Copy>(self, tap: usize, lane: usize) -> T {
        // SAFETY: the caller vouches for that one.
        unsafe {
            *self.first.add(tap * self.step).cast::<T>().add(if self.are_many { lane } else { 0 })
        }
    }
}
