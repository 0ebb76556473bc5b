//! The reductions of ready calls. They add in exactly the order of the kernels' threads and blocks.

use super::call::{typed, with_fma};
use super::planes::{self, Planes, STRIP};
use super::threads;
use crate::request::Request;
use crate::total::Total;
use crate::{Elements, Operation};
use argand_kernels::Role;
use argand_kernels::formula::{add_group, add_group_unchecked};
use argand_kernels::skeleton::{Call, Geometry, Scope, THREADS, tapered_share, unrolled};
use std::iter::StepBy;
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::OnceLock;

/// # Safety
/// As for `Engine::run`.
pub unsafe fn run<Op: Operation<I, O>, I: Elements, O: Elements>(request: &Request) {
    let extent = request.extent;
    let Geometry { blocks_across, blocks_down, width, height } =
        Op::SIGNATURE.reduction_geometry(&extent);
    // A group of blocks makes `slots` results, each with a team of `team` threads in every block.
    let (groups, blocks, slots, team) = match extent.scope {
        Scope::EachColumn => (blocks_across, blocks_down, width, height),
        _ => (1, blocks_across * blocks_down, 1, width * height),
    };
    // Merging an empty total changes nothing, so the threads that get no row are left out.
    let busy = width * height.min(extent.rows.div_ceil(run_of::<Op, I, O>(width)));
    let tile = height * const { Op::SIGNATURE.rows_per_thread(true) };
    let weight = extent.rows * extent.columns / groups;

    threads::share(groups, weight, &|groups| {
        for group in groups {
            let partials = vec![OnceLock::new(); blocks * slots];
            threads::share(blocks, weight / blocks, &|blocks| {
                for block in blocks {
                    let (x, y) = match extent.scope {
                        Scope::EachColumn => (group, block),
                        _ => (block % blocks_across, block / blocks_across),
                    };
                    let share = Share {
                        lefts: (x * width..extent.columns).step_by(blocks_across * width),
                        tile,
                        rows: tapered_share(extent.rows, tile, y, blocks_down),
                        steps: extent.scope.numbering(extent.rows, extent.columns),
                    };
                    let keep = |totals: &[Op::Total]| {
                        for (place, total) in partials[block * slots..].iter().zip(totals) {
                            place.get_or_init(|| *total);
                        }
                    };
                    // SAFETY: the caller's conditions, and no two blocks share an element.
                    with_fma(
                        #[inline(always)]
                        || unsafe {
                            let call = typed::<Op, I, O>(request);
                            if (width, height) == (1, THREADS)
                                && share.rows.len().is_multiple_of(tile)
                            {
                                return keep(&[of_whole_tiles::<Op, I, O>(&call, share)]);
                            }
                            let mut totals = thread_totals::<Op, I, O>(&call, share, width, height);
                            merge_pairwise(&mut totals[..busy], slots);
                            keep(&totals[..slots]);
                        },
                    );
                }
            });
            let totals = merge_blocks::<Op::Total>(&partials, team, slots);
            let columns = if extent.scope == Scope::EachColumn { extent.columns } else { 1 };
            for (column, total) in (group * slots..columns).zip(&totals[..slots]) {
                // SAFETY: the results have an element for this column.
                unsafe {
                    Elements::store([total.finish()], request.operands(Role::Result), 0, column)
                };
            }
        }
    });
}

/// How many adjacent rows a thread takes together.
#[inline(always)]
fn run_of<Op: Operation<I, O>, I: Elements, O: Elements>(width: usize) -> usize {
    if width == 1 { const { Op::SIGNATURE.lanes() } } else { 1 }
}

/// The elements that one block takes.
struct Share {
    /// The first column of each set of columns that the block takes side by side.
    lefts: StepBy<Range<usize>>,
    /// How many rows the block's threads take in one turn.
    tile: usize,
    rows: Range<usize>,
    /// How much an element's number grows from one row to the next, and from one column to the next.
    steps: (u64, u64),
}

impl Share {
    /// The first row of each tile.
    #[inline(always)]
    fn tops(&self) -> StepBy<Range<usize>> {
        self.rows.clone().step_by(self.tile)
    }

    #[inline(always)]
    fn number(&self, row: usize, column: usize) -> u64 {
        row as u64 * self.steps.0 + column as u64 * self.steps.1
    }
}

/// The total of each thread of one block, at the index `y * width + x`.
#[inline(always)]
unsafe fn thread_totals<Op: Operation<I, O>, I: Elements, O: Elements>(
    call: &Call<Op::Coefficients>,
    share: Share,
    width: usize,
    height: usize,
) -> [Op::Total; THREADS] {
    let run = run_of::<Op, I, O>(width);
    let mut totals = [Op::Total::empty(); THREADS];
    for left in share.lefts.clone() {
        for top in share.tops() {
            for (x, column) in (left..call.columns).take(width).enumerate() {
                // SAFETY: the column is in range.
                let coefficients = unsafe { call.coefficients(column) };
                for row in top..call.rows.min(top + share.tile) {
                    // SAFETY: the position is in range.
                    let term = unsafe { call.apply_at::<Op, I, O>(coefficients, row, column) };
                    let y = (row >> run.ilog2()) & (height - 1);
                    totals[y * width + x].add(term, share.number(row, column));
                }
            }
            totals[..width * height.min(call.rows.div_ceil(run))]
                .iter_mut()
                .for_each(Total::settle);
        }
    }
    totals
}

/// The merged total of a block that is one column wide and has only whole tiles. Its threads run as vector lanes.
#[inline(always)]
unsafe fn of_whole_tiles<Op: Operation<I, O>, I: Elements, O: Elements>(
    call: &Call<Op::Coefficients>,
    share: Share,
) -> Op::Total {
    let mut room = [const { MaybeUninit::<Op::Total>::uninit() }; THREADS];
    let totals = Planes::new(room.as_mut_ptr().cast(), THREADS);
    // SAFETY: the positions are in range, and the totals are cleared first.
    unsafe {
        planes::clear::<Op::Total>(totals, THREADS);
        for column in share.lefts.clone() {
            for top in share.tops() {
                for first in (0..THREADS).step_by(STRIP) {
                    add_strip::<Op, I, O>(call, &share, (top, column), first, totals.skip(first));
                }
            }
        }
        for level in (0..THREADS.ilog2()).rev() {
            planes::merge_neighbours::<Op::Total>(totals, 1 << level);
        }
        totals.read(0)
    }
}

/// Adds one tile's terms to the totals of a strip of threads, from thread `first` on.
#[inline(always)]
unsafe fn add_strip<Op: Operation<I, O>, I: Elements, O: Elements>(
    call: &Call<Op::Coefficients>,
    share: &Share,
    (top, column): (usize, usize),
    first: usize,
    totals: Planes,
) {
    const MOST_TERMS: usize = 8;
    let (run, count) = const {
        assert!(Op::SIGNATURE.rows_per_thread(true) <= MOST_TERMS);
        (Op::SIGNATURE.lanes(), Op::SIGNATURE.rows_per_thread(true))
    };
    let row = |y: usize, k: usize| top + (k / run * THREADS + first + y) * run + k % run;
    let mut terms = [[const { MaybeUninit::uninit() }; STRIP]; MOST_TERMS];
    // SAFETY: the caller vouches for the tile and the totals, and each term is written before it is read.
    unsafe {
        let coefficients = call.coefficients(column);
        for y in 0..STRIP {
            for (k, terms) in terms[..count].iter_mut().enumerate() {
                terms[y].write(call.apply_at::<Op, I, O>(coefficients, row(y, k), column));
            }
        }
        let group = |y: usize| {
            unrolled::<_, MOST_TERMS>(
                #[inline(always)]
                |k| (terms[k % count][y].assume_init(), share.number(row(y, k), column)),
            )
        };
        planes::set_all::<Op::Total>(
            totals,
            STRIP,
            #[inline(always)]
            |y| add_group_unchecked(totals.read(y), group(y), count as u32),
            |y| add_group(totals.read(y), group(y), count as u32),
        );
    }
}

/// Does the work of a kernel's last block, which deals the blocks' totals out to its threads and merges them.
fn merge_blocks<T: Total>(partials: &[OnceLock<T>], team: usize, slots: usize) -> [T; THREADS] {
    let mut totals = [T::empty(); THREADS];
    for (k, partial) in partials.iter().filter_map(OnceLock::get).enumerate() {
        let total = &mut totals[k % (team * slots)];
        *total = total.merge(*partial);
    }
    // Merging an empty total changes nothing, so the threads that were dealt none are left out.
    merge_pairwise(&mut totals[..partials.len().min(team * slots)], slots);
    totals
}

/// Merges each of `slots` interleaved teams in a binary tree, neighbours first. The results are the first `slots`
/// totals.
fn merge_pairwise<T: Total>(totals: &mut [T], slots: usize) {
    let mut distance = slots;
    while distance < totals.len() {
        for pair in totals.chunks_mut(2 * distance).filter(|pair| pair.len() > distance) {
            for slot in 0..slots {
                pair[slot] = pair[slot].merge(pair[distance + slot]);
            }
        }
        distance *= 2;
    }
}
