//! The grid and block of a launch.
//!
//! A reduction's grid and block depend only on the operation and the operands' shape, never on the card, because they
//! determine the bits of its result.

use crate::Signature;
use crate::tuning::{BUSY_BLOCKS, Memory, THREADS};
use core::ops::Range;

/// Scratch memory starts with one `u32` counter for each column of blocks. The counters must be zero before a launch,
/// and are zero again after it. The blocks' partial totals follow them.
pub const COUNTER_BYTES: usize = 16 << 10;

/// The most blocks that can share one result. Each leaves a partial total, and a single block must merge them all.
pub const MAX_REDUCTION_BLOCKS: usize = COUNTER_BYTES / size_of::<u32>();

/// The number of blocks in a long reduction: enough for a few waves on the largest card, but few totals to merge.
const REDUCTION_BLOCKS: usize = 3072;

/// The number of blocks for several columns. It is lower because fewer run at once, and each may leave several totals.
const COLUMN_REDUCTION_BLOCKS: usize = 1024;

/// The most totals that blocks leave in scratch memory, and the room for them.
const MAX_PARTIALS: usize = 1 << 15;
const PARTIALS_BYTES: usize = 1 << 20;

/// Scratch memory that is enough for any reduction. Embedders rely on it, so it must not grow.
pub const SCRATCH_BYTES: usize = COUNTER_BYTES + PARTIALS_BYTES;

/// These bits are set in the block count of a looping kernel. Otherwise, at a length that is a power of two, a thread's
/// load and its prefetch would be a power of two apart, which costs an H100 up to 2%.
const SKEW: usize = 63;

/// The cap on a looping kernel's blocks, for an embedder who ignores `turns`. This value loses least over all lengths.
const LOOPING_BLOCKS: usize = 16_383;

/// CUDA's limits on a grid, in x and in y and z.
const MAX_GRID: (usize, usize) = (i32::MAX as usize, u16::MAX as usize);

/// The rows that one block of a reduction takes: one tile, and a share of the remaining tiles that shrinks as the
/// block's index grows. Blocks start in the order of their indices, so they finish together on a card of any size.
/// Equal shares would leave a few late blocks running alone.
#[inline(always)]
pub fn tapered_share(rows: usize, tile: usize, block: usize, blocks: usize) -> Range<usize> {
    const BITS: u32 = 15;
    let tiles = (rows + (tile - 1)).checked_div(tile).unwrap_or(0);
    let spare = tiles.saturating_sub(blocks) as u64;
    let start = |block: usize| {
        let later = (((blocks - block) as u32) << BITS).checked_div(blocks as u32).unwrap_or(0);
        let left = (((spare * u64::from(later)) >> BITS) * u64::from(later)) >> BITS;
        ((block + (spare - left) as usize) * tile).min(rows)
    };
    start(block)..start(block + 1)
}

/// The elements that one result of a strided reduction covers, and the order in which they are numbered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Scope {
    /// Each column has its own result.
    EachColumn = 0,
    /// Everything, numbered down each column in turn.
    AllByColumns = 1,
    /// Everything, numbered along each row in turn.
    AllByRows = 2,
}

impl Scope {
    /// How much an element's number increases from one row to the next, and from one column to the next.
    #[inline(always)]
    pub fn numbering(self, rows: usize, columns: usize) -> (u64, u64) {
        match self {
            Self::EachColumn => (1, 0),
            Self::AllByColumns => (1, rows as u64),
            Self::AllByRows => (columns as u64, 1),
        }
    }
}

/// The elements that a call covers.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub rows: usize,
    pub columns: usize,
    /// Whether neighbours in memory are in the same row.
    pub row_major: bool,
    /// Whether the contiguous kernel can be used. It needs contiguous vectors, and coefficients passed by value.
    pub contiguous: bool,
    pub scope: Scope,
}

impl Extent {
    pub const fn contiguous(rows: usize) -> Self {
        Self { rows, columns: 1, row_major: false, contiguous: true, scope: Scope::AllByColumns }
    }
}

/// Blocks and threads, across the columns and down the rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Geometry {
    pub blocks_across: usize,
    pub blocks_down: usize,
    pub width: usize,
    pub height: usize,
}

impl Signature {
    /// The most blocks along the length of a vector.
    const fn most_blocks(&self, contiguous: bool) -> usize {
        match (self.reduces(), contiguous) {
            (true, _) => REDUCTION_BLOCKS,
            (false, true) => MAX_GRID.0,
            (false, false) => MAX_GRID.1,
        }
    }

    /// The threads in a block that is one column wide, and the loop iterations (turns) that each thread makes.
    const fn threads_and_turns(&self, contiguous: bool, memory: Memory) -> (usize, usize) {
        match (self.reduces(), contiguous) {
            (true, _) => (THREADS, 1),
            (false, true) => (self.contiguous_threads(memory), self.contiguous_turns(memory)),
            (false, false) => (THREADS, self.strided_turns()),
        }
    }

    /// The launch rule that the manifest publishes. One rule must suit every card, so a contiguous kernel takes the
    /// mean of the turns that suit the two kinds of [`Memory`]. A strided kernel's cap on blocks does not shrink as the
    /// columns grow, so its threads make a few turns at any length.
    pub fn published_grid(&self, contiguous: bool) -> PublishedGrid {
        let (threads, turns) = self.threads_and_turns(contiguous, Memory::Fast);
        let tile = threads * self.rows_per_thread(contiguous);
        let (rows_per_block, most_blocks, turns) = match (turns, contiguous) {
            (1, _) | (2..=4, false) => (tile * turns, self.most_blocks(contiguous), 1),
            (_, true) => {
                (tile, LOOPING_BLOCKS, ((turns + self.contiguous_turns(Memory::Usual)) / 2).max(2))
            }
            (_, false) => (tile * 4, BUSY_BLOCKS, 1),
        };
        let (reduces, least_blocks) = (self.reduces(), self.busy_blocks(BUSY_BLOCKS));
        PublishedGrid {
            contiguous,
            reduces,
            threads,
            rows_per_block,
            most_blocks,
            turns,
            least_blocks,
        }
    }

    /// A grid with one block for each tile. A block that is a single column wide has `threads` threads.
    fn tiles(&self, extent: &Extent, threads: usize) -> Geometry {
        let columns = extent.columns.max(1);
        let threads_down = extent.rows.div_ceil(self.rows_per_thread(extent.contiguous)).max(1);
        // A reduction's block is about a cache line wide. A wider block would leave each column too few threads.
        let widest = if self.reduces() { (8 * self.lanes()).max(16) } else { THREADS };
        let (width, height) = if extent.row_major {
            // Give all blocks the same width, so that the last one across is not nearly idle.
            let width = columns.div_ceil(columns.div_ceil(widest));
            (width, 1 << (THREADS / width).ilog2())
        } else if columns > 1 && threads_down < THREADS {
            let height = threads_down.next_power_of_two();
            (columns.min(THREADS / height), height)
        } else {
            (1, threads)
        };
        let (blocks_across, blocks_down) = (columns.div_ceil(width), threads_down.div_ceil(height));
        Geometry { blocks_across, blocks_down, width, height }
    }

    pub fn reduction_geometry(&self, extent: &Extent) -> Geometry {
        let tiles = self.tiles(extent, THREADS);
        let blocks_across = match extent.scope {
            Scope::EachColumn => tiles.blocks_across,
            _ => tiles.blocks_across.min(MAX_REDUCTION_BLOCKS),
        };
        let blocks = match (extent.columns, tiles.width * tiles.height) {
            (..=1, _) => REDUCTION_BLOCKS,
            (_, THREADS) => COLUMN_REDUCTION_BLOCKS,
            // More of these smaller blocks run at once.
            _ => 2 * COLUMN_REDUCTION_BLOCKS,
        };
        let partials = MAX_PARTIALS.min(PARTIALS_BYTES / self.total_bytes);
        let most_down = blocks.min(partials / tiles.width) / blocks_across;
        Geometry { blocks_across, blocks_down: tiles.blocks_down.min(most_down).max(1), ..tiles }
    }

    pub fn elementwise_geometry(&self, extent: &Extent, memory: Memory) -> Geometry {
        let (threads, turns) = self.threads_and_turns(extent.contiguous, memory);
        let tiles = self.tiles(extent, threads);
        let (across, down) = (tiles.blocks_across.min(MAX_GRID.0), tiles.blocks_down);
        let looping = down.div_ceil(turns) | if extent.contiguous { SKEW } else { 0 };
        let enough = self.busy_blocks(down.saturating_mul(across)).div_ceil(across);
        let blocks_down = looping.max(enough).min(down).min(self.most_blocks(extent.contiguous));
        Geometry { blocks_across: across, blocks_down, ..tiles }
    }
}

impl Geometry {
    /// The grid and block dimensions for CUDA. A contiguous kernel has its rows along x, and a strided one along y.
    pub const fn dimensions(self, contiguous: bool) -> ([u32; 3], [u32; 3]) {
        // Saturate, so that the driver refuses a grid that is too wide. A cast would silently shrink it.
        const fn narrow(count: usize) -> u32 {
            if count > u32::MAX as usize { u32::MAX } else { count as u32 }
        }
        let (across, down) = (narrow(self.blocks_across), narrow(self.blocks_down));
        let (width, height) = (narrow(self.width), narrow(self.height));
        match contiguous {
            true => ([down, 1, 1], [height, 1, 1]),
            false => ([across, down, 1], [width, height, 1]),
        }
    }
}

/// The simplified launch rule that embedders are given. The manifest's format fixes its fields.
#[derive(Clone, Copy, Debug)]
pub struct PublishedGrid {
    pub contiguous: bool,
    pub reduces: bool,
    pub threads: usize,
    pub rows_per_block: usize,
    pub most_blocks: usize,
    /// If this is above 1, it replaces `most_blocks`: once the grid has `least_blocks`, each thread should make about
    /// this many turns of its loop.
    pub turns: usize,
    pub least_blocks: usize,
}

impl PublishedGrid {
    pub const fn block(&self) -> [u32; 3] {
        self.of_blocks(1, 1).1
    }

    pub fn grid(&self, rows: usize, columns: usize) -> [u32; 3] {
        let (rows, columns) =
            if self.contiguous { (rows.saturating_mul(columns), 1) } else { (rows, columns) };
        let across = columns.clamp(1, MAX_GRID.0);
        let tiles = rows.div_ceil(self.rows_per_block);
        let most = match self.turns {
            1 => self.most_blocks / if self.reduces { across } else { 1 },
            turns => (tiles.div_ceil(turns) | SKEW).clamp(self.least_blocks, MAX_GRID.0),
        };
        self.of_blocks(across, tiles.min(most).max(1)).0
    }

    const fn of_blocks(&self, blocks_across: usize, blocks_down: usize) -> ([u32; 3], [u32; 3]) {
        Geometry { blocks_across, blocks_down, width: 1, height: self.threads }
            .dimensions(self.contiguous)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Complex64, Operation, op};

    fn threads(rows: usize, memory: Memory) -> usize {
        let tanh = <op::Tanh as Operation<(Complex64,), (Complex64,)>>::SIGNATURE;
        let geometry = tanh.elementwise_geometry(&Extent::contiguous(rows), memory);
        geometry.blocks_down * geometry.height
    }

    #[test]
    fn a_short_vector_has_a_thread_for_each_element_and_a_long_one_a_skewed_loop() {
        for memory in [Memory::Usual, Memory::Fast] {
            for power in 8..=20 {
                assert_eq!(threads(1 << power, memory), 1 << power);
            }
            for power in 24..36 {
                let step = threads(1 << power, memory);
                assert!(step < 1 << (power - 1) && step % (2 * THREADS) == THREADS, "2^{power}");
            }
        }
    }
}
