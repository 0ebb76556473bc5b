//! The kernels of operations that have a total. One launch does it all.
//!
//! The order of additions, which `Cpu` repeats:
//! 1. Each block takes its [`tapered_share`] of the tiles. In a tile, each thread adds `PACKS`
//!    runs of `LANES` rows, whatever the strides and alignment, and then settles its total.
//! 2. A block merges its threads' totals pairwise, neighbours first, and leaves that in scratch.
//! 3. The last block to finish deals those to its threads in turn, and merges as in 2.

use super::{Call, MAX_REDUCTION_BLOCKS, THREADS, packs_are_aligned, tapered_share, unrolled};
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
    let aligned = packs_are_aligned::<I>(call.inputs, 0, LANES)
        & packs_are_aligned::<O>(call.outputs, 0, LANES);
    let mut total = Op::Total::empty();
    // SAFETY: the call is valid, and every thread of the block gets here.
    unsafe {
        add_column::<Op, I, O, LANES, PACKS>(&mut total, call, 0, (1, 0), aligned, thread, block);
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
        // SAFETY: the call is valid, and the column is in range.
        unsafe {
            add_column::<Op, I, O, LANES, PACKS>(
                &mut total, call, column, numbering, false, thread, block,
            );
        }
        column = arch::opaque(column + grid_x as usize * width as usize);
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

/// Adds this thread's share of one column.
#[inline(always)]
unsafe fn add_column<Op, I, O, const LANES: usize, const PACKS: usize>(
    total: &mut Op::Total,
    call: &Call<Op::Coefficients>,
    column: usize,
    (per_row, per_column): (u64, u64),
    in_packs: bool,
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
    let rows = tapered_share(call.rows, run_step * PACKS, block.index, block.count);
    let mut first = rows.start + thread.index * LANES;

    while first + run_step * (PACKS - 1) + LANES <= rows.end {
        let start = |pack: usize| arch::opaque(first + pack * run_step);
        // SAFETY: the loop's condition puts every run in range, and `in_packs` says it is aligned.
        let inputs: [[I; LANES]; PACKS] = unsafe {
            if in_packs {
                unrolled(
                    #[inline(always)]
                    |pack| I::load(call.inputs, wanted, start(pack), column),
                )
            } else {
                unrolled(
                    #[inline(always)]
                    |pack| {
                        unrolled(
                            #[inline(always)]
                            |lane| I::load::<1>(call.inputs, wanted, start(pack) + lane, column)[0],
                        )
                    },
                )
            }
        };
        unrolled::<(), PACKS>(
            #[inline(always)]
            |pack| {
                let outputs: [O; LANES] = unrolled(
                    #[inline(always)]
                    |lane| {
                        let row = start(pack) + lane;
                        let (outputs, term) =
                            Op::apply(coefficients, inputs[pack][lane], row as u64);
                        total.add(term, number(row));
                        outputs
                    },
                );
                // SAFETY: as for the loads.
                unsafe {
                    if in_packs {
                        O::store(outputs, call.outputs, start(pack), column);
                    } else {
                        unrolled::<(), LANES>(
                            #[inline(always)]
                            |lane| {
                                O::store([outputs[lane]], call.outputs, start(pack) + lane, column);
                            },
                        );
                    }
                }
            },
        );
        total.settle();
        first = arch::opaque(first + run_step * PACKS);
    }

    // The last tile, if it is ragged.
    let mut row = first;
    while row < rows.end {
        // SAFETY: the row is in range.
        total.add(unsafe { call.apply_at::<Op, I, O>(coefficients, row, column) }, number(row));
        row += if row % LANES == LANES - 1 { run_step - (LANES - 1) } else { 1 };
    }
    total.settle();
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
        let ticket = arch::shared::<u32>();
        let mut blocks_are_merged = block.count == 1;
        loop {
            total = merge_threads(total);
            if blocks_are_merged {
                return (thread.index == 0).then_some(total);
            }
            let last = block.count as u32 - 1;
            // SAFETY: the launch gave enough scratch. Each total is fenced before its block takes
            // a ticket, so the holder of the last ticket sees them all.
            unsafe {
                if thread.index == 0 {
                    words::write_volatile(partial(block.index), total);
                    arch::fence();
                }
                arch::barrier();
                if thread.index == 0 && slot.index == 0 {
                    ticket.write_volatile(arch::take_ticket(counter, last));
                }
                arch::barrier();
                if ticket.read_volatile() != last {
                    return None;
                }
                arch::fence();
                total = T::empty();
                let mut next = thread.index;
                while next < block.count {
                    // Four loads in flight, because the whole device waits for this loop.
                    let batch: [T; 4] = unrolled(
                        #[inline(always)]
                        |k| {
                            let index = next + k * thread.count;
                            let loaded = words::read_global(partial(index.min(block.count - 1)));
                            select(index < block.count, loaded, T::empty())
                        },
                    );
                    unrolled::<(), 4>(
                        #[inline(always)]
                        |k| total = total.merge(batch[k]),
                    );
                    next = arch::opaque(next + 4 * thread.count);
                }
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
