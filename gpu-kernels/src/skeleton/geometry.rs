//! The grid and block of a launch.
//!
//! They follow from the operation and the operands' shape alone, never from the card, because a
//! reduction's bits depend on them.

use super::{COUNTER_BYTES, Scope};
use crate::Signature;

/// Threads in a block, and the most that a reduction allows.
pub const THREADS: usize = 256;

/// The most blocks that share a result. Each leaves a total, which a single block must merge.
pub const MAX_REDUCTION_BLOCKS: usize = COUNTER_BYTES / size_of::<u32>();

/// The most totals that blocks leave in scratch memory, and the size of the largest.
const MAX_PARTIALS: usize = 1 << 15;
const MAX_TOTAL_BYTES: usize = 32;

/// Scratch memory that is enough for any reduction.
pub const SCRATCH_BYTES: usize = COUNTER_BYTES + MAX_PARTIALS * MAX_TOTAL_BYTES;

/// The widest block of a reduction. A wider one would leave too few threads for each column.
const MAX_REDUCTION_WIDTH: usize = 16;

/// Blocks that keep any card busy. Only beyond these do threads take further passes.
const BUSY_BLOCKS: usize = 2048;

/// CUDA's limits on a grid, in x and in y and z.
pub const MAX_GRID: (usize, usize) = (i32::MAX as usize, u16::MAX as usize);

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
    /// The rows that a thread takes in one pass of its loop.
    pub const fn rows_per_thread(&self, packed: bool) -> usize {
        if packed || self.reduces() { self.lanes() * self.packs() } else { self.strided_rows() }
    }

    /// With 4-byte elements, even a short body's strided kernel is bound by instructions.
    pub const fn passes_in(&self, packed: bool) -> usize {
        if !packed && !self.reduces() && !self.is_costly() && self.lanes() == 4 {
            4
        } else {
            self.passes
        }
    }

    pub fn geometry(&self, extent: &Extent) -> Geometry {
        let columns = extent.columns.max(1);
        let threads_down = extent.rows.div_ceil(self.rows_per_thread(extent.packed)).max(1);
        let widest = if self.reduces() { MAX_REDUCTION_WIDTH } else { THREADS };
        let (width, height) = if extent.row_major {
            // Equal widths, so that the last block across is not nearly idle.
            let width = columns.div_ceil(columns.div_ceil(widest));
            (width, 1 << (THREADS / width).ilog2())
        } else if columns > 1 && threads_down < THREADS {
            let height = threads_down.next_power_of_two();
            (columns.min(THREADS / height), height)
        } else {
            (1, THREADS)
        };

        let (mut across, mut down) = (columns.div_ceil(width), threads_down.div_ceil(height));
        if self.reduces() {
            if extent.scope != Scope::EachColumn {
                across = across.min(MAX_REDUCTION_BLOCKS);
            }
            let blocks = MAX_REDUCTION_BLOCKS.min(MAX_PARTIALS / width);
            down = down.min(blocks / across).max(1);
        } else {
            across = across.min(MAX_GRID.0);
            let enough = down.min(BUSY_BLOCKS.div_ceil(across));
            down = down.div_ceil(self.passes_in(extent.packed)).max(enough).min(MAX_GRID.0);
        }
        Geometry { blocks_across: across, blocks_down: down, width, height }
    }
}

impl Geometry {
    /// The grid and block that CUDA takes. Packed kernels run down x.
    pub fn dimensions(self, packed: bool) -> ([u32; 3], [u32; 3]) {
        let Self { blocks_across, blocks_down, width, height } = self;
        let layers = blocks_down.div_ceil(MAX_GRID.1);
        let (grid, block) = match packed {
            true => ([blocks_down, 1, 1], [height, 1, 1]),
            false => ([blocks_across, blocks_down.div_ceil(layers), layers], [width, height, 1]),
        };
        // The driver refuses a grid that is too wide, where a cast would silently shrink it.
        let narrow = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        (grid.map(narrow), block.map(narrow))
    }
}
