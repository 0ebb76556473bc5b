//! Reductions, in exactly the order that the kernels' threads and blocks add in.

use super::call::{typed, with_fma};
use super::threads;
use crate::request::Request;
use crate::total::Total;
use crate::{Elements, Operation};
use argand_kernels::Role;
use argand_kernels::skeleton::{Call, Geometry, Scope, THREADS, tapered_share};
use std::sync::OnceLock;

/// # Safety
/// As for `Engine::run`.
pub unsafe fn run<Op: Operation<I, O>, I: Elements, O: Elements>(request: &Request) {
    let extent = request.extent;
    let geometry @ Geometry { blocks_across, blocks_down, width, height } =
        Op::SIGNATURE.geometry(&extent);
    // A group of blocks makes `slots` results, each with a team of `team` threads in every block.
    let (groups, blocks, slots, team) = match extent.scope {
        Scope::EachColumn => (blocks_across, blocks_down, width, height),
        _ => (1, blocks_across * blocks_down, 1, width * height),
    };
    // Merging an empty total changes nothing, so the threads that get no row are left out.
    let busy = width * height.min(extent.rows.div_ceil(run_of::<Op, I, O>(width)));
    let weight = extent.rows * extent.columns / groups;

    threads::share(groups, weight, &|groups| {
        for group in groups {
            let partials = vec![OnceLock::new(); blocks * slots];
            threads::share(blocks, weight / blocks, &|blocks| {
                for block in blocks {
                    let place = match extent.scope {
                        Scope::EachColumn => (group, block),
                        _ => (block % blocks_across, block / blocks_across),
                    };
                    // SAFETY: the caller's conditions, and no two blocks share an element.
                    let mut totals = with_fma(
                        #[inline(always)]
                        || unsafe {
                            let call = typed::<Op, I, O>(request);
                            thread_totals::<Op, I, O>(&call, extent.scope, geometry, place)
                        },
                    );
                    merge_pairwise(&mut totals[..busy], slots);
                    for slot in 0..slots {
                        partials[block * slots + slot].get_or_init(|| totals[slot]);
                    }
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

/// The neighbouring rows that a thread takes together.
#[inline(always)]
fn run_of<Op: Operation<I, O>, I: Elements, O: Elements>(width: usize) -> usize {
    if width == 1 { const { Op::SIGNATURE.lanes() } } else { 1 }
}

/// The total of each thread of one block, x fastest.
#[inline(always)]
unsafe fn thread_totals<Op: Operation<I, O>, I: Elements, O: Elements>(
    call: &Call<Op::Coefficients>,
    scope: Scope,
    Geometry { blocks_across, blocks_down, width, height }: Geometry,
    (block_x, block_y): (usize, usize),
) -> [Op::Total; THREADS] {
    let run = run_of::<Op, I, O>(width);
    let tile = height * const { Op::SIGNATURE.rows_per_thread(true) };
    let (per_row, per_column) = scope.numbering(call.rows, call.columns);
    let number = |row: usize, column: usize| row as u64 * per_row + column as u64 * per_column;
    let mut totals = [Op::Total::empty(); THREADS];
    for left in (block_x * width..call.columns).step_by(blocks_across * width) {
        for top in tapered_share(call.rows, tile, block_y, blocks_down).step_by(tile) {
            if const { O::KINDS.is_empty() && <Op::Total as Total>::HAS_SHORTCUT }
                && width == 1
                && top + tile <= call.rows
            {
                // SAFETY: the tile is in range.
                unsafe { add_tile::<Op, I, O>(call, (top, left), number, &mut totals[..height]) };
                continue;
            }
            for (x, column) in (left..call.columns).take(width).enumerate() {
                // SAFETY: the column is in range.
                let coefficients = unsafe { call.coefficients(column) };
                for row in top..call.rows.min(top + tile) {
                    // SAFETY: the position is in range.
                    let term = unsafe { call.apply_at::<Op, I, O>(coefficients, row, column) };
                    let y = (row >> run.ilog2()) & (height - 1);
                    totals[y * width + x].add(term, number(row, column));
                }
            }
            totals[..width * height.min(call.rows.div_ceil(run))]
                .iter_mut()
                .for_each(Total::settle);
        }
    }
    totals
}

/// Adds a whole tile of one column, first without the checks for overflow.
///
/// # Safety
/// The tile is in range, and the operation writes nothing.
#[inline(always)]
unsafe fn add_tile<Op: Operation<I, O>, I: Elements, O: Elements>(
    call: &Call<Op::Coefficients>,
    (top, column): (usize, usize),
    number: impl Fn(usize, usize) -> u64,
    totals: &mut [Op::Total],
) {
    let (run, count) = const { (Op::SIGNATURE.lanes(), Op::SIGNATURE.rows_per_thread(true)) };
    // SAFETY: the caller's conditions.
    let (coefficients, pass) = (unsafe { call.coefficients(column) }, run * totals.len());
    for (y, total) in totals.iter_mut().enumerate() {
        let row = |k: usize| top + k / run * pass + y * run + k % run;
        let mut quick = *total;
        // SAFETY: the caller's conditions.
        unsafe {
            for k in 0..count {
                quick.add_unchecked(
                    call.apply_at::<Op, I, O>(coefficients, row(k), column),
                    number(row(k), column),
                );
            }
            quick.settle_unchecked();
            if quick.is_doubtful() {
                quick = *total;
                for k in 0..count {
                    quick.add(
                        call.apply_at::<Op, I, O>(coefficients, row(k), column),
                        number(row(k), column),
                    );
                }
                quick.settle();
            }
        }
        *total = quick;
    }
}

/// What the last block does: it deals the blocks' totals to its threads, and merges those.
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

/// Merges `slots` interleaved teams, neighbours first, into the first `slots` places.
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
