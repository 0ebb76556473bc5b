//! The grid and block of a launch.
//!
//! They follow from the operation and the operands' shape alone, never from the card, because a
//! reduction's bits depend on them.

use super::{COUNTER_BYTES, Scope};
use crate::Signature;
use core::ops::Range;

/// The usual threads in a block, and the most that a reduction allows.
pub const THREADS: usize = 256;

/// The most blocks that share a result. Each leaves a total, which a single block must merge.
pub const MAX_REDUCTION_BLOCKS: usize = COUNTER_BYTES / size_of::<u32>();

/// The blocks of a long reduction: a few waves on the largest card, and few totals to merge.
const REDUCTION_BLOCKS: usize = 3072;

/// Over columns, fewer blocks run at once, and each may leave several totals.
const COLUMN_REDUCTION_BLOCKS: usize = 1024;

/// The most totals that blocks leave in scratch memory, and the room for them.
const MAX_PARTIALS: usize = 1 << 15;
const PARTIALS_BYTES: usize = 1 << 20;

/// Scratch memory that is enough for any reduction. Embedders rely on it, so it must not grow.
pub const SCRATCH_BYTES: usize = COUNTER_BYTES + PARTIALS_BYTES;

/// Blocks that keep any card busy. Only beyond these do threads take further passes.
const BUSY_BLOCKS: usize = 4096;

/// CUDA's limits on a grid, in x and in y and z.
pub const MAX_GRID: (usize, usize) = (i32::MAX as usize, u16::MAX as usize);

/// The rows that one of a reduction's blocks takes: a tile, and a share of the spare tiles that
/// shrinks with its index. Blocks start in that order, so they end together on a card of any size.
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

/// The elements that a call covers.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub rows: usize,
    pub columns: usize,
    /// Whether neighbours in memory are in the same row.
    pub row_major: bool,
    /// Whether the packed kernel serves: contiguous vectors, and coefficients by value.
    pub packed: bool,
    pub scope: Scope,
}

impl Extent {
    pub const fn packed(rows: usize) -> Self {
        Self { rows, columns: 1, row_major: false, packed: true, scope: Scope::AllByColumns }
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
    /// The most blocks down a vector.
    const fn most_blocks(&self, packed: bool) -> usize {
        match (self.reduces(), packed) {
            (true, _) => REDUCTION_BLOCKS,
            (false, true) => MAX_GRID.0,
            (false, false) => MAX_GRID.1,
        }
    }

    /// The rows for each block and the most blocks, in the simpler rule that embedders are given.
    ///
    /// It cannot let a thread's passes grow with the length, so it caps the blocks instead. A strided
    /// kernel's cap does not shrink with the columns, so its threads make a few passes at any length.
    pub fn published_grid(&self, packed: bool) -> (usize, usize) {
        let (tile, passes) =
            (self.threads(packed) * self.rows_per_thread(packed), self.passes_in(packed));
        match (passes, packed) {
            (1, _) | (2..=4, false) => (tile * passes, self.most_blocks(packed)),
            (_, true) => (tile, BUSY_BLOCKS),
            (_, false) => (tile * 4, BUSY_BLOCKS),
        }
    }

    #[inline]
    pub fn geometry(&self, extent: &Extent) -> Geometry {
        let columns = extent.columns.max(1);
        let threads_down = extent.rows.div_ceil(self.rows_per_thread(extent.packed)).max(1);
        // A reduction's block spans a cache line. A wider one leaves each column too few threads.
        let widest = if self.reduces() { (8 * self.lanes()).max(16) } else { THREADS };
        let (width, height) = if extent.row_major {
            // Equal widths, so that the last block across is not nearly idle.
            let width = columns.div_ceil(columns.div_ceil(widest));
            (width, 1 << (THREADS / width).ilog2())
        } else if columns > 1 && threads_down < THREADS {
            let height = threads_down.next_power_of_two();
            (columns.min(THREADS / height), height)
        } else {
            (1, self.threads(extent.packed))
        };

        let (mut across, mut down) = (columns.div_ceil(width), threads_down.div_ceil(height));
        if self.reduces() {
            if extent.scope != Scope::EachColumn {
                across = across.min(MAX_REDUCTION_BLOCKS);
            }
            let blocks = match (columns, width * height) {
                (1, _) => REDUCTION_BLOCKS,
                (_, THREADS) => COLUMN_REDUCTION_BLOCKS,
                // More of these smaller blocks run at once.
                _ => 2 * COLUMN_REDUCTION_BLOCKS,
            };
            let partials = MAX_PARTIALS.min(PARTIALS_BYTES / self.total_bytes);
            down = down.min(blocks.min(partials / width) / across).max(1);
        } else {
            across = across.min(MAX_GRID.0);
            let enough = down.min(BUSY_BLOCKS.div_ceil(across));
            down = down.div_ceil(self.passes_in(extent.packed)).max(enough);
            down = down.min(self.most_blocks(extent.packed));
        }
        Geometry { blocks_across: across, blocks_down: down, width, height }
    }
}

impl Geometry {
    /// The grid and block that CUDA takes. Packed kernels run down x.
    pub fn dimensions(self, packed: bool) -> ([u32; 3], [u32; 3]) {
        let Self { blocks_across, blocks_down, width, height } = self;
        let (grid, block) = match packed {
            true => ([blocks_down, 1, 1], [height, 1, 1]),
            false => ([blocks_across, blocks_down, 1], [width, height, 1]),
        };
        // The driver refuses a grid that is too wide, where a cast would silently shrink it.
        let narrow = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        (grid.map(narrow), block.map(narrow))
    }
}
