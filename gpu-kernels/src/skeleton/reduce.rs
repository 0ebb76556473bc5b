//! The kernels of operations that have a total. One launch does it all.
//!
//! The order of additions, which `Cpu` repeats:
//! 1. Each block takes its [`tapered_share`] of the tiles. In a tile, each thread adds `PACKS`
//!    runs of `LANES` rows, whatever the strides and alignment, and then settles its total. In a
//!    block that is several columns wide the runs are single rows, so that a warp reads whole lines.
//! 2. A block merges its threads' totals pairwise, neighbours first, and leaves that in scratch.
//! 3. The last block to finish deals those to its threads in turn, and merges as in 2.
//!
//! Each step runs with no check for overflow, and again with the checks if it leaves a doubtful
//! total. An operation with outputs may have overwritten its inputs, so it checks from the start.

use super::{
    Call, Cursors, MAX_REDUCTION_BLOCKS, THREADS, Wanted, load_run, packs_are_aligned,
    tapered_share, unrolled,
};
use crate::toolkit::{block, words};
use crate::total::Total;
use crate::{Elements, Operation, arch};
use argand_complex::precise::select;

/// Scratch memory starts with one `u32` counter for each column of blocks. Each launch finds them
/// zero and leaves them so. The blocks' totals follow.
pub const COUNTER_BYTES: usize = 16 << 10;

/// What one result of a strided reduction covers, and how its elements are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Scope {
    /// A column.
    EachColumn = 0,
    /// Everything, numbered down each column in turn.
    AllByColumns = 1,
    /// Everything, numbered along each row in turn.
    AllByRows = 2,
}

impl Scope {
    /// How far an element's number moves for a row and for a column.
    #[inline(always)]
    pub fn numbering(self, rows: usize, columns: usize) -> (u64, u64) {
        match self {
            Self::EachColumn => (1, 0),
            Self::AllByColumns => (1, rows as u64),
            Self::AllByRows => (columns as u64, 1),
        }
    }
}

/// One of `count` threads or blocks that share some work.
#[derive(Clone, Copy)]
struct Member {
    index: usize,
    count: usize,
}

impl Member {
    #[inline(always)]
    fn new(index: u32, count: u32) -> Self {
        Self { index: index as usize, count: count as usize }
    }
}

/// Contiguous operands, in a one-dimensional grid.
#[inline(always)]
pub unsafe fn reduce_packed<Op, I, O, const LANES: usize, const PACKS: usize>(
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

/// Any strides. Threads and blocks spread over columns in x, and over rows in y. For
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
    // Scratch memory has room for only so many blocks to share one result.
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

/// How a thread's rows lie in a tile.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Runs {
    /// `LANES` together, which may be contiguous and aligned.
    Adjacent { are_packs: bool },
    /// One at a time, in turn with the other threads.
    Single,
}

impl Runs {
    /// The rows from a thread's first to the next thread's, and from one lane to the next.
    #[inline(always)]
    fn steps(self, lanes: usize, thread: Member) -> (usize, usize) {
        if self == Self::Single { (1, thread.count) } else { (lanes, 1) }
    }
}

#[inline(always)]
const fn is_unchecked<Op: Operation<I, O>, I: Elements, O: Elements>() -> bool {
    O::KINDS.is_empty() && Op::Total::HAS_SHORTCUT
}

/// Adds this thread's share of one column.
#[inline(always)]
unsafe fn add_column<Op, I, O, const LANES: usize, const PACKS: usize>(
    total: &mut Op::Total,
    call: &Call<Op::Coefficients>,
    column: usize,
    (per_row, per_column): (u64, u64),
    runs: Runs,
    thread: Member,
    block: Member,
) where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    // SAFETY: the caller vouches for the column.
    let coefficients = unsafe { call.coefficients(column) };
    let wanted = Op::inputs_wanted(coefficients);
    let number = |row: usize| row as u64 * per_row + column as u64 * per_column;
    let run_step = thread.count * LANES;
    let tile = run_step * PACKS;
    let (thread_step, lane_step) = runs.steps(LANES, thread);
    let unchecked = const { is_unchecked::<Op, I, O>() };
    let are_packs = runs == Runs::Adjacent { are_packs: true };
    let rows = tapered_share(call.rows, tile, block.index, block.count);
    let mut first = rows.start + thread.index * thread_step;
    let whole_below = rows.end.saturating_sub(run_step * (PACKS - 1) + lane_step * (LANES - 1));

    // Each column of these blocks is a run.
    let mut inputs = Cursors::new::<I>(call.inputs, (first, column), lane_step, run_step);
    let mut outputs = Cursors::new::<O>(call.outputs, (first, column), lane_step, run_step);
    while first < whole_below {
        // One branch for all the runs, so that all their loads start together.
        // SAFETY: the loop's condition puts every run in range.
        let values = unsafe {
            if are_packs {
                load_runs::<I, LANES, PACKS>(&inputs, wanted, true)
            } else {
                load_runs::<I, LANES, PACKS>(&inputs, wanted, false)
            }
        };
        unrolled::<(), PACKS>(
            #[inline(always)]
            |pack| {
                // The checks need the registers that would hold the offsets of all the rows.
                let first = first + pack * run_step;
                let first = if unchecked { first } else { arch::opaque(first) };
                let results: [O; LANES] = unrolled(
                    #[inline(always)]
                    |lane| {
                        let row = first + lane * lane_step;
                        let (results, term) =
                            Op::apply(coefficients, values[pack][lane], row as u64);
                        add(total, term, number(row), unchecked);
                        results
                    },
                );
                // SAFETY: as for the loads.
                unsafe {
                    if are_packs {
                        O::store(results, &outputs.0, 0, pack);
                    } else {
                        unrolled::<(), LANES>(
                            #[inline(always)]
                            |lane| O::store([results[lane]], &outputs.0, lane, pack),
                        );
                    }
                }
            },
        );
        settle(total, unchecked);
        inputs.advance::<I>(0, PACKS);
        outputs.advance::<O>(0, PACKS);
        first = arch::opaque(first + tile);
    }

    // The last tile, if it is ragged.
    let mut k = 0;
    loop {
        let (lane, pack) = (k % LANES, k / LANES);
        let row = first + pack * run_step + lane * lane_step;
        if row >= rows.end {
            break settle(total, unchecked);
        }
        // SAFETY: the row is in range.
        unsafe {
            let [values] = I::load(&inputs.0, wanted, lane, pack);
            let (results, term) = Op::apply(coefficients, values, row as u64);
            O::store([results], &outputs.0, lane, pack);
            add(total, term, number(row), unchecked);
        }
        k = arch::opaque(k + 1);
    }
}

#[inline(always)]
fn add<T: Total>(total: &mut T, term: T::Term, number: u64, unchecked: bool) {
    if unchecked { total.add_unchecked(term, number) } else { total.add(term, number) }
}

#[inline(always)]
fn settle<T: Total>(total: &mut T, unchecked: bool) {
    if unchecked { total.settle_unchecked() } else { total.settle() }
}

/// The same rows in the same order, with the checks. It keeps no cursors, which would cost every
/// launch more registers.
#[inline(always)]
unsafe fn add_column_again<Op, I, O, const LANES: usize, const PACKS: usize>(
    total: &mut Op::Total,
    call: &Call<Op::Coefficients>,
    column: usize,
    (per_row, per_column): (u64, u64),
    runs: Runs,
    thread: Member,
    block: Member,
) where
    Op: Operation<I, O>,
    I: Elements,
    O: Elements,
{
    let ((thread_step, lane_step), run_step) = (runs.steps(LANES, thread), thread.count * LANES);
    let rows = tapered_share(arch::opaque(call.rows), run_step * PACKS, block.index, block.count);
    let (mut row, mut k) = (rows.start + thread.index * thread_step, 0);
    while row < rows.end {
        // SAFETY: the caller vouches for the column, and the row is in range.
        let term = unsafe { call.apply_at::<Op, I, O>(call.coefficients(column), row, column) };
        total.add(term, row as u64 * per_row + column as u64 * per_column);
        k = (k + 1) % (LANES * PACKS);
        let step = select(k % LANES == 0, run_step - (LANES - 1) * lane_step, lane_step);
        row = arch::opaque(row + step);
        if (k == 0) | (row >= rows.end) {
            total.settle();
        }
    }
}

#[inline(always)]
unsafe fn load_runs<I: Elements, const LANES: usize, const PACKS: usize>(
    inputs: &Cursors,
    wanted: Wanted,
    are_packs: bool,
) -> [[I; LANES]; PACKS] {
    unrolled(
        #[inline(always)]
        // SAFETY: the caller vouches for these runs.
        |pack| unsafe { load_run(&inputs.0, wanted, (0, pack), are_packs) },
    )
}

/// The total of those of `count` blocks' totals that are dealt to this thread.
#[inline(always)]
unsafe fn merge_dealt<T: Total>(
    thread: Member,
    count: usize,
    partial: impl Fn(usize) -> *mut T,
) -> T {
    // SAFETY: the caller vouches for each block's total.
    let read = |index: usize| unsafe { words::read_global(partial(index)) };
    let (mut total, mut next) = (T::empty(), thread.index);
    while next < count {
        // Two loads in flight, because the whole device waits for this loop. More would cost the
        // whole kernel registers.
        let later = next + thread.count;
        let pair = (read(next), select(later < count, read(later.min(count - 1)), T::empty()));
        total = total.merge_unchecked(pair.0).merge_unchecked(pair.1);
        next = arch::opaque(later + thread.count);
    }
    if T::MERGE_CAN_OVERFLOW && total.is_doubtful() {
        (total, next) = (T::empty(), thread.index);
        while next < count {
            total = total.merge(read(next));
            next = arch::opaque(next + thread.count);
        }
    }
    total
}

/// The threads and blocks that make one result.
#[derive(Clone, Copy)]
struct Team {
    thread: Member,
    block: Member,
    /// Which of the teams that share these blocks this is.
    slot: Member,
    /// Which counter these blocks use.
    group: usize,
}

impl Team {
    /// Steps 2 and 3. Exactly one thread of the team gets the total.
    #[inline(always)]
    unsafe fn finish<T: Total>(
        self,
        mut total: T,
        scratch: *mut u8,
        merge_threads: impl Fn(T) -> T,
    ) -> Option<T> {
        let Self { thread, block, slot, group } = self;
        let counter = scratch.cast::<u32>().wrapping_add(group);
        let partial = |block_index: usize| {
            let place = (group * block.count + block_index) * slot.count + slot.index;
            scratch.wrapping_add(COUNTER_BYTES).cast::<T>().wrapping_add(place)
        };
        let is_last = arch::shared::<u32>();
        let mut blocks_are_merged = block.count == 1;
        loop {
            total = merge_threads(total);
            if blocks_are_merged {
                return (thread.index == 0).then_some(total);
            }
            let last = block.count as u32 - 1;
            // SAFETY: the launch gave enough scratch. From each write of a total to its reads there
            // run a barrier, the tickets and another barrier, which is an order in PTX's memory model.
            unsafe {
                if thread.index == 0 {
                    words::write_volatile(partial(block.index), total);
                }
                arch::barrier();
                if thread.index == 0 && slot.index == 0 {
                    is_last.write_volatile(arch::take_ticket(counter, last).into());
                }
                arch::barrier();
                if is_last.read_volatile() == 0 {
                    return None;
                }
                total = merge_dealt(thread, block.count, partial);
            }
            blocks_are_merged = true;
        }
    }

    /// The order of `block::merge`, for teams whose threads are interleaved.
    #[inline(always)]
    unsafe fn merge_through<T: Total>(self, totals: *mut T, mut total: T) -> T {
        let Self { thread, slot, .. } = self;
        let place = |index: usize| totals.wrapping_add(index * slot.count + slot.index);
        let mut distance = 1;
        while distance < thread.count {
            let turn = thread.index & (2 * distance - 1);
            // SAFETY: each place is written once, by its own thread, a barrier before it is read.
            unsafe {
                if turn == distance {
                    words::write_volatile(place(thread.index), total);
                }
                arch::barrier();
                if turn == 0 && thread.index + distance < thread.count {
                    total = total.merge(words::read_volatile(place(thread.index + distance)));
                }
            }
            distance *= 2;
        }
        total
    }
}
