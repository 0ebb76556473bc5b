//! The kernels of operations that have a total. A single launch does the whole reduction.
//!
//! The order of additions, which `Cpu` repeats:
//! 1. Each block takes its [`tapered_share`] of the tiles. In a tile, each thread adds `PACKS`
//!    runs of `LANES` rows, whatever the strides and alignment, and then calls `Total::settle`. In a
//!    block that is several columns wide the runs are single rows, so that a warp reads whole lines.
//! 2. A block merges its threads' totals pairwise, neighbours first, and writes the result to scratch.
//! 3. The last block to finish gives those results to its threads round-robin, and merges as in step 2.
//!
//! Each step first runs with no overflow checks, and runs again with them if its total may have overflowed (is
//! *doubtful*). An operation with outputs may have overwritten its inputs, so it cannot run again, and checks from the
//! start.

mod share;
mod team;

use super::geometry::{MAX_REDUCTION_BLOCKS, Scope};
use super::{Call, packs_are_aligned};
use crate::toolkit::block;
use crate::total::Total;
use crate::tuning::THREADS;
use crate::{Elements, Operation, arch};
use share::{Runs, add_column, add_column_again, is_unchecked};
use team::{Member, Team};

/// The kernel for contiguous operands, in a one-dimensional grid.
#[inline(always)]
pub unsafe fn reduce_contiguous<Op, I, O, const LANES: usize, const PACKS: usize>(
    call: &Call<Op::Coefficients>,
    scratch: *mut u8,
) where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    let thread = Member::new(arch::thread_index()[0], arch::block_size()[0]);
    let block = Member::new(arch::block_index()[0], arch::grid_size()[0]);
    let aligned = packs_are_aligned::<I>(call.inputs, (0, 0), LANES)
        & packs_are_aligned::<O>(call.outputs, (0, 0), LANES);
    let mut total = Op::Total::empty();
    // SAFETY: the call is valid, and every thread of the block gets here.
    unsafe {
        add_column::<Op, I, O, LANES, PACKS>(
            &mut total,
            call,
            0,
            (1, 0),
            Runs::Adjacent { are_packs: aligned },
            thread,
            block,
        );
        if is_unchecked::<Op, I, O>() && total.is_doubtful() {
            total = Op::Total::empty();
            let runs = Runs::Adjacent { are_packs: false };
            add_column_again::<Op, I, O, LANES, PACKS>(
                &mut total,
                call,
                0,
                (1, 0),
                runs,
                thread,
                block,
            );
        }
        let team = Team { thread, block, slot: Member::new(0, 1), group: 0 };
        let total = team.finish(
            total,
            scratch,
            #[inline(always)]
            |total| block::merge(total),
        );
        if let Some(total) = total {
            Elements::store([total.finish()], call.results, 0, 0);
        }
    }
}

/// The kernel for any strides. Threads and blocks spread over columns in x, and over rows in y. For
/// [`Scope::EachColumn`] the grid must be wide enough to give each column a thread.
#[inline(always)]
pub unsafe fn reduce_strided<Op, I, O, const LANES: usize, const PACKS: usize>(
    call: &Call<Op::Coefficients>,
    scratch: *mut u8,
    scope: u32,
) where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    let ([thread_x, thread_y, _], [width, height, _]) = (arch::thread_index(), arch::block_size());
    let ([block_x, block_y, _], [grid_x, grid_y, _]) = (arch::block_index(), arch::grid_size());
    let (thread, block) = (Member::new(thread_y, height), Member::new(block_y, grid_y));
    let scope = match scope {
        0 => Scope::EachColumn,
        1 => Scope::AllByColumns,
        _ => Scope::AllByRows,
    };
    // Scratch memory limits how many blocks can share one result.
    let widest = if scope == Scope::EachColumn { u32::MAX } else { MAX_REDUCTION_BLOCKS as u32 };
    if block_x >= widest {
        return;
    }
    let grid_x = grid_x.min(widest);
    let numbering = scope.numbering(call.rows, call.columns);

    let first_column = block_x as usize * width as usize + thread_x as usize;
    let mut total = Op::Total::empty();
    let mut column = first_column;
    while column < call.columns {
        let are_packs = packs_are_aligned::<I>(call.inputs, (0, column), LANES)
            & packs_are_aligned::<O>(call.outputs, (0, column), LANES);
        let runs = if width == 1 { Runs::Adjacent { are_packs } } else { Runs::Single };
        // SAFETY: the call is valid, and the column is in range.
        unsafe {
            add_column::<Op, I, O, LANES, PACKS>(
                &mut total, call, column, numbering, runs, thread, block,
            );
        }
        column = arch::opaque(column + grid_x as usize * width as usize);
    }

    if is_unchecked::<Op, I, O>() && total.is_doubtful() {
        let runs = if width == 1 { Runs::Adjacent { are_packs: false } } else { Runs::Single };
        (total, column) = (Op::Total::empty(), first_column);
        while column < call.columns {
            // SAFETY: as above.
            unsafe {
                add_column_again::<Op, I, O, LANES, PACKS>(
                    &mut total, call, column, numbering, runs, thread, block,
                );
            }
            column = arch::opaque(column + grid_x as usize * width as usize);
        }
    }

    let (team, result) = if scope == Scope::EachColumn {
        let slot = Member::new(thread_x, width);
        (Team { thread, block, slot, group: block_x as usize }, first_column)
    } else {
        let thread = Member::new(thread_y * width + thread_x, height * width);
        let block = Member::new(block_y * grid_x + block_x, grid_y * grid_x);
        (Team { thread, block, slot: Member::new(0, 1), group: 0 }, 0)
    };
    let totals = arch::shared::<[Op::Total; THREADS]>().cast();
    // SAFETY: the call is valid, and every thread of the block gets here.
    unsafe {
        let total = team.finish(
            total,
            scratch,
            #[inline(always)]
            |total| team.merge_through(totals, total),
        );
        if let Some(total) = total
            && (scope != Scope::EachColumn || result < call.columns)
        {
            Elements::store([total.finish()], call.results, 0, result);
        }
    }
}
