//! Steps 2 and 3: merging the totals of a block's threads, and then those of the blocks.

use crate::skeleton::geometry::COUNTER_BYTES;
use crate::total::Total;
use crate::{arch, words};
use argand_complex::precise::select;

/// One of `count` threads or blocks that share some work.
#[derive(Clone, Copy)]
pub struct Member {
    pub index: usize,
    pub count: usize,
}

impl Member {
    #[inline(always)]
    pub fn new(index: u32, count: u32) -> Self {
        Self { index: index as usize, count: count as usize }
    }
}

/// The threads and blocks that make one result.
#[derive(Clone, Copy)]
pub struct Team {
    pub thread: Member,
    pub block: Member,
    /// This team's index among the teams that share these blocks.
    pub slot: Member,
    /// The index of the counter in scratch memory that these blocks use.
    pub group: usize,
}

impl Team {
    /// Steps 2 and 3. Exactly one thread of the team gets the total.
    #[inline(always)]
    pub unsafe fn finish<T: Total>(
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
            // SAFETY: the launch gave enough scratch. Between the write of each total and its reads come a barrier, the
            // tickets and another barrier, which orders them in PTX's memory model.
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

    /// Merges the threads' totals through shared memory, in the order of `block::merge`. Unlike that, it works where
    /// the threads of several teams are interleaved in a block.
    #[inline(always)]
    pub unsafe fn merge_through<T: Total>(self, totals: *mut T, mut total: T) -> T {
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

/// Merges this thread's share of the `count` blocks' totals, which are assigned to threads round-robin.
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
        // Keep two loads in flight, because the whole device waits for this loop. More would raise the register count
        // of the whole kernel.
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
